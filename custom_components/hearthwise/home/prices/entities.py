"""Prices that stand in an entity's state or attributes."""

import math
import re
import unicodedata
from collections.abc import Sequence

import numpy as np
from homeassistant.const import ATTR_UNIT_OF_MEASUREMENT
from homeassistant.core import State

from ...core.control.outlook import Curve
from ...core.history.clock import MINUTE
from ..values import as_number
from .rows import curve_from_rows

_LISTS = ("raw_today", "raw_tomorrow", "rates", "prices", "data", "forecasts")
_KWH_IN = {"": 1.0, "wh": 1e-3, "kwh": 1.0, "mwh": 1e3}
_CENTS = {"c", "¢", "ct", "cts", "cent", "cents", "c€", "€c", "€ct", "eurocent", "snt", "senti"}
_CENTS |= {"p", "pence", "øre", "öre", "ore", "gr", "rp"}
_CENT_FLAGS = ("price_in_cents", "use_cent")
_QUARTER = 15 * MINUTE
# The Energy dashboard names a sensor of the current price. These integrations list the day on another entity.
_LISTED_BESIDE = (
    (r"sensor\.(.+)_current_rate", r"event.\1_current_day_rates"),  # Octopus Energy
    (r"event\.(.+)_current_day_rates", r"event.\1_next_day_rates"),
    (r"(.+)current_electricity_market_price", r"\1average_electricity_price"),  # ENTSO-e
    (r"(.+)_general_price", r"\1_general_forecast"),  # Amber
)


def with_their_lists(entity_ids: Sequence[str]) -> list[str]:
    """Return the entities, and then those that would hold their lists of prices. These may not exist."""
    found = list(entity_ids)
    for pattern, beside in _LISTED_BESIDE:
        found += [match.expand(beside) for one in found if (match := re.fullmatch(pattern, one))]
    return list(dict.fromkeys(found))


def unit_scale(state: State) -> float:
    """Return what turns the entity's prices into the main currency unit per kWh; NaN if it is no price."""
    unit = str(state.attributes.get(ATTR_UNIT_OF_MEASUREMENT) or "")
    money, _, energy = (part.strip(" .") for part in unit.partition("/"))
    in_cents = money.lower() in _CENTS or any(state.attributes.get(flag) for flag in _CENT_FLAGS)
    if unit and not (energy or in_cents or _is_currency(money)):
        return math.nan
    return (0.01 if in_cents else 1.0) / _KWH_IN.get(energy.lower(), math.nan)


def listed_prices(state: State) -> Curve | None:
    lists = (state.attributes.get(name) for name in _LISTS)
    scale = unit_scale(state)
    rows = [row for rows in lists if isinstance(rows, list) for row in rows]
    return None if math.isnan(scale) else curve_from_rows(rows, scale)


def is_current_price(state: State) -> bool:
    """Beside a list that we know, even one that is empty for now, the state may be a mean or a forecast."""
    lists = [rows for name in _LISTS if isinstance(rows := state.attributes.get(name), list)]
    return math.isfinite(state_price(state)) and not listed_prices(state) and (not lists or any(lists))


def state_price(state: State) -> float:
    return as_number(state.state) * unit_scale(state)


def current_price(state: State, now: float) -> Curve | None:
    """Return the entity's state as the price until this quarter of an hour ends."""
    if math.isnan(price := state_price(state)):
        return None
    quarter = now // _QUARTER * _QUARTER
    since = min(max(quarter, state.last_changed_timestamp // MINUTE * MINUTE), now)
    return Curve(np.array([since, quarter + _QUARTER]), np.array([price]))


def _is_currency(unit: str) -> bool:
    is_code = len(unit) == 3 and unit.isalpha() and unit.isupper()
    return is_code or unit == "kr" or any(unicodedata.category(sign) == "Sc" for sign in unit)
