"""Make the selected network safe to serve: several seeds, trusted only as far as validation allows."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from hearthwise.core.arrays import Floats
from hearthwise.core.forecast import onnx
from hearthwise.core.forecast.network_inputs import NetworkInputs

from ..networks.compiled import TEAM, outputs
from ..networks.examples import Examples, Period
from ..networks.export import to_onnx, verified
from ..networks.laboratory import Laboratory
from ..networks.measures import interval_scores, rmse
from ..networks.network import Network, averaged
from ..networks.trainer import Candidate, Schedule, Trained
from .effort import Budget
from .selection import Selection

_TRUSTS = np.linspace(0, 1, 11)
_LEAST_GAIN = 0.002  # of the RMSE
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
        return _mean_outputs(self.team, period) * self.trust


def build_ensemble(
    lab: Laboratory, features: tuple[str, ...], selection: Selection, budget: Budget
) -> Ensemble:
    """The winner owes part of its score to luck, so with new seeds it must beat its type's first size."""
    examples, validation = lab.examples, lab.examples.validation
    teams = [next(iter(selection.types.values()))[:TEAM]]
    if selection.winner != teams[0][0].network.structure:
        candidates = [Candidate(selection.winner, features, seed) for seed in lab.seeds(batch=100)]
        teams.append(lab.train(candidates, Schedule(budget.steps)))
    corrections = np.array([_mean_outputs(team, validation) for team in teams])
    best = int(rmse(examples.forecasts(validation, corrections).value, validation.truth).argmin())
    trust, beats_habit = _trust(examples, validation, corrections[best])
    return Ensemble(teams[best], features, trust, beats_habit)


def refitted(lab: Laboratory, ensemble: Ensemble) -> Ensemble:
    """Train the same again on all three periods: the latest weeks are the most like those to come."""
    examples, structure = lab.examples, ensemble.team[0].network.structure
    steps = (
        np.mean([one.best_step for one in ensemble.team]) * len(examples.everything) / len(examples.training)
    )
    candidates = [Candidate(structure, ensemble.features, seed) for seed in lab.seeds(batch=101)]
    return replace(ensemble, team=lab.train(candidates, Schedule(round(steps), refit=True)))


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


def _mean_outputs(team: Sequence[Trained], period: Period) -> Floats:
    mean: Floats = outputs([one.network for one in team], period.inputs).mean(axis=0)
    return mean


def _trust(examples: Examples, period: Period, corrections: Floats) -> tuple[Floats, bool]:
    bands = examples.forecasts(period, _TRUSTS[:, None, None, None] * corrections)
    errors = rmse(bands.value, period.truth)
    value = errors.argmin()
    interval = np.nanmean(interval_scores(bands.low, bands.high, period.truth), axis=(1, 2)).argmin()
    return _TRUSTS[[value, interval, interval]], bool(errors[value] < (1 - _LEAST_GAIN) * errors[0])
