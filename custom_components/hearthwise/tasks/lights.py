"""A room's lights: listen, decide at once, and send through the dispatcher."""

import math
import time
from collections.abc import Iterable, Mapping
from typing import TYPE_CHECKING, Any, override

import numpy as np
from homeassistant.const import EVENT_CALL_SERVICE, STATE_UNAVAILABLE
from homeassistant.core import CALLBACK_TYPE, Event, EventStateChangedData, HassJob, State, callback
from homeassistant.helpers.event import async_call_later, async_track_state_change_event

from ..const import CONF_LIGHTS, CONF_MOTION_SENSORS
from ..core.control.authorship import Origin
from ..core.control.commands import Priority, Rules
from ..core.control.lights.controller import Move
from ..core.control.lights.lamp import Change
from ..core.control.lights.planner import plan_lights
from ..core.control.lights.reasons import Reason, reason_for
from ..core.control.prices import usual_price
from ..core.history.clock import HOUR, MINUTE
from ..core.history.log import Channel
from ..core.history.series import Kind
from ..home.probes import Probe
from ..home.readings import is_on
from ..runtime.room import Room
from ..runtime.task import Target, Task
from ..runtime.worker import async_compute
from .lights_calls import commands_for, is_lamp_call, overhear
from .lights_past import async_learn_from_recorder
from .lights_senses import LightSenses, Request, find_lamps

if TYPE_CHECKING:
    from ..runtime.home import Home

LIGHT = "light"
"""The channel of the share of the step that the household had the room lit."""

# The lamps of a group report one by one, and some report their brightness after their state.
_GATHERING_SECONDS = 1
_RULES = Rules(repeat_after=5 * MINUTE)


class LightsTask(Task[Room]):
    """The five-minute cycle only plans. Decisions follow from events and timers."""

    key = "lights"
    device_options = (CONF_LIGHTS,)

    def __init__(self, home: "Home", scope: Room, stored: Mapping[str, Any]) -> None:
        super().__init__(home, scope, stored)
        self.senses = LightSenses(scope, [], {})
        self.reason: Reason | None = None
        # Groups only show their members once Home Assistant has started.
        self._unstarted: Mapping[str, Any] | None = stored
        self._has_read_recorder: bool = stored.get("has_read_recorder", False)
        self._configured: list[str] = scope.options[CONF_LIGHTS]
        self._unsubscribe: list[CALLBACK_TYPE] = []
        self._cancel_timer: CALLBACK_TYPE | None = None
        self._timer_job = HassJob(self._on_timer, "hearthwise lights", cancel_on_shutdown=True)
        self._gathering_until = self._saved_at = 0.0
        self._planned_from: object = None

    @property
    def is_steered(self) -> bool:
        """Tell whether the lamps' being on may be our doing."""
        return self.scope.in_control and bool(self.scope.options.get(CONF_MOTION_SENSORS))

    @override
    def probes(self) -> Iterable[Probe]:
        return [Probe(LIGHT, self._configured, is_on, max)]

    @override
    def targets(self) -> Iterable[Target]:
        return [Target(LIGHT, Kind.LIGHT, self._configured)]

    @override
    def stored(self) -> dict[str, Any]:
        if self._unstarted is not None:
            return dict(self._unstarted)
        return self.senses.stored() | {"has_read_recorder": self._has_read_recorder}

    @override
    def diagnostics(self) -> dict[str, Any]:
        learner = self.senses.learner
        return {
            "lamps": {lamp: learner.meter.share.lux({lamp: 1.0}) for lamp in self.senses.lamps},
            "dimmable": sorted(self.senses.dimmable),
            "dimming_curve": learner.meter.share.curve,
            "measures_daylight": learner.is_measuring,
            "switch_ons_seen": learner.by_sky.switch_ons,
            "quiet_spells_seen": len(learner.spells),
        }

    @override
    async def async_start(self) -> None:
        self._attach(self._unstarted or {})
        self._unstarted = None
        followed = {*self.senses.entity_ids, *self._configured}
        self._unsubscribe = [
            async_track_state_change_event(self.hass, followed, self._on_state),
            self.hass.bus.async_listen(EVENT_CALL_SERVICE, self._on_call, event_filter=is_lamp_call),
        ]
        for lamp in self.senses.lamps:
            self.home.dispatcher.scheduler.set_rules(lamp, _RULES)

    @override
    async def async_stop(self) -> None:
        while self._unsubscribe:
            self._unsubscribe.pop()()
        self._wake_at(math.inf)

    @override
    async def async_cycle(self, now: float) -> None:
        if self.is_steered:
            self.scope.record(LIGHT, math.nan)
        if not self._has_read_recorder:
            learned = await async_learn_from_recorder(self.scope, self.senses, now)
            self._attach(self.senses.stored() | {"learner": learned})
            self._has_read_recorder, self._saved_at = True, 0.0
        if now - self._saved_at >= HOUR:
            self._saved_at = now
            self.scope.save()
        self.senses.learner.sky.cloud_coverage = self.home.value(Channel.CLOUD_COVERAGE)
        await self._async_plan(now)
        self.senses.controller.prepare(now)
        self._act(time.time())

    @override
    async def async_hand_back(self) -> None:
        """Leave lit lamps on, at the household's own brightness rather than our top-up."""
        self._withdraw()
        if scene := self.senses.controller.hand_back(time.time()):
            self.home.dispatcher.submit(*commands_for(self.senses, scene, None, Priority.PERSON, Change.OURS))

    async def async_turn_on(self, level: float | None, fade: float | None) -> None:
        """Do what a person asks of the room's light: to the lamps that are on, or else to the usual ones."""
        now, senses, wish = time.time(), self.senses, self.senses.controller.wish
        scene = dict.fromkeys(senses.scene or (wish.scene if wish else senses.lamps), math.nan)
        on_behalf = None
        if level is not None:
            scene = dict.fromkeys(scene, level)
        elif self.scope.in_control and not senses.scene:
            scene, on_behalf = scene | senses.controller.levels_on_request(now), Change.SWITCHED
        self._hear(now, Request(list(scene), True, level is not None))
        await self.home.dispatcher.async_request(
            *commands_for(self.senses, scene, fade, Priority.PERSON, on_behalf)
        )

    async def async_turn_off(self, fade: float | None) -> None:
        scene = dict.fromkeys(self.senses.lamps, 0.0)
        self._hear(time.time(), Request(list(scene), False, fade=fade or 0.0))
        await self.home.dispatcher.async_request(
            *commands_for(self.senses, scene, fade, Priority.PERSON, None)
        )

    def _attach(self, stored: Mapping[str, Any]) -> None:
        self.senses = LightSenses(self.scope, find_lamps(self.hass, self._configured), stored)
        for entity_id in self.senses.entity_ids:
            self.senses.see(time.time(), entity_id, self.hass.states.get(entity_id), Origin.DEVICE)

    async def _async_plan(self, now: float) -> None:
        learner, controller, outlook = self.senses.learner, self.senses.controller, self.home.outlook
        price = 1.0
        if outlook.price and (usual := usual_price(outlook, self.home.past())):
            price = round(float(np.nan_to_num(outlook.price.at(np.array(now)) / usual, nan=1.0)), 1)
        if (inputs := (learner.spells, int(learner.hour(now)) + 0.5, price)) != self._planned_from:
            controller.plan = await async_compute(self.hass, plan_lights, *inputs, controller.plan)
            self._planned_from = inputs

    @callback
    def _on_state(self, event: Event[EventStateChangedData]) -> None:
        now, entity_id, state = time.time(), event.data["entity_id"], event.data["new_state"]
        if entity_id in self._configured and self._has_other_members(state):
            self.home.reload()
        change = self.senses.see(now, entity_id, state, self.home.dispatcher.origin(event.context))
        if change and change is not Change.OURS:
            self._give_way(now)
        self._act(now, notify=entity_id in self.senses.lamps)

    def _has_other_members(self, state: State | None) -> bool:
        # An unavailable group shows no members, which is no news.
        states = [state, *map(self.hass.states.get, self._configured)]
        if any(one is None or one.state == STATE_UNAVAILABLE for one in states):
            return False
        return find_lamps(self.hass, self._configured) != list(self.senses.lamps)

    @callback
    def _on_call(self, event: Event) -> None:
        if (origin := self.home.dispatcher.origin(event.context)) is not Origin.US:
            self._hear(time.time(), overhear(self.hass, event.data, self.senses.lamps), origin)

    def _hear(self, now: float, request: Request, origin: Origin = Origin.USER) -> None:
        if self.senses.hear(now, request, origin):
            self._give_way(now)
            self._act(now, notify=True)

    def _give_way(self, now: float) -> None:
        self._withdraw()
        self._gathering_until = now + _GATHERING_SECONDS
        self.scope.save()

    def _withdraw(self) -> None:
        for lamp in self.senses.lamps:
            self.home.dispatcher.scheduler.withdraw(lamp)
            self.home.dispatcher.scheduler.forget_sent(lamp)

    @callback
    def _on_timer(self, _: object) -> None:
        self._cancel_timer = None
        self._act(time.time())

    def _act(self, now: float, *, notify: bool = False) -> None:
        senses, controller = self.senses, self.senses.controller
        if senses.check_lamps(now):
            self._give_way(now)
            notify = True
        if now < self._gathering_until:
            due = self._gathering_until
        else:
            if (move := controller.decide(now)) and self.scope.in_control:
                self._carry_out(now, move)
            due = controller.next_check(now) or math.inf
        self._wake_at(min([due, *(lamp.check_at() for lamp in senses.lamps.values())]))
        reason, self.reason = self.reason, reason_for(controller, now)
        if notify or reason is not self.reason:
            self.scope.notify()

    def _carry_out(self, now: float, move: Move) -> None:
        standing = self.senses.controller.standing(now)
        changes = {lamp: level for lamp, level in move.scene.items() if level != standing.get(lamp)}
        levels = changes if move.scene else dict.fromkeys(standing, 0.0)
        if commands := commands_for(self.senses, levels, move.fade, Priority.COMFORT, Change.OURS):
            self.senses.controller.carry_out(now, move)
            self.home.dispatcher.submit(*commands)

    def _wake_at(self, due: float) -> None:
        if self._cancel_timer:
            self._cancel_timer()
            self._cancel_timer = None
        if math.isfinite(due):
            self._cancel_timer = async_call_later(self.hass, max(due - time.time(), 0.01), self._timer_job)
