"""Read weather columns."""

import re

import numpy as np
import polars as pl

from hearthwise.core.arrays import Floats
from hearthwise.core.history.clock import HOUR
from hearthwise.core.history.series import CONDITIONS

from .column import Column, listed
from .track import Track
from .units import UNITS, Unit

# Each quantity's usual unit, and the range outside which a value is a placeholder such as -9999.
_RANGES = {
    "temperature": ("°C", -70, 60),
    "dew_point": ("°C", -80, 40),
    "humidity": ("%", 0, 105),
    "cloud_coverage": ("%", 0, 100),
    "precipitation": ("mm", 0, 400),
    "pressure": ("hPa", 500, 1100),
    "wind_speed": ("km/h", 0, 400),
    "wind_bearing": ("°", 0, 360),
}
# The first that matches wins.
_CONDITION_WORDS = {
    "lightning-rainy": "thunder|t-?storm",
    "hail": "hail|ice pellets",
    "snowy-rainy": "sleet|freezing (?:rain|drizzle)|wintry|rain.*snow|snow.*rain",
    "snowy": "snow|flurr",
    "pouring": "heavy rain",
    "rainy": "rain|drizzle|shower",
    "fog": "fog|mist|haze|smoke",
    "windy-variant": "(?:breez|wind).*(?:cloud|overcast)|(?:cloud|overcast).*(?:breez|wind)",
    "windy": "breez|wind",
    "partlycloudy": "partly|partial|scattered|few clouds",
    "cloudy": "cloud|overcast",
    "clear-night": "clear.night",
    "sunny": "clear|sun|fair",
}
_COMPASS = (
    "n",
    "nne",
    "ne",
    "ene",
    "e",
    "ese",
    "se",
    "sse",
    "s",
    "ssw",
    "sw",
    "wsw",
    "w",
    "wnw",
    "nw",
    "nnw",
)
_BEARINGS = {point: 22.5 * at for at, point in enumerate(_COMPASS)}
_BEARINGS |= {"north": 0.0, "east": 90.0, "south": 180.0, "west": 270.0}
_MOST_CONDITIONS = 2_000
_NOTHING = {"calm": 0.0, "t": 0.0, "trace": 0.0}


def read_weather(column: Column, role: str, unit: Unit | None) -> Track:
    if role == "condition":
        return _conditions(column)
    usual, lowest, highest = _RANGES[role]
    numbers = column.cells.numbers
    numbers = np.where(np.isnan(numbers), meanings(column, _BEARINGS if usual == "°" else _NOTHING), numbers)
    if role != "wind_bearing":  # which is often "variable" or "calm"
        column.refuse_words(numbers, "a number")

    assumption = ""
    if role == "pressure" and unit is UNITS["in"]:
        unit = UNITS["inHg"]
    if unit is None or unit.quantity != UNITS[usual].quantity:
        unit = UNITS[_likely_unit(usual, numbers[abs(numbers) != 9999])]
        if unit.symbol != usual:
            assumption = f"{column.name!r} has no unit. Its values only make sense as {unit.symbol}."
    values = unit.convert(numbers)
    values = np.where((values >= lowest) & (values <= highest), values, np.nan)
    if role == "precipitation" and column.step:
        values = values * HOUR / column.step
    return column.track(role, values, unit=unit.symbol, assumption=assumption)


def meanings(column: Column, table: dict[str, float]) -> Floats:
    """Look up each word; NaN where there is none, or it isn't in the table."""
    words = column.cells.words
    found = {word: table[key] for word in words.drop_nulls().unique() if (key := word.rstrip(".")) in table}
    if not found:
        return np.full(len(words), np.nan)
    return words.replace_strict(found, default=None, return_dtype=pl.Float64).to_numpy()


def _conditions(column: Column) -> Track:
    table, strange = {}, []
    for word in column.cells.words.drop_nulls().unique(maintain_order=True).head(_MOST_CONDITIONS):
        matches = (name for name, pattern in _CONDITION_WORDS.items() if re.search(pattern, word[:100]))
        if name := word if word in CONDITIONS else next(matches, None):
            table[word.rstrip(".")] = float(CONDITIONS.index(name))
        else:
            strange.append(word[:40])
    note = f"{column.name!r} has unknown conditions, which are left out: {listed(strange)}."
    return column.track("condition", meanings(column, table), assumption=note if strange else "")


def _likely_unit(usual: str, numbers: Floats) -> str:
    known = numbers[np.isfinite(numbers)]
    if not len(known):
        return usual
    middle, high = np.percentile(known, [50, 99])
    match usual:
        case "°C":
            return "K" if middle > 200 else "°F" if middle > 40 or high > 52 else usual
        case "%":
            return "fraction" if 0 < known.max() <= 1 else usual
        case "hPa":
            return "inHg" if middle < 40 else "kPa" if middle < 200 else "Pa" if middle > 2000 else usual
    return usual
