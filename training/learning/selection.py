"""Network selection: the types compete over several seeds, then the winner grows neurons and layers."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import batched

import numpy as np

from ..networks.compiled import TEAM
from ..networks.laboratory import Laboratory
from ..networks.structure import FIRST_WIDTHS, Cell, Structure
from ..networks.trainer import VALIDATION_ORIGINS, Candidate, Schedule, Trained
from .effort import Budget

_MISSES, _BEST = 5, 3
_WARM_SHARE = 5  # a warm start gets a fifth of the steps


@dataclass(frozen=True)
class Selection:
    types: dict[Cell, list[Trained]]  # a result for each seed, the best type first
    structures: list[Trained]  # in the order in which they were grown
    habit_error: float  # on the same validation forecasts

    @property
    def winner(self) -> Structure:
        return min(self.structures or next(iter(self.types.values())), key=_error).network.structure


def select_network(lab: Laboratory, features: tuple[str, ...], budget: Budget) -> Selection:
    seeds = lab.seeds(TEAM * budget.teams)
    candidates = [
        Candidate(Structure(cell, FIRST_WIDTHS), features, seed) for cell in budget.cells for seed in seeds
    ]
    results = zip(
        budget.cells, batched(lab.train(candidates, Schedule(budget.steps)), len(seeds)), strict=True
    )
    ranked = sorted(results, key=lambda result: float(np.mean([one.error for one in result[1]])))
    types = {cell: list(teams) for cell, teams in ranked}

    structures: list[Trained] = []
    best_by_depth: list[Trained] = []
    while len(best_by_depth) < budget.layers and not has_stalled([one.error for one in best_by_depth]):
        layer = _grow_layer(lab, ranked[0][0], features, budget, best_by_depth[-1] if best_by_depth else None)
        structures += layer
        best_by_depth.append(min(layer, key=_error))
    period = lab.examples.validation.thinned(VALIDATION_ORIGINS)
    return Selection(types, structures, float(lab.examples.error(period)))


def has_stalled(errors: Sequence[float]) -> bool:
    """The second paper's rule: five candidates in a row have missed the best three before them."""
    if len(errors) < _MISSES + _BEST:
        return False
    return min(errors[-_MISSES:]) >= sorted(errors[:-_MISSES])[_BEST - 1]


def _grow_layer(
    lab: Laboratory, cell: Cell, features: tuple[str, ...], budget: Budget, below: Trained | None
) -> list[Trained]:
    """Add a layer on top of a trained network, and widen it until that stops paying."""
    lower, parent = (below.network.structure.widths, below.network) if below else ((), None)
    schedule = Schedule(budget.steps // _WARM_SHARE if below else budget.steps)
    seed = lab.seeds(batch=len(lower))[0]
    grown: list[Trained] = []
    for widths in batched(budget.widths, TEAM):
        candidates = [Candidate(Structure(cell, (*lower, width)), features, seed, parent) for width in widths]
        for trained in lab.train(candidates, schedule):
            grown.append(trained)
            if has_stalled([one.error for one in grown]):
                return grown
    return grown


def _error(trained: Trained) -> float:
    return trained.error
