"""Train a team of candidates together, and keep each one's best weights on the validation period."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from hearthwise.core.arrays import Floats

from . import compiled
from .examples import Examples, Period
from .measures import rmse
from .network import Network, initial
from .structure import Structure

VALIDATION_ORIGINS = 256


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
    most_steps: int
    check_every: int = 20
    patience: int = 3  # checks in a row at which no candidate of the team improved
    refit: bool = False  # take all the steps, on all three periods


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
    candidates, schedule = trial.candidates, trial.schedule
    state = compiled.learners(compiled.team_of([candidate.start(examples) for candidate in candidates]))
    columns = np.resize(
        [examples.columns(one.features) for one in candidates], (compiled.TEAM, examples.width)
    )
    batches = _batches(examples.everything if schedule.refit else examples.training, candidates[0].seed)
    validation = examples.validation.thinned(VALIDATION_ORIGINS)
    check_every = schedule.most_steps if schedule.refit else schedule.check_every
    best: dict[int, tuple[Network, float, int]] = {}
    for steps in range(check_every, schedule.most_steps + 1, check_every):
        for _ in range(check_every):
            state = compiled.step(state, columns, *next(batches))
        forecasts = examples.forecasts(validation, compiled.team_outputs(state.average, validation.inputs))
        errors = rmse(forecasts.value, validation.truth)
        for index, (candidate, error) in enumerate(zip(candidates, errors, strict=False)):
            if index not in best or error < best[index][1]:
                best[index] = (
                    compiled.member(state.average, index, candidate.structure.widths),
                    float(error),
                    steps,
                )
        if steps - max(step for *_, step in best.values()) >= schedule.patience * check_every:
            break
    return [Trained(*one, steps) for one in best.values()]


def _batches(period: Period, seed: int) -> Iterator[tuple[Floats, Floats, Floats]]:
    """Yield inputs, the outputs that would be exactly right, and weights, all with the hour first."""
    random = np.random.default_rng(seed)
    while True:
        batch = period[random.integers(len(period), size=compiled.BATCH)]
        wanted = np.nan_to_num((batch.truth[..., None] - batch.habit) / batch.unit)
        weights = np.isfinite(batch.truth).astype(np.float32)
        yield batch.inputs.swapaxes(0, 1), wanted.swapaxes(0, 1), weights.T
