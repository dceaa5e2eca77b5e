"""Hourly history: what forecasts are made from, and what networks are trained on."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from enum import StrEnum

import numpy as np

from ..arrays import Floats, Integers
from .clock import HOUR

ENERGY = "energy"
"""The name of the series of the home's consumption."""

WEATHER = (
    "temperature",  # °C
    "humidity",  # %
    "dew_point",  # °C
    "condition",  # an index into CONDITIONS
    "precipitation",  # mm
    "pressure",  # hPa
    "wind_speed",  # km/h
    "wind_bearing",  # degrees
    "cloud_coverage",  # %
)
"""The names of the series that a weather entity forecasts. Only these are known ahead."""

CONDITIONS = (
    "clear-night",
    "cloudy",
    "exceptional",
    "fog",
    "hail",
    "lightning",
    "lightning-rainy",
    "partlycloudy",
    "pouring",
    "rainy",
    "snowy",
    "snowy-rainy",
    "sunny",
    "windy",
    "windy-variant",
)
"""Home Assistant's weather conditions. Journals and models store the index, so only append."""


class Kind(StrEnum):
    """What a series holds."""

    ENERGY = "energy"  # kWh in the hour
    WANTED_TEMPERATURE = "wanted_temperature"  # °C that the household set
    WANTED_HUMIDITY = "wanted_humidity"  # % that the household set
    LIGHT = "light"  # share of the hour that it is on
    PRESENCE = "presence"  # share of the hour with motion, or with someone home
    ALARM = "alarm"  # share of the hour armed; the series "<name>:<mode>" gives the share in one mode
    WEATHER = "weather"  # one of WEATHER
    MEASUREMENT = "measurement"  # anything else, which can only be used lagged

    @property
    def is_target(self) -> bool:
        return self not in (Kind.WEATHER, Kind.MEASUREMENT)

    @property
    def is_share(self) -> bool:
        return self in (Kind.LIGHT, Kind.PRESENCE, Kind.ALARM)


@dataclass(frozen=True)
class Series:
    """One value for each hour; NaN where it is unknown."""

    kind: Kind
    values: Floats  # the hour's mean, or for energy its sum
    closing: Floats | None = None  # for a setting or a state: how it stood as the hour ended


@dataclass(frozen=True)
class History:
    """Series of equal length. Weather may run on into hours for which the others are still NaN."""

    start: int
    time_zone: str
    series: Mapping[str, Series]

    def __len__(self) -> int:
        return max((len(series.values) for series in self.series.values()), default=0)

    @property
    def times(self) -> Integers:
        """The start of each hour."""
        return self.start + HOUR * np.arange(len(self))

    @property
    def targets(self) -> list[str]:
        return [name for name, series in self.series.items() if series.kind.is_target]

    def row(self, time: float) -> int:
        """Return the index of the hour that holds `time`. It may lie outside the history."""
        return int((time - self.start) // HOUR)

    def rows(self, first: int, stop: int) -> "History":
        """Return the hours from `first` up to `stop`, with NaN for those outside the history."""

        def cut(values: Floats) -> Floats:
            if 0 <= first <= stop <= len(values):
                return values[first:stop]
            padded = np.full(stop - first, np.nan)
            inside = values[max(first, 0) : max(stop, 0)]
            padded[max(-first, 0) :][: len(inside)] = inside
            return padded

        series = {
            name: Series(old.kind, cut(old.values), None if old.closing is None else cut(old.closing))
            for name, old in self.series.items()
        }
        return replace(self, start=self.start + first * HOUR, series=series)
