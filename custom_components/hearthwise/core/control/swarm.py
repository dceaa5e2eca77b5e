"""Velocity-boost particle swarm optimisation (VB-PSO), with the whole swarm in one array."""

from collections import deque
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from ..arrays import Floats

BOOST_AFTER = 11
REGENERATE_AFTER = 25

_INERTIA = 0.6
_BOOSTED_INERTIA = 0.9
_PULL = 1.5
_CROWDED = 0.05  # of the bounds' width, on average, from the swarm's best
_TRAIL = 3  # regenerations
_PROGRESS = 2e-3  # a smaller relative gain counts as a stall


@dataclass(frozen=True)
class Search:
    """How hard, and how, to search."""

    particles: int = 32
    iterations: int = 40
    boost: bool = True  # False gives plain PSO
    spread: float = 0.2  # how far particles stray from a warm start, as a share of the bounds' width
    schedule: bool = True  # the dimensions are periods in order, so particles stray in runs of neighbours


@dataclass(frozen=True)
class Optimum:
    """The best position found. It is never worse than the best warm start."""

    position: Floats
    cost: float
    progress: Floats  # the best cost at the start, and after each iteration


def minimise(
    cost: Callable[[Floats], Floats],
    low: Floats,
    high: Floats,
    starts: Floats | None = None,
    search: Search = Search(),
    seed: int = 0,
) -> Optimum:
    """Search the box from `low` to `high` (dimensions,), from any warm `starts` (count, dimensions).

    `cost` maps float32 positions (particles, dimensions) to costs (particles,). NaN counts as infinite.
    """
    rng = np.random.default_rng(seed)
    low, high = np.asarray(low, np.float32), np.asarray(high, np.float32)
    width, count = high - low, search.particles

    def score(positions: Floats) -> Floats:
        np.minimum(np.maximum(positions, low, out=positions), high, out=positions)
        return np.fmin(cost(positions), np.inf)

    # Good schedules are smooth, so their random starts are level ones.
    position = low + width * rng.random((count, 1 if search.schedule else len(low)), np.float32)
    kept = 0
    if starts is not None:
        starts = np.atleast_2d(starts)[:count]
        position[:], kept = starts[np.arange(count) % len(starts)], len(starts)
    position[kept:] += width * _strays(rng, count - kept, len(low), search)
    velocity = width * _strays(rng, count, len(low), search)
    best_cost, best = score(position), position.copy()
    stalled, swarm_stalled = np.zeros(count, int), 0
    progress = [best_cost.min()]
    trail = deque([best[best_cost.argmin()].copy()], _TRAIL)

    for _ in range(search.iterations):
        leader = best[best_cost.argmin()]
        own, social = rng.random((2, *position.shape), np.float32)
        boosted = search.boost & (stalled >= BOOST_AFTER)
        velocity *= np.where(boosted, np.float32(_BOOSTED_INERTIA), np.float32(_INERTIA))[:, None]
        velocity += _PULL * (own * (best - position) + social * (leader - position))
        position += velocity

        if search.boost and swarm_stalled >= REGENERATE_AFTER:
            crowded = np.abs(best - leader).sum(axis=1) <= _CROWDED * width.sum()
            crowded[best_cost.argmin()] = False
            # Random moves seldom follow a narrow valley, but the leader's own trail does.
            onward = 2 * rng.random((crowded.sum(), 1)) * (leader - trail[0])
            velocity[crowded] = onward + width * _strays(rng, len(onward), len(low), search)
            trail.append(leader.copy())
            position[crowded] = leader + velocity[crowded]
            best_cost[crowded], swarm_stalled = np.inf, 0

        costs = score(position)
        better = costs < best_cost
        np.copyto(best, position, where=better[:, None])
        np.minimum(best_cost, costs, out=best_cost)
        stalled = np.where(better, 0, stalled + 1)
        progress.append(best_cost.min())
        gained = progress[-1] + _PROGRESS * abs(progress[-1]) < progress[-2]
        swarm_stalled = 0 if gained else swarm_stalled + 1

    return Optimum(best[best_cost.argmin()], float(progress[-1]), np.array(progress))


def _strays(rng: np.random.Generator, count: int, dimensions: int, search: Search) -> Floats:
    """Return random moves (count, dimensions), as shares of the bounds' width."""
    if not search.schedule:
        return search.spread * rng.standard_normal((count, dimensions), np.float32)
    middle = rng.integers(dimensions, size=(count, 1))
    reach = (dimensions / 4 * rng.random((count, 1)) ** 3).astype(int)
    beside = middle + rng.choice([-1, 1], (count, 1)) * (2 * reach + 1)
    run, next_run = (np.abs(np.arange(dimensions) - centre) <= reach for centre in (middle, beside))
    # Most moves shift work in time: the next run gives up about what this one gains.
    given_up = rng.uniform(-0.7, 1.3, (count, 1)).clip(0).astype(np.float32)
    return search.spread * rng.standard_normal((count, 1), np.float32) * (run - given_up * next_run)
