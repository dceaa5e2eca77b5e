"""Fill the journal from the recorder: all that it has at first, and later the gaps."""

import math
from collections.abc import Iterable, Mapping
from typing import TYPE_CHECKING

import numpy as np
from homeassistant.const import Platform
from homeassistant.core import State
from homeassistant.helpers import entity_registry as er
from homeassistant.helpers.recorder import get_instance

from ..const import CONF_GRID_IMPORT, CONTROL, DOMAIN, MODE, WATCH
from ..core.arrays import Floats, runs
from ..core.history.clock import DAY, HOUR
from ..core.history.hourly import STEPS_PER_HOUR
from ..core.history.journal import RETENTION_DAYS, Run
from ..core.history.log import HOME, KEPT_STEPS, STEP, Channel
from ..home.consumption import SIGNS, consumption, hours_to_reread
from ..home.probes import Probe
from ..home.recorder import replay
from .room import Room
from .scope import Scope

if TYPE_CHECKING:
    from .home import Home

# The recorder notes a removed entity as an empty state.
_IN_CONTROL = {CONTROL: 1.0, WATCH: 0.0, "": 0.0}


class Meters:
    """Reads the home's consumption into the journal each hour, and all of it anew when the meters change."""

    def __init__(self, home: "Home") -> None:
        self.read: dict[str, list[str]] | None = None
        """The meters whose past the journal holds."""
        self._home = home
        self._hour = 0

    def forget(self) -> None:
        self.read, self._hour = None, 0

    def is_due(self, now: float) -> bool:
        return now // HOUR != self._hour

    async def async_read(self, now: float) -> None:
        """Read the hours that the journal lacks, and those that may have changed."""
        home, end = self._home, int(now // HOUR) * HOUR
        meters = {key: home.options[key] for key in SIGNS if key in home.options}
        if meters.get(CONF_GRID_IMPORT):
            past, start = home.past(), end - RETENTION_DAYS * DAY
            if meters == self.read and (known := _known_until(past.start, past[Channel.ENERGY], end)):
                start = (known // HOUR - hours_to_reread(meters)) * HOUR
            recorder = get_instance(home.hass)
            hours = await recorder.async_add_executor_job(consumption, home.hass, meters, start, end)
            _add_known(home, HOME, start, Channel.ENERGY, np.repeat(hours / STEPS_PER_HOUR, STEPS_PER_HOUR))
        self.read, self._hour = meters, end // HOUR


async def async_backfill(home: "Home", scope: Scope, probes: Iterable[Probe], until: float) -> None:
    """Fill each channel from where the scope's journal ends, or from the beginning if it is new."""
    past, end = scope.past(), int(until // STEP) * STEP
    by_channel = {probe.channel: probe for probe in probes}
    ends = {channel: _known_until(past.start, past[channel], end) for channel in by_channel}
    journal_end = max((known for known in ends.values() if known), default=None)
    groups: dict[int, list[Probe]] = {}
    for channel, probe in by_channel.items():
        depth = RETENTION_DAYS * DAY if probe.statistics == "all" else KEPT_STEPS * STEP
        groups.setdefault(journal_end if ends[channel] and journal_end else end - depth, []).append(probe)
    for start, group in groups.items():
        if start < end:
            found = await _async_replay(scope, group, start, end, is_gap=start == journal_end)
            for channel, values in found.items():
                _add_known(home, scope.id, start, channel, values)


async def _async_replay(
    scope: Scope, probes: list[Probe], start: int, end: int, *, is_gap: bool
) -> Mapping[str, Floats]:
    """The recorder also holds the room's mode, even from before a journal was lost."""
    hass, edges = scope.hass, np.arange(start, end + 1, STEP)
    mode = er.async_get(hass).async_get_entity_id(Platform.SELECT, DOMAIN, f"{scope.id}_{MODE}")
    if mode and any(probe.statistics == "none" for probe in probes):
        probes = [*probes, Probe(MODE, [mode], _is_in_control, closing=True)]
    found = await get_instance(hass).async_add_executor_job(replay, hass, probes, edges)
    if (recorded := found.pop(MODE, None)) is None:
        return found
    # A setting of ours stays while we are down.
    modes = np.append(is_gap and isinstance(scope, Room) and scope.in_control, recorded)
    latest = np.maximum.accumulate(np.where(np.isnan(modes), 0, np.arange(len(modes))))
    channels: Mapping[str, Floats] = found
    for task in scope.tasks:
        channels = task.reviewed(channels, modes[latest[1:]] > 0)
    return channels


def _is_in_control(state: State) -> float:
    return _IN_CONTROL.get(state.state, math.nan)


def _known_until(start: int, values: Floats, end: int) -> int | None:
    known = np.flatnonzero(np.isfinite(values[: max(end - start, 0) // STEP]))
    return start + (int(known[-1]) + 1) * STEP if len(known) else None


def _add_known(home: "Home", scope: str, start: int, channel: str, values: Floats) -> None:
    """Add each stretch of known values, so that what the recorder has purged erases nothing."""
    for first, stop in runs(np.isfinite(values)).tolist():
        home.journal.add(Run(scope, start + first * STEP, {channel: values[first:stop]}))
