"""Recognise a device's own schedule by the changes that come back at the same time of day."""

import math
from collections.abc import Iterable, Sequence

import numpy as np

from ..history.clock import DAY, MINUTE, WEEK, local_time

_MEMORY = 4 * WEEK
KEPT_CHANGES = 400
_SAME_TIME = 6 * MINUTE  # a polled device reports its schedule up to five minutes late
_SAME_VALUE = 0.05
_EARLIER_DAYS = 2


class Recurrence:
    """The last weeks' changes that nobody claimed."""

    def __init__(self, time_zone: str, stored: Iterable[Sequence[float]] = ()) -> None:
        self._time_zone = time_zone
        self._changes = [(time, value) for time, value in stored]

    def stored(self) -> list[list[float]]:
        return [list(change) for change in self._changes]

    def begin_with(self, changes: Sequence[tuple[float, float]]) -> None:
        """Put (time, value) changes from before we watched ahead of those that we saw."""
        first = self._changes[0][0] if self._changes else math.inf
        self._changes = [*(one for one in changes if one[0] < first), *self._changes][-KEPT_CHANGES:]

    def add(self, value: float, now: float) -> bool:
        """Remember a change, and tell whether it recurs."""
        earlier = [change for change in self._changes[1 - KEPT_CHANGES :] if now - change[0] < _MEMORY]
        self._changes = [*earlier, (now, value)]
        return self.knows(value, now)

    def retract(self, time: float) -> None:
        self._changes = [change for change in self._changes if change[0] != time]

    def knows(self, value: float, now: float) -> bool:
        """Tell whether the same change came at this time on two earlier days."""
        alike = [
            time
            for time, old in self._changes
            if abs(old - value) < _SAME_VALUE and DAY / 2 < now - time < _MEMORY
        ]
        if len(alike) < _EARLIER_DAYS:
            return False
        hours = local_time(np.array([now, *alike]), self._time_zone).hour
        apart = np.abs((hours[1:] - hours[0] + 12) % 24 - 12) * 3600
        days_ago = np.round((now - np.array(alike)[apart <= _SAME_TIME]) / DAY)
        return len(set(days_ago)) >= _EARLIER_DAYS
