"""A room's humidity targets for the coming hours, and the slow work of making them."""

import math
from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from ...arrays import Floats
from ...history.clock import HOUR
from ...history.log import Channel, Past
from ..ahead import ahead
from ..outlook import Curve, Outlook
from ..presence import PresenceModel
from ..prices import prices, usual_price
from . import moisture
from .band import TOLERANCE, band
from .coasting import Coasting, fit_coasting
from .limits import safe_limit
from .search import PERIOD, PERIODS, Problem, best_targets
from .ways import Way

_REPLAN_AFTER = HOUR
_REFIT_AFTER = 6 * HOUR


@dataclass(frozen=True)
class Plan:
    """It holds while the way and the household's whereabouts are those that it was made for."""

    way: Way
    someone_home: bool | None
    targets: Curve
    coasting: Coasting | None

    def suits(self, now: float, way: Way, someone_home: bool | None) -> bool:
        return (way, someone_home) == (self.way, self.someone_home) and math.isfinite(self.target(now))

    def is_fresh(self, now: float, way: Way, someone_home: bool | None) -> bool:
        return self.suits(now, way, someone_home) and now - self.targets.edges[0] < _REPLAN_AFTER

    def target(self, now: float) -> float:
        return float(self.targets.at(np.array([now]))[0])


def plan_edges(now: float) -> Floats:
    return now // PERIOD * PERIOD + PERIOD * np.arange(PERIODS + 1.0)


class Planner:
    """Keeps the room's models up to date. `plan` takes milliseconds, so it is for a worker thread."""

    def __init__(self, time_zone: str, glazing: str) -> None:
        self._time_zone = time_zone
        self._glazing = glazing
        self._presence = PresenceModel(time_zone)
        self._fitted_at = -math.inf
        self._coasting: dict[Way, Coasting | None] = {}
        self._last: Plan | None = None
        self.model: moisture.MoistureModel | None = None

    def plan(
        self,
        now: float,
        way: Way,
        wanted: Mapping[Way, Floats],
        humidity: float,
        someone_home: bool | None,
        past: Past,
        outlook: Outlook,
    ) -> Plan | None:
        """`wanted` holds the wishes for the periods of `plan_edges`. None until the room is known."""
        if abs(now - self._fitted_at) >= _REFIT_AFTER:
            self.model, self._fitted_at = moisture.fit(past, self._time_zone), now
            self._coasting = {one: fit_coasting(one, past) for one in wanted}
        if self.model is None or way not in self.model.gains or math.isnan(humidity):
            return None

        edges = plan_edges(now)
        around = self._surroundings(now, edges, someone_home, past, outlook)
        allowed = band(way, wanted, safe_limit(around.temperature, around.outdoor_temperature, self._glazing))
        problem = Problem(
            way,
            self.model,
            moisture.present_state(past, humidity),
            around,
            prices(outlook, past, edges, self._time_zone) / (usual_price(outlook, past) or 1.0),
            allowed.wish - way.sign * TOLERANCE,
            allowed.leanest,
            allowed.richest,
        )
        warm_start = None
        if self._last and self._last.way is way:
            earlier = self._last.targets.at(around.times)
            warm_start = np.where(np.isnan(earlier), allowed.wish, earlier)
        targets = Curve(edges, best_targets(problem, warm_start))
        self._last = Plan(way, someone_home, targets, self._coasting[way])
        return self._last

    def _surroundings(
        self, now: float, edges: Floats, someone_home: bool | None, past: Past, outlook: Outlook
    ) -> moisture.Surroundings:
        def expected(curve: Curve | None, channel: str, default: float) -> Floats:
            return ahead(curve, past, channel, edges, self._time_zone, default)

        # Stillness is no sign of absence here: a cellar or a bedroom may see no motion all day.
        at_home: Floats = np.ones(PERIODS)
        if someone_home is not None:
            at_home = 1 - self._presence.forecast(now, past, edges[1:], someone_home).away
        return moisture.Surroundings(
            edges[:-1] + PERIOD / 2,
            expected(None, Channel.TEMPERATURE, moisture.USUAL_ROOM),
            expected(outlook.temperature, Channel.OUTDOOR_TEMPERATURE, moisture.USUAL_OUTDOOR),
            expected(outlook.humidity, Channel.OUTDOOR_HUMIDITY, moisture.USUAL_OUTDOOR_HUMIDITY),
            at_home,
        )
