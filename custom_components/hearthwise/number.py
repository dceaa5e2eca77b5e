"""Each room's balance between comfort and savings."""

from typing import override

from homeassistant.components.number import NumberEntity, NumberEntityDescription, NumberMode
from homeassistant.const import PERCENTAGE, EntityCategory
from homeassistant.core import HomeAssistant
from homeassistant.helpers.entity_platform import AddConfigEntryEntitiesCallback

from .entity import HearthwiseEntity, async_add_gently
from .runtime.home import HearthwiseConfigEntry
from .runtime.room import Room
from .tasks.climate import ClimateTask

PARALLEL_UPDATES = 0

_DESCRIPTION = NumberEntityDescription(
    key="thrift",
    translation_key="thrift",
    entity_category=EntityCategory.CONFIG,
    mode=NumberMode.SLIDER,
    native_min_value=0,
    native_max_value=100,
    native_step=5,
    native_unit_of_measurement=PERCENTAGE,
)


async def async_setup_entry(
    hass: HomeAssistant, entry: HearthwiseConfigEntry, async_add_entities: AddConfigEntryEntitiesCallback
) -> None:
    await async_add_gently(async_add_entities, map(Thrift, entry.runtime_data.room_tasks(ClimateTask)))


class Thrift(HearthwiseEntity[Room], NumberEntity):
    """0 puts comfort first, and 100 savings."""

    def __init__(self, task: ClimateTask) -> None:
        super().__init__(task.scope, _DESCRIPTION)
        self._task = task

    @property
    @override
    def native_value(self) -> float:
        return round(100 * self._task.controller.settings.thrift)

    @override
    async def async_set_native_value(self, value: float) -> None:
        await self._task.async_set_thrift(value / 100)
