"""The household's wall clock, for whole arrays of instants."""

from dataclasses import dataclass
from datetime import datetime
from functools import lru_cache
from zoneinfo import ZoneInfo

import numpy as np

from ..arrays import Booleans, Floats, Integers

MINUTE = 60
HOUR = 3600
DAY = 86400
WEEK = 7 * DAY

_EPOCH_WEEKDAY = 3
_BLOCK = 64 * DAY


@dataclass(frozen=True)
class LocalTime:
    """Wall-clock readings, in the shape of the instants that they were taken at."""

    hour: Floats  # 0 ≤ hour < 24, with fractions
    day: Integers  # local days since 1970-01-01

    @property
    def weekday(self) -> Integers:
        """Monday is 0."""
        return (self.day + _EPOCH_WEEKDAY) % 7

    @property
    def weekend(self) -> Booleans:
        return self.weekday >= 5


def local_time(times: Floats | Integers, time_zone: str) -> LocalTime:
    """Read the wall clock at each instant, so that a 07:00 habit stays at 07:00 across a clock change."""
    if not times.size:
        return LocalTime(np.zeros(times.shape), np.zeros(times.shape, int))
    blocks = range(int(times.min() // _BLOCK), int(times.max() // _BLOCK) + 1)
    since, offsets = np.array([change for block in blocks for change in _offsets(time_zone, block)]).T
    day, second = np.divmod(times + offsets[np.searchsorted(since, times, side="right") - 1], DAY)
    return LocalTime(second / HOUR, day.astype(int))


@lru_cache(maxsize=512)
def _offsets(time_zone: str, block: int) -> tuple[tuple[int, int], ...]:
    """Return each (instant, UTC offset) that takes effect in one block of days."""
    zone = ZoneInfo(time_zone)

    def offset(time: int) -> int:
        delta = datetime.fromtimestamp(time, zone).utcoffset()
        return int(delta.total_seconds()) if delta else 0

    start = block * _BLOCK
    changes = [(start, offset(start))]
    for day_end in range(start + DAY, start + _BLOCK + 1, DAY):
        if (after := offset(day_end)) != changes[-1][1]:
            quarters = range(day_end - DAY, day_end + 1, 15 * MINUTE)
            changes.append((next(time for time in quarters if offset(time) == after), after))
    return tuple(changes)
