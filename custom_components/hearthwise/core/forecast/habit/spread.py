"""How far a target strays, and the clues to the bounds of its interval."""

from dataclasses import dataclass

import numpy as np

from ...arrays import Floats
from ...history.series import Kind
from .days import Days, blur, fading, recency

_WEEKS = 28  # days
_UNSEEN = {Kind.ENERGY: 0.01, Kind.WANTED_TEMPERATURE: 0.5, Kind.WANTED_HUMIDITY: 2.0}
_UNSEEN_SHARE = 0.1

PRIOR = np.array(
    [
        # The weights of the clues below in a home that is new to us: for the low bound, and for the high.
        [-0.5, 1.4],
        [0.0, 0.2],
        [0.0, 0.0],
        [0.0, 0.0],
        [0.0, 0.0],
        [0.0, 0.0],
        [0.3, 0.0],
        [0.2, 0.0],
        [0.1, 0.0],
        [0.0, 0.0],
        [0.0, 0.2],
    ]
).T


@dataclass(frozen=True)
class Spread:
    """Mean absolute errors, which are never zero."""

    by_hour: Floats  # (origins, 24)
    lately: Floats  # (origins, 1)
    overall: Floats  # (origins, 1)


def spread_of(days: Days) -> Spread:
    """Measure from one day to the next: around the profile, the first few days would seem not to stray."""
    known = days.known[:, 1 - _WEEKS :] * days.known[:, -_WEEKS:-1]
    changes = np.abs(np.diff(days.values[:, -_WEEKS:], axis=1)) * known / np.sqrt(2)
    unseen = _UNSEEN.get(days.kind, _UNSEEN_SHARE) + (
        0.4 * np.abs(days.level) if days.kind is Kind.ENERGY else 0
    )
    slow, quick = recency(14)[1 - _WEEKS :], recency(2)[1 - _WEEKS :]
    total, weight = slow @ changes, slow @ known
    overall = (total.sum(1, keepdims=True) + 6 * unseen) / (weight.sum(1, keepdims=True) + 6)
    lately = ((quick @ changes).sum(1, keepdims=True) + 12 * overall) / (
        (quick @ known).sum(1, keepdims=True) + 12
    )
    return Spread((total + overall) / (weight + 1), lately, overall)


def bound_clues(days: Days, spread: Spread) -> tuple[Floats, Floats]:
    """Return clues (origins, 24, clues) and how much of the expected value to take from each (24, clues)."""
    ranked = np.sort(days.values[:, -14:].swapaxes(1, 2))
    low, high = ranked[:, :, 1], ranked[:, :, -2]
    clues = [
        (spread.by_hour @ blur(1), 0),
        (spread.lately, 0),
        (spread.by_hour * fading(2), 0),
        (days.latest * fading(2), fading(2)),
        (days.usual, 1),
        (days.level, 1),
        (low, 1),
        (days.values[:, -5:].min(axis=1), 1),
        (days.values[:, -1].min(axis=1, keepdims=True), 1),
        (low.min(axis=1, keepdims=True), 1),
        (high @ blur(1), 1),
    ]
    values, shares = np.empty((len(low), 24, len(clues))), np.empty((24, len(clues)))
    for index, (value, share) in enumerate(clues):
        values[:, :, index], shares[:, index] = value, share
    return values, shares
