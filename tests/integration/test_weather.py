"""Weather entities, read through Home Assistant's own weather component."""

from datetime import UTC, datetime, timedelta
from zoneinfo import ZoneInfo

import numpy as np
import pytest
from homeassistant.components.weather import WeatherEntity, WeatherEntityFeature
from homeassistant.setup import async_setup_component
from homeassistant.util.unit_system import US_CUSTOMARY_SYSTEM

from custom_components.hearthwise.core.history.series import CONDITIONS
from custom_components.hearthwise.home.weather import WeatherSource, current_weather

MIDNIGHT = datetime(2027, 1, 13, tzinfo=ZoneInfo("America/Chicago"))


class Station(WeatherEntity):
    entity_id = "weather.home"
    _attr_should_poll = False
    _attr_condition = "partlycloudy"
    _attr_humidity = 50
    _attr_wind_bearing = "SW"
    _attr_native_temperature, _attr_native_temperature_unit = 10, "°C"
    _attr_native_pressure, _attr_native_pressure_unit = 1000, "hPa"
    _attr_native_wind_speed, _attr_native_wind_speed_unit = 5, "m/s"
    _attr_native_precipitation_unit = "mm"

    def __init__(self, **forecasts):
        self.forecasts, self.calls = forecasts, 0
        self._attr_supported_features = sum(WeatherEntityFeature[f"FORECAST_{k.upper()}"] for k in forecasts)

    async def async_forecast_hourly(self):
        self.calls += 1
        return self.forecasts["hourly"]

    async def async_forecast_twice_daily(self):
        return self.forecasts["twice_daily"]

    async def async_forecast_daily(self):
        return self.forecasts["daily"]


@pytest.fixture(autouse=True)
def home_assistant():
    """These tests need no recorder."""


@pytest.fixture
async def add_station(hass):
    await hass.config.async_set_time_zone("America/Chicago")
    hass.config.units = US_CUSTOMARY_SYSTEM
    await async_setup_component(hass, "weather", {})

    async def add(**forecasts):
        await hass.data["weather"].async_add_entities([station := Station(**forecasts)])
        return station

    return add


def hour(hours):
    return MIDNIGHT.timestamp() + 3600 * np.asarray(hours)


def row(hours, temperature, **more):
    return {
        "datetime": (MIDNIGHT + timedelta(hours=hours)).isoformat(),
        "native_temperature": temperature,
    } | more


async def forecast(hass, hours=9.2):
    return await WeatherSource(hass, "weather.home").async_forecast(float(hour(hours)))


async def test_the_state_is_read_in_our_units_whatever_the_home_shows(hass, add_station):
    await add_station()
    assert hass.states.get("weather.home").attributes["temperature"] == 50
    expected = {
        "temperature": 10,
        "humidity": 50,
        "dew_point": 0.04,
        "condition": CONDITIONS.index("partlycloudy"),
        "pressure": 1000,
        "wind_speed": 18,
        "wind_bearing": 225,
        "cloud_coverage": 50,
    }
    assert current_weather(hass.states.get("weather.home")) == pytest.approx(expected, abs=0.05)


async def test_what_cannot_be_read_is_left_out(hass):
    hass.states.async_set(
        "weather.odd", "unknown", {"temperature": "warm", "pressure": 9, "pressure_unit": "?"}
    )
    hass.states.async_set("weather.gone", "unavailable", {"temperature": 3})
    assert [current_weather(hass.states.get(f"weather.{name}")) for name in ("odd", "gone", "none")] == [
        {}
    ] * 3


async def test_three_hourly_rows_become_hours_that_start_from_the_present(hass, add_station):
    wet = {"condition": "rainy", "native_precipitation": 7.62, "native_dew_point": 10, "wind_bearing": 350}
    await add_station(
        hourly=[row(12, 25, **wet), row(15, 10, **wet | {"wind_bearing": 10}), {"datetime": None}]
    )
    curves = await forecast(hass)
    assert curves["temperature"].edges.tolist() == hour(range(9, 17)).tolist()
    assert curves["temperature"].values == pytest.approx([10, 15, 20, 25, 20, 15, 10])
    assert curves["precipitation"].at(hour([12])) == pytest.approx([2.54])
    assert curves["wind_bearing"].at(hour([13, 14])).tolist() == [350, 10]
    assert curves["humidity"].at(hour([15])) == pytest.approx([100])
    assert curves["cloud_coverage"].at(hour([12])) == [90]
    assert "pressure" not in curves


@pytest.mark.parametrize("stamp", [MIDNIGHT, MIDNIGHT.replace(hour=12), MIDNIGHT.replace(tzinfo=UTC)])
async def test_a_daily_forecast_is_cold_at_dawn_and_warm_in_the_afternoon(hass, add_station, stamp):
    days = [
        {
            "datetime": (stamp + timedelta(days=n)).isoformat(),
            "native_temperature": high,
            "native_templow": low,
        }
        for n, (low, high) in enumerate([(0, 15), (-5, 5)])
    ]
    await add_station(daily=days)
    assert (await forecast(hass))["temperature"].at(hour([9, 15, 30, 39])) == pytest.approx([10, 15, -5, 5])


async def test_days_and_nights_carry_on_where_the_hours_end(hass, add_station):
    halves = [row(6, 30, is_daytime=True), row(18, 0, is_daytime=False), row(30, 20, is_daytime=True)]
    await add_station(hourly=[row(hours, 10) for hours in range(9, 21)], twice_daily=halves)
    assert (await forecast(hass))["temperature"].at(hour([15, 25, 30, 39])) == pytest.approx([10, 5, 0, 20])


async def test_the_forecast_is_cached_and_outlives_a_failing_provider(hass, add_station):
    station = await add_station(hourly=[row(hours, 5) for hours in range(9, 60)])
    source = WeatherSource(hass, "weather.home")
    for now in hour(np.arange(9, 10, 1 / 12)):
        await source.async_forecast(now)
    assert station.calls == 2

    station.forecasts.clear()
    assert (await source.async_forecast(float(hour(20))))["temperature"].at(hour([40])) == pytest.approx([5])
    assert await source.async_forecast(float(hour(70))) == {}


async def test_no_entity_or_no_forecast_gives_no_curves(hass, add_station):
    assert await forecast(hass) == {}
    await add_station()
    assert await forecast(hass) == {}
