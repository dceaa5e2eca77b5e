"""Keeps the journal and the in-memory log in step, without ever making control wait for the disk."""

import asyncio
from collections import deque
from collections.abc import Callable, Iterable, Mapping
from pathlib import Path

import numpy as np
from homeassistant.core import HomeAssistant, callback
from homeassistant.exceptions import ConfigEntryError, ConfigEntryNotReady
from homeassistant.helpers import issue_registry as ir
from homeassistant.util import dt as dt_util
from homeassistant.util.hass_dict import HassKey

from ..const import DOMAIN, LOGGER
from ..core.history.clock import DAY, HOUR, WEEK
from ..core.history.journal import DamagedJournalError, Journal, JournalError, NewerJournalError, Run
from ..core.history.log import KEPT_STEPS, STEP, Log
from .issues import set_issue
from .worker import async_compute

_TIDY_EVERY = 6 * HOUR
_BACKUP_RUNNING: HassKey[bool] = HassKey(f"{DOMAIN}_backup_running")
_DISK_LOCK: HassKey[asyncio.Lock] = HassKey(f"{DOMAIN}_disk_lock")


def data_folder(hass: HomeAssistant) -> Path:
    """It lies outside the integration's own folder, which an update deletes."""
    return Path(hass.config.path(DOMAIN))


async def async_pause_writes(hass: HomeAssistant, paused: bool) -> None:
    """Keep the file still while a backup copies it. New steps wait in memory."""
    async with hass.data.setdefault(_DISK_LOCK, asyncio.Lock()):
        hass.data[_BACKUP_RUNNING] = paused


class JournalKeeper:
    """If the journal breaks while running, a new one starts from the log, and `on_damage` is called."""

    def __init__(
        self, hass: HomeAssistant, log: Log, scopes: list[str], on_damage: Callable[[], None]
    ) -> None:
        self.journal = Journal(data_folder(hass) / "journal.db")
        self._hass = hass
        self._log = log
        self._scopes = scopes
        self._on_damage = on_damage
        self._lock = hass.data.setdefault(_DISK_LOCK, asyncio.Lock())
        self._unwritten: deque[Run] = deque(maxlen=len(scopes) * WEEK // STEP)
        self._tidied = 0.0

    async def async_load(self, now: float) -> None:
        """Fill the log from the journal."""
        end = int(now // STEP) * STEP

        def load() -> None:
            for run in self.journal.read(dict.fromkeys(self._scopes), end - KEPT_STEPS * STEP, end):
                for channel, values in run.channels.items():
                    if len(known := np.flatnonzero(np.isfinite(values))):
                        self._log.write(run.scope, run.start + known[0] * STEP, {channel: values[known[0] :]})

        try:
            async with self._lock:
                await async_compute(self._hass, load)
        except DamagedJournalError as error:
            await self._async_set_aside(error)
        except NewerJournalError as error:
            raise ConfigEntryError(translation_domain=DOMAIN, translation_key="journal_newer") from error
        except JournalError as error:
            raise ConfigEntryNotReady(
                translation_domain=DOMAIN,
                translation_key="journal_unreadable",
                translation_placeholders={"detail": str(error)},
            ) from error

    @callback
    def add(self, run: Run) -> None:
        self._log.write(run.scope, run.start, run.channels)
        self._unwritten.append(run)

    @property
    def is_written(self) -> bool:
        """Whether the file holds every run, but for the steps of the last hours."""
        lately = self._log.past().end - DAY
        return all(run.start > lately for run in self._unwritten)

    async def async_read[T](
        self, wanted: Mapping[str, Iterable[str]], start: int, end: int, digest: Callable[[Iterable[Run]], T]
    ) -> T:
        """Return what `digest` makes of the runs, in the executor. Raises JournalError."""
        await self.async_flush()
        try:
            return await async_compute(self._hass, digest, self.journal.read(wanted, start, end))
        except JournalError as error:
            await self._async_report(error)
            raise

    async def async_flush(self) -> None:
        async with self._lock:
            if self._hass.data.get(_BACKUP_RUNNING) or not self._unwritten:
                return
            runs, now = list(self._unwritten), dt_util.utcnow().timestamp()
            try:
                await self._hass.async_add_executor_job(self.journal.append, runs)
                written = {id(run) for run in runs}
                while self._unwritten and id(self._unwritten[0]) in written:
                    self._unwritten.popleft()
                if now - self._tidied >= _TIDY_EVERY:
                    await async_compute(self._hass, self.journal.tidy, now, self._scopes)
                    self._tidied = now
            except JournalError as error:
                await self._async_report(error)
            else:
                set_issue(self._hass, "journal_unwritable", None)

    async def _async_report(self, error: JournalError) -> None:
        if isinstance(error, DamagedJournalError):
            await self._async_set_aside(error)
            for scope in self._scopes:
                past = self._log.past(scope, with_home=False)
                self._unwritten.append(Run(scope, past.start, past.columns))
            self._on_damage()
        else:
            set_issue(
                self._hass, "journal_unwritable", {"detail": str(error)}, severity=ir.IssueSeverity.ERROR
            )

    async def _async_set_aside(self, error: JournalError) -> None:
        aside = await self._hass.async_add_executor_job(self.journal.set_aside, dt_util.utcnow().timestamp())
        LOGGER.warning("The journal is damaged (%s), and was set aside as %s", error, aside)
        set_issue(self._hass, "journal_damaged", {"path": str(aside)}, until_dismissed=True)
