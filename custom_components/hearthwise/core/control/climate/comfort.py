"""The comfort band around the wishes. Temperatures are times the direction's sign."""

from dataclasses import dataclass

import numpy as np

from ...arrays import Floats
from ...history.clock import LocalTime
from ..states import State
from .diary import slot_of
from .inputs import Direction
from .wishes import Wishes

_UNDER = 0.5
_OVER = 2.0
_OVER_AT_REST = 0.5
_OVER_WHILE_EMPTY = 3.0
_LEAST_NEWS, _MOST_NEWS = 0.4, 1.5  # K


@dataclass(frozen=True)
class Comfort:
    """Arrays are (State, times)."""

    wish: Floats
    high: Floats
    awake_wish: Floats  # (times,): what the household wants when it wants the room comfortable
    programme: Floats  # (times,): what it would set by itself
    senses_away: bool

    @property
    def low(self) -> Floats:
        return self.wish - _UNDER


def comfort(wishes: Wishes, direction: Direction, clock: LocalTime, trained: Floats | None = None) -> Comfort:
    """`trained` is a network's forecast of the household's setpoint, NaN where it has no say."""
    wish, slot = wishes.at(clock), slot_of(clock)
    if trained is not None:
        # It forecasts the hour's mean setpoint, whoever is home. So it speaks of a state's wish only in
        # hours that are usually spent at that wish, and a large departure is a guess at who is home.
        usual = wishes.programme.reshape(7, -1, 2)[clock.weekday, slot // 2]
        news = trained - usual[:, 0]
        credible = (usual[:, 0] == usual[:, 1]) & (np.abs(news) > _LEAST_NEWS) & (np.abs(news) <= _MOST_NEWS)
        for state in {State.AWAKE, State.ASLEEP} - wishes.pinned:
            wish[state] += np.where(credible & (wish[state] == usual[:, 0]), news, 0)
    top = np.maximum(wish[State.AWAKE], wishes.levels[State.AWAKE])
    # People who want it cooler than usual may be in bed, even if a sensor sees them.
    resting = np.stack([np.zeros(top.shape, bool), wish[State.AWAKE] < top - 1.5, np.ones(top.shape, bool)])
    high = np.maximum(top, wish) + np.where(resting & (direction > 0), _OVER_AT_REST, _OVER)
    if wishes.senses_away:
        high[State.AWAY] = top + _OVER_WHILE_EMPTY
    return Comfort(wish, high, top, wishes.programme[clock.weekday, slot], wishes.senses_away)
