"""How far a target strays."""

from dataclasses import dataclass

import numpy as np

from ...arrays import Floats
from ...history.series import Kind
from .days import Days, recency

_DAYS = 28


@dataclass(frozen=True)
class Spread:
    """Mean absolute errors, which are never zero."""

    by_hour: Floats  # (origins, 24)
    lately: Floats  # (origins, 1)
    overall: Floats  # (origins, 1)


def spread_of(days: Days) -> Spread:
    """Measure from one day to the next: around the profile, the first few days would seem not to stray."""
    known = days.measured[:, 1 - _DAYS :] * days.measured[:, -_DAYS:-1]
    changes = np.abs(np.diff(days.values[:, -_DAYS:], axis=1)) * known / np.sqrt(2)

    def mean(half_life: float, guess: Floats | float, hours_of_guess: float, *, by_hour: bool) -> Floats:
        weights = recency(half_life)[1 - _DAYS :]
        total, weight = weights @ changes, weights @ known
        if not by_hour:
            total, weight = total.sum(axis=1, keepdims=True), weight.sum(axis=1, keepdims=True)
        change: Floats = (total + hours_of_guess * guess) / (weight + hours_of_guess)
        return change

    overall = mean(14, _first_guess(days), 6, by_hour=False)
    return Spread(mean(14, overall, 1, by_hour=True), mean(2, overall, 12, by_hour=False), overall)


def _first_guess(days: Days) -> Floats | float:
    if days.kind is Kind.ENERGY:
        return 0.01 + 0.4 * abs(days.level)
    return {Kind.WANTED_TEMPERATURE: 0.5, Kind.WANTED_HUMIDITY: 2.0}.get(days.kind, 0.1)
