"""A flat or time-of-use tariff that the owner typed in."""

from collections.abc import Mapping
from datetime import time
from typing import Any

import numpy as np

from ...const import (
    CONF_FLAT_PRICE,
    CONF_PEAK_END,
    CONF_PEAK_PRICE,
    CONF_PEAK_START,
    CONF_PEAK_WEEKDAYS_ONLY,
)
from ...core.control.outlook import Curve
from ...core.history.clock import DAY, MINUTE, local_time

_AHEAD = 4 * DAY
_DAY_MINUTES = DAY // MINUTE


def tariff_prices(options: Mapping[str, Any], since: float, time_zone: str) -> Curve | None:
    if (base := options.get(CONF_FLAT_PRICE)) is None:
        return None
    minutes = since + np.arange(0.0, _AHEAD, MINUTE)
    prices = np.full(len(minutes), float(base))

    if all(options.get(key) is not None for key in (CONF_PEAK_PRICE, CONF_PEAK_START, CONF_PEAK_END)):
        start, end = (_minute_of_day(options[key]) for key in (CONF_PEAK_START, CONF_PEAK_END))
        clock = local_time(minutes, time_zone)
        peak = (np.round(clock.hour * 60) - start) % _DAY_MINUTES < (end - start) % _DAY_MINUTES
        if options.get(CONF_PEAK_WEEKDAYS_ONLY):
            peak &= ~clock.weekend
        prices[peak] = options[CONF_PEAK_PRICE]

    changes = np.flatnonzero(np.diff(prices, prepend=np.nan))
    return Curve(np.append(minutes[changes], since + _AHEAD), prices[changes])


def _minute_of_day(text: str) -> int:
    clock = time.fromisoformat(text)
    return clock.hour * 60 + clock.minute
