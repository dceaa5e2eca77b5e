"""Humidifiers and dehumidifiers in simulated homes on Dutch prices, against a plain hygrostat.

    python -m benchmarks.humidity [--seeds FIRST STOP]

A hygrostat runs each room for two weeks while Hearthwise watches. The next two weeks are scored. Discomfort
is point-hours more than three points on the wrong side of the wish, while someone is home.
"""

import argparse
import sys
from collections.abc import Callable
from dataclasses import astuple, dataclass, fields
from functools import partial

import numpy as np
import pandas as pd

from benchmarks.humid_room import (
    PLACE,
    SCORED_DAYS,
    SITE,
    STEPS_PER_DAY,
    STEPS_PER_HOUR,
    WATCHED_DAYS,
    Air,
    Home,
    make_home,
)
from hearthwise.core.control.commands import Command
from hearthwise.core.control.humidity.controller import Conditions, HumidityController
from hearthwise.core.control.humidity.limits import safe_limit
from hearthwise.core.control.humidity.plan import Planner, plan_edges
from hearthwise.core.control.humidity.ways import Way
from hearthwise.core.control.outlook import Curve, Outlook
from hearthwise.core.control.scheduler import Scheduler
from hearthwise.core.history.clock import HOUR, local_time
from hearthwise.core.history.log import Channel, Past

START = WATCHED_DAYS * STEPS_PER_DAY
END = START + SCORED_DAYS * STEPS_PER_DAY
TOLERANCE = 3.0  # the default of Home Assistant's generic hygrostat
REPORTED_SEEDS = range(300, 324)  # tuning saw seeds 0 to 23 and 200 to 223
DEVICES = {"humidifier": Way.HUMIDIFY, "dehumidifier": Way.DRY}
SENSED = {
    Channel.TEMPERATURE: "room_temperature",
    Channel.OUTDOOR_TEMPERATURE: "temperature",
    Channel.OUTDOOR_HUMIDITY: "outdoor_humidity",
    Channel.SOMEONE_HOME: "at_home",
    Channel.MOTION: "motion",
    Channel.WINDOW: "window",
    Channel.PRICE: "price",
}

type Policy = Callable[[int, float, bool], bool]
"""From the step, the sensor's reading and whether the device is on, to whether it should be."""


@dataclass(frozen=True)
class Score:
    cost: float
    discomfort: float
    kwh: float
    starts_per_day: float
    hours_over_limit: float


def hygrostat(home: Home, richer: float = 0.0) -> Policy:
    def policy(_step: int, reading: float, on: bool) -> bool:
        surplus = home.sign * (reading - home.wish) - richer
        return surplus < TOLERANCE if on else surplus <= -TOLERANCE

    return policy


class Hearthwise:
    """The integration's controller, fed as Home Assistant would feed it. It is told the wish."""

    def __init__(self, home: Home, *, predicts: bool, richer: float = 0.0) -> None:
        self._home, self._predicts = home, predicts
        self._way = Way.HUMIDIFY if home.sign > 0 else Way.DRY
        self._rows = list(home.steps.itertuples())
        self._controller = HumidityController([self._way], PLACE.time_zone, "double", {})
        self._controller.wishes[self._way].teach(home.wish + home.sign * richer, self._rows[0].time)
        self._planner = Planner(PLACE.time_zone, "double")
        self._watched = hygrostat(home)
        self._reading = home.wish
        self._journal = {
            channel: home.steps[column].to_numpy(np.float32) for channel, column in SENSED.items()
        }
        self._journal[Channel.TEMPERATURE] = self._journal[Channel.TEMPERATURE].round(1)
        self._journal |= {
            name: np.empty(END, np.float32) for name in (Channel.HUMIDITY, self._way.running_channel)
        }
        self._rng = np.random.default_rng(0)

    def __call__(self, step: int, reading: float, on: bool) -> bool:
        if step:
            self._journal[Channel.HUMIDITY][step - 1] = (self._reading + reading) / 2
            self._journal[self._way.running_channel][step - 1] = on
        self._reading = reading
        if step < START:
            return self._watched(step, reading, on)

        row, controller = self._rows[step], self._controller
        past = Past(self._rows[0].time, step, {name: values[:step] for name, values in self._journal.items()})
        plan = controller.plan
        if self._predicts and not (plan and plan.is_fresh(row.time, self._way, row.at_home)):
            wanted = controller.wanted(plan_edges(row.time)[:-1])
            outlook = self._outlook(step)
            controller.plan = self._planner.plan(
                row.time, self._way, wanted, reading, row.at_home, past, outlook
            )
        running = frozenset([self._way] if on else [])
        room = Conditions(
            reading, row.room_temperature, row.temperature, row.at_home, row.window, False, running
        )
        return controller.decide(row.time, room, past).run

    def _outlook(self, step: int) -> Outlook:
        """Forecasts err more the further they reach, and tomorrow's prices appear at 13:00."""
        hours = self._rows[step - step % STEPS_PER_HOUR :: STEPS_PER_HOUR][:36]
        edges = hours[0].time + HOUR * np.arange(len(hours) + 1.0)
        temperature, humidity, price = np.array(
            [(h.temperature, h.outdoor_humidity, h.price) for h in hours]
        ).T
        clock = local_time(edges[:-1], PLACE.time_zone)
        published = (clock.day <= clock.day[0] + (clock.hour[0] >= 13)).sum()
        return Outlook(
            price=Curve(edges[: published + 1], price[:published]),
            temperature=Curve(edges, temperature + self._rng.normal(0, 0.3, len(hours)).cumsum()),
            humidity=Curve(edges, (humidity + self._rng.normal(0, 1.5, len(hours)).cumsum()).clip(0, 100)),
        )


def simulate(home: Home, policy: Policy) -> Score:
    """Every policy switches through the scheduler, so all keep the same minimum run and rest."""
    air, scheduler, on = Air(home), Scheduler(), False
    scheduler.set_rules("device", (Way.HUMIDIFY if home.sign > 0 else Way.DRY).rules)
    humidity, running = np.empty(END), np.empty(END, bool)
    for step, now in enumerate(home.steps.time.to_numpy()[:END].tolist()):
        scheduler.withdraw("device")
        if (wanted := policy(step, air.reading(step), on)) != on:
            scheduler.submit(Command("device", f"switch {wanted}", running=wanted), now)
        for command in scheduler.take(now):
            scheduler.finish(command, True, now)
            on = command.running
        scheduler.note_running("device", on, now)
        air.advance(step, on)
        humidity[step], running[step] = air.humidity, on

    steps, humidity, running = home.steps[START:END], humidity[START:], running[START:]
    kwh = running * home.kilowatts / STEPS_PER_HOUR
    shortfall = np.maximum(home.sign * (home.wish - humidity) - TOLERANCE, 0)
    limit = safe_limit(steps.room_temperature.to_numpy(), steps.temperature.to_numpy(), "double")
    return Score(
        cost=kwh @ steps.price.to_numpy(),
        discomfort=shortfall @ steps.at_home.to_numpy() / STEPS_PER_HOUR,
        kwh=kwh.sum(),
        starts_per_day=(np.diff(running.astype(int)) > 0).sum() / SCORED_DAYS,
        hours_over_limit=(humidity > limit).sum() / STEPS_PER_HOUR,
    )


def scores(way: Way, seeds: range) -> dict[str, np.ndarray]:
    """Return each policy's Score as an array (homes, fields)."""
    policies: dict[str, Callable[[Home], Policy]] = {
        "baseline": hygrostat,
        "baseline, a point leaner": partial(hygrostat, richer=-1.0),
        "without_prediction": partial(Hearthwise, predicts=False),
        "without_prediction, a point leaner": partial(Hearthwise, predicts=False, richer=-1.0),
        "with_prediction": partial(Hearthwise, predicts=True),
    }
    homes = [make_home(way.sign, seed) for seed in seeds]
    return {
        name: np.array([astuple(simulate(home, policy(home))) for home in homes])
        for name, policy in policies.items()
    }


def saving_at_equal_discomfort(results: dict[str, np.ndarray], rival: str) -> float:
    """Compare with a rival whose setting is moved to our discomfort, which falls exponentially with cost."""
    (cost, discomfort), (lean_cost, lean_discomfort), (our_cost, ours) = (
        results[name].mean(axis=0)[:2] for name in (rival, f"{rival}, a point leaner", "with_prediction")
    )
    moved = np.log(ours / discomfort) / np.log(lean_discomfort / discomfort)
    return 1 - our_cost / (cost + moved * (lean_cost - cost))


def prediction_ablation(seeds: range = REPORTED_SEEDS) -> dict[str, dict[str, tuple[float, float]]]:
    """Return the cost (€) and the discomfort (point-hours) of a home's fortnight, for each device."""
    return {
        device: {name: tuple(homes.mean(axis=0)[:2]) for name, homes in scores(way, seeds).items()}
        for device, way in DEVICES.items()
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--seeds", type=int, nargs=2, default=(REPORTED_SEEDS.start, REPORTED_SEEDS.stop))
    seeds = range(*parser.parse_args().seeds)
    if not SITE.exists():
        sys.exit(f"This benchmark needs {SITE}")
    for device, way in DEVICES.items():
        results = scores(way, seeds)
        table = pd.DataFrame({name: homes.mean(axis=0) for name, homes in results.items()}).T
        table.columns = [field.name for field in fields(Score)]
        print(f"\n{device}, mean of {len(seeds)} homes\n{table.round(2).to_string()}")
        for rival in ("baseline", "without_prediction"):
            ours, theirs = results["with_prediction"][:, 0], results[rival][:, 0]
            print(
                f"saving against {rival}: {1 - ours.sum() / theirs.sum():.1%}"
                f" (homes {(1 - ours / theirs).min():.1%} to {(1 - ours / theirs).max():.1%});"
                f" {saving_at_equal_discomfort(results, rival):.1%} at equal discomfort",
                flush=True,
            )


if __name__ == "__main__":
    main()
