"""Fill the journal from the recorder: all that it has at first, and later the gaps."""

from typing import TYPE_CHECKING

import numpy as np
from homeassistant.helpers.recorder import get_instance

from ..const import CONF_GRID_IMPORT
from ..core.arrays import Floats
from ..core.history.clock import DAY, HOUR
from ..core.history.hourly import STEPS_PER_HOUR
from ..core.history.journal import RETENTION_DAYS, Run
from ..core.history.log import HOME, KEPT_STEPS, STEP, Channel
from ..home.consumption import consumption, hours_to_reread
from ..home.probes import Probe
from ..home.recorder import replay
from .scope import Scope

if TYPE_CHECKING:
    from .home import Home


async def async_backfill_probes(home: "Home", scope: Scope, until: float) -> None:
    """Fill each channel from where the scope's journal ends, or from the beginning if it is new."""
    past, end = scope.past(), int(until // STEP) * STEP
    ends = {probe.channel: _known_until(past.start, past[probe.channel], end) for probe in scope.probes}
    journal_end = max((known for known in ends.values() if known), default=None)
    groups: dict[int, list[Probe]] = {}
    for probe in {probe.channel: probe for probe in scope.probes}.values():
        depth = RETENTION_DAYS * DAY if probe.statistics == "all" else KEPT_STEPS * STEP
        start = journal_end if ends[probe.channel] and journal_end else end - depth
        groups.setdefault(start, []).append(probe)
    for start, probes in groups.items():
        if start < end:
            edges = np.arange(start, end + 1, STEP)
            found = await get_instance(home.hass).async_add_executor_job(replay, home.hass, probes, edges)
            for channel, values in found.items():
                _add_known(home, scope.id, start, channel, values)


async def async_backfill_energy(home: "Home", now: float, *, everything: bool) -> None:
    """Read the consumption of the hours that the journal lacks, and of those that may have changed."""
    if not home.options.get(CONF_GRID_IMPORT):
        return
    past, end = home.past(), int(now // HOUR) * HOUR
    known = None if everything else _known_until(past.start, past[Channel.ENERGY], end)
    start = (
        known // HOUR * HOUR - hours_to_reread(home.options) * HOUR if known else end - RETENTION_DAYS * DAY
    )
    hours = await get_instance(home.hass).async_add_executor_job(
        consumption, home.hass, home.options, start, end
    )
    _add_known(home, HOME, start, Channel.ENERGY, np.repeat(hours / STEPS_PER_HOUR, STEPS_PER_HOUR))


def _known_until(start: int, values: Floats, end: int) -> int | None:
    known = np.flatnonzero(np.isfinite(values[: max(end - start, 0) // STEP]))
    return start + (int(known[-1]) + 1) * STEP if len(known) else None


def _add_known(home: "Home", scope: str, start: int, channel: str, values: Floats) -> None:
    """Add each stretch of known values, so that what the recorder has purged erases nothing."""
    bounds = np.flatnonzero(np.diff(np.isfinite(values), prepend=False, append=False))
    for first, stop in bounds.reshape(-1, 2).tolist():
        home.journal.add(Run(scope, start + first * STEP, {channel: values[first:stop]}))
