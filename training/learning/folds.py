"""Hold out each part of the training period in turn: validation is one season, and searches wear it out."""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from hearthwise.core.arrays import Floats
from hearthwise.core.history.series import Kind

from ..networks.compiled import outputs
from ..networks.examples import Examples, Period
from ..networks.laboratory import Laboratory
from ..networks.structure import Structure
from ..networks.trainer import Candidate, Schedule, Trained, Trial

type Unseen = tuple[Period, Floats]
"""A period, and a network's outputs for it."""

SEASONAL_STEPS = 160
"""At least. Validation stops a network before it has learned what only another season shows."""

_FOLDS = 3
_SEASON = 90 * 24  # hours


def is_seasonal(examples: Examples) -> bool:
    """Tell whether to look beyond validation's season. For energy, lessons carry badly across seasons."""
    return examples.kind is not Kind.ENERGY and examples.bounds[1] - examples.bounds[0] > _SEASON


def cross_validated(
    lab: Laboratory, structure: Structure, features: tuple[str, ...], steps: int
) -> list[Unseen]:
    examples = lab.examples
    starts = [int(rows[0]) for rows in np.array_split(examples.training.rows, _FOLDS)]
    parts = list(pairwise([*starts, examples.bounds[1]]))
    schedules = [Schedule(steps, hidden=(part, examples.bounds[2:])) for part in parts]
    teams = lab.run([fresh_trial(lab, structure, features, schedule) for schedule in schedules])
    periods = [examples.everything.between(*part) for part in parts]
    return [(period, mean_outputs(team, period)) for team, period in zip(teams, periods, strict=True)]


def fresh_trial(
    lab: Laboratory, structure: Structure, features: tuple[str, ...], schedule: Schedule
) -> Trial:
    """Return a trial with seeds that no search has used."""
    return Trial(tuple(Candidate(structure, features, seed) for seed in lab.seeds(batch=101)), schedule)


def mean_outputs(team: Sequence[Trained], period: Period) -> Floats:
    mean: Floats = outputs([one.network for one in team], period.inputs).mean(axis=0)
    return mean


def joined(unseen: Sequence[Unseen]) -> Unseen:
    arrays = zip(*(vars(period).values() for period, _ in unseen), strict=True)
    return Period(*map(np.concatenate, arrays)), np.concatenate([one for _, one in unseen])
