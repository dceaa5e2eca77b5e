"""Read from a plan why the room does what it does now."""

import numpy as np

from ...arrays import Booleans
from ...history.clock import HOUR
from ..states import State
from .advice import Plan, Reason, Why
from .inputs import Direction

_NOTABLE = 1.08  # times the price
_RESTING = 0.03
_AHEAD = {
    (Direction.HEAT, False): Why.PREHEATING,
    (Direction.HEAT, True): Why.PREHEATING_CHEAP,
    (Direction.COOL, False): Why.PRECOOLING,
    (Direction.COOL, True): Why.PRECOOLING_CHEAP,
}
_KEEPING = {State.AWAY: Why.AWAY, State.AWAKE: Why.COMFORT, State.ASLEEP: Why.ASLEEP}


def explain(plan: Plan, period: int, state: State, wish: float) -> Reason:
    """`wish` is the present one, times the direction's sign."""
    starts, price, effort = plan.edges[period:-1], plan.price[period:], plan.effort[period:]
    over = plan.direction * plan.setpoint[period] - wish
    near = starts < starts[0] + 12 * HOUR

    def first(when: Booleans) -> int | None:
        return int(when.argmax()) if when.any() else None

    if over > 0.3 and effort[0] > _RESTING:
        wanted = first((plan.direction * plan.wish[period:] > wish + 0.3) & (starts > starts[0]))
        dear = first(near & (price > price[0] + (_NOTABLE - 1) * abs(price[0])))
        if wanted is not None and (near[wanted] or dear is None) and (state != State.AWAKE or dear is None):
            return Reason(_AHEAD[plan.direction, dear is not None and dear <= wanted], float(starts[wanted]))
        if dear is not None:
            return Reason(_AHEAD[plan.direction, True], float(starts[dear]))

    resumes = first(effort > _RESTING)
    if state is State.AWAKE and over < -0.3 and resumes:
        costly = price[0] > _NOTABLE * np.abs(price[resumes])
        return Reason(Why.COASTING_DEAR if costly else Why.COASTING, float(starts[resumes]))
    return Reason(_KEEPING[state])
