"""Warm starts for the swarm, from the easier problem in which loads can be chosen freely."""

import numpy as np
from scipy.special import expit

from ...arrays import Floats
from .problem import Problem

_ROUNDS = 14
_STEP_LENGTHS = 0.5 ** np.arange(7)[:, None]
_AT_LIMIT = 0.02
_TOLERANCES = np.array([0.5, 0.8, 1.2, 0.8, 0.8, 2.0])  # in steps of the dial
_LEANS = np.array([0, 0, 0, 0.3, -0.3, 0])


def best_loads(problem: Problem) -> Floats:
    """Minimise the convex cost over loads from 0 to 1, by a primal-dual interior-point method."""
    by_load, free = problem.response.by_load, problem.response.free
    loads = np.full(len(free), 0.4)
    barrier = float(np.abs(problem.linear).mean()) + 0.1
    under, over = barrier / loads, barrier / (1 - loads)
    for _ in range(_ROUNDS):
        outside = expit(problem.sides * (free + by_load @ loads - problem.bounds) / problem.blur)
        slope = problem.linear + 2 * problem.square * loads
        slope += (problem.weights * problem.sides * outside).sum(axis=0) @ by_load
        slope += barrier / (1 - loads) - barrier / loads
        bend = (problem.weights * outside * (1 - outside)).sum(axis=0) / problem.blur
        curvature = by_load.T * bend @ by_load + np.diag(
            2 * problem.square + under / loads + over / (1 - loads)
        )
        move = -np.linalg.solve(curvature, slope)

        trials = (loads + _STEP_LENGTHS * move).clip(0.05 * loads, 0.95 + 0.05 * loads)
        costs = problem.cost_of(trials, free + trials @ by_load.T)
        move = trials[(costs - barrier * np.log(trials * (1 - trials)).sum(axis=1)).argmin()] - loads
        under = np.maximum((barrier - under * move) / loads, 0.05 * under)
        over = np.maximum((barrier + over * move) / (1 - loads), 0.05 * over)
        loads += move
        barrier *= 0.6
    return loads


def warm_starts(problem: Problem) -> Floats:
    """Return setpoints (plans, periods) that ask for about the best loads, some with fewer changes."""
    loads, response, dial = best_loads(problem), problem.response, problem.dial
    thermostat, integral = response.thermostat, response.integral
    exact = response.free + response.by_load @ loads - thermostat.offset
    resting, flat_out = loads < _AT_LIMIT, loads > 1 - _AT_LIMIT
    for period, load in enumerate(loads):
        exact[period] += (load - integral) / thermostat.gain
        if not (resting[period] or flat_out[period]):
            integral += (load - integral) * -np.expm1(-thermostat.reset * response.hours[period])

    plans = np.tile(np.where(resting, exact - dial.step / 2, exact), (len(_TOLERANCES), 1))
    standing = np.full(len(_TOLERANCES), problem.setpoint)
    for period in range(problem.firm):
        wanted = exact[period] + _LEANS * dial.step
        off = (standing - wanted) / dial.step
        # At rest any lower setpoint does the same, and flat out any higher one.
        serves = (np.abs(off) <= _TOLERANCES) | (resting[period] & (off < 0)) | (flat_out[period] & (off > 0))
        if resting[period]:
            rest = resting[period:].cumprod().sum()
            wanted[1:] = exact[period : period + rest].min() - dial.step / 2
            serves &= off <= _TOLERANCES - 0.5
        elif flat_out[period]:
            climb = flat_out[period:].cumprod().sum()
            wanted[1:] = exact[period : period + climb + 1].max()
        standing = np.where(serves, standing, dial.nearest(wanted))
        plans[:, period] = standing = standing.clip(problem.lowest[period], problem.highest[period])
    return plans
