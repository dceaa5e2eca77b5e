"""Permutation importance on the validation period."""

from collections.abc import Sequence

import numpy as np

from hearthwise.core.arrays import Floats
from hearthwise.core.history.clock import HOUR, local_time

from ..networks.compiled import outputs
from ..networks.examples import Examples
from ..networks.network import Network
from ..networks.trainer import VALIDATION_ORIGINS
from .relevance import WEEK_SHAPE


def importance(
    examples: Examples, networks: Sequence[Network], features: Sequence[str], seed: int
) -> dict[str, Floats]:
    """Return, by weekday and hour, the share by which the RMSE rises when each feature is shuffled."""
    period = examples.validation.thinned(VALIDATION_ORIGINS)
    known = np.isfinite(period.truth)
    clock = local_time(examples.start + HOUR * period.hours[known], examples.time_zone)
    cells = clock.weekday * 24 + clock.hour.astype(int)
    counts = np.bincount(cells, minlength=7 * 24)

    def errors(inputs: Floats) -> Floats:
        by_hour: Floats = examples.squared_errors(period, outputs(networks, inputs)).mean(axis=0)[known]
        return by_hour

    intact, shuffle = errors(period.inputs), np.random.default_rng(seed).permutation(len(period))
    found = {}
    for name in features:
        span, inputs = examples.recipe.spans[name], period.inputs.copy()
        inputs[..., span] = period.inputs[shuffle, :, span]
        rise = (errors(inputs) - intact) / (
            2 * intact.mean() + 1e-12
        )  # a root rises half as fast as its square
        by_cell = np.bincount(cells, rise, 7 * 24) / np.maximum(counts, 1)
        found[name] = np.where(counts, by_cell, rise.mean()).clip(-100, 100).reshape(WEEK_SHAPE)
    return found
