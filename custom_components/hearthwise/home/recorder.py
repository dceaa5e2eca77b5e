"""The past, from Home Assistant's recorder. All of it runs in the recorder's executor."""

from collections.abc import Iterator, Sequence
from typing import Literal

import numpy as np
from homeassistant.components.recorder import history, statistics
from homeassistant.core import HomeAssistant, State
from homeassistant.helpers.recorder import get_instance
from homeassistant.util.dt import utc_from_timestamp

from ..core.arrays import Floats, Integers
from ..core.history.clock import DAY, HOUR
from ..core.history.log import STEP
from .probes import Probe, Trace, by_entity
from .readings import CORE_UNITS

_PAGE = 2 * DAY


def recorded_states(
    hass: HomeAssistant, entity_ids: Sequence[str], start: float, end: float
) -> Iterator[tuple[float, State]]:
    """Yield the states that stood at `start`, then each change in order. Busy sensors come in pages."""
    oldest = get_instance(hass).states_manager.oldest_ts
    if oldest is None:
        return
    # The recorder leaves out both ends of a period.
    start = max(start, oldest - 1)
    for page in np.arange(start, end, _PAGE):
        found = history.get_significant_states(
            hass,
            utc_from_timestamp(page - 1e-3),
            utc_from_timestamp(min(page + _PAGE, end)),
            list(entity_ids),
            include_start_time_state=page == start,
            significant_changes_only=False,
        )
        states = (state for states in found.values() for state in states if isinstance(state, State))
        yield from sorted(((state.last_updated_timestamp, state) for state in states), key=lambda row: row[0])


def recorded_statistics(
    hass: HomeAssistant, statistic_id: str, period: Literal["5minute", "hour"], start: float, end: float
) -> list[statistics.StatisticsRow]:
    """Return a statistic's rows, in the core's units."""
    return statistics.statistics_during_period(
        hass,
        utc_from_timestamp(start - start % HOUR),
        utc_from_timestamp(end),
        {statistic_id},
        period,
        {converter.UNIT_CLASS: unit for converter, unit in CORE_UNITS.items()},
        {"last_reset", "mean", "state", "sum"},
    ).get(statistic_id, [])


def replay(hass: HomeAssistant, probes: Sequence[Probe], edges: Integers) -> dict[str, Floats]:
    """Return each probe's value for each step, from the finest source that the recorder still has."""
    channels: dict[str, Floats] = {}
    from_states: dict[int, list[Probe]] = {}
    for probe in probes:
        channels[probe.channel], covered = _from_statistics(hass, probe, edges)
        from_states.setdefault(covered, []).append(probe)
    for covered, group in from_states.items():
        for channel, values in _from_states(hass, group, edges[covered:]).items():
            np.copyto(channels[channel][covered:], values, where=np.isfinite(values))
    return channels


def _from_statistics(hass: HomeAssistant, probe: Probe, edges: Integers) -> tuple[Floats, int]:
    """Return the steps' values, and how many steps need no states, of which a sensor may have millions."""
    values, covered = np.full(len(edges) - 1, np.nan), 0
    start, end = int(edges[0]), int(edges[-1])

    def fill(period: Literal["5minute", "hour"]) -> int:
        stop = 0
        for row in recorded_statistics(hass, probe.entity_ids[0], period, start, end):
            if (mean := row.get("mean")) is not None:
                first, stop = (max(int(time - start) // STEP, 0) for time in (row["start"], row["end"]))
                values[first:stop] = mean
        return min(stop, len(values))

    if probe.statistics == "all":
        fill("hour")
    if probe.statistics != "none":
        covered = fill("5minute")
    return values, covered


def _from_states(hass: HomeAssistant, probes: Sequence[Probe], edges: Integers) -> dict[str, Floats]:
    traces = [Trace(probe) for probe in probes]
    readers = by_entity(traces)
    restarted = get_instance(hass).recorder_runs_manager.recording_start.timestamp()
    last_alive = float(edges[0])
    for time, state in recorded_states(hass, list(readers), edges[0], edges[-1]):
        if time < restarted:
            last_alive = time
        for trace in readers[state.entity_id]:
            trace.add(time, state.entity_id, state)
    # States didn't hold while Home Assistant was down: they were unknown.
    down = (edges[:-1] > last_alive + HOUR) & (edges[1:] <= restarted)
    return {trace.probe.channel: np.where(down, np.nan, trace.take(edges)) for trace in traces}
