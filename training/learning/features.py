"""Feature learning: train, score relevance, drop the weakest, validate, and re-add what was needed."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import StrEnum
from statistics import fmean

import numpy as np

from hearthwise.core.arrays import Floats
from hearthwise.core.history.series import Kind

from ..networks.compiled import outputs
from ..networks.laboratory import Laboratory
from ..networks.structure import FIRST_LSTM
from ..networks.trainer import VALIDATION_ORIGINS, Candidate, Schedule, Trained
from .effort import Budget
from .folds import SEASONAL_STEPS, cross_validated, is_seasonal, joined
from .importance import importance
from .relevance import Entry
from .relevance_network import expected_relevance

THRESHOLD = 0.002
"""A feature that is expected to be worth less than this share of the error is not worth its noise."""

_WARM_START = Schedule(most_steps=40)
# At least and at most, for the luck of which days are in the validation period. All that a network
# gains on a setting or a state is a few percent, so there the allowance for luck must be well below that.
_ENERGY_TOLERANCE, _TOLERANCE = (0.002, 0.02), (0.002, 0.005)


class Change(StrEnum):
    START = "start"
    DROP = "drop"
    RESTORE = "restore"


@dataclass(frozen=True)
class Cycle:
    change: Change
    changed: tuple[str, ...]
    error: float
    accepted: bool
    relevance: dict[str, float]  # of the features that stood after the cycle


@dataclass(frozen=True)
class LearnedFeatures:
    kept: tuple[str, ...]
    cycles: list[Cycle]
    log: list[Entry]  # the earlier runs' entries, then this one's
    expected: dict[str, Floats]  # each candidate's relevance by weekday and hour


def learn_features(lab: Laboratory, budget: Budget, earlier: Sequence[Entry] = ()) -> LearnedFeatures:
    """Every run starts with all the candidates, so that one which has come to matter is noticed."""
    learner = _Learner(lab, budget, earlier)
    needed: set[str] = set()
    most_at_once = len(learner.kept)
    while len(learner.cycles) < budget.cycles - 1:
        worth = learner.worth()
        doubtful = sorted(set(learner.kept) - needed, key=lambda name: (worth[name], name))
        weak = [name for name in doubtful if worth[name] < THRESHOLD]
        if not doubtful or (needed and not weak):
            break
        dropped = weak[:most_at_once] or doubtful[:1]
        if learner.attempt(Change.DROP, dropped):
            continue
        if len(dropped) > 1:
            most_at_once = len(dropped) // 2
        else:
            needed.add(dropped[0])
            learner.reward(dropped[0])
    worth = learner.worth()
    if missed := [name for name in worth if name not in learner.kept and worth[name] >= THRESHOLD]:
        learner.attempt(Change.RESTORE, missed)
    if is_seasonal(lab.examples):
        learner.review_other_seasons()
    return LearnedFeatures(learner.kept, learner.cycles, learner.log, learner.expected())


class _Learner:
    """The features as they stand, with the team of seeds that was trained on them."""

    def __init__(self, lab: Laboratory, budget: Budget, earlier: Sequence[Entry]) -> None:
        self._lab = lab
        self._tolerance = _ENERGY_TOLERANCE if lab.examples.kind is Kind.ENERGY else _TOLERANCE
        self.log = list(earlier)
        self.cycles: list[Cycle] = []
        self.kept = lab.examples.recipe.series
        self._team = self._first_team = lab.train(
            [Candidate(FIRST_LSTM, self.kept, seed) for seed in lab.seeds()], Schedule(budget.steps)
        )
        self._least_losses = self._losses(self._team, self.kept)
        self._measure()
        self._record(Change.START, self.kept, self._team, accepted=True)

    def expected(self) -> dict[str, Floats]:
        return expected_relevance(self.log, self._lab.examples.recipe.series, self._lab.seed)

    def worth(self) -> dict[str, float]:
        return {name: float(week.mean()) for name, week in self.expected().items()}

    def attempt(self, change: Change, changed: Sequence[str]) -> bool:
        """Retrain briefly with the change, and keep it if validation allows."""
        features = tuple(
            name for name in self._lab.examples.recipe.series if (name in self.kept) != (name in changed)
        )
        seeds = self._lab.seeds(batch=len(self.cycles))
        candidates = [
            Candidate(FIRST_LSTM, features, seed, one.network)
            for seed, one in zip(seeds, self._team, strict=True)
        ]
        team = self._lab.train(candidates, _WARM_START)
        losses = self._losses(team, features)
        if change is Change.DROP:
            # Against the best so far, or many small rises could add up unseen.
            accepted = not _clearly_worse(losses, self._least_losses, self._tolerance)
        else:
            # The extra steps alone may have lowered the error, so hiding the features must raise it too.
            accepted = all(
                _clearly_worse(one, losses, self._tolerance)
                for one in (self._least_losses, self._losses(team, self.kept))
            )
        if accepted:
            self.kept, self._team = features, team
            self._least_losses = min(self._least_losses, losses, key=np.sum)
            self._measure()
        self._record(change, changed, team, accepted=accepted)
        return accepted

    def review_other_seasons(self) -> None:
        """Restore what validation's season had no use for, if the other seasons have.

        Whether somebody is at home says nothing about a lamp in a summer's afternoon, and much in winter.
        """
        lab, everything = self._lab, self._lab.examples.recipe.series
        if not (dropped := [name for name in everything if name not in self.kept]):
            return
        before, after = (
            lab.examples.error(*joined(cross_validated(lab, FIRST_LSTM, features, SEASONAL_STEPS)))
            for features in (self.kept, everything)
        )
        if accepted := bool(after < (1 - THRESHOLD) * before):
            self.kept = everything
        self._record(Change.RESTORE, dropped, self._first_team, accepted=accepted)

    def reward(self, feature: str) -> None:
        self.log.append(self._latest.with_bonus(feature))

    def _losses(self, team: Sequence[Trained], features: Sequence[str]) -> Floats:
        """Return the summed squared errors on validation, (seeds, days)."""
        examples = self._lab.examples
        period = examples.validation.thinned(VALIDATION_ORIGINS)
        corrections = outputs([one.network for one in team], period.inputs * examples.columns(features))
        return period.by_day(examples.squared_errors(period, corrections))

    def _measure(self) -> None:
        examples, networks = self._lab.examples, [one.network for one in self._team]
        seed = self._lab.seeds(batch=len(self.cycles))[0]
        self._latest = Entry(examples.end, importance(examples, networks, self.kept, seed))
        self.log.append(self._latest)

    def _record(
        self, change: Change, changed: Sequence[str], team: Sequence[Trained], *, accepted: bool
    ) -> None:
        relevance = {name: float(week.mean()) for name, week in self._latest.relevance.items()}
        self.cycles.append(
            Cycle(change, tuple(changed), fmean(one.error for one in team), accepted, relevance)
        )


def _clearly_worse(losses: Floats, others: Floats, tolerance: tuple[float, float]) -> bool:
    """Tell whether the RMSE is higher by more than the seeds or the days could explain."""
    rises = (losses - others) / (2 * others.mean() + 1e-12)
    by_seed, by_day = (
        2 * one.std(ddof=1) / np.sqrt(len(one)) for one in (rises.mean(axis=1), rises.mean(axis=0))
    )
    return bool(rises.mean() > max(by_seed, np.clip(by_day, *tolerance)))
