"""Which lamps the household lights, and how brightly, by time of day."""

import math
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from ...arrays import Floats
from ...history.clock import WEEK
from .lamp_share import LampShare
from .scene import Scene, is_known, loaded, storable
from .time_of_day import nearness

_KEPT_ALIKE = 8
_BAND_HOURS = 3
_HALF_LIFE = 2 * WEEK
_CHOSEN_WEIGHT = 5
_MORE_THAN_DAYLIGHT = 1.25
_SURELY_DARK = 30.0  # lx


class Lighting(NamedTuple):
    """How the household once lit the room."""

    time: float
    hour: float
    scene: Scene  # NaN for a lamp whose brightness is unrecorded, or was left over from us
    daylight: float
    measured: bool  # the daylight, by a sensor
    chosen: bool  # someone picked the brightness, rather than just switching on


@dataclass(frozen=True)
class Wish:
    """How the household likes the room at one time of day."""

    scene: Scene  # a typical one
    lux: float  # of daylight and lamps together; NaN while no brightness is known
    enough_daylight: float  # people hardly ever switch on above this


class Wishes:
    """A few lightings from each part of the day, so that busy evenings can't crowd out the rare night."""

    def __init__(self, lamps: Sequence[str], stored: Iterable[Sequence[Any]] = ()) -> None:
        self.lessons = 0  # since it was loaded
        self._lightings: list[Lighting] = []
        for time, hour, levels, *rest in stored:
            scene = {lamp: loaded(level) for lamp, level in levels.items() if lamp in lamps}
            if scene:
                self._lightings.append(Lighting(time, hour, scene, *rest))

    def stored(self) -> list[list[Any]]:
        return [
            [time, hour, {lamp: storable(level) for lamp, level in scene.items()}, *rest]
            for time, hour, scene, *rest in self._lightings
        ]

    def learn(self, lighting: Lighting) -> None:
        alike = [index for index, one in enumerate(self._lightings) if _kind(one) == _kind(lighting)]
        if len(alike) >= _KEPT_ALIKE:
            del self._lightings[alike[0]]
        self._lightings.append(lighting)
        self.lessons += 1

    def at(self, hour: float, share: LampShare, *, measured: bool) -> Wish | None:
        """Return the wish, on the scale of the sensor or of the sky. It is None before any lighting."""
        if not (seen := self._lightings):
            return None
        weights = _weights(seen, hour)
        enough = _SURELY_DARK
        if same_scale := [index for index, one in enumerate(seen) if one.measured == measured]:
            daylights = np.array([seen[index].daylight for index in same_scale])
            brightest = float(daylights[_quantile(daylights, weights[same_scale], 0.95)])
            enough = max(enough, _MORE_THAN_DAYLIGHT * brightest)

        votes: defaultdict[frozenset[str], float] = defaultdict(float)
        for one, weight in zip(seen, weights.tolist(), strict=True):
            votes[frozenset(one.scene)] += weight
        lamps = max(votes, key=votes.__getitem__)
        rows = [index for index, one in enumerate(seen) if one.scene.keys() == lamps and is_known(one.scene)]
        if not (known := [seen[index] for index in rows]):
            return Wish(dict.fromkeys(sorted(lamps), math.nan), math.nan, enough)
        levels = np.array([_wanted_lux(one, share, measured) for one in known])
        typical = _quantile(levels, weights[rows], 0.5)
        lux = float(levels[typical])
        # Lamps that nobody has dimmed may give far more light than is needed.
        is_picked = known[typical].chosen or min(known[typical].scene.values()) < 1
        enough = max(enough, lux if is_picked else lux / 2)
        return Wish(known[typical].scene, lux, enough)


def _kind(lighting: Lighting) -> tuple[float, bool, bool]:
    return lighting.hour // _BAND_HOURS, lighting.chosen, is_known(lighting.scene)


def _wanted_lux(lighting: Lighting, share: LampShare, measured: bool) -> float:
    lamps = share.lux(lighting.scene)
    daylight = lighting.daylight if lighting.measured == measured else 0.0
    if lighting.chosen or not measured:
        return lamps + daylight
    # A bare switch-on shows that the daylight wasn't enough, not that all of the sum was wanted.
    return max(lamps, _MORE_THAN_DAYLIGHT * daylight)


def _weights(lightings: Sequence[Lighting], hour: float) -> Floats:
    times, hours, chosen = np.array([(one.time, one.hour, one.chosen) for one in lightings], float).T
    recency = 0.5 ** ((times.max() - times) / _HALF_LIFE).clip(max=4)
    weights: Floats = nearness(hours, hour, 1.25, floor=0.002) * recency * np.where(chosen, _CHOSEN_WEIGHT, 1)
    return weights


def _quantile(values: Floats, weights: Floats, share: float) -> int:
    """Return the index of the value with that share of the weight at or below it."""
    order = np.argsort(values, kind="stable")
    return int(order[np.searchsorted(np.cumsum(weights[order]), share * weights.sum())])
