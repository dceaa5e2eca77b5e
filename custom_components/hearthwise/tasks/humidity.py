"""Keep a room's humidity: listen to its sensor and devices, plan, and hand commands to the scheduler."""

import math
import time
from collections.abc import Iterator, Mapping
from dataclasses import replace
from typing import TYPE_CHECKING, Any, override

import numpy as np
from homeassistant.core import CALLBACK_TYPE, Event, EventStateChangedData, State, callback
from homeassistant.helpers.event import async_track_state_change_event

from .. import const
from ..core.arrays import Booleans, Floats
from ..core.control.authorship import Cause, Origin
from ..core.control.commands import Command, Priority
from ..core.control.humidity.controller import Advice, HumidityController, Reason
from ..core.control.humidity.plan import Planner, plan_edges
from ..core.control.humidity.ways import Way
from ..core.control.thermostat.household import HOLD_SECONDS
from ..core.history.log import Channel
from ..home.probes import Probe
from ..runtime.room import Room
from ..runtime.task import Target, Task
from ..runtime.worker import async_compute
from .humidity_channels import Channels
from .humidity_devices import THEIRS, Device, Switched, is_hygrostat
from .humidity_hygrostat import Hygrostat
from .humidity_senses import Senses

if TYPE_CHECKING:
    from ..runtime.home import Home

_OPTIONS = {Way.HUMIDIFY: const.CONF_HUMIDIFIERS, Way.DRY: const.CONF_DEHUMIDIFIERS}


def _device(entity_id: str, way: Way, stored: Mapping[str, Any]) -> Device:
    return (Hygrostat if is_hygrostat(entity_id) else Switched)(entity_id, way, stored)


class HumidityTask(Task[Room]):
    """The controller says what one way's devices should do. This sees to who has the say over each."""

    key = "humidity"
    device_options = tuple(_OPTIONS.values())

    def __init__(self, home: "Home", scope: Room, stored: Mapping[str, Any]) -> None:
        super().__init__(home, scope, stored)
        self.devices = {
            entity_id: _device(entity_id, way, stored.get("devices", {}).get(entity_id, {}))
            for way, option in _OPTIONS.items()
            for entity_id in scope.options.get(option, ())
        }
        ways = dict.fromkeys(device.way for device in self.devices.values())
        glazing = scope.options.get(const.CONF_GLAZING, "double")
        self.controller = HumidityController(ways, home.place.time_zone, glazing, stored)
        self.senses = Senses(scope, list(self.devices.values()))
        self.enabled: bool = stored.get("enabled", True)
        self.advice: Advice | None = None
        self._channels = Channels(scope, list(self.devices.values()))
        self._planner = Planner(home.place.time_zone, glazing)
        self._plain_until: float = stored.get("plain_until", 0.0)  # a new wish is followed as it was given
        self._someone_was_home: bool | None = None
        self._wanted: dict[str, list[Command]] = {}
        self._stop_listening: CALLBACK_TYPE | None = None

    @override
    def probes(self) -> Iterator[Probe]:
        return self._channels.probes()

    @override
    def reviewed(self, recorded: Mapping[str, Floats], in_control: Booleans) -> Mapping[str, Floats]:
        return self._channels.reviewed(recorded, in_control)

    @override
    def targets(self) -> Iterator[Target]:
        return self._channels.targets()

    @override
    def stored(self) -> dict[str, Any]:
        return self.controller.stored() | {
            "devices": {entity_id: device.stored() for entity_id, device in self.devices.items()},
            "enabled": self.enabled,
            "plain_until": self._plain_until,
        }

    @override
    def diagnostics(self) -> dict[str, Any]:
        model = self._planner.model
        return {
            "way": self.controller.way,
            "limit": self.advice and self.advice.limit,
            "model": model and {"rates": model.rates.tolist(), "gains": dict(model.gains)},
        }

    @property
    def held_until(self) -> float | None:
        until = max(device.held_until for device in self.devices.values())
        return until if until > time.time() else None

    @property
    def reason(self) -> Reason | None:
        if self.advice is None:
            return None
        reachable = [one for one in self.devices.values() if one.way is self.advice.way and one.available]
        if self.held_until:
            return Reason.HELD
        if not reachable:
            return Reason.NO_DEVICE
        if not self.enabled or all(device.switched_off for device in reachable):
            return Reason.SWITCHED_OFF
        return self.advice.reason

    def wish(self, now: float) -> float:
        """Return the one wish, or the middle between the two."""
        return float(np.mean([wish.now(now) for wish in self.controller.wishes.values()]))

    @override
    async def async_start(self) -> None:
        for device in self.devices.values():
            self.home.dispatcher.scheduler.set_rules(device.entity_id, device.rules)
            self._see(device, self.hass.states.get(device.entity_id), Origin.DEVICE, time.time())
        watched = [*self.devices, *self.senses.entity_ids]
        self._stop_listening = async_track_state_change_event(self.hass, watched, self._on_change)

    @override
    async def async_cycle(self, now: float) -> None:
        self._channels.read_wishes(self.controller.wishes, now)
        room, controller = self.senses.read(now), self.controller
        if math.isnan(room.humidity):
            self.scope.record(Channel.HUMIDITY, math.nan)
        if self._someone_was_home and room.someone_home is False:
            self._end_holds()
        self._someone_was_home = room.someone_home

        plan = controller.plan
        if now >= self._plain_until and not (plan and plan.is_fresh(now, controller.way, room.someone_home)):
            wanted = controller.wanted(plan_edges(now)[:-1])
            inputs = (wanted, room.humidity, room.someone_home, self.scope.past(), self.scope.outlook)
            plan = await async_compute(self.hass, self._planner.plan, now, controller.way, *inputs)
            controller.plan = plan if now >= self._plain_until else None
        self._act(time.time())

    async def async_set_wish(self, humidity: float) -> None:
        """Take a person's wish. A room with both kinds of device moves its band as a whole."""
        now = time.time()
        shift = humidity - self.wish(now)
        for way, wish in self.controller.wishes.items():
            self._teach(way, wish.now(now) + shift, now)
        self._end_holds()
        await self._async_obey(now)

    async def async_set_enabled(self, enabled: bool) -> None:
        self.enabled = enabled
        self._end_holds()
        for device in self.devices.values():
            if enabled and self.scope.in_control:
                device.release()
        await self._async_obey(time.time())

    @override
    async def async_hand_back(self) -> None:
        """Stop the switched devices, and leave the others on the household's wish."""
        now = time.time()
        for device in self.devices.values():
            self.home.dispatcher.scheduler.withdraw(device.entity_id)
            device.state = self.hass.states.get(device.entity_id)  # we may have stopped listening
            if device.available and device.held_until <= now:
                wish = self.controller.wishes[device.way].now(now)
                self.home.dispatcher.submit(*device.hand_back(wish, resume=self.enabled))
            device.forget_control()
        self._wanted.clear()
        self.scope.save()

    @override
    async def async_stop(self) -> None:
        """Nothing would stop a switched device while we are gone."""
        if self._stop_listening:
            self._stop_listening()
        for device in self.devices.values():
            device.state = self.hass.states.get(device.entity_id)
            if self.scope.in_control and isinstance(device, Switched) and device.held_until <= time.time():
                self._send(device, device.stop(Priority.PERSON))

    @callback
    def _on_change(self, event: Event[EventStateChangedData]) -> None:
        now = time.time()
        if device := self.devices.get(event.data["entity_id"]):
            self._see(device, event.data["new_state"], self.home.dispatcher.origin(event.context), now)
        if self.advice:
            self._act(now)
            self.scope.notify()

    def _see(self, device: Device, state: State | None, origin: Origin, now: float) -> None:
        scheduler, in_control = self.home.dispatcher.scheduler, self.scope.in_control
        switched = device.see(state, origin, now)
        turned = device.see_dial(origin, now) if isinstance(device, Hygrostat) else Cause.UNCHANGED
        if device.available:
            scheduler.note_running(device.entity_id, device.running, now)
        if {switched, turned} - {Cause.UNCHANGED, Cause.ECHO}:
            scheduler.forget_sent(device.entity_id)

        wish = self.controller.wishes[device.way]
        if turned in THEIRS and wish.settled and isinstance(device, Hygrostat):
            self._teach(device.way, device.target, now)
        if in_control and switched in THEIRS and isinstance(device, Switched):
            # Ending a run of their own says nothing against ours.
            device.left_off = not device.on and device.held_until <= now
            if device.on and switched is Cause.PERSON and device.held_until <= now:
                wish.hint(self.senses.humidity(now), now)
        if in_control and (switched in THEIRS or turned is Cause.PERSON):
            device.held_until = 0.0 if device.switched_off else now + HOLD_SECONDS
        if {switched, turned} != {Cause.UNCHANGED}:
            self.scope.save()

    def _teach(self, way: Way, humidity: float, now: float) -> None:
        self.controller.wishes[way].teach(humidity, now)
        self.controller.plan, self._plain_until = None, now + HOLD_SECONDS

    def _end_holds(self) -> None:
        for device in self.devices.values():
            device.held_until = 0.0
        self.scope.save()

    async def _async_obey(self, now: float) -> None:
        """Act on a person's request at once, and raise if a device refuses."""
        commands = []
        for device, needed in self._decide(now, exactly=True):
            self.home.dispatcher.scheduler.withdraw(device.entity_id)
            self._wanted[device.entity_id] = needed
            commands += [replace(command, priority=Priority.PERSON) for command in needed]
        self.scope.notify()
        await self.home.dispatcher.async_request(*commands)

    def _act(self, now: float) -> None:
        for device, commands in self._decide(now, exactly=False):
            self._send(device, commands)

    def _decide(self, now: float, *, exactly: bool) -> Iterator[tuple[Device, list[Command]]]:
        room = self.senses.read(now)
        self.advice = advice = self.controller.decide(now, room, self.scope.past())
        if not self.scope.in_control:
            return
        others = [device for device in self.devices.values() if device.way is not advice.way]
        for device in self.devices.values():
            device.failing = self.home.dispatcher.scheduler.failures(device.entity_id) > 0
            untouchable = device.held_until > now or device.switched_off or not device.available
            if untouchable or not self.controller.wishes[device.way].settled:
                yield device, []
            elif not self.enabled or device.way is not advice.way:
                yield device, device.stop(Priority.SAFETY)
            elif any(other.running or (other.may_be_on and not device.on) for other in others):
                # The other way is about to be stopped, unless a person has started it.
                against = any(other.running and other.held_until > now for other in others)
                yield device, device.stop(Priority.SAFETY) if against else []
            else:
                yield device, device.commands(advice, room.humidity, exactly=exactly)

    def _send(self, device: Device, commands: list[Command]) -> None:
        dispatcher, before = self.home.dispatcher, self._wanted.get(device.entity_id)
        self._wanted[device.entity_id] = commands
        if before and commands != before:
            dispatcher.scheduler.withdraw(device.entity_id)
        if commands:
            self.scope.save()
            dispatcher.submit(*commands)
