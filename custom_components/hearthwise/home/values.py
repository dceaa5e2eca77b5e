"""Numbers and times from attributes and action responses, which may hold anything."""

import math
from datetime import datetime
from typing import Any

from homeassistant.util import dt as dt_util


def as_number(value: Any) -> float:
    """Return a finite number, or NaN."""
    try:
        number = float(value)
    except (TypeError, ValueError):
        return math.nan
    return number if math.isfinite(number) else math.nan


def as_time(value: Any) -> float:
    """Return seconds since the epoch, or NaN. A time without an offset is the home's."""
    try:
        moment = value if isinstance(value, datetime) else datetime.fromisoformat(value)
        return dt_util.as_utc(moment).timestamp()
    except (TypeError, ValueError, OverflowError):
        return math.nan
