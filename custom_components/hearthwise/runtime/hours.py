"""The journal by the hour."""

from collections.abc import Mapping
from functools import partial
from typing import TYPE_CHECKING

import numpy as np

from ..core.forecast.forecaster import HISTORY_DAYS
from ..core.history.clock import DAY, HOUR
from ..core.history.hourly import STEPS_PER_HOUR
from ..core.history.journal import RETENTION_DAYS, JournalError
from ..core.history.log import STEP, Past
from ..core.history.series import History, Series
from .catalogue import Key, Source, catalogue, channels_by_scope, name_sources, to_hours
from .worker import async_compute

if TYPE_CHECKING:
    from .home import Home

_KEPT_HOURS = HISTORY_DAYS * 24
# Longer than the recorder is reread for late statistics.
_REVISED_HOURS = 8 * 24


async def async_read_hours(
    home: "Home", sources: Mapping[Key, Source], start: int, end: int
) -> dict[Key, Series]:
    digest = partial(to_hours, sources, (end - start) // HOUR)
    return await home.journal.async_read(channels_by_scope(sources.values()), start, end, digest)


async def async_whole_history(home: "Home", now: float) -> History:
    """Return all that training can use, from the first hour in which a target is known."""
    sources, end = catalogue(home.scopes), int(now // HOUR) * HOUR
    start, names = end - RETENTION_DAYS * DAY, name_sources(sources, {})
    found = await async_read_hours(home, sources, start, end)

    def trim() -> History:
        history = History(start, home.place.time_zone, {names[key]: series for key, series in found.items()})
        known = [np.isfinite(series.values) for series in found.values() if series.kind.is_target]
        return history.rows(
            min((int(one.argmax()) for one in known if one.any()), default=len(history)), len(history)
        )

    return await async_compute(home.hass, trim)


class RecentHours:
    """All the hours that forecasts use, read from disk once and then kept up from the log."""

    def __init__(self, home: "Home") -> None:
        self._home = home
        self._series: dict[Key, Series] = {}
        self._end = 0
        self._whole = False

    async def async_until(self, sources: Mapping[Key, Source], end: int) -> tuple[int, dict[Key, Series]]:
        """Return the first hour's start, and each source's hours up to `end`."""
        start, passed = end - _KEPT_HOURS * HOUR, (end - self._end) // HOUR
        series = self._series
        if not self._whole or sources.keys() - series.keys() or not 0 <= passed <= _REVISED_HOURS:
            series, passed = await self._async_read(sources, start, end), 0
        pasts = {scope.id: scope.past() for scope in self._home.scopes}

        def advance() -> dict[Key, Series]:
            return {
                key: _advanced(series[key], passed, one, pasts[key[0]], end) for key, one in sources.items()
            }

        self._series, self._end = await async_compute(self._home.hass, advance), end
        return start, self._series

    async def _async_read(self, sources: Mapping[Key, Source], start: int, end: int) -> dict[Key, Series]:
        """While the disk fails, forecasts make do with the log, and we try again next hour."""
        try:
            series = await async_read_hours(self._home, sources, start, end)
        except JournalError:
            self._whole = False
            return await async_compute(self._home.hass, to_hours, sources, _KEPT_HOURS, ())
        self._whole = self._home.journal.is_written
        return series


def _advanced(old: Series, passed: int, source: Source, past: Past, end: int) -> Series:
    steps = np.full(_REVISED_HOURS * STEPS_PER_HOUR, np.nan, np.float32)
    logged = past[source.key[1]][: max(end - past.start, 0) // STEP]
    stop = max(len(steps) - max(end - past.end, 0) // STEP, 0)
    if count := min(stop, len(logged)):
        steps[stop - count : stop] = logged[-count:]
    new, kept = source.hourly(steps), slice(passed, passed + _KEPT_HOURS - _REVISED_HOURS)
    values = np.concatenate([old.values[kept], new.values], dtype=np.float32)
    if old.closing is None or new.closing is None:
        return Series(new.kind, values)
    return Series(new.kind, values, np.concatenate([old.closing[kept], new.closing], dtype=np.float32))
