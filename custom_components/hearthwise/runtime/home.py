"""The home: it owns the rooms, and runs everything on one five-minute cycle."""

import asyncio
from collections.abc import Callable, Coroutine, Mapping, Sequence
from typing import Any, override

import numpy as np
from homeassistant.config_entries import ConfigEntry
from homeassistant.const import EVENT_HOMEASSISTANT_STOP
from homeassistant.core import CALLBACK_TYPE, HomeAssistant, callback
from homeassistant.helpers.event import async_track_utc_time_change
from homeassistant.helpers.service import async_get_config_entry
from homeassistant.helpers.start import async_at_started
from homeassistant.util import dt as dt_util

from ..const import CONF_GAS_PRICE, CONF_GRID_IMPORT, CONF_WEATHER, DOMAIN, LOGGER
from ..core.control.outlook import Curve, Outlook, Place
from ..core.history.clock import MINUTE
from ..core.history.log import HOME, STEP, Channel, Log
from ..core.history.series import ENERGY, Kind
from ..home.dispatcher import Dispatcher
from ..home.prices import PriceSource
from ..home.sensors import home_probes
from ..home.weather import WeatherSource
from .backfill import Meters, async_backfill
from .entity_watch import follow_renames, log_outages, report_missing_entities
from .forecasts import Forecasts
from .issues import set_issue
from .journal_keeper import JournalKeeper
from .model_slot import ModelSlot
from .room import Room
from .scope import Scope
from .state_store import StateStore, with_renames
from .task import Target, Task

type HearthwiseConfigEntry = ConfigEntry[Home]


class Home(Scope):
    """Set-up only loads what is stored. The work begins once Home Assistant has started."""

    dispatcher: Dispatcher

    def __init__(self, hass: HomeAssistant, entry: HearthwiseConfigEntry) -> None:
        self.log = Log()
        super().__init__(hass, HOME, entry.title, entry.data, self.log)
        self.entry = entry
        self.place = place_of(hass)
        self.rooms = {room_id: Room(self, subentry) for room_id, subentry in entry.subentries.items()}
        self.scopes: list[Scope] = [self, *self.rooms.values()]
        self._meters = Meters(self)
        self.journal = JournalKeeper(hass, self.log, [scope.id for scope in self.scopes], self._meters.forget)
        self.model = ModelSlot(self)
        self.forecasts = Forecasts(self)
        self.outlook = Outlook(gas_price=self.options.get(CONF_GAS_PRICE))
        self.weather: Mapping[str, Curve] = {}
        self.renames: dict[str, str] = {}
        self.ready = False
        self.probes += home_probes(self.options)
        if self.options.get(CONF_GRID_IMPORT):
            self.targets.append(Target(Channel.ENERGY, Kind.ENERGY, [ENERGY]))
        self._prices = PriceSource(hass, self.options)
        self._weather = WeatherSource(hass, self.options.get(CONF_WEATHER))
        self._jobs: dict[str, asyncio.Task[None]] = {}
        self._unsubscribe: list[CALLBACK_TYPE] = []
        self._unavailable: set[str] = set()
        self._catching_up = asyncio.Lock()
        self._reloading = self._stopped = False

    async def async_load(
        self, home_tasks: Sequence[type[Task["Home"]]], room_tasks: Sequence[type[Task[Room]]]
    ) -> None:
        await self.journal.async_load(dt_util.utcnow().timestamp())
        stored = await self.store.async_load() or {}
        self.dispatcher = Dispatcher(self.hass, self.entry, stored.get("dispatcher"))
        self._build_tasks(self, home_tasks, stored)
        for room in self.rooms.values():
            room_stored = await room.store.async_load() or {}
            room.restore(room_stored)
            self._build_tasks(room, room_tasks, room_stored)
            await asyncio.sleep(0)
        for gone in set(stored.get("rooms", ())) - set(self.rooms):
            await StateStore(self.hass, gone).async_remove()
        self._meters.read = stored.get("meters")

    def _build_tasks[S: Scope](
        self, scope: S, kinds: Sequence[type[Task[S]]], stored: Mapping[str, Any]
    ) -> None:
        scope.add_tasks(
            kind(self, scope, stored.get("tasks", {}).get(kind.key, {}))
            for kind in kinds
            if any(scope.options.get(option) for option in kind.device_options)
        )

    def room_tasks[T: Task[Room]](self, kind: type[T]) -> list[T]:
        return [task for room in self.rooms.values() if (task := room.task(kind))]

    @override
    def stored(self) -> dict[str, Any]:
        return super().stored() | {
            "dispatcher": self.dispatcher.stored(),
            "meters": self._meters.read,
            "rooms": list(self.rooms),
        }

    @callback
    def begin(self) -> None:
        async def on_stop(_: object) -> None:
            await self.async_stop()

        @callback
        def on_started(_: object) -> None:
            self._run("cycle", self._async_first_cycle)

        self._unsubscribe += [
            follow_renames(self),
            self.hass.bus.async_listen(EVENT_HOMEASSISTANT_STOP, on_stop),
            async_at_started(self.hass, on_started),
        ]

    @callback
    def reload(self) -> None:
        if not self._reloading and not self._stopped:
            self._reloading = True
            # Not eagerly: a rename changes the settings of several rooms in a row.
            reload = self.hass.config_entries.async_reload(self.entry.entry_id)
            self.hass.async_create_task(reload, f"{DOMAIN} reload", eager_start=False)

    @override
    async def async_stop(self) -> None:
        if self._stopped:
            return
        self._stopped, self.ready = True, False
        while self._unsubscribe:
            self._unsubscribe.pop()()
        jobs = list(self._jobs.values())
        for job in jobs:
            job.cancel()
        await asyncio.gather(*jobs, return_exceptions=True)
        for room in self.rooms.values():
            await room.async_hand_back_if_dropped()
            await room.async_stop()
            await asyncio.sleep(0)
        await super().async_stop()
        await self.dispatcher.async_stop()
        await self.journal.async_flush()
        for scope in self.scopes:
            stored = scope.stored()
            await scope.store.async_save(with_renames(stored, self.renames) if self.renames else stored)
            await asyncio.sleep(0)

    async def async_hand_back_after_stop(self) -> None:
        """Home Assistant only tells us that it is removing the entry once it has unloaded it."""
        self.dispatcher = Dispatcher(self.hass, self.entry, self.dispatcher.stored())
        for room in self.rooms.values():
            await room.async_set_control(False)
        await self.dispatcher.async_stop()

    def _run(self, name: str, job: Callable[[], Coroutine[Any, Any, None]]) -> None:
        """Start a job, unless its last run is still going."""

        async def logged() -> None:
            try:
                await job()
            except Exception:
                LOGGER.exception("The %s job failed, and runs again in five minutes", name)

        if not self._stopped and (name not in self._jobs or self._jobs[name].done()):
            self._jobs[name] = self.entry.async_create_task(self.hass, logged(), name, eager_start=False)

    async def _async_first_cycle(self) -> None:
        now = dt_util.utcnow().timestamp()
        await self.dispatcher.async_load()
        for scope in self.scopes:
            await scope.async_start(now)
            await asyncio.sleep(0)
        minutes = f"/{STEP // MINUTE}"
        self._unsubscribe.append(
            async_track_utc_time_change(self.hass, self._on_step, minute=minutes, second=0)
        )
        self.save()
        async with self._catching_up:
            try:
                await self.model.async_load()
                await async_backfill(self, self, [*self.probes, *self._prices.probes()], now)
                for room in self.rooms.values():
                    await async_backfill(self, room, room.probes, now)
                await self._async_look_ahead()
            finally:
                self.ready = True
        await self._async_cycle_scopes()

    @callback
    def _on_step(self, _: object) -> None:
        self._run("step", self._async_step)

    async def _async_step(self) -> None:
        await self._async_close_steps(dt_util.utcnow().timestamp())
        self._run("cycle", self._async_cycle_all)

    async def _async_close_steps(self, now: float) -> None:
        for scope in self.scopes:
            if run := scope.close_steps(now):
                self.journal.add(run)
            await asyncio.sleep(0)

    async def _async_cycle_all(self) -> None:
        await self._async_look_ahead()
        await self._async_cycle_scopes()

    async def _async_cycle_scopes(self) -> None:
        self._run("upkeep", self._async_upkeep)
        for scope in self.scopes:
            report_missing_entities(scope)
            log_outages(scope, self._unavailable)
            await scope.async_cycle(dt_util.utcnow().timestamp())
            self.forecasts.follow_plan(scope)
            await asyncio.sleep(0)

    async def _async_look_ahead(self) -> None:
        now = dt_util.utcnow().timestamp()
        price, self.weather = await asyncio.gather(
            self._prices.async_curve(now), self._weather.async_forecast(now)
        )
        self.outlook = Outlook(
            price=price,
            gas_price=self.outlook.gas_price,
            temperature=self.weather.get("temperature"),
            humidity=self.weather.get("humidity"),
            cloud_coverage=self.weather.get("cloud_coverage"),
        )
        if price:
            self.record(Channel.PRICE, float(price.at(np.array(now))))
        silent = self._prices.problem
        set_issue(self.hass, "no_price", {"entity": silent} if silent else None)

    async def _async_upkeep(self) -> None:
        """Do what may wait for the recorder or the disk, and that control therefore doesn't wait for."""
        try:
            await self.async_catch_up()
        finally:
            await self.journal.async_flush()

    async def async_catch_up(self) -> None:
        """Bring the log and the forecasts up to this hour."""
        async with self._catching_up:
            now = dt_util.utcnow().timestamp()
            if not self.ready:
                return
            if self._meters.is_due(now):
                await self._async_close_steps(now)
                await self._meters.async_read(now)
            if self.forecasts.is_due(now):
                await self.forecasts.async_refresh()


@callback
def running_home(hass: HomeAssistant) -> Home:
    """Return the home, or raise a translated error if it isn't loaded."""
    entry: HearthwiseConfigEntry = async_get_config_entry(hass, DOMAIN, None)
    return entry.runtime_data


def place_of(hass: HomeAssistant) -> Place:
    return Place(hass.config.time_zone, hass.config.latitude, hass.config.longitude)
