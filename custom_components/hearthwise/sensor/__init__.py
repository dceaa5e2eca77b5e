"""The sensors. Each task's are in a file of their own."""

from homeassistant.core import HomeAssistant
from homeassistant.helpers.entity_platform import AddConfigEntryEntitiesCallback

from ..runtime.home import HearthwiseConfigEntry
from . import alarm, climate, energy, humidity, lights, presence, serving_model

PARALLEL_UPDATES = 0

_HOME_SENSORS = (energy.sensors, alarm.sensors)
_ROOM_SENSORS = (presence.sensors, climate.sensors, humidity.sensors, lights.sensors)


async def async_setup_entry(
    hass: HomeAssistant, entry: HearthwiseConfigEntry, async_add_entities: AddConfigEntryEntitiesCallback
) -> None:
    home = entry.runtime_data
    async_add_entities([sensor for sensors in _HOME_SENSORS for sensor in sensors(home)])
    async_add_entities(serving_model.sensors(home, home))
    for room in home.rooms.values():
        found = [sensor for sensors in _ROOM_SENSORS for sensor in sensors(room)]
        async_add_entities([*found, *serving_model.sensors(home, room)], config_subentry_id=room.id)
