"""Run a room's climate controller: feed it states, ask its advisor in a worker, and send its commands."""

import asyncio
import math
import time
from collections.abc import Callable, Iterable, Mapping
from dataclasses import asdict, replace
from datetime import datetime
from typing import TYPE_CHECKING, Any, override

import numpy as np
from homeassistant.components.climate.const import SERVICE_SET_TEMPERATURE
from homeassistant.const import EVENT_CALL_SERVICE, Platform
from homeassistant.core import CALLBACK_TYPE, Event, EventStateChangedData, HassJob, callback
from homeassistant.helpers.event import async_call_later, async_track_state_change_event

from .. import const
from ..core.control.authorship import Origin
from ..core.control.climate.advisor import Advisor
from ..core.control.outlook import Curve
from ..core.control.thermostat.controller import Controller
from ..core.control.thermostat.hindsight import WANTED_TEMPERATURE
from ..core.control.thermostat.report import Setting
from ..core.control.thermostat.senses import WINDOW_DELAY, Sensors
from ..core.history.clock import HOUR
from ..core.history.log import Channel
from ..core.history.series import Kind
from ..home.calls import called_entities
from ..home.probes import Probe
from ..home.thermostats import read_thermostat, setting_in, takes_mode, thermostat_probes
from ..runtime.room import Room
from ..runtime.task import Target, Task
from ..runtime.worker import async_compute
from .climate_repairs import report_problems
from .climate_setup import rules_of, settings_of

if TYPE_CHECKING:
    from ..runtime.home import Home


class ClimateTask(Task[Room]):
    """Decisions are the controller's. This only connects it to Home Assistant."""

    key = "climate"
    device_options = (const.CONF_THERMOSTATS,)

    def __init__(self, home: "Home", scope: Room, stored: Mapping[str, Any]) -> None:
        super().__init__(home, scope, stored)
        self.thermostats: list[str] = scope.options[const.CONF_THERMOSTATS]
        self._sensor: str | None = scope.options.get(const.CONF_TEMPERATURE_SENSOR)
        self._windows: list[str] = scope.options.get(const.CONF_WINDOWS, [])
        settings, scheduler = settings_of(scope.options, stored.get("thrift")), home.dispatcher.scheduler
        self.controller = Controller(scope.id, self.thermostats, home.place, settings, scheduler, stored)
        self.controller.room.in_control = scope.in_control
        for thermostat in self.thermostats:
            scheduler.set_rules(thermostat, rules_of(scope, thermostat))
        self._advisor_lock = asyncio.Lock()
        self._advisor_state: dict[str, Any] | None = stored.get("advisor")
        self._saved: object = None
        self._listeners: list[CALLBACK_TYPE] = []
        self._cancel_window_check: CALLBACK_TYPE | None = None
        self._replan: asyncio.Task[None] | None = None

    @override
    def probes(self) -> Iterable[Probe]:
        return thermostat_probes(self.hass, self.thermostats, has_sensor=bool(self._sensor))

    @override
    def targets(self) -> Iterable[Target]:
        return [Target(WANTED_TEMPERATURE, Kind.WANTED_TEMPERATURE, self.thermostats)]

    @override
    def planned_power(self) -> Curve | None:
        plan = self.controller.plan
        if plan is None or not self.scope.in_control or np.isnan(plan.kwh).any():
            return None
        return Curve(plan.edges, plan.kwh * HOUR / np.diff(plan.edges))

    @override
    def stored(self) -> dict[str, Any]:
        thrift = self.controller.settings.thrift
        return self.controller.stored() | {"advisor": self._advisor_state, "thrift": thrift}

    @override
    def diagnostics(self) -> dict[str, Any]:
        room, scheduler = self.controller.room, self.home.dispatcher.scheduler
        return {
            "settings": asdict(self.controller.settings),
            "sensor_offset": room.offset,
            "sensor_dead": room.thermometer.dead,
            "thermostats": [
                {"dial": one.report and asdict(one.report.dial), "failures": scheduler.failures(name)}
                for name, one in room.thermostats.items()
            ],
        }

    @override
    async def async_start(self) -> None:
        now = time.time()
        self._sense(now)
        self._observe_all(now)
        sensors = [
            *filter(None, [self._sensor]),
            *self._windows,
            *self.home.options.get(const.CONF_PEOPLE, ()),
        ]
        self._listeners = [
            async_track_state_change_event(self.hass, self.thermostats, self._on_thermostat),
            async_track_state_change_event(self.hass, sensors, self._on_sensor),
            self.hass.bus.async_listen(EVENT_CALL_SERVICE, self._on_call, _sets_a_temperature),
        ]
        self._record(now)

    @override
    async def async_stop(self) -> None:
        while self._listeners:
            self._listeners.pop()()
        if self._cancel_window_check:
            self._cancel_window_check()
        if self._replan:
            self._replan.cancel()

    @override
    async def async_cycle(self, now: float) -> None:
        controller = self.controller
        controller.set_control(self.scope.in_control)
        self._sense(now)
        self._record(now)
        try:
            ask = controller.question(now, self.scope.past(), self.scope.outlook)
            controller.take_advice(await self.async_consult(lambda _: ask()), now)
        finally:
            if self._listeners and self.home.ready:
                self._act()
        report_problems(self.scope, controller.room, self.home.dispatcher.scheduler)

    @override
    async def async_hand_back(self) -> None:
        now = time.time()
        # When the home is removed, a new dispatcher makes this last write.
        self.controller.driver.scheduler = self.home.dispatcher.scheduler
        self._observe_all(now)
        self.controller.hand_back(now)
        self.home.dispatcher.send_due()
        self.scope.save()

    async def async_consult[T](self, ask: Callable[[Advisor], T]) -> T:
        """Use the advisor, which takes one caller at a time and mustn't hold up the event loop."""
        advisor = self.controller.advisor

        def in_worker() -> tuple[T, dict[str, Any]]:
            return ask(advisor), advisor.stored()

        async with self._advisor_lock:
            answer, self._advisor_state = await async_compute(self.hass, in_worker)
        return answer

    async def async_teach(self, change: Callable[[Advisor], object]) -> None:
        """Change what the advisor knows, and act on it at once."""
        await self.async_consult(change)
        await self._async_obey()

    async def async_set_thrift(self, thrift: float) -> None:
        self.controller.settings = replace(self.controller.settings, thrift=thrift)
        await self._async_obey()

    async def async_resume(self) -> None:
        self.controller.resume()
        await self._async_obey()

    async def async_correct(self, wanted: Setting) -> None:
        commands = self.controller.correct(wanted, time.time())
        self._act()
        await self.home.dispatcher.async_request(*commands)

    async def async_switch_mode(self, mode: str | None) -> None:
        able = [name for name in self.thermostats if takes_mode(self.hass.states.get(name), mode)]
        await self.home.dispatcher.async_request(*self.controller.switch_mode(mode, able, time.time()))
        self._observe_all(time.time())

    async def _async_obey(self) -> None:
        self.scope.save()
        self.controller.driver.hurry()
        await self._async_cycle_now()

    async def _async_cycle_now(self) -> None:
        if self.home.ready:
            await self.async_cycle(time.time())
        self.scope.notify()

    def _replan_soon(self) -> None:
        if self._replan is None or self._replan.done():
            self._replan = self.home.entry.async_create_task(
                self.hass, self._async_cycle_now(), eager_start=False
            )

    @callback
    def _on_thermostat(self, event: Event[EventStateChangedData]) -> None:
        now, controller = time.time(), self.controller
        ways = controller.room.setting.keys()
        report = read_thermostat(self.hass, event.data["new_state"])
        self._sense(now)
        if controller.observe(
            event.data["entity_id"], report, self.home.dispatcher.origin(event.context), now
        ):
            if controller.room.setting.keys() != ways:
                self._replan_soon()
            self._act()
        else:
            self.home.dispatcher.send_due()
            self.scope.notify()

    @callback
    def _on_sensor(self, event: Event[EventStateChangedData]) -> None:
        entity_id, room = event.data["entity_id"], self.controller.room
        someone_was_home = room.sensors.someone_home
        self._sense(time.time())
        if room.sensors.someone_home != someone_was_home:
            self._replan_soon()
        if entity_id not in self._windows:
            self.scope.notify()
            return
        if self._cancel_window_check:
            self._cancel_window_check()
        check = HassJob(self._on_window_still_open, cancel_on_shutdown=True)
        self._cancel_window_check = async_call_later(self.hass, WINDOW_DELAY, check)
        self._act()

    @callback
    def _on_window_still_open(self, _now: datetime) -> None:
        self._cancel_window_check = None
        self._act()

    @callback
    def _on_call(self, event: Event) -> None:
        data, origin = event.data["service_data"], self.home.dispatcher.origin(event.context)
        if origin is Origin.US:
            return
        called = called_entities(self.hass, data, self.thermostats)
        for name, thermostat in self.controller.room.thermostats.items():
            if name in called and thermostat.report:
                setting = setting_in(data, list(thermostat.setting), thermostat.report.dial)
                self.controller.announce(name, setting, origin, time.time())

    def _observe_all(self, now: float) -> None:
        for name in self.thermostats:
            state = self.hass.states.get(name)
            origin = self.home.dispatcher.origin(state.context) if state else Origin.DEVICE
            self.controller.observe(name, read_thermostat(self.hass, state), origin, now)

    def _sense(self, now: float) -> None:
        room, home = self.scope, self.home
        states = filter(None, map(self.hass.states.get, [self._sensor] if self._sensor else self.thermostats))
        sensors = Sensors(
            temperature=room.value(Channel.TEMPERATURE),
            reported_at=max((state.last_reported_timestamp for state in states), default=math.inf),
            outdoor_temperature=home.value(Channel.OUTDOOR_TEMPERATURE),
            someone_home=home.flag(Channel.SOMEONE_HOME),
            motion=room.flag(Channel.MOTION),
            window_open=room.flag(Channel.WINDOW) if self._windows else False,
        )
        self.controller.room.sense(sensors, now)

    def _record(self, now: float) -> None:
        if self.scope.is_recording(now):
            for channel, value in self.controller.room.channels(now).items():
                self.scope.record(channel, value)

    def _act(self) -> None:
        now = time.time()
        self._sense(now)
        self.controller.steer(now)
        self.home.dispatcher.send_due()
        self._record(now)
        # What the advisor has learned can wait an hour, which spares a memory card.
        if (state := (self.controller.stored(), now // HOUR)) != self._saved:
            self._saved = state
            self.scope.save()
            self.home.save()
        self.scope.notify()


@callback
def _sets_a_temperature(data: Mapping[str, Any]) -> bool:
    return bool(data["domain"] == Platform.CLIMATE and data["service"] == SERVICE_SET_TEMPERATURE)
