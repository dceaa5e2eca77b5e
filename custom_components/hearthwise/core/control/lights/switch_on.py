"""Whether people switch the light on when they move about: a Bayesian logistic regression.

It forgets by growing less sure, not by fading to "no". That matters once we switch on ourselves, because
those occasions teach nothing any more.
"""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy.special import expit

from ...arrays import Floats
from ...history.clock import DAY
from .time_of_day import nearness

_DARKNESS_STEPS = np.log10([1, 3, 10, 30, 100, 300])
_HOURS = np.arange(24.0)
_WEEKEND_HOURS = np.arange(0.0, 24.0, 3.0)

# Each weight's mean and spread before any lesson, and how readily it changes, in the order of `_features`.
# Those that all hours share hardly do, or the hours that we have taken over would drift with the others.
_PRIOR_MEAN, _PRIOR_SPREAD, _CHANGEABILITY = np.array(
    [
        (-3.5, 1.5, 0.0),
        *[(0.6, 1.2, 0.05)] * len(_DARKNESS_STEPS),
        *[(0.0, 0.7, 1.0)] * len(_HOURS),
        *[(0.0, 0.5, 1.0)] * len(_WEEKEND_HOURS),
        (-0.5, 1.0, 0.3),
        (-2.0, 2.0, 0.1),
    ]
).T
_PRIOR_COVARIANCE = np.diag(_PRIOR_SPREAD**2)
_DOUBT_DAYS = 60
_CORRECTION_DOUBT = 2.0
_PRECEDENT_SLOTS = 48
_FEWEST_PRECEDENTS = 2
_REACH_BY_DAY, _REACH_BY_NIGHT = 6, 2  # slots either side
_DAY_START, _DAY_END = 9, 22.5
_LOGITS = np.linspace(-4, 4, 33)


@dataclass(frozen=True)
class Occasion:
    """The circumstances in which someone moves in an unlit room."""

    time: float
    hour: float
    weekend: bool
    daylight: float  # lx
    lingering: float = 0.0  # 1 if someone was here a moment ago, falling toward 0 for a fresh arrival
    bedded: bool = False  # someone switched it off at bedtime, and it has stayed off


class SwitchOnHabit:
    """The chance that people want the light, learned one occasion at a time."""

    def __init__(self, stored: Mapping[str, Any] | None = None) -> None:
        self._mean, self._covariance = _PRIOR_MEAN, _PRIOR_COVARIANCE
        self._precedents = np.zeros(_PRECEDENT_SLOTS)
        self._learned_at = 0.0
        if stored:
            root = np.zeros_like(_PRIOR_COVARIANCE)
            root[np.tril_indices_from(root)] = stored["root"]
            self._mean, self._covariance = np.array(stored["mean"]), root @ root.T
            self._precedents = np.array(stored["precedents"])
            self._learned_at = stored["learned_at"]

    def stored(self) -> dict[str, Any]:
        # Rounding a covariance can make it invalid; rounding its root can't.
        root = np.linalg.cholesky(self._covariance)
        return {
            "mean": self._mean.round(4).tolist(),
            "root": root[np.tril_indices_from(root)].round(4).tolist(),
            "precedents": self._precedents.tolist(),
            "learned_at": self._learned_at,
        }

    @property
    def switch_ons(self) -> int:
        return int(self._precedents.sum())

    def chance(self, occasion: Occasion) -> float:
        """Return 0 at a time of day when nobody has switched on, however dark it is."""
        reach = _REACH_BY_DAY if _DAY_START <= occasion.hour < _DAY_END else _REACH_BY_NIGHT
        slots = _slot(occasion.hour) + np.arange(-reach, reach + 1)
        if self._precedents.take(slots, mode="wrap").sum() < _FEWEST_PRECEDENTS:
            return 0.0
        return float(expit(_features(occasion) @ self._mean))

    def learn(self, occasion: Occasion, *, wanted: bool, correction: bool = False) -> None:
        """A `correction` undid what we did, and counts even against a habit that seemed certain."""
        doubt = 1 - np.exp(-max(occasion.time - self._learned_at, 0) / (_DOUBT_DAYS * DAY))
        certainty = (_PRIOR_SPREAD**2 - self._covariance.diagonal()).clip(min=0)
        covariance = self._covariance + np.diag(doubt * certainty * _CHANGEABILITY)
        features = _features(occasion)
        if correction:
            # Doubt this time of day, and leave what we know about darkness alone.
            hours = np.zeros_like(features)
            hours[1 + len(_DARKNESS_STEPS) :][: len(_HOURS)] = nearness(_HOURS, occasion.hour, 1)
            covariance = covariance + _CORRECTION_DOUBT * np.outer(hours, hours) / (hours @ hours) ** 2

        # Match the posterior's mean and variance along this occasion's direction.
        direction = covariance @ features
        variance = features @ direction
        offsets = np.sqrt(variance) * _LOGITS
        weights = np.exp(-(_LOGITS**2) / 2) * expit((features @ self._mean + offsets) * (1 if wanted else -1))
        weights /= weights.sum()
        shift = weights @ offsets
        narrowing = variance - weights @ (offsets - shift) ** 2
        self._mean = self._mean + direction * shift / variance
        self._covariance = covariance - np.outer(direction, direction) * narrowing / variance**2
        self._precedents[_slot(occasion.hour)] += wanted
        self._learned_at = occasion.time


def _slot(hour: float) -> int:
    return int(hour / 24 * _PRECEDENT_SLOTS)


def _features(occasion: Occasion) -> Floats:
    return np.concatenate(
        [
            [1.0],
            expit(6 * (_DARKNESS_STEPS - np.log10(occasion.daylight + 0.1))),
            nearness(_HOURS, occasion.hour, 1),
            nearness(_WEEKEND_HOURS, occasion.hour, 3) * occasion.weekend,
            [occasion.lingering, occasion.bedded],
        ]
    )
