"""Weather and prices as functions of time. It is always the cold season, so there is heating to see."""

import math
from dataclasses import dataclass
from datetime import datetime
from functools import lru_cache
from random import Random
from zoneinfo import ZoneInfo

from astral import Observer
from astral.sun import elevation

TIME_ZONE = ZoneInfo("Europe/Amsterdam")
PLACE = Observer(latitude=52.1, longitude=5.2)
HOUR = 3600
DAY = 24 * HOUR


@dataclass(frozen=True)
class Weather:
    temperature: float  # °C
    humidity: float  # %
    cloud_coverage: float  # %
    wind_speed: float  # km/h
    sunshine: float  # W/m²

    @property
    def condition(self) -> str:
        if self.cloud_coverage > 65:
            return "rainy" if self.cloud_coverage > 90 else "cloudy"
        if self.cloud_coverage > 30:
            return "partlycloudy"
        return "sunny" if self.sunshine else "clear-night"


def local_hour(time: float) -> float:
    moment = datetime.fromtimestamp(time, TIME_ZONE)
    return moment.hour + moment.minute / 60


@lru_cache(maxsize=256)
def _knot(name: str, number: int) -> float:
    return Random(f"{name} {number}").uniform(-1, 1)


def drift(name: str, time: float, period: float) -> float:
    """Return smooth noise between -1 and 1 that takes a new course each `period`."""
    number, part = divmod(time / period, 1)
    weight = (1 - math.cos(math.pi * part)) / 2
    return (1 - weight) * _knot(name, int(number)) + weight * _knot(name, int(number) + 1)


def bump(hour: float, centre: float, width: float) -> float:
    return math.exp(-(((hour - centre) / width) ** 2))


def weather_at(time: float) -> Weather:
    """Return the weather of the quarter-hour that holds `time`."""
    return _weather(time // 900 * 900)


@lru_cache(maxsize=512)
def _weather(time: float) -> Weather:
    cloud = min(max(55 + 60 * drift("cloud", time, 0.6 * DAY), 0), 100)
    warmth_of_day = math.cos(2 * math.pi * (local_hour(time) - 15) / 24)
    height = math.sin(math.radians(elevation(PLACE, datetime.fromtimestamp(time, TIME_ZONE))))
    return Weather(
        temperature=5 + 4.5 * drift("front", time, 2.5 * DAY) + (3.5 - cloud / 50) * warmth_of_day,
        humidity=72 + cloud / 8 - 8 * warmth_of_day,
        cloud_coverage=cloud,
        wind_speed=16 + 12 * drift("wind", time, DAY),
        sunshine=max(height, 0) * 900 * (1 - 0.75 * (cloud / 100) ** 3),
    )


def price_at(time: float) -> float:
    """Return the hour's price in €/kWh: dear at breakfast and supper, cheap at night and in the wind."""
    start = time // HOUR * HOUR
    hour = local_hour(start)
    peaks = 0.12 * bump(hour, 8, 1.7) + 0.2 * bump(hour, 18.5, 2.1)
    troughs = 0.08 * bump(hour, 3.5, 2.5) + 0.05 * bump(hour, 13, 2)
    return round(0.24 + peaks - troughs - 0.04 * drift("wind", start, DAY), 4)
