"""The humidity that the household wants from one way's devices, by time of day."""

import math
from collections.abc import Mapping
from typing import Any

import numpy as np

from ...arrays import Floats, Integers
from ...history.clock import DAY, HOUR, WEEK, local_time
from ...history.log import STEP, Channel, Past
from ..outlook import Curve
from ..recurrence import Recurrence
from .ways import Way

LOWEST, HIGHEST = 20, 80

_DEFAULTS = {Way.HUMIDIFY: 45.0, Way.DRY: 55.0}
# Switching says less than a dial does: someone may run a device by the clock, or for the laundry.
_PLAUSIBLE = {Way.HUMIDIFY: (30, 55), Way.DRY: (45, 70)}
_ENOUGH_SWITCHINGS = 6
_ROUTINE_DAYS = 4
_DIFFERENT = 3
_HINT = 2
_ALL_DAY = -1.0  # the start of the only period


class Wish:
    """Periods of the local day, each with a humidity. Without a routine there is just one.

    It is read from the past until it is taught, or until we take over: from then on the past is our own work.
    """

    def __init__(self, way: Way, time_zone: str, stored: Mapping[str, Any]) -> None:
        self._way = way
        self._time_zone = time_zone
        self._periods: dict[float, float] = dict(stored.get("periods", [(_ALL_DAY, _DEFAULTS[way])]))
        self._recurrence = Recurrence(time_zone, stored.get("changes", ()))
        self.settled: bool = stored.get("settled", False)

    def stored(self) -> dict[str, Any]:
        return {
            "periods": [list(period) for period in self._periods.items()],
            "changes": self._recurrence.stored(),
            "settled": self.settled,
        }

    def at(self, times: Floats) -> Floats:
        starts, values = np.array(sorted(self._periods.items())).T
        wanted: Floats = values[self._period_at(times, starts)]
        return wanted

    def now(self, now: float) -> float:
        return float(self.at(np.array([now]))[0])

    def teach(self, humidity: float, now: float) -> None:
        """Change the period in force. A change that recurs daily starts a period of its own instead."""
        humidity = min(max(humidity, LOWEST), HIGHEST)
        times, starts = np.array([now]), np.array(sorted(self._periods))
        start = float(starts[self._period_at(times, starts)[0]])
        if self._recurrence.add(humidity, now):
            start = math.floor(2 * local_time(times, self._time_zone).hour[0] + 0.25) / 2 % 24
            self._periods.pop(_ALL_DAY, None)
        self._periods[start] = humidity
        self.settled = True

    def hint(self, humidity: float, now: float) -> None:
        """A person has started a device by hand. If the room was about as wished, they want a little more."""
        wish, sign = self.now(now), self._way.sign
        lowest, highest = _PLAUSIBLE[self._way]
        if abs(wish - humidity) <= _DIFFERENT and lowest <= wish + sign * _HINT <= highest:
            self.teach(wish + sign * _HINT, now)

    def read_dial(self, standing: float, past: Past, forecast: Curve | None, now: float) -> None:
        """Take a device's own target, or its forecast where the household changes it on most days."""
        if self.settled or math.isnan(standing):
            return
        self._periods = {_ALL_DAY: min(max(standing, LOWEST), HIGHEST)}
        changed = np.flatnonzero(np.abs(np.diff(past[self._way.wish_channel][-WEEK // STEP :])) >= 1)
        if forecast is None or len(np.unique(changed // (DAY // STEP))) < _ROUTINE_DAYS:
            return
        hours = now // HOUR * HOUR + HOUR * np.arange(24.0)
        periods, last = {}, math.inf
        for hour, value in zip(local_time(hours, self._time_zone).hour, forecast.at(hours), strict=True):
            if abs(value - last) >= _DIFFERENT:
                periods[float(hour)] = last = float(np.clip(round(value), LOWEST, HIGHEST))
        self._periods = periods or self._periods

    def read_switching(self, past: Past) -> None:
        """Take the middle between the humidities at which the household switches a device on and off."""
        if self.settled:
            return
        recent = slice(-2 * WEEK // STEP, None)
        running, humidity = past[self._way.running_channel][recent], past[Channel.HUMIDITY][recent][:-1]
        change = np.where(np.isfinite(humidity), np.diff(np.round(running)), 0)
        starts, stops = humidity[change > 0], humidity[change < 0]
        if 2 * min(len(starts), len(stops)) >= _ENOUGH_SWITCHINGS:
            middle = round(float(np.median(starts) + np.median(stops)) / 2)
            self._periods = {_ALL_DAY: float(np.clip(middle, *_PLAUSIBLE[self._way]))}

    def _period_at(self, times: Floats, starts: Floats) -> Integers:
        """Before the first start this is −1: yesterday's last period."""
        return np.searchsorted(starts, local_time(times, self._time_zone).hour, side="right") - 1
