"""How far each clue has proved right in this home: a ridge regression, and a quantile regression a bound."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from ...arrays import Floats, Integers
from ...history.series import Kind
from .bounds import QUANTILES
from .days import LEAD, TINY
from .evidence import Evidence, Weights

FIT_DAYS = 120
SHORT_FIT_DAYS = 42
"""For all but energy: a home has one meter, but may have hundreds of other targets."""

_EVERY = 5  # hours between the origins that are learned from, which thus visit every hour of the day
_HALF_LIFE = 60  # days
_CAUTION = 0.9  # homes change, so even a well-founded lesson is followed only in part
_STIFFNESS = 700  # the prior counts as this many hours of clues that are as large as the errors
_LARGEST_MISS = 12  # in scales; more is a meter's glitch or a new appliance, and says nothing about clues
_BOUND_HALF_LIFE = 30
_BOUND_STIFFNESS = 60
_BOUND_ROUNDS = 5


def lesson_slots(day: int, kind: Kind) -> Integers:
    """Return the origins that a day's fit learns from. Their 24 hours were over when the day began."""
    first = 24 * (day - (FIT_DAYS if kind is Kind.ENERGY else SHORT_FIT_DAYS))
    return np.arange(first + -first % _EVERY, 24 * (day - 1) + 1, _EVERY)


class _Origins(NamedTuple):
    """What the ridge regression needs of each origin."""

    slots: Integers
    hours: Integers  # whose outcome is known
    products: Floats  # of the clues and the prior's miss with each other


class _Hours(NamedTuple):
    """What the quantile regressions need of each sampled hour ahead of an origin, on the last axis."""

    slots: Integers
    scale: Floats
    guess: Floats  # the expected value by the prior
    miss: Floats
    clues: Floats
    bound_clues: Floats
    bound_shares: Floats


def _learnable(kind: Kind, slots: Integers, evidence: Evidence, truth: Floats) -> tuple[_Origins, _Hours]:
    guess, scale = evidence.expected(evidence.prior.value), evidence.scale
    known = np.isfinite(truth - guess)
    miss = np.where(known, truth - guess, 0)
    if kind is Kind.ENERGY:
        # A load on a timer has no scale to speak of, and must still be learned from.
        largest = np.fmax(_LARGEST_MISS * scale, guess / 2)
        miss = miss.clip(-largest, largest)
    rows = np.concatenate([evidence.clues, miss[:, None]], axis=1) * known[:, None]
    # Each hour is the outcome of five origins, so a third of them is plenty for the bounds.
    origin, lead = np.nonzero(known & ((slots[:, None] // _EVERY + LEAD) % 3 == 0))
    return _Origins(slots, known.sum(axis=1), rows @ rows.swapaxes(1, 2) / scale[:, :, None]), _Hours(
        slots[origin],
        scale[origin, 0],
        guess[origin, lead],
        miss[origin, lead],
        evidence.clues[origin, :, lead].T,
        np.moveaxis(evidence.bound_clues[origin, :, :, lead], 0, -1),
        evidence.bound_shares[:, lead],
    )


class Lessons:
    """Past origins with their outcomes. Many days' fits can share them."""

    def __init__(self, kind: Kind, parts: Iterable[tuple[Integers, Evidence, Floats]]) -> None:
        """Each part has some slots, in rising order, with their evidence and the 24 hours that followed."""
        self._kind, learned = kind, []
        for slots, evidence, truth in parts:
            self._prior = evidence.prior
            learned.append(_learnable(kind, slots, evidence, truth))
        origins, hours = zip(*learned, strict=True)
        self._origins = _Origins._make(np.concatenate(field) for field in zip(*origins, strict=True))
        self._hours = _Hours._make(np.concatenate(field, axis=-1) for field in zip(*hours, strict=True))

    def fit(self, day: int) -> Weights:
        change = self._change(day)
        return Weights(self._prior.value + change, self._bound_weights(day, change))

    def _change(self, day: int) -> Floats:
        """Return how the weights of the clues should differ from the prior."""
        origins, recency = self._before(day, self._origins.slots, _HALF_LIFE)
        products = np.tensordot(recency, self._origins.products[origins], 1)
        noise = products[-1, -1] / (recency @ self._origins.hours[origins] + TINY) + TINY
        stiffness = _STIFFNESS * noise * np.eye(len(products) - 1)
        return _CAUTION * np.linalg.solve(products[:-1, :-1] + stiffness, products[:-1, -1])

    def _bound_weights(self, day: int, change: Floats) -> Floats:
        """Minimise the pinball loss by iteratively reweighted least squares."""
        part, recency = self._before(day, self._hours.slots, _BOUND_HALF_LIFE)
        weights = self._prior.bounds[:, :, None]
        if len(recency):
            hours = _Hours._make(field[..., part] for field in self._hours)
            shift, scale = change @ hours.clues, hours.scale
            miss = hours.miss - shift
            clues = np.subtract(hours.bound_clues, (hours.guess + shift) * hours.bound_shares, order="C")
            stiffness = _BOUND_STIFFNESS * scale.mean() * np.eye(clues.shape[1])
            pull = ((2 * QUANTILES[:, None] - 1) * (clues @ recency))[:, :, None] + stiffness @ weights
            for _ in range(_BOUND_ROUNDS):
                distance = np.maximum(np.abs(miss - weights.swapaxes(1, 2) @ clues), 0.02 * scale)
                weighted = clues * (recency / distance)
                products = weighted @ clues.swapaxes(1, 2) + stiffness
                weights = np.linalg.solve(products, weighted @ miss[:, None] + pull)
        return weights[:, :, 0]

    def _before(self, day: int, slots: Integers, half_life: float) -> tuple[slice, Floats]:
        """Return which of the sorted slots a day's fit learns from, and a weight for each."""
        part = slice(*np.searchsorted(slots, lesson_slots(day, self._kind)[[0, -1]] + [0, 1]))
        return part, np.exp2((slots[part] / 24 - day) / half_life)
