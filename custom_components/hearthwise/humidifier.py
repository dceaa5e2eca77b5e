"""A humidifier entity for each room that has a humidifier or a dehumidifier."""

import math
import time
from typing import Any, override

from homeassistant.components.humidifier import HumidifierEntity, HumidifierEntityDescription
from homeassistant.components.humidifier.const import HumidifierAction, HumidifierDeviceClass
from homeassistant.core import HomeAssistant
from homeassistant.helpers.entity_platform import AddConfigEntryEntitiesCallback
from homeassistant.util import dt as dt_util

from .core.control.humidity.controller import Reason
from .core.control.humidity.ways import Way
from .core.control.humidity.wish import HIGHEST, LOWEST
from .entity import HearthwiseEntity, async_add_gently
from .runtime.home import HearthwiseConfigEntry
from .runtime.room import Room
from .tasks.humidity import HumidityTask

PARALLEL_UPDATES = 0

_ACTIONS = {Way.HUMIDIFY: HumidifierAction.HUMIDIFYING, Way.DRY: HumidifierAction.DRYING}


async def async_setup_entry(
    hass: HomeAssistant, entry: HearthwiseConfigEntry, async_add_entities: AddConfigEntryEntitiesCallback
) -> None:
    await async_add_gently(async_add_entities, map(RoomHumidity, entry.runtime_data.room_tasks(HumidityTask)))


class RoomHumidity(HearthwiseEntity[Room], HumidifierEntity):
    """Its target is the household's wish, and setting it is a person's correction."""

    _attr_min_humidity = LOWEST
    _attr_max_humidity = HIGHEST
    _unrecorded_attributes = frozenset({"planned_humidity", "safe_limit"})

    def __init__(self, task: HumidityTask) -> None:
        humidifies = Way.HUMIDIFY in task.controller.wishes
        kind = HumidifierDeviceClass.HUMIDIFIER if humidifies else HumidifierDeviceClass.DEHUMIDIFIER
        description = HumidifierEntityDescription(
            key="humidity", translation_key="humidity", device_class=kind
        )
        super().__init__(task.scope, description)
        self._task = task

    @property
    @override
    def available(self) -> bool:
        return any(device.available for device in self._task.devices.values())

    @property
    @override
    def is_on(self) -> bool:
        return self._task.enabled and self._task.reason is not Reason.SWITCHED_OFF

    @property
    @override
    def action(self) -> HumidifierAction:
        running = (_ACTIONS[device.way] for device in self._task.devices.values() if device.running)
        return next(running, HumidifierAction.IDLE)

    @property
    @override
    def current_humidity(self) -> float | None:
        humidity = self._task.senses.humidity(time.time())
        return None if math.isnan(humidity) else humidity

    @property
    @override
    def target_humidity(self) -> float:
        return round(self._task.wish(time.time()))

    @property
    @override
    def extra_state_attributes(self) -> dict[str, Any]:
        advice, held_until = self._task.advice, self._task.held_until
        return {
            "reason": self._task.reason,
            "planned_humidity": advice and round(advice.target),
            "safe_limit": advice and round(advice.limit),
            "held_until": held_until and dt_util.utc_from_timestamp(held_until),
        }

    @override
    async def async_set_humidity(self, humidity: int) -> None:
        await self._task.async_set_wish(humidity)

    @override
    async def async_turn_on(self, **kwargs: Any) -> None:
        await self._task.async_set_enabled(True)

    @override
    async def async_turn_off(self, **kwargs: Any) -> None:
        await self._task.async_set_enabled(False)
