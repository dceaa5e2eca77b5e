"""The first paper's six-layer ANN, which learns from the relevance history what a feature will be worth.

Its examples are the history's own steps: given the hour, the weekday and what had been logged of a feature,
what did the next cycle measure? It answers by weighing five summaries of the log. So it serves features that
it has never seen, and it can't invent relevance where none was ever measured. VB-PSO tunes its weights.
"""

from collections.abc import Iterable, Sequence
from itertools import pairwise

import numpy as np
from scipy.special import softmax

from hearthwise.core.arrays import Floats
from hearthwise.core.control.swarm import Search, minimise

from .relevance import HOLIDAY, WEEK_SHAPE, Entry, weeks_of

_SUMMARIES = 5
LAYERS = (_SUMMARIES + 5, 4, 4, 4, 4, _SUMMARIES)
_WEIGHTS = sum((before + 1) * after for before, after in pairwise(LAYERS))
_SEARCH = Search(particles=24, iterations=40, spread=0.1, schedule=False)
_MOST_EXAMPLES = 384
_FORGETTING = 0.7  # an entry's weight, relative to the next one's
_NOTABLE = 0.01  # a relevance

_WEEKDAY, _HOUR = np.indices(WEEK_SHAPE)
_CONTEXT = [
    *(wave(2 * np.pi * turns) for turns in (_HOUR / 24, _WEEKDAY / 7) for wave in (np.sin, np.cos)),
    HOLIDAY[_WEEKDAY],
]


def expected_relevance(log: Sequence[Entry], features: Iterable[str], seed: int) -> dict[str, Floats]:
    """Learn from the log, and return each feature's expected relevance by weekday and hour."""
    weights = _tuned(log, seed)[None]
    return {name: _predict(weights, _inputs(weeks_of(log, name))).reshape(WEEK_SHAPE) for name in features}


def _tuned(log: Sequence[Entry], seed: int) -> Floats:
    even = np.zeros(_WEIGHTS)  # weighs the summaries alike
    histories = [weeks_of(log, name) for name in sorted({name for entry in log for name in entry.relevance})]
    steps = [(weeks[:count], weeks[count]) for weeks in histories for count in range(1, len(weeks))]
    if not steps:
        return even
    chosen = np.random.default_rng(seed).permutation(len(steps) * _HOUR.size)[:_MOST_EXAMPLES]
    inputs = np.concatenate([_inputs(before) for before, _ in steps])[chosen]
    measured = np.concatenate([after.ravel() for _, after in steps])[chosen]

    def cost(weights: Floats) -> Floats:
        misses = _squashed(_predict(weights, inputs)) - _squashed(measured)
        mean_square: Floats = np.mean(misses**2, axis=1)
        return mean_square

    bound = np.full(_WEIGHTS, 3.0)
    return minimise(cost, -bound, bound, even, _SEARCH, seed).position


def _inputs(weeks: Floats) -> Floats:
    """Return the summaries of a feature's log, then the context: a row for each hour of the week."""
    usual = np.average(weeks, axis=0, weights=_FORGETTING ** np.arange(len(weeks))[::-1])
    by_day_type = np.where(HOLIDAY, usual[HOLIDAY].mean(), usual[~HOLIDAY].mean())[:, None]
    summaries = (
        weeks[-1].mean(),
        weeks[-1].mean(axis=0),
        usual.mean(axis=0),
        usual.mean(axis=1)[:, None],
        by_day_type,
    )
    return (
        np.stack(np.broadcast_arrays(*summaries, *_CONTEXT), axis=-1)
        .reshape(-1, LAYERS[0])
        .astype(np.float32)
    )


def _predict(weights: Floats, inputs: Floats) -> Floats:
    """Map weights (particles, _WEIGHTS) and inputs (rows, LAYERS[0]) to relevance (particles, rows)."""
    summaries = inputs[:, :_SUMMARIES]
    signal = np.hstack([_squashed(summaries), inputs[:, _SUMMARIES:]]).T
    for before, after in pairwise(LAYERS):
        own, weights = np.split(weights, [(before + 1) * after], axis=1)
        matrix = own.reshape(-1, after, before + 1)
        signal = matrix[..., 1:] @ np.tanh(signal) + matrix[..., :1]
    relevance: Floats = (softmax(signal, axis=1) * summaries.T).sum(axis=1)
    return relevance


def _squashed(relevance: Floats) -> Floats:
    return np.asarray(np.arcsinh(relevance / _NOTABLE))
