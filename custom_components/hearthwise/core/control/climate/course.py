"""A plan that is being followed, and the test of whether it still holds."""

from dataclasses import dataclass

import numpy as np

from ...arrays import Floats
from ...history.clock import HOUR
from .advice import Plan
from .horizon import QUARTER, Horizon
from .inputs import Moment
from .room_model import RoomModel

_LASTS = HOUR
_LASTS_IN_WATCH = 3 * HOUR
_SURPRISING_CHANCE = 0.1
_SURPRISING_KELVIN = 0.5


@dataclass(frozen=True)
class Course:
    """A plan, with what it was made from."""

    plan: Plan
    horizon: Horizon
    model: RoomModel | None
    made: Moment
    terms: tuple[object, ...]  # if these change, the plan is void

    def period(self, now: float) -> int:
        return int(np.searchsorted(self.plan.edges[1:-1], now, side="right"))

    def overtaken(self, moment: Moment, belief: Floats) -> bool:
        """Return whether a new plan is due, or events have left this one behind."""
        now, reading, edges = moment.now, moment.reading, self.plan.edges
        lasts = _LASTS if reading.in_control else _LASTS_IN_WATCH
        if now // lasts != edges[0] // lasts or now < edges[0] or self._prices_changed(moment):
            return True
        if now < edges[0] + QUARTER or not reading.in_control:
            return False
        foreseen = np.array([np.interp(now, edges, chances) for chances in self.horizon.chances])
        if np.abs(belief - foreseen).max() > _SURPRISING_CHANCE:
            return True
        if self.model is None or reading.temperature is None or self.made.reading.temperature is None:
            return False
        expected = np.interp(now, edges, np.append(self.made.reading.temperature, self.plan.temperature))
        return bool(
            abs(reading.temperature - expected) > _SURPRISING_KELVIN + 2 * self.model.thermostat.ripple
        )

    def _prices_changed(self, moment: Moment) -> bool:
        old, new = self.made.outlook.price, moment.outlook.price
        if new is None or new is old:
            return False
        coming = self.plan.edges[self.plan.edges > moment.now] - 1
        prices = new.at(coming)
        return bool((np.isfinite(prices) & (prices != (old.at(coming) if old else np.nan))).any())
