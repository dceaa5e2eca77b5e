"""A target on the wall clock, where every day has 24 slots and a 07:00 habit stays at 07:00."""

from dataclasses import dataclass

import numpy as np

from ...arrays import Floats, Integers
from ...history.clock import HOUR, local_time
from ...history.series import History, Kind

_WIDEST_OFFSET = 16  # hours between any wall clock and UTC, and to spare


def slots_of(history: History, rows: Integers) -> Integers:
    """Return the wall-clock hour of each row, counted from 1970-01-01 00:00 local time."""
    clock = local_time(history.start + HOUR * rows, history.time_zone)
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
    """A repeated hour's slot holds its second reading, and a skipped hour's holds the hour before."""
    slots = np.arange(24 * first_day, 24 * stop_day)
    around = history.row(HOUR * slots[0]) + np.arange(-_WIDEST_OFFSET, len(slots) + _WIDEST_OFFSET)
    rows = around[np.searchsorted(np.maximum.accumulate(slots_of(history, around)), slots, "right") - 1]
    inside = slice(*np.searchsorted(rows, [0, len(history)]))

    def take(values: Floats | None) -> Floats:
        taken = np.full(len(slots), np.nan)
        if values is not None:
            taken[inside] = values[rows[inside]]
            taken[~np.isfinite(taken)] = np.nan
        return taken

    series, weather = history.series[target], history.series.get("temperature")
    values = take(series.values)
    closing = values if series.closing is None else take(series.closing)
    temperature = take(weather.values if weather else None) if series.kind is Kind.ENERGY else None
    return Wall(series.kind, first_day, values, closing, temperature)
