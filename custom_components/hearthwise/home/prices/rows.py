"""Read the lists of prices that integrations publish."""

import math
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from ...core.control.outlook import Curve
from ...core.history.clock import HOUR, MINUTE
from ..values import as_number, as_time

MAX_ROWS = 2016
"""A week of five-minute prices. Later rows lie beyond any plan."""

_START_KEYS = ("start", "start_time", "time", "hour")
_END_KEYS = ("end", "end_time")
_PRICE_KEYS = ("value_inc_vat", "price_per_kwh", "per_kwh", "price", "value")


def curve_from_rows(rows: Sequence[object], scale: float) -> Curve | None:
    """Return the rows' prices times `scale`, with NaN in any gap. None if no row holds a price."""
    periods = {}
    for row in rows[:MAX_ROWS]:
        if isinstance(row, Mapping) and math.isfinite(start := _minute(_first(row, _START_KEYS))):
            periods[start] = (start, _minute(_first(row, _END_KEYS)), as_number(_first(row, _PRICE_KEYS)))
    starts, ends, prices = np.array(sorted(periods.values())).reshape(-1, 3).T
    if np.isnan(prices).all():
        return None

    spacing = np.minimum(np.diff(starts), HOUR)
    implied_ends = starts + np.append(spacing, spacing[-1] if len(spacing) else HOUR)
    ends = np.where(ends > starts, ends, implied_ends)
    edges = np.union1d(starts, np.minimum(ends, np.append(starts[1:], np.inf)))
    latest = np.searchsorted(starts, edges[:-1], side="right") - 1
    return Curve(edges, np.where(edges[:-1] < ends[latest], prices[latest] * scale, np.nan))


def _first(row: Mapping[str, Any], keys: Sequence[str]) -> object:
    return next((row[key] for key in keys if key in row), None)


def _minute(value: object) -> float:
    """Round to the minute, because Amber starts each period a second late."""
    return round(as_time(value) / MINUTE, 0) * MINUTE
