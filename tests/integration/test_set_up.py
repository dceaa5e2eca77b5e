"""The forms of the home and of a room."""

import pytest
from homeassistant.components.energy.data import async_get_manager
from homeassistant.config_entries import ConfigEntryState
from homeassistant.const import EntityCategory
from homeassistant.util.unit_system import US_CUSTOMARY_SYSTEM
from pytest_homeassistant_custom_component.common import MockConfigEntry

from tests.integration.household import set_up

HALL = {"Hall": {"motion_sensors": ["binary_sensor.hall"], "lights": ["light.hall"]}}


def prefilled(result):
    """Return what the form submits if nothing is changed."""

    def values(schema):
        found = {
            str(key): values(field.schema) if hasattr(field, "schema") else key.description["suggested_value"]
            for key, field in schema.schema.items()
        }
        return {key: value for key, value in found.items() if value is not None}

    return values(result["data_schema"])


async def start_room(hass, entry, area=None):
    flows = hass.config_entries.subentries
    result = await flows.async_init((entry.entry_id, "room"), context={"source": "user"})
    return await flows.async_configure(result["flow_id"], {"area": area} if area else {})


async def submit_room(hass, result, values):
    result = await hass.config_entries.subentries.async_configure(result["flow_id"], values)
    await hass.async_block_till_done()
    return result


async def test_the_home_is_prefilled_from_the_energy_dashboard(hass):
    for name in ("import", "export", "solar", "out", "in"):
        hass.states.async_set(f"sensor.{name}", "1", {"unit_of_measurement": "kWh"})
    for entity_id, state in {"weather.home": "sunny", "person.a": "home", "person.b": "unknown"}.items():
        hass.states.async_set(entity_id, state)
    grid = {"type": "grid", "stat_energy_from": "sensor.import", "stat_energy_to": "sensor.export"}
    sources = [
        grid | {"number_energy_price": 0.3},
        {"type": "solar", "stat_energy_from": "sensor.solar"},
        {"type": "battery", "stat_energy_from": "sensor.out", "stat_energy_to": "sensor.in"},
        {"type": "gas", "stat_energy_from": "sensor.gas"},
    ]
    await (await async_get_manager(hass)).async_update({"energy_sources": sources})

    result = await hass.config_entries.flow.async_init("hearthwise", context={"source": "user"})
    result = await hass.config_entries.flow.async_configure(result["flow_id"], prefilled(result))
    await hass.async_block_till_done()

    assert result["data"] == {
        "grid_import": ["sensor.import"],
        "grid_export": ["sensor.export"],
        "solar": ["sensor.solar"],
        "battery_discharge": ["sensor.out"],
        "battery_charge": ["sensor.in"],
        "weather": "weather.home",
        "people": ["person.a"],
        "flat_price": 0.3,
    }
    assert hass.states.get("sensor.hearthwise_energy_next_hour")
    assert hass.config_entries.subentries.async_get(result["next_flow"][1])["step_id"] == "user"


@pytest.mark.parametrize(
    ("values", "error"),
    [
        ({"energy": {"grid_import": ["sensor.volts"]}}, "not_a_meter"),
        (
            {"energy": {"grid_import": ["sensor.watts"]}, "generation": {"solar": ["sensor.watts"]}},
            "meter_twice",
        ),
        ({"generation": {"solar": ["sensor.watts"]}}, "no_grid_import"),
        ({"peak": {"peak_price": 0.4}}, "incomplete_peak"),
    ],
)
async def test_a_mistake_is_named_and_an_empty_home_is_fine(hass, values, error):
    hass.states.async_set("sensor.volts", "230", {"unit_of_measurement": "V"})
    hass.states.async_set("sensor.watts", "230", {"unit_of_measurement": "W"})
    result = await hass.config_entries.flow.async_init("hearthwise", context={"source": "user"})

    result = await hass.config_entries.flow.async_configure(result["flow_id"], values)
    assert result["errors"] == {"base": error}
    assert values.items() <= prefilled(result).items()

    result = await hass.config_entries.flow.async_configure(result["flow_id"], {})
    await hass.async_block_till_done()
    assert result["result"].state is ConfigEntryState.LOADED


async def test_the_home_can_be_reconfigured_but_not_added_twice(hass):
    entry = await set_up(hass, {"flat_price": 0.3, "people": ["person.a"]})

    result = await entry.start_reconfigure_flow(hass)
    values = prefilled(result) | {"household": {}}
    result = await hass.config_entries.flow.async_configure(result["flow_id"], values)
    await hass.async_block_till_done()

    assert (result["reason"], entry.data) == ("reconfigure_successful", {"flat_price": 0.3})
    second = await hass.config_entries.flow.async_init("hearthwise", context={"source": "user"})
    assert second["reason"] == "single_instance_allowed"


async def test_a_room_is_prefilled_from_its_area(hass, area_registry, device_registry, entity_registry):
    area, other = area_registry.async_create("Study"), MockConfigEntry()
    other.add_to_hass(hass)
    heater = device_registry.async_get_or_create(config_entry_id=other.entry_id, identifiers={("test", "1")})
    device_registry.async_update_device(heater.id, area_id=area.id)

    def add(entity_id, device_class=None, *, attributes=None, **details):
        domain, name = entity_id.split(".")
        entity_registry.async_get_or_create(
            domain, "test", name, suggested_object_id=name, original_device_class=device_class, **details
        )
        if "device_id" not in details:
            entity_registry.async_update_entity(entity_id, area_id=area.id)
        hass.states.async_set(entity_id, "off", {"device_class": device_class} | (attributes or {}))

    add("climate.study", device_id=heater.id)
    add("sensor.heater", "power", device_id=heater.id)
    add("sensor.chip", "temperature", device_id=heater.id, entity_category=EntityCategory.DIAGNOSTIC)
    add("sensor.computer", "power")
    add("sensor.study", "temperature")
    add("binary_sensor.study", "occupancy")
    add("binary_sensor.window", "window")
    add("humidifier.dry", "dehumidifier")
    add("light.desk")
    add("light.hall")
    add("light.all", attributes={"entity_id": ["light.desk"]})
    entry = await set_up(hass, rooms=HALL)

    result = await start_room(hass, entry, area.id)
    result = await submit_room(hass, result, prefilled(result))

    assert result["title"] == "Study"
    assert result["data"] == {
        "area": area.id,
        "thermostats": ["climate.study"],
        "lights": ["light.desk"],
        "dehumidifiers": ["humidifier.dry"],
        "temperature_sensor": "sensor.study",
        "power_sensor": "sensor.heater",
        "motion_sensors": ["binary_sensor.study"],
        "windows": ["binary_sensor.window"],
    }
    assert hass.states.get("select.study_mode").state == "watch"


async def test_a_thermostat_that_drives_valves_is_suggested_without_them(
    hass, area_registry, entity_registry
):
    area = area_registry.async_create("Study")
    for platform in ("mqtt", "better_thermostat"):
        entity = entity_registry.async_get_or_create("climate", platform, "1", suggested_object_id=platform)
        entity_registry.async_update_entity(entity.entity_id, area_id=area.id)
        hass.states.async_set(entity.entity_id, "heat")
    result = await start_room(hass, await set_up(hass), area.id)
    assert prefilled(result)["devices"]["thermostats"] == ["climate.better_thermostat"]


@pytest.mark.parametrize(
    ("values", "error"),
    [
        ({"name": " "}, "no_name"),
        ({}, "empty_room"),
        ({"devices": {"lights": ["light.hall"]}}, "device_twice"),
        ({"devices": {"humidifiers": ["switch.mist"]}}, "no_humidity_sensor"),
        (
            {
                "devices": {"thermostats": ["climate.a"]},
                "limits": {"min_temperature": 22, "max_temperature": 20},
            },
            "limits_crossed",
        ),
    ],
)
async def test_a_mistake_in_a_room_is_named(hass, values, error):
    result = await start_room(hass, await set_up(hass, rooms=HALL))

    result = await submit_room(hass, result, {"name": "Study"} | values)
    assert result["errors"] == {"base": error}

    result = await submit_room(hass, result, {"name": "Study", "devices": {"lights": ["light.desk"]}})
    assert result["type"] == "create_entry"


async def test_limits_typed_in_fahrenheit_stay_as_typed(hass):
    hass.config.units = US_CUSTOMARY_SYSTEM
    entry = await set_up(hass, rooms=HALL)
    result = await entry.start_subentry_reconfigure_flow(hass, "hall")
    await submit_room(hass, result, prefilled(result) | {"name": "Lobby", "limits": {"min_temperature": 61}})

    result = await entry.start_subentry_reconfigure_flow(hass, "hall")

    assert entry.subentries["hall"].data["min_temperature"] == pytest.approx(16.111, abs=1e-3)
    assert (prefilled(result)["name"], prefilled(result)["limits"]) == ("Lobby", {"min_temperature": 61})
