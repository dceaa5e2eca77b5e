"""Train a team of candidates together, and keep each one's best weights on the validation period."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import islice

import numpy as np

from hearthwise.core.arrays import Floats, Integers
from hearthwise.core.forecast.network_inputs import OWN_COLUMNS
from hearthwise.core.forecast.scoring import stress
from hearthwise.core.history.series import Kind

from . import compiled
from .examples import Examples, Period
from .network import Network, initial
from .structure import Structure

VALIDATION_ORIGINS = 256

_CHECK_EVERY = 20  # steps
_PATIENCE = 60  # steps in which no candidate of the team improved
_FEATURE_NOISE = 0.2  # in spreads. Exact weather would identify each day, and a forecast is never exact.
_DROPOUT = 0.15  # of the input columns, for a whole forecast at a time
_HALF_LIFE = 120 * 24  # hours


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
        losses, errors = examples.loss(validation, outputs), examples.error(validation, outputs)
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
    batches = _batches(lessons, examples.kind, candidates[0].seed)
    for steps, batch in enumerate(islice(batches, schedule.most_steps), 1):
        state = compiled.step(state, columns, *batch)
        if steps == schedule.most_steps or (schedule.hidden is None and steps % _CHECK_EVERY == 0):
            yield steps, state.average


def _batches(period: Period, kind: Kind, seed: int) -> Iterator[tuple[Floats, Floats, Floats]]:
    """Yield inputs, the outputs that would be exactly right, and weights, all with the hour first."""
    random = np.random.default_rng(seed)
    useful = np.flatnonzero(np.isfinite(period.truth).any(axis=1))
    chances = None if kind is Kind.ENERGY else _chances(period.rows[useful], period.unit[useful, 0, 0])
    shape = compiled.BATCH, period.inputs.shape[-1]
    noise = np.where(np.arange(shape[1]) < OWN_COLUMNS, 0, _FEATURE_NOISE)
    while True:
        batch = period[random.choice(useful, compiled.BATCH, p=chances)]
        shift = random.normal(0, noise, shape).astype(np.float32)
        shown = (random.random(shape) > _DROPOUT) / np.float32(1 - _DROPOUT)
        wanted = np.nan_to_num((batch.truth[..., None] - batch.habit) / batch.unit)
        weights = (np.isfinite(batch.truth) * stress(kind)).astype(np.float32)
        yield (batch.inputs.swapaxes(0, 1) + shift) * shown, wanted.swapaxes(0, 1), weights.T


def _chances(rows: Integers, units: Floats) -> Floats:
    """Return how often to learn from each origin of a setting or a state.

    Errors are learned in units, which would favour a season of regular habits and small errors. And recent
    weeks are the most like those to come. For energy, neither correction helped.
    """
    weights = units.astype(float) ** 2 * np.exp2((rows - rows[-1]) / _HALF_LIFE)
    chances: Floats = weights / weights.sum()
    return chances
