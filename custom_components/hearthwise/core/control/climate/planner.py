"""Choose the next 24 hours of setpoints."""

import numpy as np

from ...arrays import Floats
from ...history.clock import HOUR
from ..states import State
from ..swarm import Search, minimise
from .advice import Plan
from .dial import Dial
from .horizon import Horizon
from .inputs import Direction
from .problem import Problem
from .relaxation import warm_starts

SEARCH = Search(particles=32, iterations=32, spread=0.12)
ROUTINE_SEARCH = Search(particles=64, iterations=6, spread=0.12)
"""Enough when only time has passed, so that the last plan is nearly right."""

_HEAD_START = HOUR
_LONGEST_HEAD_START = 4 * HOUR
_LIKELY = 0.4


def follow_wishes(horizon: Horizon, dial: Dial, head_start: bool) -> Floats:
    """Plan with no room model: the wish of whoever is likely to be there, a little before they are."""
    likely = horizon.chances >= np.minimum(horizon.chances.max(axis=0), _LIKELY)
    wish = np.where(likely, horizon.comfort.wish, -np.inf).max(axis=0)
    arrives = head_start & (np.diff(likely[State.AWAKE].astype(int), prepend=1) > 0)
    # The household's own programme knows best how early this room must start.
    programme = horizon.comfort.programme
    started = (programme[:-1, None] >= wish) & (programme.min() < wish)
    lead = horizon.edges - horizon.edges[:-1, None]
    soon = (lead == 0) | (
        arrives & (lead > 0) & (lead <= np.where(started, _LONGEST_HEAD_START, _HEAD_START))
    )
    return dial.nearest(np.where(soon, wish, -np.inf).max(axis=1))


def optimise(problem: Problem, horizon: Horizon, previous: Plan | None, search: Search) -> Floats:
    """Let the swarm improve on the relaxed optimum, the last plan, and the plain wishes."""
    starts = [warm_starts(problem), follow_wishes(horizon, problem.dial, head_start=True)]
    if previous is not None:
        periods = np.searchsorted(previous.edges[1:-1], horizon.edges[:-1], side="right")
        starts.append(starts[0][0].copy())
        starts[-1][: problem.firm] = previous.direction * previous.setpoint[periods[: problem.firm]]
    seed = int(horizon.edges[0])
    best = minimise(problem.cost, problem.lowest, problem.highest, np.vstack(starts), search, seed)
    return problem.settle(best.position[None].astype(float)).ravel()


def describe(
    setpoints: Floats,
    horizon: Horizon,
    direction: Direction,
    dial: Dial,
    problem: Problem | None,
) -> Plan:
    """Put a plan in the terms of its readers."""
    temperature = effort = kwh = np.full(len(setpoints), np.nan)
    if problem:
        model = problem.model
        loads, temperature = (rows[0].astype(float) for rows in problem.response.play(setpoints[None]))
        effort = model.effort(loads, horizon.surroundings.outdoor)
        kwh = effort * problem.response.hours * (model.device.peak or np.nan)

    band = horizon.comfort
    empty = band.senses_away & (horizon.chances.argmax(axis=0) == State.AWAY)
    lean, rich = (
        np.where(empty, np.nan, direction * horizon.likeliest(edge))[:-1] for edge in (band.low, band.high)
    )
    return Plan(
        direction=direction,
        edges=horizon.edges,
        setpoint=direction * dial.nearest(setpoints),
        wish=direction * horizon.likeliest(band.wish)[:-1],
        low=np.minimum(lean, rich),
        high=np.maximum(lean, rich),
        presence=horizon.home[:-1],
        asleep=horizon.chances[State.ASLEEP, :-1],
        price=horizon.tariff.price if horizon.tariff.known else np.full(len(setpoints), np.nan),
        temperature=direction * temperature,
        effort=effort,
        kwh=kwh,
    )
