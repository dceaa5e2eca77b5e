"""A bedroom with a humidity sensor, for the humidity tests."""

from tests.integration.household import set_mode, set_up

ROOM = "humidifier.bedroom_humidity"


async def bedroom(
    hass, *, humidifier=None, dehumidifier=None, humidity=45, outside=10, mode="control", **more
):
    """`more` are further settings of the room. Someone is home, and it is 21 °C."""
    room = {"temperature_sensor": "sensor.inside", "humidity_sensor": "sensor.humidity"} | more
    for option, device in (("humidifiers", humidifier), ("dehumidifiers", dehumidifier)):
        if device:
            room[option] = [device.entity_id]
            if device.hass is None:
                await device.add_to(hass)
    for entity_id, state in (
        ("sensor.inside", 21),
        ("sensor.outside", outside),
        ("sensor.humidity", humidity),
    ):
        hass.states.async_set(entity_id, state)
    hass.states.async_set("person.sam", "home")
    home = {
        "outdoor_temperature": "sensor.outside",
        "people": ["person.sam"],
        "price_entities": ["sensor.price"],
        "alarm": "alarm_control_panel.house",
    }
    entry = await set_up(hass, home, {"Bedroom": {key: value for key, value in room.items() if value}})
    await set_mode(hass, "bedroom", mode)
    return entry


async def show(hass, entity_id, state, **attributes):
    hass.states.async_set(entity_id, state, attributes)
    await hass.async_block_till_done()


async def sense(hass, humidity):
    await show(hass, "sensor.humidity", humidity)


async def ask(hass, action, **data):
    await hass.services.async_call("humidifier", action, {"entity_id": ROOM} | data, blocking=True)
    await hass.async_block_till_done()


def shown(hass, attribute):
    return hass.states.get(ROOM).attributes.get(attribute)


def status(hass):
    return hass.states.get("sensor.bedroom_humidity_status").state
