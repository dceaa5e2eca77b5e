"""The days before an origin, and the ways to average them into the day after it.

A "day" here is 24 hours that start at the origin's time of day. So in an array of the shape (origins,
DAYS, 24), column `h` holds earlier instances of the hour that lies `h` ahead, with the latest last.
"""

from functools import cache

import numpy as np
from numpy.typing import NDArray

from ...arrays import Booleans, Floats, Integers
from ...history.clock import LocalTime
from ...history.series import Kind

DAYS = 84
AGE = np.arange(DAYS, 0, -1)
LEAD = np.arange(24)
TINY = 1e-9

_WEEKEND = LocalTime(np.zeros(7), np.arange(7)).weekend
_SAME_TYPE = _WEEKEND[:, None] == _WEEKEND[(np.arange(7)[:, None] - AGE) % 7]  # (day % 7, DAYS)


@cache
def recency(half_life: float) -> Floats:
    """Return a weight for each day, which is 1 for the latest."""
    return 0.5 ** ((AGE - 1) / half_life)


@cache
def fading(hours: float) -> Floats:
    """Return a factor for each hour ahead, which is 1 for the first."""
    return np.exp(-LEAD / hours)


@cache
def latest_hours(hours: float) -> Floats:
    """Return weights that average a day with the stress on its last hours."""
    weights: Floats = fading(hours)[::-1] / fading(hours).sum()
    return weights


@cache
def blur(hours: float) -> Floats:
    """Return the matrix that smooths a day around the clock."""
    apart = np.abs(LEAD[:, None] - LEAD)
    kernel = np.exp(-0.5 * (np.minimum(apart, 24 - apart) / hours) ** 2)
    smoothing: Floats = kernel / kernel.sum(axis=0)
    return smoothing


@cache
def nearby(days: float) -> Floats:
    """Return how close each day is to each other, from 1 down."""
    return np.exp(-0.5 * ((AGE[:, None] - AGE) / days) ** 2)


USUAL = 0.85 * recency(3) + 0.15 * recency(21)
"""Quick to follow a change, with a long tail against noise."""


def days_before[T: np.generic](values: NDArray[T], origins: Integers, days: int = DAYS) -> NDArray[T]:
    """Cut the last axis of `values` into (origins, days, 24)."""
    windows = [values[..., origin - 24 * days : origin] for origin in origins.tolist()]
    joined: NDArray[T] = np.concatenate(windows, axis=-1)
    return joined.reshape(*values.shape[:-1], len(origins), days, 24)


class Days:
    """A target's days before each origin. Gaps are filled with what is usual for the hour."""

    def __init__(self, kind: Kind, slots: Integers, values: Floats, closing: Floats, guessed: int) -> None:
        """`slots` are the origins, `values` (origins, DAYS, 24), and `closing` how each day ended.

        The last `guessed` days are our own forecasts, which say nothing about how far the target strays.
        """
        known = np.isfinite(values)
        values = np.where(known, values, 0)
        self.kind, self.guessed = kind, guessed
        self.known: Floats = known.astype(float)
        self.measured: Floats = self.known * (guessed < AGE)[:, None] if guessed else self.known
        self.day_known: Floats = self.known @ np.full(24, 1 / 24)
        total, weight = USUAL @ values, USUAL @ self.known
        self.level: Floats = total.sum(1, keepdims=True) / (weight.sum(1, keepdims=True) + TINY)
        doubt = 0.01 * weight.max(1, keepdims=True) + TINY
        self.usual: Floats = (total + doubt * self.level) / (weight + doubt)
        self.surprise: Floats = (values - self.usual[:, None]) * self.known
        self.values: Floats = self.surprise + self.usual[:, None]
        self.closing: Floats = np.where(np.isfinite(closing), closing, self.values[:, :, -1])
        self._hours = slots[:, None] + LEAD
        self._past_midnight = (slots % 24)[:, None] + LEAD >= 24
        self._same_type = _SAME_TYPE[(slots[:, None] // 24 + np.arange(2)) % 7]

    @property
    def latest(self) -> Floats:
        """How the target stood at each origin, (origins, 1)."""
        return self.closing[:, -1:]

    @property
    def novelty(self) -> Floats:
        """1 after a day of history, and ever less with more, (origins, 1)."""
        novelty: Floats = 2 / (1 + self.day_known.sum(axis=1, keepdims=True))
        return novelty

    def same_type(self, days: int, hours_later: int = 0) -> Booleans:
        """Mark the last days' hours that, like the hour ahead, are in a weekend, or like it are not."""
        same: Booleans = _SAME_TYPE[(self._hours + hours_later) // 24 % 7, -days:].swapaxes(1, 2)
        return same

    def average(self, values: Floats, weights: Floats, other_type: float = 1, doubt: float = TINY) -> Floats:
        """Average days that are zero in their gaps, for each hour ahead.

        `other_type` weighs weekends for a workday, and the reverse. `doubt` is the weight of a day of zeros.
        """
        if other_type == 1 and weights.ndim == 1:
            return weights @ values / (self.day_known @ weights + doubt)[:, None]
        by_date = weights[..., None, :] * np.where(self._same_type, 1, other_type)
        means = by_date @ values / (by_date @ self.day_known[:, :, None] + doubt)
        return np.where(self._past_midnight, means[:, 1], means[:, 0])

    def weighted(self, values: Floats, weights: Floats, doubt: float) -> Floats:
        """Like `average`, for the last days alone and with a weight for each of their hours."""
        weights = weights * self.known[:, -weights.shape[1] :]
        mean: Floats = np.einsum("odh,odh->oh", weights, values) / (weights.sum(axis=1) + doubt)
        return mean


def believable(energy: Floats) -> Floats:
    """Cap each hour's kWh and drop absurd ones, so that a meter's glitch doesn't echo for weeks."""
    third_highest_peak = np.partition(np.fmax(energy, 0).max(axis=2), -3)[:, -3:-2, None]
    ceiling = 3 * third_highest_peak + 10
    return np.where(energy > 5 * ceiling, np.nan, np.minimum(energy, ceiling))
