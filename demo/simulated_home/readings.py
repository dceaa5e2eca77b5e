"""The simulated entities that only report."""

from collections.abc import Callable
from datetime import datetime, timedelta
from typing import Any

from homeassistant.components.binary_sensor import BinarySensorDeviceClass, BinarySensorEntity
from homeassistant.components.sensor import SensorDeviceClass, SensorEntity, SensorStateClass
from homeassistant.components.weather import Forecast, WeatherEntity
from homeassistant.components.weather.const import WeatherEntityFeature
from homeassistant.const import UnitOfSpeed, UnitOfTemperature

from .entity import SimulatedEntity
from .house import House, Room
from .household import AWAY, doing_at
from .outdoors import HOUR, TIME_ZONE, Weather, local_hour, price_at, weather_at


class Sensor(SimulatedEntity, SensorEntity):
    def __init__(
        self, name: str, kind: str, unit: str, read: Callable[[], float], room: Room | None = None
    ) -> None:
        super().__init__("sensor", name, room)
        self.read = read
        self.is_meter = kind == SensorDeviceClass.ENERGY
        self._attr_device_class = SensorDeviceClass(kind)
        self._attr_native_unit_of_measurement = unit
        self._attr_state_class = SensorStateClass("total_increasing" if self.is_meter else "measurement")

    @property
    def native_value(self) -> float:
        return self.read()


class Contact(SimulatedEntity, BinarySensorEntity):
    def __init__(self, kind: str, read: Callable[[], bool], room: Room) -> None:
        super().__init__("binary_sensor", kind, room)
        self._read = read
        self._attr_device_class = BinarySensorDeviceClass(kind)

    @property
    def is_on(self) -> bool:
        return self._read()


class Person(SimulatedEntity):
    def __init__(self, name: str, house: House) -> None:
        super().__init__("person", name)
        self._house = house

    @property
    def state(self) -> str:
        return "not_home" if doing_at(self._house.time).activity == AWAY else "home"


class Price(SimulatedEntity, SensorEntity):
    """Day-ahead prices, shaped as the Nord Pool custom integration gives them."""

    _attr_native_unit_of_measurement = "EUR/kWh"
    _attr_icon = "mdi:cash"
    _unrecorded_attributes = frozenset({"raw_today", "raw_tomorrow"})

    def __init__(self, house: House) -> None:
        super().__init__("sensor", "Electricity price")
        self._house = house

    @property
    def native_value(self) -> float:
        return price_at(self._house.time)

    @property
    def extra_state_attributes(self) -> dict[str, Any]:
        today = _moment(self._house.time).replace(hour=0, minute=0, second=0, microsecond=0)
        published = local_hour(self._house.time) >= 13
        return {"raw_today": _day(today), "raw_tomorrow": _day(today + timedelta(1)) if published else []}


class Outdoors(SimulatedEntity, WeatherEntity):
    _attr_native_temperature_unit = UnitOfTemperature.CELSIUS
    _attr_native_wind_speed_unit = UnitOfSpeed.KILOMETERS_PER_HOUR
    _attr_supported_features = WeatherEntityFeature.FORECAST_HOURLY

    def __init__(self, house: House) -> None:
        super().__init__("weather", "Outdoors")
        self._house = house

    @property
    def _now(self) -> Weather:
        return weather_at(self._house.time)

    @property
    def condition(self) -> str:
        return self._now.condition

    @property
    def native_temperature(self) -> float:
        return self._now.temperature

    @property
    def humidity(self) -> float:
        return self._now.humidity

    @property
    def cloud_coverage(self) -> int:
        return round(self._now.cloud_coverage)

    @property
    def native_wind_speed(self) -> float:
        return round(self._now.wind_speed)

    async def async_forecast_hourly(self) -> list[Forecast]:
        first = int(self._house.time // HOUR * HOUR)
        hours = {start: weather_at(start + HOUR / 2) for start in range(first, first + 48 * HOUR, HOUR)}
        return [
            Forecast(
                datetime=_moment(start).isoformat(),
                condition=weather.condition,
                native_temperature=weather.temperature,
                humidity=weather.humidity,
                cloud_coverage=round(weather.cloud_coverage),
                native_wind_speed=weather.wind_speed,
            )
            for start, weather in hours.items()
        ]


def _moment(time: float) -> datetime:
    return datetime.fromtimestamp(time, TIME_ZONE)


def _day(midnight: datetime) -> list[dict[str, Any]]:
    starts = range(int(midnight.timestamp()), int((midnight + timedelta(1)).timestamp()), HOUR)
    return [{"start": _moment(one), "end": _moment(one + HOUR), "value": price_at(one)} for one in starts]
