"""Where a room's reading is heading while its device rests, so that a start comes just in time.

It is a regression on the last half hour, which takes in the sensor's lag and rounding as they are.
"""

from dataclasses import dataclass

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from ...arrays import Floats
from ...history.clock import DAY, WEEK
from ...history.log import STEP, Channel, Past
from .ways import Way

_SEEN, _AHEAD = 6, 2  # steps
_REMEMBERED = 2 * WEEK // STEP
_ENOUGH_STEPS = DAY // STEP // 3
_RIDGE = 0.1


@dataclass(frozen=True)
class Coasting:
    """One way's fitted weights, in the order of `_clues`."""

    way: Way
    weights: Floats

    def heading(self, past: Past) -> float:
        """Return the reading in the step after this one. NaN after a gap."""
        if past.steps < _SEEN:
            return np.nan
        humidity, running = past[Channel.HUMIDITY][-_SEEN:], past[self.way.running_channel][-_SEEN:]
        return float(humidity[-1] + _clues(humidity, running) @ self.weights)


def fit_coasting(way: Way, past: Past) -> Coasting | None:
    if past.steps < _ENOUGH_STEPS:
        return None
    humidity, running, window = (
        sliding_window_view(past[name][-_REMEMBERED:].astype(float), _SEEN + _AHEAD)
        for name in (Channel.HUMIDITY, way.running_channel, Channel.WINDOW)
    )
    usable = (
        np.isfinite(humidity + running).all(axis=1) & (running[:, _SEEN] == 0) & ~(window > 0).any(axis=1)
    )
    if usable.sum() < _ENOUGH_STEPS:
        return None
    clues = _clues(humidity[usable, :_SEEN], running[usable, :_SEEN])
    change = humidity[usable, -1] - humidity[usable, _SEEN - 1]
    trusted = clues.T
    for _ in range(3):
        weights = np.linalg.solve(trusted @ clues + _RIDGE * np.eye(len(trusted)), trusted @ change)
        # A shower that nothing announced is no lesson about the device.
        trusted = clues.T / (1 + (change - clues @ weights) ** 2)
    return Coasting(way, weights)


def _clues(humidity: Floats, running: Floats) -> Floats:
    latest = humidity[..., -1:]
    return np.concatenate([humidity[..., :-1] - latest, running, np.ones_like(latest)], axis=-1)
