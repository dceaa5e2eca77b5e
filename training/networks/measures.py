"""Measures of error. The last two axes are origins and hours; unknown truth is left out."""

import numpy as np

from hearthwise.core.arrays import Floats

TAIL = 0.1
"""The share of outcomes that should fall on each side of the interval."""


def rmse(value: Floats, truth: Floats, weights: Floats | float = 1.0) -> Floats:
    """For a state this is the root of the Brier score, so both rank candidates alike."""
    root: Floats = np.sqrt(np.nanmean(weights * np.square(value - truth, dtype=float), axis=(-2, -1)))
    return root


def interval_scores(low: Floats, high: Floats, truth: Floats) -> Floats:
    """The interval's width plus a charge for each miss. It is least for the true quantiles."""
    scores: Floats = high - low + (np.maximum(low - truth, 0) + np.maximum(truth - high, 0)) / TAIL
    return scores


def percentage_error(value: Floats, truth: Floats, *, state: bool) -> float | None:
    """The second paper's error. For a state, whose truth can be zero, the share of hours called wrongly."""
    if state:
        known = np.isfinite(truth)
        return float(100 * np.mean((value[known] > 0.5) != (truth[known] > 0.5)))
    defined = np.abs(truth) > 0
    return (
        float(100 * np.mean(np.abs(value - truth)[defined] / np.abs(truth[defined])))
        if defined.any()
        else None
    )
