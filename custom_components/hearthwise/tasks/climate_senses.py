"""Keep a room's climate controller told of its thermostats, its sensors and other people's calls."""

import math
import time
from collections.abc import Callable, Mapping
from datetime import datetime
from typing import Any

from homeassistant.components.climate.const import SERVICE_SET_TEMPERATURE
from homeassistant.const import EVENT_CALL_SERVICE, Platform
from homeassistant.core import CALLBACK_TYPE, Event, EventStateChangedData, HassJob, callback
from homeassistant.helpers.event import async_call_later, async_track_state_change_event

from .. import const
from ..core.control.authorship import Origin
from ..core.control.thermostat.controller import Controller
from ..core.control.thermostat.senses import WINDOW_DELAY, Sensors
from ..core.history.log import Channel
from ..home.calls import called_entities
from ..home.thermostats import read_thermostat, setting_in
from ..runtime.room import Room


class ClimateSenses:
    """It calls `act` when the thermostats may need a command, and `replan` when the plan is out of date."""

    def __init__(
        self, room: Room, controller: Controller, act: Callable[[], None], replan: Callable[[], None]
    ) -> None:
        self._hass, self._home, self._room = room.hass, room.home, room
        self._controller, self._act, self._replan = controller, act, replan
        self._thermostats: list[str] = room.options[const.CONF_THERMOSTATS]
        self._sensor: str | None = room.options.get(const.CONF_TEMPERATURE_SENSOR)
        self._windows: list[str] = room.options.get(const.CONF_WINDOWS, [])
        self._listeners: list[CALLBACK_TYPE] = []
        self._cancel_window_check: CALLBACK_TYPE | None = None

    def start(self, now: float) -> None:
        self.read_sensors(now)
        self.read_thermostats(now)
        people = self._home.options.get(const.CONF_PEOPLE, ())
        sensors = [*filter(None, [self._sensor]), *self._windows, *people]
        self._listeners = [
            async_track_state_change_event(self._hass, self._thermostats, self._on_thermostat),
            async_track_state_change_event(self._hass, sensors, self._on_sensor),
            self._hass.bus.async_listen(EVENT_CALL_SERVICE, self._on_call, _sets_a_temperature),
        ]

    def stop(self) -> None:
        while self._listeners:
            self._listeners.pop()()
        if self._cancel_window_check:
            self._cancel_window_check()

    def read_thermostats(self, now: float) -> None:
        for name in self._thermostats:
            state = self._hass.states.get(name)
            origin = self._home.dispatcher.origin(state.context) if state else Origin.DEVICE
            self._controller.observe(name, read_thermostat(self._hass, state), origin, now)

    def read_sensors(self, now: float) -> None:
        room, home = self._room, self._home
        thermometers = [self._sensor] if self._sensor else self._thermostats
        states = filter(None, map(self._hass.states.get, thermometers))
        sensors = Sensors(
            temperature=room.value(Channel.TEMPERATURE),
            reported_at=max((state.last_reported_timestamp for state in states), default=math.inf),
            outdoor_temperature=home.value(Channel.OUTDOOR_TEMPERATURE),
            someone_home=home.flag(Channel.SOMEONE_HOME),
            motion=room.flag(Channel.MOTION),
            window_open=room.flag(Channel.WINDOW) if self._windows else False,
        )
        self._controller.room.sense(sensors, now)

    @callback
    def _on_thermostat(self, event: Event[EventStateChangedData]) -> None:
        now, controller, dispatcher = time.time(), self._controller, self._home.dispatcher
        ways = controller.room.setting.keys()
        report = read_thermostat(self._hass, event.data["new_state"])
        self.read_sensors(now)
        if controller.observe(event.data["entity_id"], report, dispatcher.origin(event.context), now):
            if controller.room.setting.keys() != ways:
                self._replan()
            self._act()
        else:
            dispatcher.send_due()
            self._room.notify()

    @callback
    def _on_sensor(self, event: Event[EventStateChangedData]) -> None:
        state = self._controller.room
        someone_was_home = state.sensors.someone_home
        self.read_sensors(time.time())
        if state.sensors.someone_home != someone_was_home:
            self._replan()
        if event.data["entity_id"] not in self._windows:
            self._room.notify()
            return
        if self._cancel_window_check:
            self._cancel_window_check()
        check = HassJob(self._on_window_still_open, cancel_on_shutdown=True)
        self._cancel_window_check = async_call_later(self._hass, WINDOW_DELAY, check)
        self._act()

    @callback
    def _on_window_still_open(self, _now: datetime) -> None:
        self._cancel_window_check = None
        self._act()

    @callback
    def _on_call(self, event: Event) -> None:
        if (origin := self._home.dispatcher.origin(event.context)) is Origin.US:
            return
        data = event.data["service_data"]
        called = called_entities(self._hass, data, self._thermostats)
        for name, thermostat in self._controller.room.thermostats.items():
            if name in called and thermostat.report:
                setting = setting_in(data, list(thermostat.setting), thermostat.report.dial)
                if self._controller.announce(name, setting, origin, time.time()):
                    self._act()


@callback
def _sets_a_temperature(data: Mapping[str, Any]) -> bool:
    return bool(data["domain"] == Platform.CLIMATE and data["service"] == SERVICE_SET_TEMPERATURE)
