"""What Home Assistant already knows, to prefill the forms with."""

from collections.abc import Iterator
from typing import Any

from homeassistant.components.energy.data import async_get_manager
from homeassistant.const import ATTR_DEVICE_CLASS, ATTR_ENTITY_ID
from homeassistant.core import HomeAssistant
from homeassistant.helpers import area_registry as ar
from homeassistant.helpers import device_registry as dr
from homeassistant.helpers import entity_registry as er

from .. import const

_DASHBOARD_METERS = {
    ("grid", "stat_energy_from"): const.CONF_GRID_IMPORT,
    ("grid", "stat_energy_to"): const.CONF_GRID_EXPORT,
    ("solar", "stat_energy_from"): const.CONF_SOLAR,
    ("battery", "stat_energy_from"): const.CONF_BATTERY_DISCHARGE,
    ("battery", "stat_energy_to"): const.CONF_BATTERY_CHARGE,
}
_ROOM_LISTS = {
    "climate": const.CONF_THERMOSTATS,
    "light": const.CONF_LIGHTS,
    "humidifier": const.CONF_HUMIDIFIERS,
    "humidifier.dehumidifier": const.CONF_DEHUMIDIFIERS,
    "binary_sensor.motion": const.CONF_MOTION_SENSORS,
    "binary_sensor.occupancy": const.CONF_MOTION_SENSORS,
    "binary_sensor.presence": const.CONF_MOTION_SENSORS,
    "binary_sensor.window": const.CONF_WINDOWS,
}
_WRAPPERS = ("better_thermostat", "climate_group", "versatile_thermostat")
_ROOM_SENSORS = {
    "sensor.temperature": const.CONF_TEMPERATURE_SENSOR,
    "sensor.humidity": const.CONF_HUMIDITY_SENSOR,
    "sensor.illuminance": const.CONF_ILLUMINANCE_SENSOR,
}


def own_entities(hass: HomeAssistant) -> list[str]:
    registry = er.async_get(hass)
    return [
        entity.entity_id
        for entry in hass.config_entries.async_entries(const.DOMAIN)
        for entity in er.async_entries_for_config_entry(registry, entry.entry_id)
    ]


async def async_suggest_home(hass: HomeAssistant) -> dict[str, Any]:
    suggested: dict[str, Any] = {const.CONF_PEOPLE: _tracked_people(hass)}
    for key, domain in ((const.CONF_WEATHER, "weather"), (const.CONF_ALARM, "alarm_control_panel")):
        suggested[key] = min(hass.states.async_entity_ids(domain), default=None)
    preferences = (await async_get_manager(hass)).data
    sources: list[Any] = preferences["energy_sources"] if preferences else []
    for source in sources:
        for (kind, field), key in _DASHBOARD_METERS.items():
            if source["type"] == kind and source.get(field):
                suggested.setdefault(key, []).append(source[field])
    # A meter for each tariff has a price for each, and none of them is the price all day.
    grids = [source for source in sources if source["type"] == "grid"]
    if len(prices := {grid.get("entity_energy_price") for grid in grids} - {None}) == 1:
        suggested[const.CONF_PRICE_ENTITIES] = list(prices)
    if len(prices := {grid.get("number_energy_price") for grid in grids} - {None}) == 1:
        suggested[const.CONF_FLAT_PRICE] = prices.pop()
    return suggested


def _tracked_people(hass: HomeAssistant) -> list[str]:
    return sorted(state.entity_id for state in hass.states.async_all("person") if state.state != "unknown")


def suggest_room(hass: HomeAssistant, area: ar.AreaEntry, taken: set[str]) -> dict[str, Any]:
    """Suggest the area's devices and sensors, but for the devices that another room drives."""
    found = sorted(_area_entities(hass, area.id), key=lambda entity: entity.entity_id)
    states = [state for entity in found if (state := hass.states.get(entity.entity_id))]
    groups = {state.entity_id for state in states if state.attributes.get(ATTR_ENTITY_ID)}
    suggested: dict[str, Any] = {}
    for state in states:
        kind = f"{state.domain}.{state.attributes.get(ATTR_DEVICE_CLASS)}"
        if key := _ROOM_SENSORS.get(kind):
            suggested.setdefault(key, state.entity_id)
        elif (key := _ROOM_LISTS.get(kind, _ROOM_LISTS.get(state.domain))) and state.entity_id not in taken:
            suggested.setdefault(key, []).append(state.entity_id)
    # A group beside its own lamps would have each lamp driven twice.
    if lamps := [light for light in suggested.get(const.CONF_LIGHTS, ()) if light not in groups]:
        suggested[const.CONF_LIGHTS] = lamps
    # So would a thermostat that another one drives, and the two would then take turns.
    if wrappers := [
        one.entity_id
        for one in found
        if one.platform in _WRAPPERS and one.entity_id in suggested.get(const.CONF_THERMOSTATS, ())
    ]:
        suggested[const.CONF_THERMOSTATS] = wrappers
    heaters = {one.device_id for one in found if one.entity_id in suggested.get(const.CONF_THERMOSTATS, ())}
    for entity in found:
        if entity.device_id and entity.device_id in heaters and entity.original_device_class == "power":
            suggested.setdefault(const.CONF_POWER_SENSOR, entity.entity_id)
    chosen = {
        const.CONF_TEMPERATURE_SENSOR: area.temperature_entity_id,
        const.CONF_HUMIDITY_SENSOR: area.humidity_entity_id,
    }
    return suggested | {key: entity_id for key, entity_id in chosen.items() if entity_id}


def _area_entities(hass: HomeAssistant, area_id: str) -> Iterator[er.RegistryEntry]:
    registry = er.async_get(hass)
    entities = er.async_entries_for_area(registry, area_id)
    for device in dr.async_entries_for_area(dr.async_get(hass), area_id):
        entities += [
            entity for entity in er.async_entries_for_device(registry, device.id) if not entity.area_id
        ]
    for entity in entities:
        if entity.platform != const.DOMAIN and not (
            entity.entity_category or entity.hidden or entity.disabled
        ):
            yield entity
