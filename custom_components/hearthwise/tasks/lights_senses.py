"""Turn states into what a room's light controller sees. Live states and recorded ones take the same path."""

import math
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass
from typing import Any

from homeassistant.components.light.const import (
    ATTR_BRIGHTNESS,
    ATTR_SUPPORTED_COLOR_MODES,
    COLOR_MODES_BRIGHTNESS,
)
from homeassistant.const import ATTR_ENTITY_ID, ATTR_GROUP_ENTITIES, Platform
from homeassistant.core import HomeAssistant, State, split_entity_id
from homeassistant.helpers import entity_registry as er

from ..const import CONF_ALARM, CONF_ILLUMINANCE_SENSOR, CONF_MOTION_SENSORS, DOMAIN
from ..core.control.authorship import Origin
from ..core.control.conflicts import against_lighting
from ..core.control.lights.controller import Hold, LightController
from ..core.control.lights.lamp import Change, Lamp
from ..core.control.lights.learner import LightLearner
from ..core.control.lights.scene import Scene
from ..home.readings import is_on, measurement
from ..runtime.room import Room

FULL_BRIGHTNESS = 255


def find_lamps(hass: HomeAssistant, entity_ids: Iterable[str]) -> list[str]:
    """Return the lights and switches behind these entities. Switching a group would switch all of it."""
    registry = er.async_get(hass)
    lamps, queue = [], list(dict.fromkeys(entity_ids))
    for entity_id in queue:
        attributes: Mapping[str, Any] = state.attributes if (state := hass.states.get(entity_id)) else {}
        members = attributes.get(ATTR_GROUP_ENTITIES) or attributes.get(ATTR_ENTITY_ID)
        if members and isinstance(members, list | tuple | set):
            queue += sorted(set(members) - set(queue))
        elif split_entity_id(entity_id)[0] in (Platform.LIGHT, Platform.SWITCH):
            entry = registry.async_get(entity_id)
            if not entry or entry.platform != DOMAIN:
                lamps.append(entity_id)
    return sorted(lamps)


def can_dim(state: State | None) -> bool:
    modes = state.attributes.get(ATTR_SUPPORTED_COLOR_MODES) if state else None
    return not COLOR_MODES_BRIGHTNESS.isdisjoint(modes or ())


@dataclass(frozen=True)
class Request:
    """What the household has asked of some lamps. Their states may take long to show it."""

    lamps: Collection[str]
    on: bool | None  # None toggles
    with_brightness: bool = False
    fade: float = 0.0


class LightSenses:
    """A room's lamps and sensors, and the controller that they feed."""

    def __init__(self, room: Room, lamp_ids: list[str], stored: Mapping[str, Any]) -> None:
        self.lamps = {lamp: Lamp(stored.get("lamps", {}).get(lamp)) for lamp in lamp_ids}
        self.dimmable: set[str] = set()
        self.learner = LightLearner(lamp_ids, room.home.place, stored.get("learner"))
        self.controller = LightController(self.learner, self.dimmable, stored.get("controller"))
        self.learner.see_lamps(0.0, self.scene, Change.OURS)
        self._motion = dict.fromkeys(room.options.get(CONF_MOTION_SENSORS, ()), math.nan)
        self._lux_sensor = room.options.get(CONF_ILLUMINANCE_SENSOR)
        self._alarm = room.home.options.get(CONF_ALARM)
        self.entity_ids = [*filter(None, (self._alarm, self._lux_sensor)), *self._motion, *self.lamps]

    def stored(self) -> dict[str, Any]:
        return {
            "lamps": {entity_id: lamp.stored() for entity_id, lamp in self.lamps.items()},
            "learner": self.learner.stored(),
            "controller": self.controller.stored(),
        }

    @property
    def scene(self) -> Scene:
        return {entity_id: lamp.level for entity_id, lamp in self.lamps.items() if lamp.level}

    def see(self, now: float, entity_id: str, state: State | None, origin: Origin) -> Change | None:
        """Take a new state. Return why the lamps changed, if they did."""
        if entity_id in self._motion:
            self._motion[entity_id] = is_on(state)
            known = [value for value in self._motion.values() if not math.isnan(value)]
            self.controller.is_partly_blind = len(known) < len(self._motion)
            self.controller.see_motion(now, any(known) if known else None)
        elif entity_id == self._lux_sensor:
            self.learner.meter.see_reading(now, measurement(state))
        elif entity_id == self._alarm:
            self.controller.allow_switching_on(not against_lighting(state.state if state else None))
        elif lamp := self.lamps.get(entity_id):
            if can_dim(state):
                self.dimmable.add(entity_id)
            return self._pass_on(now, lamp.report(now, self._level(entity_id, state), origin))
        return None

    def hear(self, now: float, request: Request, origin: Origin) -> bool:
        """Take a call of the household's. Return whether it settles anything."""
        if not request.lamps:
            return False
        before, is_lighting = self.scene, False
        for lamp in (self.lamps[entity_id] for entity_id in request.lamps):
            if not lamp.level if request.on is None else request.on:
                lamp.announce_on(now, with_brightness=request.with_brightness)
                is_lighting = True
            else:
                lamp.announce_off(now, request.fade)
        if self.scene.keys() != before.keys():
            self.controller.see_lamps(now, self.scene, Change.SWITCHED, request.fade)
        elif not before and not is_lighting:
            self.controller.touch(now, Hold.OFF)
        elif is_lighting and (request.with_brightness or not before or origin is Origin.USER):
            hold = Hold.LEVEL if request.with_brightness or before else Hold.ON
            self.controller.touch(now, hold, adjusting=bool(before) and origin is not Origin.USER)
        else:
            return False
        return True

    def check_lamps(self, now: float) -> list[Change]:
        return list(filter(None, (self._pass_on(now, lamp.check(now)) for lamp in self.lamps.values())))

    def _pass_on(self, now: float, change: Change | None) -> Change | None:
        if change:
            self.controller.see_lamps(now, self.scene, change)
        return change

    def _level(self, entity_id: str, state: State | None) -> float | None:
        if state is None or math.isnan(lit := is_on(state)):
            return None
        if not lit or entity_id not in self.dimmable:
            return lit
        # The recorder keeps no brightness, and some lamps report theirs late.
        brightness = state.attributes.get(ATTR_BRIGHTNESS)
        return round(min(brightness / FULL_BRIGHTNESS, 1.0), 3) if brightness else math.nan
