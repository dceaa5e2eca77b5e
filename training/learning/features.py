"""Feature learning: train, score relevance, drop the weakest, validate, and re-add what was needed."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import StrEnum

import numpy as np

from hearthwise.core.arrays import Floats

from ..networks.laboratory import Laboratory
from ..networks.structure import FIRST_LSTM
from ..networks.trainer import Candidate, Schedule, Trained
from .effort import Budget
from .importance import importance
from .relevance import Entry
from .relevance_network import expected_relevance

THRESHOLD = 0.002
"""A feature that is expected to be worth less than this share of the error is not worth its noise."""

_WARM_START = Schedule(most_steps=40)
_LEAST_TOLERANCE = 0.002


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
    while len(learner.cycles) < budget.cycles - 1:
        worth = learner.worth()
        doubtful = sorted(set(learner.kept) - needed, key=lambda name: (worth[name], name))
        weak = [name for name in doubtful if worth[name] < THRESHOLD]
        if not doubtful or (not weak and not learner.cycles[-1].accepted):
            break
        dropped = weak or doubtful[:1]
        if not learner.attempt(Change.DROP, dropped):
            needed.add(dropped[-1])  # the strongest of them is the likeliest cause
            learner.reward(dropped[-1])
    worth = learner.worth()
    if missed := [name for name in worth if name not in learner.kept and worth[name] >= THRESHOLD]:
        learner.attempt(Change.RESTORE, missed)
    return LearnedFeatures(learner.kept, learner.cycles, learner.log, learner.expected())


class _Learner:
    """The features as they stand, with the team of seeds that was trained on them."""

    def __init__(self, lab: Laboratory, budget: Budget, earlier: Sequence[Entry]) -> None:
        self._lab = lab
        self.log = list(earlier)
        self.cycles: list[Cycle] = []
        self.kept = lab.examples.recipe.series
        self._team = lab.train(
            [Candidate(FIRST_LSTM, self.kept, seed) for seed in lab.seeds()], Schedule(budget.steps)
        )
        self._least_errors = _errors(self._team)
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
        # Against the best so far, or many small rises could add up unseen.
        rises = (_errors(team) - self._least_errors) / max(self._least_errors.mean(), 1e-12)
        tolerance = max(2 * rises.std(ddof=1) / np.sqrt(len(rises)), _LEAST_TOLERANCE)
        accepted = bool(rises.mean() <= (tolerance if change is Change.DROP else -tolerance))
        if accepted:
            self.kept, self._team = features, team
            self._least_errors = min(self._least_errors, _errors(team), key=np.mean)
            self._measure()
        self._record(change, changed, team, accepted=accepted)
        return accepted

    def reward(self, feature: str) -> None:
        self.log.append(self._latest.with_bonus(feature))

    def _measure(self) -> None:
        examples, networks = self._lab.examples, [one.network for one in self._team]
        seed = self._lab.seeds(batch=len(self.cycles))[0]
        self._latest = Entry(examples.end, importance(examples, networks, self.kept, seed))
        self.log.append(self._latest)

    def _record(
        self, change: Change, changed: Sequence[str], team: Sequence[Trained], *, accepted: bool
    ) -> None:
        relevance = {name: float(week.mean()) for name, week in self._latest.relevance.items()}
        self.cycles.append(Cycle(change, tuple(changed), float(_errors(team).mean()), accepted, relevance))


def _errors(team: Sequence[Trained]) -> Floats:
    return np.array([one.error for one in team])
