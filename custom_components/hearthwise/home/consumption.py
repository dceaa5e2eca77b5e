"""The home's consumption, as the Energy dashboard defines it. Runs in the recorder's executor."""

from collections.abc import Mapping
from typing import Any

import numpy as np
from homeassistant.components.recorder import statistics
from homeassistant.const import ATTR_UNIT_OF_MEASUREMENT
from homeassistant.core import HomeAssistant, valid_entity_id
from homeassistant.util.unit_conversion import EnergyConverter, PowerConverter

from .. import const
from ..core.arrays import Floats, Integers
from ..core.history.clock import DAY, HOUR
from ..core.history.grid import mean_by_step
from ..core.history.hourly import hourly_series
from ..core.history.log import STEP
from ..core.history.meter import MOST_POWER, energy_by_step
from ..core.history.series import Kind
from .probes import Probe
from .readings import measurement
from .recorder import recorded_states, recorded_statistics, replay

SIGNS = {
    const.CONF_GRID_IMPORT: 1,
    const.CONF_GRID_EXPORT: -1,
    const.CONF_SOLAR: 1,
    const.CONF_BATTERY_DISCHARGE: 1,
    const.CONF_BATTERY_CHARGE: -1,
}
UNITS = EnergyConverter.VALID_UNITS | PowerConverter.VALID_UNITS

# Readings from before the first hour tell a false reset from a real one.
_METER_LOOKBACK = DAY


def hours_to_reread(options: Mapping[str, Any]) -> int:
    """Utilities deliver their statistics days late. A sensor's are final within the hour."""
    external = any(not valid_entity_id(source) for key in SIGNS for source in options.get(key, ()))
    return 7 * 24 if external else 3


def unit_of(hass: HomeAssistant, source: str) -> str | None:
    """Return the unit of a sensor or statistic."""
    if (state := hass.states.get(source)) and (unit := state.attributes.get(ATTR_UNIT_OF_MEASUREMENT)):
        return str(unit)
    found = statistics.get_metadata(hass, statistic_ids={source})
    return found[source][1]["unit_of_measurement"] if found else None


def consumption(hass: HomeAssistant, options: Mapping[str, Any], start: int, end: int) -> Floats:
    """Return the kWh of each hour. It is known where a grid import is: inverters sleep at night."""
    edges = np.arange(start, end + 1, HOUR)
    total, known = np.zeros(len(edges) - 1), np.zeros(len(edges) - 1, bool)
    for key, sign in SIGNS.items():
        for source in options.get(key, ()):
            read = _from_power if unit_of(hass, source) in PowerConverter.VALID_UNITS else _from_meter
            energy = read(hass, source, edges)
            total += sign * np.nan_to_num(energy)
            if key == const.CONF_GRID_IMPORT:
                known |= np.isfinite(energy)
    return np.where(known, total, np.nan)


def _from_power(hass: HomeAssistant, source: str, edges: Integers) -> Floats:
    steps = np.arange(edges[0], edges[-1] + 1, STEP)
    power = replay(hass, [Probe(source, [source], measurement, statistics="all")], steps)[source]
    return hourly_series(power, Kind.MEASUREMENT).values


def _from_meter(hass: HomeAssistant, source: str, edges: Integers) -> Floats:
    start, end = int(edges[0]) - _METER_LOOKBACK, int(edges[-1])
    rows = recorded_statistics(hass, source, "hour", start, end)
    covered = rows[-1]["end"] if rows else start
    rows += recorded_statistics(hass, source, "5minute", covered, end)
    starts, ends, states, sums, resets = (
        np.array([row.get(column) for row in rows], float)
        for column in ("start", "end", "state", "sum", "last_reset")
    )
    runs_backwards = (states[1:] < states[:-1] - 0.01) & (states[1:] > 0.9 * states[:-1])
    if (
        not valid_entity_id(source)
        or np.isnan(states).any()
        or np.isfinite(resets).any()
        or runs_backwards.any()
    ):
        power = np.diff(sums) / np.diff(ends) * HOUR
        plausible = (np.abs(power) <= MOST_POWER) & (starts[1:] == ends[:-1])
        return mean_by_step(ends, np.append(np.where(plausible, power, np.nan), np.nan), edges)

    # The recorder's sum counts a false reset as consumption, so take the readings themselves.
    gaps = np.flatnonzero(starts[1:] > ends[:-1]) + 1
    readings = list(zip(np.insert(ends, gaps, ends[gaps - 1]), np.insert(states, gaps, np.nan), strict=True))
    covered = ends[-1] if rows else start
    recent = [
        (max(time, covered), measurement(one)) for time, one in recorded_states(hass, [source], covered, end)
    ]
    times, values = np.array(readings + (recent or [(covered, np.nan)])).T
    return energy_by_step(times, values, edges)
