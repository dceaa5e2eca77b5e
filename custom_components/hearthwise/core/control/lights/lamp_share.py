"""How much of a lux reading comes from the room's own lamps."""

from collections.abc import Iterable, Sequence
from statistics import median
from typing import Any, NamedTuple

import numpy as np

from .scene import Scene

_ASSUMED_LUX = 250.0
_KEPT_JUMPS = 24
# Light rises with brightness to one of these powers, depending on the lamp's dimming curve.
_CURVES = (1.0, 1.5, 2.0, 2.5)
_PRIOR_WEIGHT = 1e-4
_SIMPLER_CURVE_MARGIN = 0.7


class Jump(NamedTuple):
    """The settled readings before and after the lamps changed."""

    before: Scene
    after: Scene
    lux_before: float
    lux_after: float


class LampShare:
    """Each lamp's lux at the sensor. Until one is measured, the lamps are taken to give 250 lx together."""

    def __init__(self, lamps: Sequence[str], stored: Iterable[Sequence[Any]] = ()) -> None:
        self._lamps = lamps
        self._jumps = [Jump(*jump) for jump in stored]
        self._assumed = _ASSUMED_LUX / max(len(lamps), 1)
        self._gains: dict[str, float] = {}
        self.curve = 1.0
        self.lessons = 0  # since it was loaded
        self._fit()

    def stored(self) -> list[list[Any]]:
        return [list(jump) for jump in self._jumps]

    def is_measured(self, scene: Scene) -> bool:
        return all(lamp in self._gains for lamp in scene)

    def lux(self, scene: Scene) -> float:
        return sum(self._gains.get(lamp, self._assumed) * level**self.curve for lamp, level in scene.items())

    def learn(self, jump: Jump) -> None:
        self._jumps = [*self._jumps[1 - _KEPT_JUMPS :], jump]
        self.lessons += 1
        self._fit()

    def _fit(self) -> None:
        jumps = self._jumps
        lamps = [one for one in self._lamps if any(j.before.get(one) != j.after.get(one) for j in jumps)]
        if not lamps:
            return
        before = np.array([[jump.before.get(lamp, 0.0) for lamp in lamps] for jump in jumps])
        after = np.array([[jump.after.get(lamp, 0.0) for lamp in lamps] for jump in jumps])
        rises = np.array([jump.lux_after - jump.lux_before for jump in jumps])
        # Daylight drifts in proportion to itself, so a jump in the dark tells the most.
        trust = 1 / (20 + np.array([min(jump.lux_before, jump.lux_after) for jump in jumps]))
        trust /= trust.max()
        least_error = np.inf
        for curve in _CURVES:
            changes, weights = after**curve - before**curve, trust
            for _ in range(3):
                weighted = changes.T * weights**2
                gains = np.linalg.solve(
                    weighted @ changes + _PRIOR_WEIGHT * np.eye(len(lamps)),
                    weighted @ rises + _PRIOR_WEIGHT * self._assumed,
                ).clip(min=0)
                errors = np.abs(changes @ gains - rises) * trust
                # A blind that was drawn just then is an outlier.
                weights = trust / np.sqrt(1 + (errors / (2 + median(errors.tolist()))) ** 2)
            if (error := errors.mean() + 0.5) < least_error * _SIMPLER_CURVE_MARGIN:
                least_error, self.curve = error, curve
                self._gains = dict(zip(lamps, gains.tolist(), strict=True))
