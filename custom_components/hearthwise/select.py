"""Each room's mode: Watch or Control."""

from typing import override

from homeassistant.components.select import SelectEntity, SelectEntityDescription
from homeassistant.core import HomeAssistant
from homeassistant.helpers.entity_platform import AddConfigEntryEntitiesCallback

from .const import CONTROL, DEVICE_OPTIONS, MODE, WATCH
from .entity import HearthwiseEntity, async_add_gently
from .runtime.home import HearthwiseConfigEntry
from .runtime.room import Room

PARALLEL_UPDATES = 0

_DESCRIPTION = SelectEntityDescription(key=MODE, translation_key=MODE, options=[WATCH, CONTROL])


async def async_setup_entry(
    hass: HomeAssistant, entry: HearthwiseConfigEntry, async_add_entities: AddConfigEntryEntitiesCallback
) -> None:
    rooms = [room for room in entry.runtime_data.rooms.values() if any(map(room.options.get, DEVICE_OPTIONS))]
    await async_add_gently(async_add_entities, (ModeSelect(room, _DESCRIPTION) for room in rooms))


class ModeSelect(HearthwiseEntity[Room], SelectEntity):
    """In Watch mode, a room shows what it would do and sends nothing."""

    @property
    @override
    def current_option(self) -> str:
        return CONTROL if self.scope.in_control else WATCH

    @override
    async def async_select_option(self, option: str) -> None:
        await self.scope.async_set_control(option == CONTROL)

    @override
    async def async_will_remove_from_hass(self) -> None:
        # Disabling a room's device takes this switch away, so the room must not go on acting.
        if self.registry_entry and self.registry_entry.disabled:
            await self.scope.async_set_control(False)
