"""A button for each room that ends a hold and returns to the plan."""

from typing import override

from homeassistant.components.button import ButtonEntity, ButtonEntityDescription
from homeassistant.core import HomeAssistant
from homeassistant.helpers.entity_platform import AddConfigEntryEntitiesCallback

from .entity import HearthwiseEntity, async_add_gently
from .runtime.home import HearthwiseConfigEntry
from .runtime.room import Room
from .tasks.climate import ClimateTask

PARALLEL_UPDATES = 0

_DESCRIPTION = ButtonEntityDescription(key="resume", translation_key="resume")


async def async_setup_entry(
    hass: HomeAssistant, entry: HearthwiseConfigEntry, async_add_entities: AddConfigEntryEntitiesCallback
) -> None:
    await async_add_gently(async_add_entities, map(Resume, entry.runtime_data.room_tasks(ClimateTask)))


class Resume(HearthwiseEntity[Room], ButtonEntity):
    def __init__(self, task: ClimateTask) -> None:
        super().__init__(task.scope, _DESCRIPTION)
        self._task = task

    @override
    async def async_press(self) -> None:
        await self._task.async_resume()
