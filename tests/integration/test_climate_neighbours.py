"""Other parts of Home Assistant that stand between a person, us and a thermostat."""

import pytest
from homeassistant.const import HASSIO_USER_NAME
from homeassistant.core import Context
from homeassistant.helpers import area_registry as ar
from homeassistant.helpers import entity_registry as er
from homeassistant.setup import async_setup_component

from custom_components.hearthwise.core.history.log import Channel
from tests.integration.heated_room import (
    SENSOR,
    at,
    call,
    hold_end,
    lessons,
    logged,
    measure,
    open_den,
    pin,
    show,
    status,
    wait_until,
    write_programme,
)
from tests.integration.household import reload, repairs, set_mode, set_up, wait

GENERIC = "climate.generic"


async def open_generic_den(hass, freezer):
    """Home Assistant's own thermostat shows a preset whenever its setpoint equals that preset's."""
    freezer.move_to(at(12))
    await measure(hass, 25)
    await show(hass, "switch.heater", "off")
    thermostat = {"platform": "generic_thermostat", "name": "generic", "heater": "switch.heater"}
    thermostat |= {"target_sensor": SENSOR, "target_temp": 20, "away_temp": 16, "initial_hvac_mode": "heat"}
    assert await async_setup_component(hass, "climate", {"climate": thermostat})
    await hass.async_block_till_done()
    entry = await set_up(hass, rooms={"Den": {"thermostats": [GENERIC]}})
    await set_mode(hass, "den", "control")
    await wait(hass, freezer, minutes=1)
    return entry


async def test_a_setback_that_shows_as_the_away_preset_is_still_ours_to_end(hass, freezer):
    entry = await open_generic_den(hass, freezer)
    await pin(hass, 16)
    assert hass.states.get(GENERIC).attributes["preset_mode"] == "away"
    await wait(hass, freezer, minutes=20)
    await reload(hass, entry)
    for mode in ("off", "heat"):
        await call(hass, "climate.set_hvac_mode", hvac_mode=mode)
    await pin(hass, 21)
    assert hass.states.get(GENERIC).attributes["temperature"] == 21
    assert logged(hass, Channel.HEAT_SETPOINT)[-3:] == [16] * 3


@pytest.mark.parametrize(
    ("action", "data", "afterwards"),
    [("set_preset_mode", {"preset_mode": "away"}, 16), ("set_temperature", {"temperature": 16}, 21)],
)
async def test_choosing_the_away_preset_lasts_and_choosing_its_temperature_holds(
    hass, freezer, hass_admin_user, action, data, afterwards
):
    await open_generic_den(hass, freezer)
    await pin(hass, 21)
    await call(hass, f"climate.{action}", GENERIC, Context(user_id=hass_admin_user.id), **data)
    await wait(hass, freezer, hours=3, jump=True)
    assert hass.states.get(GENERIC).attributes["temperature"] == afterwards


async def test_a_thermostat_that_runs_a_script_for_our_command_is_no_programme(hass, freezer):
    device, _ = await open_den(hass, freezer)
    assert await async_setup_component(hass, "script", {"script": {"send": {"sequence": []}}})
    obey = device.async_set_temperature

    async def by_script(**data):
        await hass.services.async_call("script", "send", blocking=True, context=device._context)
        await obey(**data)

    device.async_set_temperature = by_script
    await pin(hass, 22)
    await wait(hass, freezer, minutes=15)
    assert (device.sent, logged(hass, Channel.HEAT_PROGRAMME), repairs(hass)) == ([22], [], set())


async def test_our_late_answer_in_a_users_lingering_context_is_ours(hass, freezer, hass_admin_user):
    device, _ = await open_den(hass, freezer)
    device.deaf = True
    await pin(hass, 22)
    await wait(hass, freezer, minutes=2)
    shown = {**hass.states.get(device.entity_id).attributes, "temperature": 22}
    hass.states.async_set(device.entity_id, "heat", shown, context=Context(user_id=hass_admin_user.id))
    await wait(hass, freezer, minutes=10)
    assert (hold_end(hass), lessons(hass)) == (None, [])


@pytest.mark.parametrize("target", ["area", "all", "list in a string", "no user"])
async def test_any_call_of_a_persons_holds_before_a_slow_device_shows_it(
    hass, freezer, hass_admin_user, target
):
    device, _ = await open_den(hass, freezer)
    device.echo_delay = 420
    area = ar.async_get(hass).async_create("Upstairs")
    er.async_get(hass).async_update_entity(device.entity_id, area_id=area.id)
    data = {
        "area": {"area_id": area.id},
        "all": {"entity_id": "all"},
        "list in a string": {"entity_id": f"climate.other, {device.entity_id}"},
        "no user": {"entity_id": device.entity_id},
    }[target]
    context = Context(user_id=None if target == "no user" else hass_admin_user.id)
    await hass.services.async_call("climate", "set_temperature", data | {"temperature": 23}, True, context)
    await pin(hass, 18)
    await wait(hass, freezer, minutes=25)
    assert (set(device.sent), device.setpoint, lessons(hass)) == ({23}, 23, [23])


async def test_a_call_that_the_thermostat_cannot_take_starts_no_hold(hass, freezer, hass_admin_user):
    device, _ = await open_den(hass, freezer)
    with pytest.raises(Exception, match="70"):
        await call(
            hass, "climate.set_temperature", device.entity_id, Context(hass_admin_user.id), temperature=70
        )
    await wait(hass, freezer, minutes=5)
    assert hold_end(hass) is None


async def test_an_automation_that_a_user_sets_off_is_that_person(hass, freezer, hass_admin_user):
    device, _ = await open_den(hass, freezer)
    await pin(hass, 20)
    action = {"action": "climate.set_temperature", "entity_id": device.entity_id, "data": {"temperature": 23}}
    rule = {"triggers": {"trigger": "state", "entity_id": "input_button.warmer"}, "actions": action}
    assert await async_setup_component(hass, "input_button", {"input_button": {"warmer": {}}})
    assert await async_setup_component(hass, "automation", {"automation": rule})
    await call(hass, "input_button.press", "input_button.warmer", Context(user_id=hass_admin_user.id))
    await wait(hass, freezer, minutes=15)
    assert (device.sent, status(hass), lessons(hass)) == ([23], "holding", [23])


@pytest.mark.parametrize(("minute", "afterwards"), [(30, 20), (45, 17)], ids=["daily", "once"])
async def test_node_red_is_a_programme_where_it_recurs_and_else_a_person(hass, freezer, minute, afterwards):
    apps = await hass.auth.async_create_system_user(HASSIO_USER_NAME, group_ids=["system-admin"])
    write_programme(hass, at(22))
    device, _ = await open_den(hass, freezer, start=at(22))
    for state in ("awake", "asleep"):
        await call(hass, "pin_wish", state=state, temperature=20)
    await wait_until(hass, freezer, at(22, minute))
    await call(hass, "climate.set_temperature", device.entity_id, Context(user_id=apps.id), temperature=17)
    await wait(hass, freezer, minutes=15)
    assert device.setpoint == afterwards


async def test_turning_the_room_on_lets_the_device_choose_its_last_mode(hass, freezer):
    device, _ = await open_den(hass, freezer, mode="off", setpoint=24)

    async def resume_cooling():
        await device.async_set_hvac_mode("cool")

    device.async_turn_on = resume_cooling
    await call(hass, "climate.turn_on")
    assert device.hvac_mode == "cool"
