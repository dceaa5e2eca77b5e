"""How far each clue has proved right in this home: a ridge regression, and a quantile regression a bound."""

import numpy as np

from ...arrays import Floats, Integers
from .bounds import QUANTILES
from .days import LEAD, TINY
from .evidence import Evidence, Weights

FIT_DAYS = 120

_EVERY = 5  # hours between the origins that are learned from, which thus visit every hour of the day
_HALF_LIFE = 60  # days
_STIFFNESS = 800  # the prior counts as this many hours of clues that are as large as the errors
_LARGEST_MISS = 12  # in scales; anything more is a glitch or a new life, and teaches nothing about clues
_BOUND_HALF_LIFE = 30
_BOUND_STIFFNESS = 60
_BOUND_ROUNDS = 5


def lesson_slots(day: int) -> Integers:
    """Return the origins that a day's fit learns from. Their 24 hours were over when the day began."""
    first = 24 * (day - FIT_DAYS)
    return np.arange(first + -first % _EVERY, 24 * (day - 1) + 1, _EVERY)


class Lessons:
    """Past origins with their outcomes. Many days' fits can share them."""

    def __init__(self, slots: Integers, parts: list[Evidence], truth: Floats) -> None:
        self._slots, self._prior = slots, parts[0].prior
        guess = np.concatenate([part.expected(self._prior.value) for part in parts])
        scale = np.concatenate([part.scale for part in parts])
        known = np.isfinite(truth - guess)
        miss = np.where(known, truth - guess, 0).clip(-_LARGEST_MISS * scale, _LARGEST_MISS * scale)
        clues = np.concatenate([part.clues for part in parts])
        rows = np.concatenate([clues, miss[:, None]], axis=1) * known[:, None]
        self._products = rows @ rows.swapaxes(1, 2) / scale[:, :, None]
        self._hours = known.sum(axis=1)

        # Each hour is the outcome of five origins, so a third of the pairs is plenty for the bounds.
        origin, lead = np.nonzero(known & ((slots[:, None] // _EVERY + LEAD) % 3 == 0))
        self._pair_slots, self._pair_scale = slots[origin], scale[origin, 0]
        self._pair_clues, self._pair_miss = clues[origin, :, lead], miss[origin, lead]
        self._pair_guess, self._pair_shares = guess[origin, lead], parts[0].bound_shares[:, lead]
        bound_clues = np.concatenate([part.bound_clues for part in parts])
        self._pair_bound_clues = np.ascontiguousarray(np.moveaxis(bound_clues[origin, :, :, lead], 0, -1))

    def fit(self, day: int) -> Weights:
        change = self._change(day)
        return Weights(self._prior.value + change, self._bound_weights(day, change))

    def _change(self, day: int) -> Floats:
        """Return how the weights of the clues should differ from the prior."""
        origins, recency = _before(day, self._slots, _HALF_LIFE)
        products = np.tensordot(recency, self._products[origins], 1)
        noise = products[-1, -1] / (recency @ self._hours[origins] + TINY) + TINY
        stiffness = _STIFFNESS * noise * np.eye(len(products) - 1)
        return np.linalg.solve(1.1 * products[:-1, :-1] + stiffness, products[:-1, -1])

    def _bound_weights(self, day: int, change: Floats) -> Floats:
        """Minimise the pinball loss by iteratively reweighted least squares."""
        pairs, recency = _before(day, self._pair_slots, _BOUND_HALF_LIFE)
        weights = self._prior.bounds[:, :, None]
        if len(recency):
            shift, scale = self._pair_clues[pairs] @ change, self._pair_scale[pairs]
            expected, miss = self._pair_guess[pairs] + shift, self._pair_miss[pairs] - shift
            clues = self._pair_bound_clues[:, :, pairs] - expected * self._pair_shares[:, pairs]
            stiffness = _BOUND_STIFFNESS * scale.mean() * np.eye(clues.shape[1])
            pull = ((2 * QUANTILES[:, None] - 1) * (clues @ recency))[:, :, None] + stiffness @ weights
            for _ in range(_BOUND_ROUNDS):
                distance = np.maximum(np.abs(miss - weights.swapaxes(1, 2) @ clues), 0.02 * scale)
                weighted = clues * (recency / distance)
                products = weighted @ clues.swapaxes(1, 2) + stiffness
                weights = np.linalg.solve(products, weighted @ miss[:, None] + pull)
        return weights[:, :, 0]


def _before(day: int, slots: Integers, half_life: float) -> tuple[slice, Floats]:
    """Return which of the sorted slots a day's fit learns from, and a weight for each."""
    part = slice(*np.searchsorted(slots, lesson_slots(day)[[0, -1]] + [0, 1]))
    return part, np.exp2((slots[part] / 24 - day) / half_life)
