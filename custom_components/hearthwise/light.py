"""A light entity for each room that has lights."""

import math
from statistics import fmean
from typing import Any, override

from homeassistant.components.light import LightEntity, LightEntityDescription
from homeassistant.components.light.const import (
    ATTR_BRIGHTNESS,
    ATTR_TRANSITION,
    ColorMode,
    LightEntityFeature,
)
from homeassistant.core import HomeAssistant
from homeassistant.helpers.entity_platform import AddConfigEntryEntitiesCallback

from .entity import HearthwiseEntity, async_add_gently
from .runtime.home import HearthwiseConfigEntry
from .runtime.room import Room
from .tasks.lights import LightsTask
from .tasks.lights_senses import FULL_BRIGHTNESS

PARALLEL_UPDATES = 0

_DESCRIPTION = LightEntityDescription(key="lights", translation_key="lights")


async def async_setup_entry(
    hass: HomeAssistant, entry: HearthwiseConfigEntry, async_add_entities: AddConfigEntryEntitiesCallback
) -> None:
    await async_add_gently(async_add_entities, map(RoomLights, entry.runtime_data.room_tasks(LightsTask)))


class RoomLights(HearthwiseEntity[Room], LightEntity):
    """It stands for the lamps that are on. Setting it is a person's action, in Watch mode too."""

    _attr_supported_features = LightEntityFeature.TRANSITION
    _unrecorded_attributes = frozenset({"off_delay"})

    def __init__(self, task: LightsTask) -> None:
        super().__init__(task.scope, _DESCRIPTION)
        self._task = task

    @property
    @override
    def available(self) -> bool:
        return any(lamp.available for lamp in self._task.senses.lamps.values())

    @property
    @override
    def is_on(self) -> bool:
        return bool(self._task.senses.scene)

    @property
    @override
    def color_mode(self) -> ColorMode:
        return ColorMode.BRIGHTNESS if self._task.senses.dimmable else ColorMode.ONOFF

    @property
    @override
    def supported_color_modes(self) -> set[ColorMode]:
        return {self.color_mode}

    @property
    @override
    def brightness(self) -> int | None:
        senses = self._task.senses
        levels = [
            one for lamp, one in senses.scene.items() if lamp in senses.dimmable and not math.isnan(one)
        ]
        return round(FULL_BRIGHTNESS * fmean(levels)) if levels else None

    @property
    @override
    def extra_state_attributes(self) -> dict[str, Any]:
        senses = self._task.senses
        return {
            "off_delay": None if senses.learner.moving is None else round(senses.controller.off_delay),
        }

    @override
    async def async_turn_on(self, **kwargs: Any) -> None:
        level = kwargs[ATTR_BRIGHTNESS] / FULL_BRIGHTNESS if ATTR_BRIGHTNESS in kwargs else None
        await self._task.async_turn_on(level, kwargs.get(ATTR_TRANSITION))

    @override
    async def async_turn_off(self, **kwargs: Any) -> None:
        await self._task.async_turn_off(kwargs.get(ATTR_TRANSITION))
