"""The moisture that showers, cooking and laundry brought on recent days, for a plan to be tried against.

An average day would hide what matters: a burst that is too much for the device, at a time that varies.
"""

from dataclasses import dataclass

import numpy as np

from ...arrays import Booleans, Floats, Integers
from ...history.clock import DAY, HOUR, MINUTE, LocalTime, local_time

SLOT = 15 * MINUTE
_SLOTS = DAY // SLOT
_DAYS = 10


@dataclass(frozen=True)
class Sources:
    """Points of humidity an hour, for weekdays and for weekends."""

    time_zone: str
    table: Floats  # (weekend, slot of the local day, day)

    def at(self, times: Floats) -> Floats:
        """Return what each of the recent days of the same kind brought at these times (times, days)."""
        clock = local_time(times, self.time_zone)
        sources: Floats = self.table[clock.weekend.astype(int), _slot(clock)]
        return sources


def recent_sources(times: Floats, unexplained: Floats, time_zone: str) -> Sources:
    """A gap in one day is filled from the others. Too few days are repeated."""
    clock = local_time(times, time_zone)
    _, first, day = np.unique(-clock.day, return_index=True, return_inverse=True)
    cells, size = day * _SLOTS + _slot(clock), len(first) * _SLOTS
    sums, counts = (np.bincount(cells, one, size).reshape(-1, _SLOTS) for one in (unexplained, None))

    def latest(is_alike: Booleans) -> Floats:
        days = np.resize(np.flatnonzero(is_alike) if is_alike.any() else np.arange(len(first)), _DAYS)
        usual = _mean(sums[days].sum(axis=0), counts[days].sum(axis=0), unexplained.mean())
        return _mean(sums[days], counts[days], usual).T

    return Sources(time_zone, np.array([latest(clock.weekend[first] == kind) for kind in (False, True)]))


def _slot(clock: LocalTime) -> Integers:
    return (clock.hour * HOUR / SLOT).astype(int)


def _mean(sums: Floats | Integers, counts: Floats | Integers, otherwise: Floats | float) -> Floats:
    return np.where(counts > 0, sums / np.maximum(counts, 1), otherwise)
