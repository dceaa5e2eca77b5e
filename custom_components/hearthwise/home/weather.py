"""A weather entity's state and forecast, under the names and in the units of `WEATHER`."""

import asyncio
import math
from collections.abc import Mapping
from datetime import UTC, datetime, time, timedelta
from typing import Any

import numpy as np
from homeassistant.components.weather.const import UNIT_CONVERSIONS, WeatherEntityFeature
from homeassistant.const import (
    ATTR_SUPPORTED_FEATURES,
    STATE_UNAVAILABLE,
    UnitOfPrecipitationDepth,
    UnitOfPressure,
    UnitOfSpeed,
    UnitOfTemperature,
)
from homeassistant.core import HomeAssistant, State
from homeassistant.exceptions import HomeAssistantError
from homeassistant.util import dt as dt_util

from ..const import LOGGER
from ..core.arrays import Floats
from ..core.control.humidity.air import dew_point, relative_humidity
from ..core.control.outlook import Curve
from ..core.history.clock import DAY, HOUR, MINUTE
from ..core.history.series import CONDITIONS, WEATHER
from .values import as_number, as_time

type Reading = dict[str, float]
type Readings = dict[float, Reading]

_UNITS = {
    "temperature": ("temperature_unit", UnitOfTemperature.CELSIUS),
    "templow": ("temperature_unit", UnitOfTemperature.CELSIUS),
    "dew_point": ("temperature_unit", UnitOfTemperature.CELSIUS),
    "precipitation": ("precipitation_unit", UnitOfPrecipitationDepth.MILLIMETERS),
    "pressure": ("pressure_unit", UnitOfPressure.HPA),
    "wind_speed": ("wind_speed_unit", UnitOfSpeed.KILOMETERS_PER_HOUR),
}
_COMPASS = (
    "N",
    "NNE",
    "NE",
    "ENE",
    "E",
    "ESE",
    "SE",
    "SSE",
    "S",
    "SSW",
    "SW",
    "WSW",
    "W",
    "WNW",
    "NW",
    "NNW",
)
_CLOUD = dict.fromkeys(CONDITIONS, 90.0) | {"sunny": 10.0, "clear-night": 10.0, "windy": 25.0}
_CLOUD |= {"partlycloudy": 50.0, "exceptional": 50.0, "windy-variant": 75.0}
_NOT_INTERPOLATED = ("condition", "wind_bearing")
_FINEST_FIRST = {
    "hourly": WeatherEntityFeature.FORECAST_HOURLY,
    "twice_daily": WeatherEntityFeature.FORECAST_TWICE_DAILY,
    "daily": WeatherEntityFeature.FORECAST_DAILY,
}
_COLDEST, _WARMEST = time(6), time(15)
_ENOUGH, _FURTHEST = 36 * HOUR, 7 * DAY
_MAX_ROWS = 400
_REFRESH = 30 * MINUTE
_TIMEOUT = 10


def current_weather(state: State | None) -> Reading:
    """Return what the entity knows of the weather now."""
    if state is None or state.state == STATE_UNAVAILABLE:
        return {}
    return _complete(_read({**state.attributes, "condition": state.state}, state.attributes))


class WeatherSource:
    """Hourly forecasts from one weather entity. The last good one serves while the entity is silent."""

    def __init__(self, hass: HomeAssistant, entity_id: str | None) -> None:
        self._hass = hass
        self._entity_id = entity_id
        self._curves: dict[str, Curve] = {}
        self._refresh_at = -math.inf

    async def async_forecast(self, now: float) -> dict[str, Curve]:
        """Return a curve from this hour or earlier for each name that the entity forecasts."""
        state = self._hass.states.get(self._entity_id) if self._entity_id else None
        if state and state.state != STATE_UNAVAILABLE and now >= self._refresh_at:
            readings = await self._async_readings(state, now)
            self._refresh_at = now + (_REFRESH if readings else _REFRESH / 3)
            self._curves |= _hourly(readings, current_weather(state), now)
        return {name: curve for name, curve in self._curves.items() if curve.edges[-1] > now}

    async def _async_readings(self, state: State, now: float) -> Readings:
        """Take the finest forecast, and coarser ones for the hours after its end."""
        readings: Readings = {}
        for kind, feature in _FINEST_FIRST.items():
            end = max(readings, default=now - HOUR)
            if end < now + _ENOUGH and state.attributes.get(ATTR_SUPPORTED_FEATURES, 0) & feature:
                found = _readings(kind, await self._async_rows(state.entity_id, kind), state.attributes)
                readings |= {when: one for when, one in found.items() if end < when < now + _FURTHEST}
        return readings

    async def _async_rows(self, entity_id: str, kind: str) -> list[Mapping[str, Any]]:
        request = {"entity_id": entity_id, "type": kind}
        try:
            async with asyncio.timeout(_TIMEOUT):
                response: Any = await self._hass.services.async_call(
                    "weather", "get_forecasts", request, blocking=True, return_response=True
                )
            return [dict(row) for row in response[entity_id]["forecast"][:_MAX_ROWS]]
        except Exception as error:  # Another integration's forecast may raise anything.
            LOGGER.debug("No %s forecast from %s: %r", kind, entity_id, error)
            return []


def _read(row: Mapping[str, Any], units: Mapping[str, Any]) -> Reading:
    reading = {name: as_number(row.get(name)) for name in (*WEATHER, "templow")}
    for name, (attribute, ours) in _UNITS.items():
        if math.isfinite(reading[name]) and (theirs := units.get(attribute, ours)) != ours:
            try:
                reading[name] = UNIT_CONVERSIONS[attribute](reading[name], theirs, ours)
            except HomeAssistantError:
                reading[name] = math.nan
    if (bearing := row.get("wind_bearing")) in _COMPASS:
        reading["wind_bearing"] = 360 * _COMPASS.index(bearing) / len(_COMPASS)
    if (condition := row.get("condition")) in CONDITIONS:
        reading["condition"] = CONDITIONS.index(condition)
        if math.isnan(reading["cloud_coverage"]):
            reading["cloud_coverage"] = _CLOUD[condition]
    return {name: value for name, value in reading.items() if math.isfinite(value)}


def _complete(reading: Reading) -> Reading:
    """Derive the dew point from the humidity, or the other way round."""
    if {"temperature", "humidity"} <= reading.keys() and "dew_point" not in reading:
        return reading | {"dew_point": float(dew_point(reading["temperature"], reading["humidity"]))}
    if {"temperature", "dew_point"} <= reading.keys() and "humidity" not in reading:
        return reading | {"humidity": float(relative_humidity(reading["temperature"], reading["dew_point"]))}
    return reading


def _readings(kind: str, rows: list[Mapping[str, Any]], units: Mapping[str, Any]) -> Readings:
    """Place each row in time: a day's high in the afternoon, and its low at dawn."""
    readings: Readings = {}
    stamps = [as_time(row.get("datetime")) for row in rows]
    for index, (row, stamp) in enumerate(zip(rows, stamps, strict=True)):
        if math.isnan(stamp):
            continue
        reading = _read(row, units)
        if "precipitation" in reading:
            # Even an "hourly" row may stand for three or six hours.
            pair = stamps[min(index, len(stamps) - 2) :][:2]
            reading["precipitation"] /= max(1.0, (pair[-1] - pair[0]) / HOUR)
        low = {"temperature": reading.pop("templow")} if "templow" in reading else {}
        if kind == "hourly":
            readings[stamp] = _complete(reading)
            continue

        # Some providers stamp a day with midnight UTC, which in the Americas is the evening before.
        is_date = kind == "daily" and stamp % DAY == 0
        start = datetime.fromtimestamp(stamp, UTC if is_date else dt_util.get_default_time_zone())
        if kind == "daily":
            readings[_on_day(start, _COLDEST)] = {
                k: v for k, v in reading.items() if k != "temperature"
            } | low
            readings[_on_day(start, _WARMEST)] = reading
        elif row.get("is_daytime"):
            readings[_on_day(start, _WARMEST)] = reading
        else:
            readings[_on_day(start + timedelta(hours=12), _COLDEST)] = reading | low
    return readings


def _on_day(day: datetime, clock: time) -> float:
    return datetime.combine(day.date(), clock, dt_util.get_default_time_zone()).timestamp()


def _hourly(readings: Readings, current: Reading, now: float) -> dict[str, Curve]:
    """Interpolate between the readings, starting from the weather as it is."""
    this_hour = now // HOUR * HOUR
    curves = {}
    for name in WEATHER:
        known = {when: reading[name] for when, reading in readings.items() if name in reading}
        if not known:
            continue
        if name in current and min(known) > this_hour:
            known[this_hour] = current[name]
        times, values = np.array(sorted(known.items())).T
        edges = np.arange(this_hour, times[-1] + HOUR + 1, HOUR)
        hourly: Floats = np.interp(edges[:-1], times, values)
        if name in _NOT_INTERPOLATED:
            hourly = values[np.interp(edges[:-1], times, np.arange(len(times))).round().astype(int)]
        curves[name] = Curve(edges, hourly)
    return curves
