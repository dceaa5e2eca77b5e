"""Replay a real hallway through the light controller in Watch mode, and score its switch-on decisions.

    python benchmarks/hallway.py [--tuning]

At each motion event with the light off, the controller decides whether to switch on. The truth is whether
the light came on within a minute. The prediction alone ignores that a person's switching off holds until
the room has been empty. It learns as it goes, and is scored on the last week.
"""

import argparse
import bisect
import csv
from datetime import datetime
from pathlib import Path

import numpy as np

from hearthwise.core.control.lights.controller import LightController
from hearthwise.core.control.lights.lamp import Change
from hearthwise.core.control.lights.learner import LightLearner
from hearthwise.core.control.lights.planner import plan_lights
from hearthwise.core.control.outlook import Place
from hearthwise.core.control.sun import elevation
from hearthwise.core.history.clock import DAY, HOUR, MINUTE, WEEK

HISTORY = Path(__file__).resolve().parents[2] / "shared" / "data" / "history" / "lights.csv"
LISBON = Place("Europe/Lisbon", 38.72, -9.14)
MOTION, LIGHT = "binary_sensor.hallway_motion", "switch.hallway_light"
SUNSET_ELEVATION = -0.833


def read_events() -> list[tuple[float, str, bool]]:
    """Return the changes in order. An entity keeps its last value while it is unavailable."""
    with HISTORY.open(newline="") as file:
        rows = sorted(
            (datetime.fromisoformat(row["last_changed"]).timestamp(), row["entity_id"], row["state"] == "on")
            for row in csv.DictReader(file)
            if row["entity_id"] in (MOTION, LIGHT) and row["state"] in ("on", "off")
        )
    events, states = [], {MOTION: False, LIGHT: False}
    for time, entity, is_on in rows:
        if states[entity] != is_on:
            events.append((time, entity, is_on))
        states[entity] = is_on
    return events


def replay(events: list[tuple[float, str, bool]]) -> tuple[np.ndarray, ...]:
    """Return the time, our decision, our prediction and the truth at each motion event with the light off."""
    learner = LightLearner([LIGHT], LISBON)
    controller = LightController(learner, dimmable=())
    switch_ons = [time for time, entity, is_on in events if entity == LIGHT and is_on] + [np.inf]
    rows, planned_at = [], 0.0
    for time, entity, is_on in events:
        if time - planned_at > HOUR:
            controller.plan = plan_lights(learner.spells, learner.hour(time), 1.0, controller.plan)
            planned_at = time
        controller.prepare(time)
        if entity == LIGHT:
            controller.see_lamps(time, {LIGHT: 1.0} if is_on else {}, Change.SWITCHED)
        else:
            controller.see_motion(time, is_on)
        move = controller.decide(time)
        if entity == MOTION and is_on and not learner.scene:
            came_on = switch_ons[bisect.bisect_left(switch_ons, time)] - time <= MINUTE
            rows.append((time, bool(move and move.scene), controller.is_usual(time, arriving=False), came_on))
    times, *flags = np.array(rows).T
    return times, *(flag.astype(bool) for flag in flags)


def scores(*, tuning: bool = False) -> dict[str, tuple[float, float, float]]:
    """Return each policy's precision, recall and F1. `tuning` leaves the last week unseen."""
    events = read_events()
    start = events[-1][0] - WEEK
    if tuning:
        events, start = [event for event in events if event[0] < start], events[0][0] + 3 * DAY
    times, ours, predicted, truths = replay(events)
    scored = times >= start
    print(f"{scored.sum()} motion events with the light off; it came on after {truths[scored].sum()}")
    policies = {
        "Hearthwise": ours,
        "its prediction alone": predicted,
        "always": np.ones_like(ours),
        "whenever the sun is down": elevation(LISBON, times) < SUNSET_ELEVATION,
    }
    results = {}
    for name, decisions in policies.items():
        hits, chosen, wanted = ((one & scored).sum() for one in (decisions & truths, decisions, truths))
        results[name] = (hits / max(chosen, 1), hits / wanted, 2 * hits / (chosen + wanted))
    return results


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--tuning", action="store_true", help="leave out the last week, and score from day 4")
    args = parser.parse_args()
    if not HISTORY.exists():
        raise SystemExit(f"This benchmark needs {HISTORY}")
    for name, (precision, recall, f1) in scores(tuning=args.tuning).items():
        print(f"{name:26} precision {precision:.3f}  recall {recall:.3f}  F1 {f1:.3f}")


if __name__ == "__main__":
    main()
