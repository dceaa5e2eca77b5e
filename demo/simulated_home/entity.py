"""What all simulated entities share."""

from typing import Any

from homeassistant.helpers.entity import Entity
from homeassistant.util import slugify

from .house import Room


class SimulatedEntity(Entity):
    """An entity that reads its state from the simulation."""

    _attr_should_poll = False

    def __init__(self, domain: str, name: str, room: Room | None = None) -> None:
        self.area = room and room.name
        self._attr_name = f"{room.name} {name}" if room else name
        self._attr_unique_id = slugify(self._attr_name)
        self.entity_id = f"{domain}.{self._attr_unique_id}"

    def recorded_attributes(self) -> dict[str, Any]:
        """Return the attributes that the recorder would keep."""
        attributes = {
            **(self.capability_attributes or {}),
            **(self.state_attributes or {}),
            "unit_of_measurement": self.unit_of_measurement,
            "device_class": self.device_class,
            "friendly_name": self._attr_name,
        }
        dropped = self._entity_component_unrecorded_attributes
        return {key: value for key, value in attributes.items() if value is not None and key not in dropped}
