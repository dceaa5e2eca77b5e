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

_SEARCH = Search(particles=32, iterations=30, spread=0.3)
# A point of discomfort weighs this many times what it costs to keep the room one point better.
_DISCOMFORT = 12.0
_CYCLING = 1.5  # points by which the room dips below its target as a device cycles
_RIPPLE = 0.15
_SURPRISE_HOURS = 0.12  # how long an unforeseen source acts before a device catches it
_LEAST_AIRING = 0.3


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

    comfortable = comfortable + _CYCLING
    doubt = _RIPPLE + _SURPRISE_HOURS * model.surprise(problem.ahead)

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
        shortfall = doubt[:, None] * np.logaddexp(0, (comfortable[:, None] - reached) / doubt[:, None])
        # Among targets that do the same, prefer one that would catch a surprise.
        idle = 1e-3 * weight @ np.abs(targets - steady).T
        return np.asarray(problem.price @ (lift / reach) + weight @ shortfall + idle)

    steady = comfortable + doubt * np.log(_DISCOMFORT - 1)
    needed = np.maximum(problem.ahead.someone_home, np.append(problem.ahead.someone_home[1:], 1))
    rise = (
        np.append(np.convolve(problem.price, np.ones(6) / 6)[6 : len(steady)], problem.price[-6:])
        - problem.price
    )
    starts = [
        np.where(needed > least, steady, leanest) + eager * rise
        for least in (0.1, 0.3)
        for eager in (0, 15, 40)
    ]
    starts += [steady] if warm_start is None else [steady, sign * warm_start]
    return sign * minimise(cost, leanest, richest, np.array(starts), _SEARCH).position.astype(float)
