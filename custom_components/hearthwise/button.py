"""A button for each room that ends a hold and returns to the plan."""

from typing import override

from homeassistant.components.button import ButtonEntity, ButtonEntityDescription
from homeassistant.core import HomeAssistant
from homeassistant.helpers.entity_platform import AddConfigEntryEntitiesCallback

from .entity import HearthwiseEntity
from .runtime.home import HearthwiseConfigEntry
from .runtime.room import Room
from .tasks.climate import ClimateTask

PARALLEL_UPDATES = 0

_DESCRIPTION = ButtonEntityDescription(key="resume", translation_key="resume")


async def async_setup_entry(
    hass: HomeAssistant, entry: HearthwiseConfigEntry, async_add_entities: AddConfigEntryEntitiesCallback
) -> None:
    for room in entry.runtime_data.rooms.values():
        if task := room.task(ClimateTask):
            async_add_entities([Resume(task)], config_subentry_id=room.id)


class Resume(HearthwiseEntity[Room], ButtonEntity):
    def __init__(self, task: ClimateTask) -> None:
        super().__init__(task.scope, _DESCRIPTION)
        self._task = task

    @override
    async def async_press(self) -> None:
        await self._task.async_resume()
