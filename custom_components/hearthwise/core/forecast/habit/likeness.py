"""Which past days began as the coming one does: an empty house, a day at home, a dial left turned up."""

from dataclasses import dataclass

import numpy as np

from ...arrays import Floats
from ...history.series import Kind
from .days import DAYS, TINY, Days, latest_hours, recency


@dataclass(frozen=True)
class Unlikeness:
    """How far each past day's lead-up was from ours, (origins, DAYS): 0 at best, and about 1 as a rule."""

    last_hour: Floats
    last_day: Floats


def softened(kind: Kind, values: Floats) -> Floats:
    """Return what to compare. In kWh, one use of the oven would outweigh all the quiet hours."""
    return np.sqrt(np.maximum(values, 0)) if kind is Kind.ENERGY else values


def unlikeness_of(days: Days) -> Unlikeness:
    values, closing = softened(days.kind, days.values), softened(days.kind, days.closing)
    gaps, closing_gap = (values[:, :-1] - values[:, -1:]) ** 2, (closing[:, :-1] - closing[:, -1:]) ** 2
    known = days.day_known[:, :-1]
    weights = known * days.day_known[:, 1:] * recency(21)[1:]
    weights /= weights.sum(axis=1, keepdims=True) + TINY

    def relative(gap: Floats) -> Floats:
        distance = np.ones((len(gap), DAYS))
        distance[:, 1:] += known * (gap / ((gap * weights).sum(axis=1, keepdims=True) + TINY) - 1)
        distance -= distance.min(axis=1, keepdims=True)
        return distance

    return Unlikeness(
        last_hour=relative((gaps @ latest_hours(1) + closing_gap) / 2),
        last_day=relative(0.7 * gaps @ latest_hours(10) + 0.3 * closing_gap),
    )
