"""Run a room's climate controller: feed it states, ask its advisor in a worker, and send its commands."""

import asyncio
import time
from collections.abc import Callable, Iterable, Mapping
from dataclasses import asdict, replace
from typing import TYPE_CHECKING, Any, override

import numpy as np

from .. import const
from ..core.arrays import Booleans, Floats
from ..core.control.climate.advisor import Advisor
from ..core.control.climate.inputs import Direction
from ..core.control.outlook import Curve
from ..core.control.thermostat.controller import Controller
from ..core.control.thermostat.hindsight import WANTED_TEMPERATURE, reviewed
from ..core.control.thermostat.report import Setting
from ..core.history.clock import HOUR
from ..core.history.series import Kind
from ..home.probes import Probe
from ..home.thermostats import takes_mode, thermostat_probes
from ..runtime.room import Room
from ..runtime.task import Target, Task
from ..runtime.worker import async_compute
from .climate_repairs import report_problems
from .climate_senses import ClimateSenses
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
        settings, scheduler = settings_of(scope.options, stored.get("thrift")), home.dispatcher.scheduler
        self.controller = Controller(scope.id, self.thermostats, home.place, settings, scheduler, stored)
        self.controller.room.in_control = scope.in_control
        for thermostat in self.thermostats:
            scheduler.set_rules(thermostat, rules_of(scope, thermostat))
        self._advisor_lock = asyncio.Lock()
        self._advisor_state: dict[str, Any] | None = stored.get("advisor")
        self._saved: object = None
        self._senses = ClimateSenses(scope, self.controller, self._act, self._replan_soon)
        self._replan: asyncio.Task[None] | None = None

    @override
    def probes(self) -> Iterable[Probe]:
        has_sensor = bool(self.scope.options.get(const.CONF_TEMPERATURE_SENSOR))
        return thermostat_probes(self.hass, self.thermostats, has_sensor=has_sensor)

    @override
    def reviewed(self, recorded: Mapping[str, Floats], in_control: Booleans) -> Mapping[str, Floats]:
        return reviewed(recorded, in_control, turned_off=self.controller.room.is_turned_off(Direction.HEAT))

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
        self._senses.start(now)
        self._record(now)

    @override
    async def async_stop(self) -> None:
        self._senses.stop()
        if self._replan:
            self._replan.cancel()

    @override
    async def async_cycle(self, now: float) -> None:
        controller = self.controller
        controller.set_control(self.scope.in_control)
        self._senses.read_sensors(now)
        self._record(now)
        try:
            ask = controller.question(now, self.scope.past(), self.scope.outlook)
            controller.take_advice(await self.async_consult(lambda _: ask()), now)
        finally:
            if self.home.ready:
                self._act()
        report_problems(self.scope, controller.room, self.home.dispatcher.scheduler)

    @override
    async def async_hand_back(self) -> None:
        now = time.time()
        # When the home is removed, a new dispatcher makes this last write.
        self.controller.driver.scheduler = self.home.dispatcher.scheduler
        self._senses.read_thermostats(now)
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
        self._senses.read_thermostats(time.time())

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

    def _record(self, now: float) -> None:
        if self.scope.is_recording(now):
            for channel, value in self.controller.room.channels(now).items():
                self.scope.record(channel, value)

    def _act(self) -> None:
        now = time.time()
        self._senses.read_sensors(now)
        self.controller.steer(now)
        self.home.dispatcher.send_due()
        self._record(now)
        # What the advisor has learned can wait an hour, which spares a memory card.
        if (state := (self.controller.stored(), now // HOUR)) != self._saved:
            self._saved = state
            self.scope.save()
            self.home.save()
        self.scope.notify()
