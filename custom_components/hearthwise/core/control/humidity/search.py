"""Search the coming hours' humidity targets for the least cost plus expected discomfort."""

from dataclasses import dataclass

import numpy as np

from ...arrays import Floats
from ...history.clock import HOUR, MINUTE
from ..swarm import Search, minimise
from .moisture import MoistureModel, Surroundings, effect
from .sources import SLOT
from .ways import Way

PERIOD = 30 * MINUTE
PERIODS = 16

_SLOTS = PERIOD // SLOT
_SEARCH = Search(particles=32, iterations=12, spread=0.15)
# A point of discomfort weighs this many times what it costs to keep the room one point better.
_DISCOMFORT = 60.0
# Points by which the room falls short of its target as a device cycles.
_CYCLING = {Way.HUMIDIFY: 2.25, Way.DRY: 2.12}
_DOUBT = 0.6  # points by which the model may be wrong
_LEAST_AIRING = 0.3
_STORED_PERIODS = 7


@dataclass(frozen=True)
class Problem:
    """One way's next periods. Lean is the side that costs less, and rich the side that costs more."""

    way: Way
    model: MoistureModel
    state: Floats
    ahead: Surroundings
    price: Floats  # as a share of the usual one
    comfortable: Floats  # the leanest humidity that people at home don't mind
    leanest: Floats
    richest: Floats


def best_targets(problem: Problem, warm_start: Floats | None) -> Floats:
    """Return the targets that a simulated hygrostat does best with, over the sources of recent days."""
    way, model, ahead = problem.way, problem.model, problem.ahead
    sign, gain = way.sign, model.gains[way]
    carry, response = (part.astype(np.float32) for part in model.transition(SLOT / HOUR))
    times = ahead.times[0] + (SLOT - PERIOD) / 2 + SLOT * np.arange(_SLOTS * len(ahead.times))
    drift = model.drift(ahead, problem.state[0]).repeat(_SLOTS)[:, None] + model.sources.at(times)
    # Everything is multiplied by the sign, so that a device always raises the state.
    forcing = (sign * drift[:, None] * response[:, None]).astype(np.float32)
    spread = (response / response[0])[:, None]
    leanest, richest = sign * problem.leanest, sign * problem.richest
    weight = _DISCOMFORT * max(model.airing, _LEAST_AIRING) / gain * ahead.someone_home
    untroubled = sign * problem.comfortable + _CYCLING[way] + _DOUBT
    # Where one more point costs just what it saves in discomfort.
    steady = untroubled - 2 * _DOUBT / _DISCOMFORT

    def cost(targets: Floats) -> Floats:
        """Arrays run over (slots, ..., particles × days)."""
        days = drift.shape[1]
        aims = targets.T.repeat(_SLOTS, axis=0).repeat(days, axis=1)
        state = np.tile(sign * problem.state[:, None], aims.shape[1]).astype(np.float32)
        duty, reached = np.empty((2, *aims.shape), np.float32)
        for slot, (aim, push) in enumerate(zip(aims, np.tile(forcing, len(targets)), strict=True)):
            reach = gain * response[0] * effect(way, sign * state[0])
            state = carry.T @ state + push
            lift = np.minimum(np.maximum(aim - state[0], 0), reach)
            state += lift * spread
            duty[slot], reached[slot] = lift / reach, state[0]
        shortfall = _blurred(untroubled.repeat(_SLOTS)[:, None] - reached)
        costs = problem.price.repeat(_SLOTS) @ duty + weight.repeat(_SLOTS) @ shortfall
        # Among targets that do the same, prefer one that would catch a surprise.
        idle = 1e-3 * weight @ np.abs(targets - steady).T
        return np.asarray(costs.reshape(-1, days).mean(axis=1) / _SLOTS + idle)

    starts = _sensible_starts(problem, steady, leanest)
    if warm_start is not None:
        starts.append(sign * warm_start)
    best = minimise(cost, leanest, richest, np.array(starts), _SEARCH)
    return np.asarray(sign * best.position, float)


def _blurred(gap: Floats) -> Floats:
    """Return the expected shortfall, which sets in gradually over twice the doubt."""
    onset = gap.clip(0, 2 * _DOUBT)
    return np.asarray(onset**2 / (4 * _DOUBT) + np.maximum(gap - 2 * _DOUBT, 0))


def _sensible_starts(problem: Problem, steady: Floats, leanest: Floats) -> list[Floats]:
    """Ease off where people are unlikely to be home, and work ahead, more or less, of rising prices."""
    at_home, price = problem.ahead.someone_home, problem.price
    needed = np.maximum(at_home, np.append(at_home[1:], 1))
    rise = np.array([price[period : period + _STORED_PERIODS].mean() for period in range(len(price))]) - price
    eased = [np.where(needed > least, steady, leanest) for least in (0.1, 0.3)]
    return [steady, *(targets + eagerness * rise for targets in eased for eagerness in (0, 15, 40))]
