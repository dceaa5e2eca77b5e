"""The clues to the bounds of the 80% interval."""

from dataclasses import dataclass

import numpy as np

from ...arrays import Floats
from .days import AGE, TINY, Days, blur, fading, recency
from .spread import Spread

QUANTILES = np.array([0.1, 0.9])

_STEPS = 32  # of a histogram
_RISES = np.diff(np.linspace(0, 1, _STEPS) ** 2, append=1)  # finest at the bottom, where a home idles
_CUMULATIVE = np.triu(np.ones((_STEPS, _STEPS)))  # as a product, it is quicker than `cumsum`
_SOFTNESS = 0.14  # a quantile is averaged over this much probability


@dataclass(frozen=True)
class BoundClue:
    """A proposed distance from the expected value to each bound: `values`, less `share` of that value."""

    values: Floats  # broadcast to (2, origins, 24)
    share: Floats | float
    low: float  # how far to follow it in a home that is new to us
    high: float


def gather_bound_clues(days: Days, spread: Spread, alike: Floats) -> list[BoundClue]:
    on_this_weekday = days.average(np.abs(days.surprise), recency(56) * (AGE % 7 == 0), doubt=0.1)
    on_like_days, last_day = _quantiles(days, alike, hours=0.5), days.values[:, -1 - days.guessed]
    soon, today = (fading(hours) * (not days.guessed) for hours in (2, 6))
    return [
        BoundClue(on_like_days, 1, 0.4, 0.25),
        BoundClue(_quantiles(days, recency(2)[None, -8:, None], hours=1.3), 1, 0.3, 0.1),
        BoundClue(np.stack([last_day.min(axis=1, keepdims=True), days.level]), 1, 0.2, -0.2),
        BoundClue(days.usual, 1, 0, 0),
        BoundClue(days.latest * soon, soon, 0.05, 0.05),
        BoundClue(on_like_days * soon, soon, -0.15, -0.15),
        BoundClue(last_day[:, -4:].min(axis=1, keepdims=True) * today, today, 0.05, 0),
        BoundClue(spread.by_hour @ blur(1), 0, -0.05, 0.5),
        BoundClue(spread.lately, 0, -0.05, 0.4),
        BoundClue(on_this_weekday @ blur(1.5), 0, 0, 0.2),
        BoundClue(spread.overall * days.novelty, 0, -0.3, 0.5),
    ]


def _quantiles(days: Days, weights: Floats, hours: float) -> Floats:
    """Return QUANTILES of the last days, weighted and pooled with the hours nearby: (2, origins, 24).

    Histograms spare us sorting. Each value is shared by two steps, so the result moves smoothly with it.
    """
    values, known = days.values[:, -weights.shape[1] :], days.measured[:, -weights.shape[1] :]
    least = values.min(axis=(1, 2), keepdims=True)
    span = values.max(axis=(1, 2), keepdims=True) - least
    place = np.sqrt((values - least) * ((_STEPS - 1) ** 2 / (span * (1 + TINY) + TINY)))
    step = place.astype(int)
    cells = (step + _STEPS * np.arange(len(values) * 24).reshape(-1, 1, 24)).ravel()
    weights, size = weights * (known + 1e-3) + TINY, len(values) * 24 * _STEPS
    upper = (weights * (place - step)).ravel()
    counts = np.bincount(cells, weights.ravel() - upper, size)
    counts[1:] += np.bincount(cells, upper, size)[:-1]
    pooled = blur(hours) @ counts.reshape(-1, 24, _STEPS)
    below = pooled.reshape(-1, _STEPS) @ _CUMULATIVE
    below /= below[:, -1:].copy()
    heights = [(top - below.clip(top - _SOFTNESS, top)) @ _RISES for top in QUANTILES + _SOFTNESS / 2]
    quantiles: Floats = least[:, 0] + span[:, 0] / _SOFTNESS * np.reshape(heights, (2, -1, 24))
    return quantiles
