"""The base of all entities: each belongs to the home's device or to a room's."""

import asyncio
from collections.abc import Iterable
from typing import override

from homeassistant.helpers.device_registry import DeviceEntryType, DeviceInfo
from homeassistant.helpers.entity import Entity, EntityDescription
from homeassistant.helpers.entity_platform import AddConfigEntryEntitiesCallback

from .const import DOMAIN
from .core.history.log import HOME
from .runtime.scope import Scope


class HearthwiseEntity[S: Scope](Entity):
    """It writes its state whenever its scope notifies."""

    _attr_has_entity_name = True
    _attr_should_poll = False

    def __init__(self, scope: S, description: EntityDescription) -> None:
        self.scope = scope
        self.entity_description = description
        self._attr_unique_id = f"{scope.id}_{description.key}"
        self._attr_device_info = DeviceInfo(
            identifiers={(DOMAIN, scope.id)},
            name=scope.name,
            manufacturer="Hearthwise",
            entry_type=DeviceEntryType.SERVICE,
        )

    @override
    async def async_added_to_hass(self) -> None:
        self.async_on_remove(self.scope.add_listener(self.async_write_ha_state))


async def async_add_gently(add: AddConfigEntryEntitiesCallback, entities: Iterable[Entity]) -> None:
    """Add one at a time: Home Assistant would otherwise add a whole home without yielding the event loop."""
    for entity in entities:
        assert isinstance(entity, HearthwiseEntity)
        add([entity], config_subentry_id=None if entity.scope.id == HOME else entity.scope.id)
        await asyncio.sleep(0)
