"""What a network reads, and how its output becomes a forecast. Training and Home Assistant share this code.

A network corrects the habit model. It reads one row of numbers for each hour ahead, and answers with a
correction to that hour's value, low and high. An output of zero leaves the habit model's forecast as it is.
"""

import math
from collections.abc import Iterator, Mapping
from dataclasses import asdict, dataclass
from enum import StrEnum
from typing import Any, Self

import numpy as np

from ..arrays import Floats, Integers
from ..history.clock import HOUR, local_time
from ..history.series import CONDITIONS, WEATHER, History, Kind, Series
from .bands import Bands

HOURS = 24
INPUT = "inputs"
MOST_FEATURES = 64
OWN_COLUMNS = 23
"""The columns that every network has: the clock, the habit forecast and the target's own past."""

_LAYOUT = 1
_WEEK = 168
_LEAD = np.arange(HOURS)
_SAME_HOUR = _WEEK + _LEAD - 24 * np.arange(1, 8)[:, None]  # (days ago, hour ahead), into last week
_FARTHEST = 4.0  # in spreads: a network is not to be trusted far from what it has seen
_SKIES = (
    ("sunny", "clear-night"),
    ("cloudy", "fog"),
    ("rainy", "pouring", "hail", "lightning", "lightning-rainy"),
    ("snowy", "snowy-rainy"),
)
_SKY_CODES = [[CONDITIONS.index(condition) for condition in sky] for sky in _SKIES]


class Encoding(StrEnum):
    """How a series is shown to a network. All but `LAGGED` read the weather forecast."""

    NUMBER = "number"
    ANGLE = "angle"
    CATEGORY = "category"
    LAGGED = "lagged"

    @property
    def width(self) -> int:
        return {"number": 3, "angle": 2, "category": len(_SKIES), "lagged": 3}[self]


@dataclass(frozen=True)
class Feature:
    """Another series that a network reads, with its usual value and spread in the training data."""

    name: str
    encoding: Encoding
    centre: float
    spread: float

    def __post_init__(self) -> None:
        if self.encoding is not Encoding.LAGGED and self.name not in WEATHER:
            raise ValueError(f"{self.name!r} is not known ahead")

    def columns(self, series: Series | None, rows: Integers, doubt: Floats | float = 1) -> list[Floats]:
        """Return columns that broadcast to (origins, HOURS). NaN stands for "as usual".

        `doubt` is how unsure the habit model is of each hour. News matters most there, in any season.
        """
        if series is None:
            return [np.zeros(1)] * self.encoding.width
        if self.encoding is Encoding.LAGGED:
            past = (_window(series.values, rows, -_WEEK, 0) - self.centre) / self.spread
            latest = (_latest(series, rows) - self.centre) / self.spread
            news = (latest - _mean(past[:, 23:-1:24], axis=1)[:, None]) * np.exp(-_LEAD / 3)
            today = _mean(past[:, -24:], axis=1) - _mean(past, axis=1)
            return [news, today[:, None], news * doubt]
        if self.encoding is Encoding.NUMBER:
            values = (_window(series.values, rows, -_WEEK, HOURS) - self.centre) / self.spread
            anomaly = values[:, _WEEK:] - _mean(values[:, _SAME_HOUR], axis=1)
            since_yesterday = values[:, _WEEK:] - values[:, _SAME_HOUR[0]]
            return [values[:, _WEEK:], anomaly, since_yesterday]
        ahead = _window(series.values, rows, 0, HOURS)
        if self.encoding is Encoding.ANGLE:
            return [np.sin(np.radians(ahead)), np.cos(np.radians(ahead))]
        return [np.isin(ahead, codes).astype(float) for codes in _SKY_CODES]


@dataclass(frozen=True)
class NetworkInputs:
    """The recipe for one network's input, kept beside the network in the model file."""

    typical_error: float  # of the habit model, in the target's unit
    features: tuple[Feature, ...] = ()

    hours = HOURS
    output_shape = (HOURS, 3)

    @property
    def series(self) -> tuple[str, ...]:
        return tuple(feature.name for feature in self.features)

    @property
    def width(self) -> int:
        return OWN_COLUMNS + sum(feature.encoding.width for feature in self.features)

    @property
    def input_shapes(self) -> dict[str, tuple[int, ...]]:
        return {INPUT: (HOURS, self.width)}

    @property
    def spans(self) -> dict[str, slice]:
        """The columns that each feature fills."""
        spans, first = {}, OWN_COLUMNS
        for feature in self.features:
            spans[feature.name] = slice(first, first + feature.encoding.width)
            first += feature.encoding.width
        return spans

    def unit(self, habit: Bands) -> Floats:
        """Return the unit of the network's numbers, (origins, 1). It grows as the home gets less regular."""
        width = np.fmax(habit.high - habit.low, 0).sum(axis=1, keepdims=True) / HOURS
        unit: Floats = 0.3 * (width + self.typical_error)
        return unit

    def feeds(self, history: History, target: str, rows: Integers, habit: Bands) -> dict[str, Floats]:
        """Return the input for the forecasts that start at `rows`: (origins, HOURS, width)."""
        columns = [*_clock_columns(history, rows), *self._own_columns(history.series[target], rows, habit)]
        doubt = (habit.high - habit.low) / (4 * self.unit(habit))
        for feature in self.features:
            columns += feature.columns(history.series.get(feature.name), rows, doubt)
        inputs = np.empty((len(rows), HOURS, self.width), np.float32)
        for index, column in enumerate(columns):
            inputs[:, :, index] = column
        inputs[np.isnan(inputs)] = 0
        return {INPUT: inputs.clip(-_FARTHEST, _FARTHEST, out=inputs)}

    def apply(self, output: Floats, history: History, target: str, rows: Integers, habit: Bands) -> Bands:
        """Return the habit forecast with the network's corrections."""
        value, low, high = np.moveaxis(output, -1, 0) * self.unit(habit)
        return Bands(habit.value + value, habit.low + low, habit.high + high)

    def to_json(self) -> dict[str, Any]:
        features = [asdict(feature) for feature in self.features]
        return {"layout": _LAYOUT, "typical_error": self.typical_error, "features": features}

    @classmethod
    def from_json(cls, data: Mapping[str, Any]) -> Self:
        """Read untrusted JSON. Raises ValueError, TypeError or KeyError."""
        if data["layout"] != _LAYOUT:
            raise ValueError("its networks read inputs that this version doesn't know")
        if len(data["features"]) > MOST_FEATURES:
            raise ValueError(f"a network reads more than {MOST_FEATURES} features")
        features = tuple(
            Feature(
                _name(one["name"]),
                Encoding(one["encoding"]),
                _number(one["centre"], -1e15),
                _number(one["spread"], 1e-9),
            )
            for one in data["features"]
        )
        return cls(_number(data["typical_error"], 1e-9), features)

    def _own_columns(self, series: Series, rows: Integers, habit: Bands) -> Iterator[Floats]:
        unit = self.unit(habit)
        past = _window(series.values, rows, -_WEEK, 0)
        same_hour = past[:, _SAME_HOUR]
        usual = _mean(same_hour, axis=1)
        week = _mean(past, axis=1)[:, None]
        surprise = past[:, -24:] - _mean(past[:, :-24].reshape(-1, 6, 24), axis=1)
        latest = _latest(series, rows)
        yield (habit.value - week) / unit
        yield (habit.value - habit.low) / unit - 1
        yield (habit.high - habit.value) / unit - 1
        yield (usual - habit.value) / unit
        yield (same_hour[:, 0] - habit.value) / unit
        yield (same_hour[:, 1] - habit.value) / unit
        yield (same_hour[:, 6] - habit.value) / unit
        yield (np.fmin.reduce(same_hour, axis=1) - habit.value) / unit
        yield (latest - habit.value) / unit * np.exp(-_LEAD / 3)
        yield (latest - past[:, -2:-1]) / unit * np.exp(-_LEAD / 2)
        yield _mean(surprise[:, -4:], axis=1)[:, None] / unit * np.exp(-_LEAD / 8)
        yield _mean(surprise, axis=1)[:, None] / unit
        yield (_mean(past[:, -72:], axis=1)[:, None] - week) / unit


def _clock_columns(history: History, rows: Integers) -> Iterator[Floats]:
    clock = local_time(history.start + HOUR * (rows[:, None] + _LEAD), history.time_zone)
    for turns in (clock.hour / 24, clock.hour / 12, (clock.weekday + clock.hour / 24) / 7):
        yield np.sin(2 * np.pi * turns)
        yield np.cos(2 * np.pi * turns)
    yield clock.weekend.astype(float)
    yield np.exp(-_LEAD / 1.5)
    yield np.exp(-_LEAD / 8)
    yield np.cos(2 * np.pi * clock.hour / 8)


def _window(values: Floats, rows: Integers, first: int, stop: int) -> Floats:
    """Return the values from `first` up to `stop` hours after each row, with NaN outside the series."""
    wanted = rows[:, None] + np.arange(first, stop)
    if not len(values):
        return np.full(wanted.shape, np.nan)
    return np.where((wanted >= 0) & (wanted < len(values)), values.take(wanted, mode="clip"), np.nan)


def _latest(series: Series, rows: Integers) -> Floats:
    """Return how the series stood at each origin, (origins, 1)."""
    mean = _window(series.values, rows, -1, 0)
    if series.closing is None or series.kind is Kind.ENERGY:
        return mean
    closing = _window(series.closing, rows, -1, 0)
    return np.where(np.isnan(closing), mean, closing)


def _mean(values: Floats, axis: int) -> Floats:
    """Like `np.nanmean`, but quicker, and silent where nothing is known."""
    known = np.isfinite(values)
    count = known.sum(axis)
    mean: Floats = np.where(known, values, 0).sum(axis) / np.where(count, count, np.nan)
    return mean


def _name(value: object) -> str:
    if not isinstance(value, str) or len(value) > 512:
        raise ValueError("a feature's name is not a short text")
    return value


def _number(value: object, least: float) -> float:
    if not isinstance(value, int | float) or not (least <= value <= 1e15 and math.isfinite(value)):
        raise ValueError("a network's input scale is out of range")
    return float(value)
