"""The comfort band around the wishes. Temperatures are times the direction's sign."""

from dataclasses import dataclass

import numpy as np

from ...arrays import Floats
from ...history.clock import LocalTime
from ..states import State
from .inputs import Direction
from .wishes import Wishes

_UNDER = 0.5
_OVER = 2.0
_OVER_AT_REST = 0.5


@dataclass(frozen=True)
class Comfort:
    """Arrays are (State, times)."""

    wish: Floats
    high: Floats
    awake_wish: Floats  # (times,): what the household wants when it wants the room comfortable

    @property
    def low(self) -> Floats:
        return self.wish - _UNDER


def comfort(wishes: Wishes, direction: Direction, clock: LocalTime, trained: Floats | None = None) -> Comfort:
    """`trained` is a network's forecast of the household's setpoint, NaN where it has no say."""
    wish = wishes.at(clock)
    if trained is not None:
        wish[State.AWAKE] = np.where(np.isnan(trained), wish[State.AWAKE], trained)
    top = np.maximum(wish[State.AWAKE], wishes.levels[State.AWAKE])
    # People who want it cooler than usual may be in bed, even if a sensor sees them.
    resting = np.stack([np.zeros(top.shape, bool), wish[State.AWAKE] < top - 1.5, np.ones(top.shape, bool)])
    high = np.maximum(top, wish) + np.where(resting & (direction > 0), _OVER_AT_REST, _OVER)
    return Comfort(wish, high, top)
