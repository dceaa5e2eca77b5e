"""Every target's forecast, made anew each hour."""

import asyncio
from collections.abc import Mapping
from dataclasses import replace
from typing import TYPE_CHECKING

import numpy as np
from homeassistant.util import dt as dt_util

from ..const import CONF_POWER_SENSOR
from ..core.arrays import Floats
from ..core.control.outlook import Curve
from ..core.forecast.forecaster import Forecast, Forecaster, NoHistoryError, Standing
from ..core.history.clock import DAY, HOUR
from ..core.history.log import HOME, STEP, Channel
from ..core.history.series import History, Kind, Series
from .catalogue import Key, catalogue, name_sources
from .hours import RecentHours
from .issues import set_issue
from .scope import Scope
from .worker import async_compute

if TYPE_CHECKING:
    from .home import Home
    from .room import Room

HOURS = 48

_ENERGY: Key = (HOME, Channel.ENERGY)
_STALE_MODEL_DAYS = 180
_SETTLED_MODEL_DAYS = 30


class Forecasts:
    """Reading is free: the work is done beforehand, in the executor."""

    def __init__(self, home: "Home") -> None:
        self._home = home
        self._hours = RecentHours(home)
        self._forecaster = Forecaster()
        self._forecasts: dict[Key, Forecast] = {}
        self._standings: dict[Key, Standing] = {}
        self._names: dict[Key, str] = {}
        self._steered: list[Room] = []
        self._planned: dict[str, Floats] = {}
        self._lock = asyncio.Lock()
        self.origin = 0
        self.series: Mapping[Key, Series] = {}
        """The hours up to `origin`, as they were measured."""

    def get(self, scope: Scope, channel: str) -> Forecast | None:
        """Return the forecast from this hour on, once there is any history to make it from."""
        forecast = self._forecasts.get((scope.id, channel))
        if forecast and self._planned and (scope.id, channel) == _ENERGY:
            planned = sum(self._planned.values())
            return Forecast(
                forecast.start, forecast.value + planned, forecast.low + planned, forecast.high + planned
            )
        return forecast

    def standing(self, scope: Scope, channel: str) -> Standing | None:
        return self._standings.get((scope.id, channel))

    def name(self, scope: Scope, channel: str) -> str | None:
        """Return what the model, or else a history file, calls a target."""
        return self._names.get((scope.id, channel))

    def trained(self, scope: Scope) -> dict[Kind, Curve]:
        return {
            target.kind: Curve(forecast.start + HOUR * np.arange(HOURS + 1.0), forecast.value)
            for target in reversed(scope.targets)
            if (standing := self.standing(scope, target.channel))
            and standing.network_serves
            and (forecast := self.get(scope, target.channel))
        }

    def follow_plan(self, scope: Scope) -> None:
        """Take a room's latest plan into the energy forecast."""
        if scope.id in self._planned:
            self._planned[scope.id] = _planned_energy(scope, self.origin)

    def is_due(self, now: float) -> bool:
        return now // HOUR * HOUR != self.origin or self._steered != self._steered_rooms()

    async def async_refresh(self) -> None:
        async with self._lock:
            await self._async_refresh(int(dt_util.utcnow().timestamp() // HOUR) * HOUR)
        self._advise_on_retraining()

    async def _async_refresh(self, origin: int) -> None:
        home, installed, steered = self._home, self._home.model.installed, self._steered_rooms()
        if installed and installed.model is not self._forecaster.model:
            self._forecaster = self._forecaster.with_model(installed.model)
        bindings, sources = installed.bindings if installed else {}, catalogue(home.scopes)
        names, meters = name_sources(sources, bindings), [(room.id, Channel.POWER.value) for room in steered]
        needed = {*bindings.values(), *meters}
        sources = {
            key: one for key, one in sources.items() if one.kind is not Kind.MEASUREMENT or key in needed
        }
        start, series = await self._hours.async_until(sources, origin)

        def assemble() -> History:
            named = {names[key]: one for key, one in series.items()}
            if meters and _ENERGY in series:
                # What we scheduled is no habit of the household's. `get` adds the plans instead.
                ours = np.nansum([series[meter].values for meter in meters], axis=0)
                named[names[_ENERGY]] = Series(Kind.ENERGY, np.maximum(series[_ENERGY].values - ours, 0))
            return with_weather(History(start, home.place.time_zone, named), home.weather)

        history = await async_compute(home.hass, assemble)
        self.series, self._names, self.origin = series, names, origin
        for scope in home.scopes:
            for key in [(scope.id, target.channel) for target in scope.targets]:
                await self._async_forecast(history, key)
            if scope is home:
                self._steered = steered
                self._planned = {room.id: _planned_energy(room, origin) for room in steered}
            scope.notify()

    async def _async_forecast(self, history: History, key: Key) -> None:
        def predict() -> tuple[Forecast, Standing]:
            question = (history, self._names[key], self.origin)
            return self._forecaster.forecast(*question, HOURS), self._forecaster.standing(*question)

        try:
            self._forecasts[key], self._standings[key] = await async_compute(self._home.hass, predict)
        except NoHistoryError:
            self._forecasts.pop(key, None)
            self._standings.pop(key, None)

    def _steered_rooms(self) -> list["Room"]:
        """Return the rooms whose metered load follows our plan: one for each meter."""
        rooms = {
            room.options[CONF_POWER_SENSOR]: room
            for room in self._home.rooms.values()
            if room.in_control and CONF_POWER_SENSOR in room.options and _planned_power(room)
        }
        return list(rooms.values()) if self._home.targets else []

    def _advise_on_retraining(self) -> None:
        """Those who never train are never asked to."""
        installed, advice = self._home.model.installed, None
        if installed:
            targets = {
                name: one for name, one in installed.model.targets.items() if name in installed.bindings
            }
            days = (self.origin - max(one.trained_until for one in targets.values())) // DAY
            networks = [
                self._standings.get(installed.bindings[name]) for name, one in targets.items() if one.network
            ]
            losing = sum(not standing.network_serves for standing in networks if standing)
            if days >= _STALE_MODEL_DAYS or (days >= _SETTLED_MODEL_DAYS and 2 * losing > len(networks)):
                advice = {"days": str(days)}
        set_issue(self._home.hass, "retrain", advice)


def with_weather(history: History, weather: Mapping[str, Curve]) -> History:
    """Return the history with the hours ahead, in which only the weather is known."""
    extended = history.rows(0, len(history) + HOURS)
    midpoints = extended.times[-HOURS:] + HOUR / 2
    ahead = {
        name: Series(Kind.WEATHER, np.append(history.series[name].values, curve.at(midpoints)))
        for name, curve in weather.items()
        if name in history.series
    }
    return replace(extended, series={**extended.series, **ahead})


def _planned_power(room: Scope) -> Curve | None:
    return next(filter(None, (task.planned_power() for task in room.tasks)), None)


def _planned_energy(room: Scope, origin: int) -> Floats:
    """Return a room's kWh for each hour. Outside its plan, the same time of day inside it stands in."""
    if (power := _planned_power(room)) is None:
        return np.zeros(HOURS)
    times = origin + np.arange(STEP / 2, HOURS * HOUR, STEP).reshape(HOURS, -1)
    span = min(power.edges[-1] - power.edges[0], DAY)
    energy: Floats = np.nan_to_num(power.at(power.edges[0] + (times - power.edges[0]) % span)).mean(axis=1)
    return energy
