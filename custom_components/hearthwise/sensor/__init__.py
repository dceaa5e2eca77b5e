"""The sensors. Each task's are in a file of their own."""

from collections.abc import Iterator

from homeassistant.components.sensor import SensorEntity
from homeassistant.core import HomeAssistant
from homeassistant.helpers.entity_platform import AddConfigEntryEntitiesCallback

from ..entity import async_add_gently
from ..runtime.home import HearthwiseConfigEntry, Home
from . import alarm, climate, energy, humidity, lights, presence, serving_model

PARALLEL_UPDATES = 0

_HOME_SENSORS = (energy.sensors, alarm.sensors)
_ROOM_SENSORS = (presence.sensors, climate.sensors, humidity.sensors, lights.sensors)


async def async_setup_entry(
    hass: HomeAssistant, entry: HearthwiseConfigEntry, async_add_entities: AddConfigEntryEntitiesCallback
) -> None:
    await async_add_gently(async_add_entities, _all_sensors(entry.runtime_data))


def _all_sensors(home: Home) -> Iterator[SensorEntity]:
    for home_sensors in _HOME_SENSORS:
        yield from home_sensors(home)
    for room in home.rooms.values():
        for room_sensors in _ROOM_SENSORS:
            yield from room_sensors(room)
    for scope in home.scopes:
        yield from serving_model.sensors(home, scope)
