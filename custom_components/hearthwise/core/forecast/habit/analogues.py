"""Forecast each hour ahead by the same hour on those past days that were, around that hour, like today."""

import numpy as np

from ...arrays import Floats
from ...history.series import Kind
from .days import AGE, TINY, Days, blur, fading, recency
from .likeness import Unlikeness, softened
from .spread import Spread
from .weather import Weather

DAYS = 42

_CALENDAR = (AGE**-0.9 * np.where(AGE % 7 == 0, 1.75, 1))[-DAYS:]
_EVENING = 6  # hours before midnight, in which it matters whether tomorrow is free


def resemblance(days: Days, unlike: Unlikeness, weather: Weather | None) -> Floats:
    """Return a weight for each hour of the last days, (origins, DAYS, 24)."""
    by_day = _CALENDAR * np.exp(-unlike.last_day[:, -DAYS:])
    if weather:
        by_day *= (weather.likeness[:, -DAYS:] + 0.01) ** 0.4
    weights: Floats = by_day[:, :, None] * np.where(days.same_type(DAYS), 3, 1)
    weights *= np.where(days.same_type(DAYS, hours_later=_EVENING), 1.8, 1)
    if days.kind is Kind.ENERGY:
        weights *= np.exp(-0.4 * _unlike_at_this_hour(days))
    return weights


def _unlike_at_this_hour(days: Days) -> Floats:
    """Compare the two days before: a car that charges every other night, a timer that was just moved."""
    values, total = softened(days.kind, days.values[:, -DAYS - 2 :]), np.zeros(1)
    for back in (1, 2):
        before = slice(-DAYS - back, -back)
        gaps, known = (values[:, before] - values[:, -back, None]) ** 2 @ blur(2.5), days.day_known[:, before]
        weights = known * days.day_known[:, -DAYS:] * recency(21)[-DAYS:]
        usual = (weights / (weights.sum(axis=1, keepdims=True) + TINY))[:, None] @ gaps
        total = total + (np.minimum(gaps / (usual + TINY), 4) - 1) * known[:, :, None]
    return total


def next_hours(days: Days, guess: Floats, spread: Spread, unlike: Unlikeness) -> Floats:
    """Return how `guess` would have missed on the days that stood, at this time, as today does.

    A setting or a state tends to hold until its usual time to change, which no fading average can follow.
    """
    closing = days.closing[:, -DAYS - 1 :]
    apart = days.latest - closing[:, :-1]
    distance = 8 * np.abs(apart) / (np.ptp(closing, axis=1, keepdims=True) + spread.overall)
    distance += (unlike.last_hour + 3 * unlike.last_day)[:, -DAYS:]
    by_day = np.exp(-distance) * recency(20)[-DAYS:] * days.day_known[:, -DAYS - 1 : -1]
    misses = days.values[:, -DAYS:] + apart[:, :, None] * fading(3) - guess[:, None]
    weights = by_day[:, :, None] * np.where(days.same_type(DAYS), 1, 0.3)
    if days.kind.is_share:
        doubt = 1.5
    else:
        # Few days are that alike, so an odd one must not decide. For a light, the odd day is the use.
        weights *= np.exp(-np.abs(misses) / (1.5 * spread.by_hour + spread.overall)[:, None])
        doubt = 0.02
    return days.weighted(misses, weights, doubt) * days.known[:, -1, -1:]
