"""Calls to lamps: those that we make, and those that we overhear from the household."""

import math
import time
from collections.abc import Collection, Mapping
from functools import partial
from typing import Any

from homeassistant.components.light.const import ATTR_BRIGHTNESS, ATTR_TRANSITION
from homeassistant.const import (
    ATTR_DOMAIN,
    ATTR_SERVICE,
    ATTR_SERVICE_DATA,
    SERVICE_TOGGLE,
    SERVICE_TURN_OFF,
    SERVICE_TURN_ON,
    Platform,
)
from homeassistant.core import HomeAssistant, callback, split_entity_id

from ..core.control.commands import Command, Priority
from ..core.control.lights.lamp import Change
from ..home.calls import called_entities
from .lights_senses import FULL_BRIGHTNESS, LightSenses, Request, find_lamps

# A light that comes on long after the motion is worse than none.
_DEADLINE = 5
_OFF_AT_ZERO = (ATTR_BRIGHTNESS, "brightness_pct", "white")
_BRIGHTNESS_KEYS = {*_OFF_AT_ZERO, "brightness_step", "brightness_step_pct", "profile"}


def commands_for(
    senses: LightSenses,
    levels: Mapping[str, float],
    fade: float | None,
    priority: Priority,
    change: Change | None,
) -> list[Command]:
    """Without a `change`, the lamps' answers are left to count as the household's own doing."""
    commands = []
    for entity_id, level in levels.items():
        if not (lamp := senses.lamps[entity_id]).available:
            continue
        action, data = _call(entity_id, level, fade, dimmable=entity_id in senses.dimmable)
        expect = partial(lamp.expect, level=level, fade=fade or 0.0, change=change) if change else None
        commands.append(Command(entity_id, action, data, priority, time.time() + _DEADLINE, on_send=expect))
    return commands


def _call(entity_id: str, level: float, fade: float | None, *, dimmable: bool) -> tuple[str, dict[str, Any]]:
    """Return the action and its data. Home Assistant drops the transition for a light that has none."""
    domain = split_entity_id(entity_id)[0]
    data: dict[str, Any] = {ATTR_TRANSITION: fade} if domain == Platform.LIGHT and fade is not None else {}
    if dimmable and level and not math.isnan(level):
        data[ATTR_BRIGHTNESS] = max(round(level * FULL_BRIGHTNESS), 1)
    return f"{domain}.{SERVICE_TURN_ON if level else SERVICE_TURN_OFF}", data


@callback
def is_lamp_call(data: Mapping[str, Any]) -> bool:
    return data[ATTR_DOMAIN] in (Platform.LIGHT, Platform.SWITCH) and data[ATTR_SERVICE] in (
        SERVICE_TURN_ON,
        SERVICE_TURN_OFF,
        SERVICE_TOGGLE,
    )


def overhear(hass: HomeAssistant, call: Mapping[str, Any], lamps: Collection[str]) -> Request:
    data = call[ATTR_SERVICE_DATA]
    named = find_lamps(hass, called_entities(hass, data, lamps))
    on = {SERVICE_TURN_ON: True, SERVICE_TURN_OFF: False}.get(call[ATTR_SERVICE])
    if any(data.get(key) in (0, "0") for key in _OFF_AT_ZERO):
        on = False
    return Request(
        [lamp for lamp in named if lamp in lamps and split_entity_id(lamp)[0] == call[ATTR_DOMAIN]],
        on,
        not _BRIGHTNESS_KEYS.isdisjoint(data),
        float(data.get(ATTR_TRANSITION, 0)),
    )
