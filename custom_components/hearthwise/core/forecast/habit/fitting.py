"""How far each clue has proved right in this home: a ridge regression, and one quantile regression a bound."""

from dataclasses import dataclass, replace

import numpy as np

from ...arrays import Floats, Integers
from .days import LEAD, TINY
from .evidence import Evidence
from .spread import PRIOR

FIT_DAYS = 120

_EVERY = 5  # hours between the origins that are learned from, which thus visit every hour of the day
_HALF_LIFE = 60  # days
_STIFFNESS = 600  # the prior counts as this many hours' worth of clues that are as large as the errors
_LARGEST_MISS = 20  # in scales; anything more is a glitch or a new life, and teaches nothing about clues
_BOUND_DAYS = 75
_BOUND_HALF_LIFE = 30
_BOUND_STIFFNESS = 30
_BOUND_ROUNDS = 8
_QUANTILES = np.array([[0.1], [0.9]])


@dataclass(frozen=True)
class Fit:
    weights: Floats  # (clues,)
    bound_weights: Floats  # (2, bound clues)


def lesson_slots(day: int) -> Integers:
    """Return the origins that a day's fit learns from. Their 24 hours were over when the day began."""
    first = 24 * (day - FIT_DAYS)
    return np.arange(first + -first % _EVERY, 24 * (day - 1) + 1, _EVERY)


class Lessons:
    """Past origins with their outcomes. Many days' fits can share them."""

    def __init__(self, slots: Integers, evidence: Evidence, truth: Floats) -> None:
        self._slots, self._evidence = slots, evidence
        miss = truth - evidence.expected(evidence.prior)
        self._known = np.isfinite(miss)
        miss = np.where(self._known, miss, 0).clip(
            -_LARGEST_MISS * evidence.scale, _LARGEST_MISS * evidence.scale
        )
        self._truth = evidence.expected(evidence.prior) + miss
        rows = np.concatenate([evidence.clues, miss[..., None]], axis=2) * self._known[..., None]
        self._products = rows.swapaxes(1, 2) @ rows / evidence.scale[..., None]

    def fit(self, day: int) -> Fit:
        weights = self._weights(day)
        return Fit(weights, self._bound_weights(day, weights))

    def _before(self, day: int, days: int, half_life: float) -> tuple[slice, Floats]:
        origins = slice(*np.searchsorted(self._slots, [24 * (day - days), 24 * (day - 1) + 1]))
        return origins, 0.5 ** ((day - self._slots[origins] / 24) / half_life)

    def _weights(self, day: int) -> Floats:
        origins, recency = self._before(day, FIT_DAYS, _HALF_LIFE)
        products = np.tensordot(recency, self._products[origins], 1)
        noise = products[-1, -1] / (recency @ self._known[origins].sum(axis=1) + TINY) + TINY
        stiffness = _STIFFNESS * noise * np.eye(len(products) - 1)
        return self._evidence.prior + np.linalg.solve(products[:-1, :-1] + stiffness, products[:-1, -1])

    def _bound_weights(self, day: int, weights: Floats) -> Floats:
        """Minimise the pinball loss by iteratively reweighted least squares."""
        origins, recency = self._before(day, _BOUND_DAYS, _BOUND_HALF_LIFE)
        whole = self._evidence
        evidence = replace(
            whole,
            profile=whole.profile[origins],
            clues=whole.clues[origins],
            bound_clues=whole.bound_clues[origins],
        )
        # Each hour is the outcome of five origins, so a third of the pairs is plenty.
        used = self._known[origins] & ((self._slots[origins, None] // _EVERY + LEAD) % 3 == 0)
        if not used.any():
            return PRIOR
        expected = evidence.expected(weights)
        clues, miss = evidence.margins(expected)[used], (self._truth[origins] - expected)[used]
        origin = np.nonzero(used)[0]
        recency, scale = recency[origin], whole.scale[origins, 0][origin]
        stiffness = _BOUND_STIFFNESS * scale.mean() * np.eye(clues.shape[1])
        pull = (2 * _QUANTILES - 1) * (recency @ clues) + PRIOR @ stiffness
        bounds = PRIOR
        for _ in range(_BOUND_ROUNDS):
            weighted = (
                clues.T * (recency / np.maximum(np.abs(miss - bounds @ clues.T), 0.03 * scale))[:, None]
            )
            bounds = np.linalg.solve(weighted @ clues + stiffness, (weighted @ miss + pull)[..., None])[
                ..., 0
            ]
        return bounds
