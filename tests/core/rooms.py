"""A small simulated room and household, logged as the integration logs them."""

from dataclasses import dataclass, replace
from functools import cache

import numpy as np

from hearthwise.core.control.climate.inputs import Direction, Reading
from hearthwise.core.control.outlook import Curve, Place
from hearthwise.core.history.clock import DAY, HOUR, local_time
from hearthwise.core.history.log import STEP, Author, Channel, Past
from tests.core.homes import ZONE, instant

PLACE = Place(ZONE, 52.5, 13.4)
MONDAY = instant("2027-01-04")
DAILY = DAY // STEP


def household(days, start=MONDAY, awake=20.5, asleep=17.0, way=Direction.HEAT):
    """Return a family that is up from 07:00 to 22:30, and out from 08:30 to 17:00 on weekdays."""
    steps = round(days * DAILY)
    clock = local_time(start + STEP * np.arange(steps), ZONE)
    out = ~clock.weekend & (clock.hour >= 8.5) & (clock.hour < 17)
    up = (clock.hour >= 7) & (clock.hour < 22.5) & ~out
    early = (clock.hour >= 6) & (clock.hour < 7)
    columns = {
        Channel.SOMEONE_HOME: ~out,
        Channel.MOTION: up & (np.random.default_rng(0).random(steps) < 0.6),
        Channel.PRICE: np.full(steps, 0.25),
        Channel.SETPOINT_AUTHOR: np.full(steps, Author.PROGRAMME),
        way.setpoint: np.where(up | early, awake, asleep),
        way.correction: np.full(steps, np.nan),
        way.programme: np.full(steps, np.nan),
    }
    return Past(start, steps, {name: values.astype(np.float32) for name, values in columns.items()})


@dataclass
class Room:
    """Air and walls, with a heater or cooler that switches or modulates."""

    way: Direction = Direction.HEAT
    modulates: bool = False
    kw: float = 3.0
    air: float = 20.0
    walls: float = 19.0
    load: float = 0.0
    integral: float = 0.3

    def step(self, setpoint, outdoor, airing=False):
        gap = self.way * (setpoint - self.air)
        if self.modulates:
            self.integral += 0.01 * gap * (0 < self.load < 1)
            self.load = min(max(self.integral + 0.5 * gap, 0), 1)
        elif abs(gap) > 0.2:
            self.load = float(gap > 0)
        inward, loss = 0.6 * (self.walls - self.air), (0.5 if airing else 0.04) * (self.air - outdoor)
        self.air += (self.way * self.kw * self.load + inward - loss) / 0.8 * STEP / HOUR
        self.walls -= (inward + 0.03 * (self.walls - outdoor)) / 5 * STEP / HOUR


def outdoors(times, way=Direction.HEAT):
    days = (np.asarray(times) - MONDAY) / DAY
    return (4 if way > 0 else 32) - 3 * np.cos(2 * np.pi * (days - 0.1)) + 3 * np.sin(days * 1.1)


def lived_in(past, room):
    """Run the room under the Past's setpoints, and add what its sensors show."""
    outdoor, rows = outdoors(past.times, room.way), []
    for setpoint, outside, window in zip(
        past[room.way.setpoint].tolist(), outdoor.tolist(), past[Channel.WINDOW].tolist(), strict=True
    ):
        before = room.air
        room.step(setpoint, outside, window > 0)
        rows.append(((before + room.air) / 2, room.load))
    temperature, load = np.array(rows, np.float32).T
    noise = np.random.default_rng(1).normal(0, 0.03, past.steps)
    return changed(
        past,
        temperature=temperature + noise,
        outdoor_temperature=outdoor,
        running=room.way * (load > 0.05),
        power=room.kw * load,
    )


@cache
def watched(days=9, way=Direction.HEAT, modulates=False):
    """Return the Past of a room that ran on its own programme, and the room as it then stood."""
    wishes = {"awake": 24.0, "asleep": 26.0} if way < 0 else {}
    room = Room(way, modulates) if way > 0 else Room(way, modulates, air=25, walls=25)
    return lived_in(household(days, way=way, **wishes), room), room


def changed(past, **columns):
    new = {name: np.broadcast_to(values, past.steps).astype(np.float32) for name, values in columns.items()}
    return replace(past, columns={**past.columns, **new})


def without(past, *channels):
    return replace(past, columns={name: one for name, one in past.columns.items() if name not in channels})


def until(past, time):
    steps = int(time - past.start) // STEP
    return Past(past.start, steps, {name: values[:steps] for name, values in past.columns.items()})


def between(past, day, first_hour, last_hour):
    """Select the steps between two hours of a day, counted from the Past's first."""
    hours = (past.times - past.start) / HOUR - 24 * day
    return (hours >= first_hour) & (hours < last_hour)


def reading(past, way=Direction.HEAT, **overrides):
    """Return what the sensors showed in the last step."""

    def last(channel, kind=float):
        return kind(past[channel][-1]) if past.steps and np.isfinite(past[channel][-1]) else None

    shown = {
        str(way.setpoint): last(way.setpoint),
        "temperature": last(Channel.TEMPERATURE),
        "outdoor_temperature": last(Channel.OUTDOOR_TEMPERATURE),
        "someone_home": last(Channel.SOMEONE_HOME, bool),
        "motion": last(Channel.MOTION, bool),
    }
    return Reading(**shown | overrides)


def hourly(start, values):
    return Curve(start + HOUR * np.arange(len(values) + 1.0), np.array(values, float))
