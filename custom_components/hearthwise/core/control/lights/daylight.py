"""The daylight in a room: from the sky, or from a lux sensor that also sees the lamps, and sees them late."""

import math

import numpy as np

from ...history.clock import HOUR, MINUTE
from ..outlook import Place
from ..sun import elevation, irradiance
from .lamp_share import Jump, LampShare
from .scene import Scene, is_known

SETTLING = 2 * MINUTE
"""After the lamps change, a reading may show the old light, the new or anything between for this long."""

_SILENCE = 10 * MINUTE
_LUX_PER_WATT = 115
_LUX_AT_SUNSET = 400
_DEGREES_PER_DECADE = 2.8  # of twilight
_DAYLIGHT_FACTOR = 0.01


class Sky:
    """What the sun and the clouds would give an ordinary room."""

    def __init__(self, place: Place) -> None:
        self.cloud_coverage = math.nan
        self._place = place
        self._cached: tuple[float, str] | None = None
        self._by_minute: list[float] = []

    def lux(self, now: float) -> float:
        hour, second = divmod(now, HOUR)
        if (key := (hour, f"{self.cloud_coverage:.0f}")) != self._cached:
            times = hour * HOUR + np.arange(0, HOUR, MINUTE)
            twilight = 10 ** (elevation(self._place, times).clip(max=0) / _DEGREES_PER_DECADE)
            sunlight = irradiance(self._place, times, self.cloud_coverage)
            outdoors = _LUX_AT_SUNSET * twilight + _LUX_PER_WATT * sunlight
            self._cached, self._by_minute = key, (_DAYLIGHT_FACTOR * outdoors).tolist()
        return self._by_minute[int(second // MINUTE)]


class DaylightMeter:
    """Takes the lamps' share out of a lux reading, and measures that share whenever they change."""

    def __init__(self, share: LampShare) -> None:
        self.share = share
        self.lux = math.nan
        """The daylight, which stands still while the reading can't be trusted. NaN without a sensor."""
        self._scene: Scene = {}
        self._reading = math.nan
        self._read_at = self._changed_at = -math.inf
        self._settled: tuple[Scene, float, float] | None = None  # the last trusted scene, reading and time
        self._darkest = math.inf  # trusted reading since a lamp was last turned up
        self.is_settled = True

    @property
    def has_brightened(self) -> bool:
        """Tell whether daylight has surely grown, whatever the lamps' share is."""
        return self._reading > 1.1 * self._darkest

    def see_reading(self, now: float, lux: float) -> None:
        self.advance(now)
        self._reading, self._read_at = max(lux, 0.0) if math.isfinite(lux) else math.nan, now
        if math.isnan(self._reading):
            self.lux, self._settled = math.nan, None
        self.advance(now)

    def see_lamps(self, now: float, scene: Scene, fade: float) -> None:
        self.advance(now)
        if not all(level <= self._scene.get(lamp, 0) for lamp, level in scene.items()):
            self._darkest = math.inf
        self._scene, self._changed_at, self.is_settled = scene, now + fade, False

    def advance(self, now: float) -> None:
        # Some sensors report only with motion, so silence doesn't mean that the lamps changed nothing.
        waited, is_news = now - self._changed_at, self._read_at >= self._changed_at
        self.is_settled = waited >= (SETTLING if is_news or math.isnan(self._reading) else _SILENCE)
        if not (self.is_settled and is_news) or math.isnan(self._reading):
            return
        self._darkest = min(self._darkest, self._reading)
        if not is_known(self._scene):
            self._settled = None
            return
        if self._settled:
            before, reading, time = self._settled
            if _is_a_jump(before, self._scene) and now - time < 2 * _SILENCE:
                self.share.learn(Jump(before, self._scene, reading, self._reading))
        self._settled = (self._scene, self._reading, now)
        if self.share.is_measured(self._scene):
            self.lux = max(self._reading - self.share.lux(self._scene), 0.0)


def _is_a_jump(before: Scene, after: Scene) -> bool:
    """A small step follows the daylight, whose own drift would be taken for the lamp's."""
    return before.keys() != after.keys() or any(abs(after[lamp] - before[lamp]) > 0.3 for lamp in after)
