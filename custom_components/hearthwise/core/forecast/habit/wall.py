"""A target on the wall clock, where every day has 24 slots and a 07:00 habit stays at 07:00."""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from ...arrays import Floats, Integers
from ...history.clock import HOUR, local_time
from ...history.series import History, Kind

# Anything further from zero is a sensor's error code, such as -127 °C.
_HOTTEST = 70
_LARGEST = 1e6
_WIDEST_OFFSET = 16  # hours between any wall clock and UTC, and to spare


def slots_of(times: Integers, time_zone: str) -> Integers:
    """Return the wall-clock hour of each instant, counted from 1970-01-01 00:00 local time."""
    clock = local_time(times, time_zone)
    slots: Integers = 24 * clock.day + clock.hour.astype(int)
    return slots


@dataclass(frozen=True)
class Wall:
    """Whole local days of a target, and for energy of the outdoor temperature. NaN is unknown."""

    kind: Kind
    first_day: int
    values: Floats
    closing: Floats
    temperature: Floats | None

    def since(self, day: int) -> "Wall":
        hours = slice(24 * (day - self.first_day), None)
        temperature = None if self.temperature is None else self.temperature[hours]
        return Wall(self.kind, day, self.values[hours], self.closing[hours], temperature)


def on_the_wall(history: History, target: str, first_day: int, stop_day: int) -> Wall:
    hours = _hours_in_slots(history.time_zone, history.start % HOUR, first_day, stop_day)
    rows = hours - history.start // HOUR
    inside = slice(*np.searchsorted(rows, [0, len(history)]))

    def take(values: Floats | None, largest: float = _LARGEST) -> Floats:
        taken = np.full(len(rows), np.nan)
        if values is not None:
            taken[inside] = values[rows[inside]]
            taken[np.abs(taken) > largest] = np.nan
        return taken

    series, weather = history.series[target], history.series.get("temperature")
    outdoors = weather.values if weather else None
    values = take(series.values)
    closing = values if series.closing is None else take(series.closing)
    temperature = take(outdoors, _HOTTEST) if series.kind is Kind.ENERGY else None
    return Wall(series.kind, first_day, values, closing, temperature)


@lru_cache(maxsize=4)
def _hours_in_slots(time_zone: str, past_the_hour: int, first_day: int, stop_day: int) -> Integers:
    """A repeated hour's slot holds its second reading, and a skipped hour's holds the hour before."""
    hours = np.arange(24 * first_day - _WIDEST_OFFSET, 24 * stop_day + _WIDEST_OFFSET)
    slots = np.maximum.accumulate(slots_of(HOUR * hours + past_the_hour, time_zone))
    return hours[np.searchsorted(slots, np.arange(24 * first_day, 24 * stop_day), "right") - 1]
