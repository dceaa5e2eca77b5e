"""Search the coming hours' humidity targets for the least cost plus expected discomfort."""

from dataclasses import dataclass

import numpy as np

from ...arrays import Floats
from ...history.clock import HOUR, MINUTE
from ..swarm import Search, minimise
from .moisture import MoistureModel, Surroundings, effect
from .ways import Way

PERIOD = 30 * MINUTE
PERIODS = 24

_SEARCH = Search(particles=32, iterations=20, spread=0.3)
# A point of discomfort weighs this many times what it costs to keep the room one point better.
_DISCOMFORT = 12.0
_CYCLING = 0.75  # points by which the room dips below its target as a device cycles
_DOUBT = 0.4  # points by which the model may be wrong
_SURPRISE_HOURS = 0.45  # how long an unforeseen source acts before a device catches it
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
    """Return a target for each period, as a hygrostat that the swarm simulates would follow them."""
    way, model = problem.way, problem.model
    sign, gain = way.sign, model.gains[way]
    carry, response = model.transition(PERIOD / HOUR)
    # Everything is multiplied by the sign, so that a device always raises the state.
    drift = sign * model.drift(problem.ahead, problem.state[0])[:, None] * response
    spread = response / response[0]
    leanest, richest, comfortable = sign * problem.leanest, sign * problem.richest, sign * problem.comfortable
    weight = _DISCOMFORT * max(model.airing, _LEAST_AIRING) / gain * problem.ahead.someone_home
    comfortable = comfortable + _CYCLING + _SURPRISE_HOURS * model.surprise(way, problem.ahead)
    # Where one more point costs just what it saves in discomfort.
    steady = comfortable + _DOUBT * np.log(_DISCOMFORT - 1)

    def cost(targets: Floats) -> Floats:
        reach = (gain * response[0] * effect(way, sign * targets)).T
        state = np.tile(sign * problem.state, (len(targets), 1))
        lift, reached = np.empty((2, *reach.shape))
        for period, target in enumerate(targets.T):
            state = state @ carry
            state += drift[period]
            np.minimum(np.maximum(target - state[:, 0], 0), reach[period], out=lift[period])
            state += lift[period][:, None] * spread
            reached[period] = state[:, 0]
        shortfall = _DOUBT * np.logaddexp(0, (comfortable[:, None] - reached) / _DOUBT)
        # Among targets that do the same, prefer one that would catch a surprise.
        idle = 1e-3 * weight @ np.abs(targets - steady).T
        return np.asarray(problem.price @ (lift / reach) + weight @ shortfall + idle)

    starts = _sensible_starts(problem, steady, leanest)
    if warm_start is not None:
        starts.append(sign * warm_start)
    best = minimise(cost, leanest, richest, np.array(starts), _SEARCH)
    return np.asarray(sign * best.position, float)


def _sensible_starts(problem: Problem, steady: Floats, leanest: Floats) -> list[Floats]:
    """Ease off where people are unlikely to be home, and work ahead, more or less, of rising prices."""
    at_home, price = problem.ahead.someone_home, problem.price
    needed = np.maximum(at_home, np.append(at_home[1:], 1))
    rise = np.array([price[period : period + _STORED_PERIODS].mean() for period in range(len(price))]) - price
    eased = [np.where(needed > least, steady, leanest) for least in (0.1, 0.3)]
    return [steady, *(targets + eagerness * rise for targets in eased for eagerness in (0, 15, 40))]
