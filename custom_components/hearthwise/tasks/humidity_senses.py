"""What a room's humidity depends on, read from the room and the home."""

import math
from collections.abc import Sequence

from ..const import CONF_ALARM, CONF_HUMIDITY_SENSOR, CONF_WINDOWS
from ..core.control.conflicts import is_armed_away
from ..core.control.humidity.controller import Conditions
from ..core.history.clock import HOUR, MINUTE
from ..core.history.log import STEP, Channel
from ..runtime.room import Room
from .humidity_devices import Device, Switched

_LONGEST_SILENCE = 6 * HOUR
_LONGEST_BLIND_RUN = 2 * HOUR
_COOLING_STEPS = 30 * MINUTE // STEP  # an air conditioner rests between its runs


class Senses:
    """It also decides when the humidity sensor counts as dead."""

    def __init__(self, room: Room, devices: Sequence[Device]) -> None:
        self._room = room
        self._devices = devices
        self._sensor: str | None = room.options.get(CONF_HUMIDITY_SENSOR)
        self._distrusted_report = -math.inf
        self.entity_ids: list[str] = [*filter(None, [self._sensor]), *room.options.get(CONF_WINDOWS, ())]
        """Those whose changes can't wait for the next cycle."""

    def humidity(self, now: float) -> float:
        humidity = self._room.value(Channel.HUMIDITY)
        return humidity if 0 < humidity <= 100 and not self._is_silent(now) else math.nan

    def read(self, now: float) -> Conditions:
        room, home = self._room, self._room.home
        panel = room.hass.states.get(home.options[CONF_ALARM]) if home.options.get(CONF_ALARM) else None
        cooled_lately = bool((room.past()[Channel.RUNNING][-_COOLING_STEPS:] < 0).any())
        return Conditions(
            humidity=self.humidity(now),
            temperature=room.value(Channel.TEMPERATURE),
            outdoor_temperature=home.value(Channel.OUTDOOR_TEMPERATURE),
            someone_home=False if panel and is_armed_away(panel.state) else home.flag(Channel.SOMEONE_HOME),
            window_open=room.value(Channel.WINDOW) > 0,
            cooling=cooled_lately or room.value(Channel.RUNNING) < 0,
            running=frozenset(device.way for device in self._devices if device.running),
        )

    def _is_silent(self, now: float) -> bool:
        """A working device moves the humidity, so a sensor that says nothing meanwhile is doubted sooner."""
        if not self._sensor or not (state := self._room.hass.states.get(self._sensor)):
            return False
        reported = state.last_reported_timestamp
        for device in self._devices:
            started = device.state.last_changed_timestamp if device.state and device.on else now
            if isinstance(device, Switched) and now - max(reported, started) >= _LONGEST_BLIND_RUN:
                self._distrusted_report = reported
        return reported == self._distrusted_report or now - reported > _LONGEST_SILENCE
