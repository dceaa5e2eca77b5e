"""A past for the recorder."""

from datetime import timedelta

import numpy as np
from homeassistant.components.recorder.models import StatisticMeanType
from homeassistant.components.recorder.statistics import (
    async_add_external_statistics,
    async_import_statistics,
)
from homeassistant.util import dt as dt_util
from pytest_homeassistant_custom_component.components.recorder.common import async_wait_recording_done


async def record_hours(hass, statistic_id, unit, values, *, until=None):
    """Store hourly statistics that end with the last whole hour: a meter's readings, or mean powers."""
    is_meter = unit.endswith("h")
    end = until or dt_util.utcnow().replace(minute=0, second=0, microsecond=0)
    rows = [
        {"start": end - timedelta(hours=len(values) - hour)}
        | ({"state": value, "sum": value} if is_meter else {"mean": value, "min": value, "max": value})
        for hour, value in enumerate(map(float, values))
        if not np.isnan(value)
    ]
    source, external, _ = statistic_id.partition(":")
    metadata = {
        "statistic_id": statistic_id,
        "source": source if external else "recorder",
        "name": None,
        "unit_of_measurement": unit,
        "unit_class": "energy" if is_meter else "power",
        "has_sum": is_meter,
        "mean_type": StatisticMeanType.NONE if is_meter else StatisticMeanType.ARITHMETIC,
    }
    (async_add_external_statistics if external else async_import_statistics)(hass, metadata, rows)
    await async_wait_recording_done(hass)


def daily_use(days):
    """Return hourly kWh up to the last whole hour: 2 from 18:00 to 19:00 local time, else 0.5."""
    end = dt_util.utcnow().replace(minute=0, second=0, microsecond=0)
    hours = [dt_util.as_local(end - timedelta(hours=back)).hour for back in range(24 * days, 0, -1)]
    return np.where(np.array(hours) == 18, 2.0, 0.5)
