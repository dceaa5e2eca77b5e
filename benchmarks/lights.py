"""Lighting energy and discomfort in simulated homes, against a motion automation.

    python -m benchmarks.lights [--tuning] [--homes 8] [--by-room]

Each home has six rooms under Dutch weather and prices. Its household runs the lamps by hand for a week,
while Hearthwise watches. The next three weeks are scored.
"""

import argparse
import csv
import math
from collections.abc import Callable, Iterable
from dataclasses import astuple
from datetime import datetime
from functools import cache, partial
from pathlib import Path

import numpy as np

from benchmarks.lit_room import KINDS, LAMP, LitRoom, Policy, Result, Site
from hearthwise.core.control.lights.controller import LightController
from hearthwise.core.control.lights.lamp import Change
from hearthwise.core.control.lights.learner import LightLearner
from hearthwise.core.control.lights.planner import LightPlan, plan_lights
from hearthwise.core.control.lights.wishes import Wish
from hearthwise.core.control.outlook import Place
from hearthwise.core.history.clock import DAY, HOUR, MINUTE, WEEK

WEATHER = Path(__file__).resolve().parents[2] / "shared" / "data" / "sites" / "netherlands.csv"
PLACE = Place("Etc/GMT-1", 52.1, 5.18)
WATCHED_DAYS, SCORED_DAYS = 7, 21
FIRST_TUNING_SEED, FIRST_REPORTED_SEED = 0, 2000
TIMEOUT = 10 * MINUTE


def is_bedroom_at_night(room: LitRoom, now: float) -> bool:
    """Whoever writes a motion automation keeps it out of the bedroom while people sleep."""
    return room.kind == "bedroom" and not 9 <= (now - room.site.start) % DAY / HOUR < 21.5


class MotionAutomation:
    """On at motion under a lux threshold, and off ten minutes after it. The threshold is the ideal one."""

    def __init__(self, room: LitRoom, level: float) -> None:
        self._level = level
        self._active_at = 0.0

    def see_person(self, now: float, level: float, chosen: bool) -> None:
        self._active_at = now

    def step(self, now: float, room: LitRoom, acting: bool) -> float | None:
        if room.motion:
            self._active_at = now
        if not acting:
            return None
        if room.level:
            return 0.0 if now - self._active_at >= TIMEOUT else None
        is_dark = room.daylight < 0.65 * room.usual_lux
        return self._level if room.motion and is_dark and not is_bedroom_at_night(room, now) else None


class Hearthwise:
    """The controller that the integration runs, with its defaults."""

    learner_type = LightLearner

    def __init__(self, room: LitRoom, lux_sensor: bool = True) -> None:
        self.learner = self.learner_type([LAMP], PLACE)
        self.controller = LightController(self.learner, [LAMP] if room.dimmable else [])
        self._lux_sensor, self._usual_price = lux_sensor, float(np.abs(room.site.price).mean())
        self._seen: tuple[bool | None, float | None] = (None, None)
        self._has_sent = False
        self._check_at = self._cycle_at = self._plan_at = 0.0

    def see_person(self, now: float, level: float, chosen: bool) -> None:
        self.controller.see_lamps(
            now, {LAMP: level} if level else {}, Change.CHOSEN if chosen else Change.SWITCHED
        )
        self._has_sent, self._check_at = False, now

    def step(self, now: float, room: LitRoom, acting: bool) -> float | None:
        controller = self.controller
        if self._has_sent:
            controller.see_lamps(now - 1, {LAMP: room.level} if room.level else {}, Change.OURS)
            self._has_sent = False
        # Nothing reads the plan of a room that is dark and still, so the cycles are skipped there.
        if now >= self._cycle_at and (room.motion or room.level):
            self._cycle(now, room)
        if self._lux_sensor and room.reading != self._seen[1]:
            self.learner.meter.see_reading(now, room.reading)
        if room.motion != self._seen[0]:
            controller.see_motion(now, room.motion)
            self._check_at = now
        self._seen = (room.motion, room.reading)
        if now < self._check_at:
            return None
        if (move := controller.decide(now)) and acting:
            controller.carry_out(now, move)
            self._has_sent = True
        self._check_at = controller.next_check(now) or math.inf
        return move.scene.get(LAMP, 0.0) if move and acting else None

    def _cycle(self, now: float, room: LitRoom) -> None:
        hour = int((now - room.site.start) // HOUR)
        self.learner.sky.cloud_coverage = room.site.cloud_coverage[hour]
        self.controller.prepare(now)
        if now >= self._plan_at:
            self.controller.plan = self._plan(now, room.site.price[hour] / self._usual_price)
            self._plan_at = (now // HOUR + 1) * HOUR
        self._cycle_at = now + 5 * MINUTE

    def _plan(self, now: float, price: float) -> LightPlan:
        return plan_lights(self.learner.spells, self.learner.hour(now), price, self.controller.plan)


class TimelessLearner(LightLearner):
    """It expects every motion to want the light, and every hour to want the same level."""

    def hour(self, now: float) -> float:
        return 12.0

    def chance(self, now: float, *, arriving: bool = False) -> float:
        return 1.0

    def wish(self, now: float) -> Wish | None:
        return self.wishes.at(12.0, self.meter.share, measured=self.is_measuring)


class WithoutPrediction(Hearthwise):
    """The same top-up, swarm and fuzzy controller, with the automation's timeout and bedroom hours."""

    learner_type = TimelessLearner

    def step(self, now: float, room: LitRoom, acting: bool) -> float | None:
        self.controller.may_switch_on = not is_bedroom_at_night(room, now)
        return super().step(now, room, acting)

    def _plan(self, now: float, price: float) -> LightPlan:
        return LightPlan(TIMEOUT, super()._plan(now, price).level)


POLICIES: dict[str, Callable[[LitRoom], Policy]] = {
    "automation, last brightness": partial(MotionAutomation, level=math.nan),
    "automation, full brightness": partial(MotionAutomation, level=1.0),
    "without prediction": WithoutPrediction,
    "Hearthwise": Hearthwise,
    "Hearthwise, no lux sensor": partial(Hearthwise, lux_sensor=False),
}


@cache
def site(seed: int) -> Site:
    """Return four weeks from a Monday between October and March."""
    with WEATHER.open(newline="") as file:
        rows = list(csv.DictReader(file))
    times = [int(datetime.fromisoformat(row["time"]).timestamp()) for row in rows]
    hours = (WATCHED_DAYS + SCORED_DAYS) * 24 + 1
    mondays = [row for row, time in enumerate(times[:-hours]) if (time + HOUR) % WEEK == 4 * DAY]
    first = np.random.default_rng(seed).choice(mondays)
    names = ("irradiance", "cloud_coverage", "price")
    return Site(
        times[first], *(np.array([float(row[name]) for row in rows[first:][:hours]]) for name in names)
    )


def simulate(policy: str, seeds: Iterable[int], kinds: Iterable[str] = KINDS) -> Result:
    """Return the mean for a home and a day."""
    homes = []
    for seed in seeds:
        rooms = (LitRoom(kind, seed, site(seed), WATCHED_DAYS + SCORED_DAYS) for kind in kinds)
        homes.append(
            np.sum([astuple(room.run(POLICIES[policy](room), WATCHED_DAYS)) for room in rooms], axis=0)
        )
    return Result(*np.mean(homes, axis=0) / SCORED_DAYS)


def prediction_ablation(homes: int = 8) -> dict[str, tuple[float, float]]:
    """Return the cost (€) and the discomfort (minutes) of a home's day, on the reported seeds."""
    policies = {
        "baseline": "automation, last brightness",
        "without_prediction": "without prediction",
        "with_prediction": "Hearthwise",
    }
    seeds = range(FIRST_REPORTED_SEED, FIRST_REPORTED_SEED + homes)
    results = {key: simulate(policy, seeds) for key, policy in policies.items()}
    return {key: (result.cost, result.discomfort) for key, result in results.items()}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--tuning", action="store_true", help="use the homes that the defaults were tuned on")
    parser.add_argument("--homes", type=int, default=8)
    parser.add_argument("--by-room", action="store_true")
    args = parser.parse_args()
    if not WEATHER.exists():
        raise SystemExit(f"This benchmark needs {WEATHER}")
    first = FIRST_TUNING_SEED if args.tuning else FIRST_REPORTED_SEED
    for kinds in [[kind] for kind in KINDS] if args.by_room else [list(KINDS)]:
        title = kinds[0] if args.by_room else "a home, a day"
        print(f"{title:28}     Wh    cents  discomfort  badly lit  interventions  left in the dark")
        for policy in POLICIES:
            one = simulate(policy, range(first, first + args.homes), kinds)
            print(
                f"{policy:28} {1000 * one.kwh:6.1f} {100 * one.cost:8.3f} {one.discomfort:11.2f}"
                f" {one.badly_lit_minutes:10.2f} {one.interventions:14.2f} {one.left_in_the_dark:17.2f}",
                flush=True,
            )


if __name__ == "__main__":
    main()
