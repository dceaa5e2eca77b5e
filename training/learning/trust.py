"""Judge a network's corrections on periods that it did not learn from."""

from collections.abc import Sequence

import numpy as np

from hearthwise.core.arrays import Floats
from hearthwise.core.forecast.scoring import stress

from ..networks.examples import Examples
from .folds import Unseen, joined

_USUAL_TRUST, _TRUST_SPREAD = 0.3, 0.3  # what we believe before the evidence has its say
_INTERVAL_TRUSTS = np.linspace(0, 1, 5)
_LEAST_GAIN = 0.001  # of the loss


def trust_in(examples: Examples, unseen: Sequence[Unseen]) -> Floats:
    """Return the factors, from 0 to 1, for the corrections to the value, the low and the high."""
    period, outputs = joined(unseen)
    # A regression of the habit model's misses on the corrections, drawn toward the usual slope.
    change, miss = (outputs * period.unit)[..., 0], period.truth - period.habit[..., 0]
    agreement, size = period.by_day(stress(examples.kind) * np.array([change * miss, change**2]))
    slope = agreement.sum() / (size.sum() + 1e-12)
    doubt = np.sum((agreement - slope * size) ** 2) / (size.sum() ** 2 + 1e-24)
    value = np.average([slope, _USUAL_TRUST], weights=[_TRUST_SPREAD**2, doubt])

    scores = examples.interval_score(period, _INTERVAL_TRUSTS[:, None, None, None] * outputs)
    interval = _INTERVAL_TRUSTS[scores.argmin()]
    return np.clip([value, interval, interval], 0, 1)


def beats_habit(examples: Examples, unseen: Sequence[Unseen], trust: Floats) -> bool:
    """The value must be better, and the forecast as a whole by a margin."""
    period, outputs = joined(unseen)
    better_value = examples.error(period, trust * outputs) < examples.error(period)
    better_loss = examples.loss(period, trust * outputs) < (1 - _LEAST_GAIN) * examples.loss(period)
    return bool(better_value and better_loss)
