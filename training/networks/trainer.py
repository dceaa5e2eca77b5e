"""Train a team of candidates together, and keep each one's best weights on the validation period."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import islice

import numpy as np

from hearthwise.core.arrays import Floats
from hearthwise.core.forecast.network_inputs import OWN_COLUMNS

from . import compiled
from .examples import Examples, Period
from .measures import loss, rmse
from .network import Network, initial
from .structure import Structure

VALIDATION_ORIGINS = 256

_CHECK_EVERY = 20  # steps
_PATIENCE = 60  # steps in which no candidate of the team improved
_FEATURE_NOISE = 0.2  # in spreads. Exact weather would identify each day, and a forecast is never exact.
_DROPOUT = 0.15  # of the input columns, for a whole forecast at a time


@dataclass(frozen=True)
class Candidate:
    structure: Structure
    features: tuple[str, ...]
    seed: int
    parent: Network | None = None  # a warm start: a network of this size or smaller

    def start(self, examples: Examples) -> Network:
        network = initial(self.structure, examples.width, self.seed, self.parent)
        return network.with_incoming(
            network.layers[0].incoming * examples.columns(self.features)[:, None, None]
        )


@dataclass(frozen=True)
class Schedule:
    """Learn from the training period, and stop early.

    With `hidden`, take all the steps instead, and learn from everything but those ranges of rows.
    """

    most_steps: int
    hidden: tuple[tuple[int, int], ...] | None = None


@dataclass(frozen=True)
class Trial:
    """Up to a team of candidates, all of one type and depth."""

    candidates: tuple[Candidate, ...]
    schedule: Schedule


@dataclass(frozen=True)
class Trained:
    network: Network
    error: float  # RMSE on the validation period
    best_step: int
    steps: int  # taken in all


def run_trial(trial: Trial, examples: Examples) -> list[Trained]:
    candidates = trial.candidates
    validation = examples.validation.thinned(VALIDATION_ORIGINS)
    best: dict[int, Trained] = {}
    least = np.full(len(candidates), np.inf)
    for steps, team in _checkpoints(trial, examples):
        outputs = compiled.team_outputs(team, validation.inputs)[: len(candidates)]
        forecasts = examples.forecasts(validation, outputs)
        losses, errors = loss(forecasts, validation.truth), rmse(forecasts.value, validation.truth)
        for index in np.flatnonzero(losses < least).tolist():
            network = compiled.member(team, index, candidates[index].structure.widths)
            best[index], least[index] = Trained(network, float(errors[index]), steps, steps), losses[index]
        if steps - max(one.best_step for one in best.values()) >= _PATIENCE:
            break
    return [replace(one, steps=steps) for one in best.values()]


def _checkpoints(trial: Trial, examples: Examples) -> Iterator[tuple[int, Network]]:
    """Train, and yield the steps taken and the team whenever it is due to be scored."""
    candidates, schedule = trial.candidates, trial.schedule
    state = compiled.learners(compiled.team_of([candidate.start(examples) for candidate in candidates]))
    columns = np.resize(
        [examples.columns(one.features) for one in candidates], (compiled.TEAM, examples.width)
    )
    lessons = examples.training if schedule.hidden is None else examples.everything.without(schedule.hidden)
    if candidates[0].parent:
        yield 0, state.average
    for steps, batch in enumerate(islice(_batches(lessons, candidates[0].seed), schedule.most_steps), 1):
        state = compiled.step(state, columns, *batch)
        if steps == schedule.most_steps or (schedule.hidden is None and steps % _CHECK_EVERY == 0):
            yield steps, state.average


def _batches(period: Period, seed: int) -> Iterator[tuple[Floats, Floats, Floats]]:
    """Yield inputs, the outputs that would be exactly right, and weights, all with the hour first."""
    random = np.random.default_rng(seed)
    useful = np.flatnonzero(np.isfinite(period.truth).any(axis=1))
    shape = compiled.BATCH, period.inputs.shape[-1]
    noise = np.where(np.arange(shape[1]) < OWN_COLUMNS, 0, _FEATURE_NOISE)
    while True:
        batch = period[random.choice(useful, compiled.BATCH)]
        shift = random.normal(0, noise, shape).astype(np.float32)
        shown = (random.random(shape) > _DROPOUT) / np.float32(1 - _DROPOUT)
        wanted = np.nan_to_num((batch.truth[..., None] - batch.habit) / batch.unit)
        weights = np.isfinite(batch.truth).astype(np.float32)
        yield (batch.inputs.swapaxes(0, 1) + shift) * shown, wanted.swapaxes(0, 1), weights.T
