"""Make the selected network safe to serve: several seeds, trusted only as far as validation allows."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from hearthwise.core.arrays import Floats
from hearthwise.core.forecast import onnx
from hearthwise.core.forecast.network_inputs import NetworkInputs

from ..networks.compiled import TEAM
from ..networks.examples import Examples, Period
from ..networks.export import to_onnx, verified
from ..networks.laboratory import Laboratory
from ..networks.network import Network, averaged
from ..networks.trainer import Candidate, Schedule, Trained
from .effort import Budget
from .folds import SEASONAL_STEPS, cross_validated, fresh_trial, is_seasonal, mean_outputs
from .selection import Selection
from .trust import beats_habit, trust_in

_LEAST_STEPS = 80  # fewer leave the average of the weights close to where it started
_CHECKED_ORIGINS = 64


@dataclass(frozen=True)
class Ensemble:
    """The mean of a team's corrections, each output scaled down by the trust in it."""

    team: Sequence[Trained]
    features: tuple[str, ...]
    trust: Floats  # for value, low and high; from 0 to 1
    beats_habit: bool

    @property
    def description(self) -> str:
        return str(self.team[0].network.structure)

    def outputs(self, period: Period) -> Floats:
        return mean_outputs(self.team, period) * self.trust


def build_ensemble(
    lab: Laboratory, features: tuple[str, ...], selection: Selection, budget: Budget
) -> Ensemble:
    """The winner owes part of its score to luck, so with new seeds it must beat its type's first size."""
    examples, validation = lab.examples, lab.examples.validation
    teams = [next(iter(selection.types.values()))[:TEAM]]
    if selection.winner != teams[0][0].network.structure:
        candidates = [Candidate(selection.winner, features, seed) for seed in lab.seeds(batch=100)]
        teams.append(lab.train(candidates, Schedule(budget.steps)))
    corrections = np.array([mean_outputs(team, validation) for team in teams])
    best = int(examples.loss(validation, corrections).argmin())
    team = teams[best]
    folds = cross_validated(lab, team[0].network.structure, features, _steps(examples, team))
    unseen = [(validation, corrections[best]), *folds]
    trust = trust_in(examples, unseen)
    wins = beats_habit(examples, unseen[:1], trust) and beats_habit(examples, unseen, trust)
    return Ensemble(team, features, trust, wins)


def refitted(lab: Laboratory, ensemble: Ensemble, hidden: tuple[tuple[int, int], ...] = ()) -> Ensemble:
    """Train the same again on all but the `hidden` rows: the latest weeks are the most like those to come."""
    structure = ensemble.team[0].network.structure
    schedule = Schedule(_steps(lab.examples, ensemble.team), hidden)
    (team,) = lab.run([fresh_trial(lab, structure, ensemble.features, schedule)])
    return replace(ensemble, team=team)


def exported(examples: Examples, ensemble: Ensemble) -> tuple[onnx.Network, NetworkInputs]:
    """Return the ensemble as one graph that reads only its own features, checked against JAX."""
    read = examples.columns(ensemble.features)
    whole: Network = averaged([one.network for one in ensemble.team]).scaled(ensemble.trust)
    graph = to_onnx([whole.with_incoming(whole.layers[0].incoming[read])])
    sample = examples.everything.thinned(_CHECKED_ORIGINS)
    features = tuple(feature for feature in examples.recipe.features if feature.name in ensemble.features)
    return verified(graph, sample.inputs[..., read], ensemble.outputs(sample)), replace(
        examples.recipe, features=features
    )


def _steps(examples: Examples, team: Sequence[Trained]) -> int:
    """Return how long to train the like of a team where there is no validation to stop it."""
    least = SEASONAL_STEPS if is_seasonal(examples) else _LEAST_STEPS
    return max(round(float(np.mean([one.best_step for one in team]))), least)
