"""Where a hand on the dial looks like an echo, a schedule or a device's return, and the other way round."""

import pytest
from homeassistant.setup import async_setup_component

from tests.integration.heated_room import (
    at,
    call,
    hold_end,
    lessons,
    open_den,
    pin,
    show,
    status,
    turn,
    wait_until,
    wish,
    write_programme,
)
from tests.integration.household import reload, wait


@pytest.mark.parametrize("lately", ["sent", "restarted", "returned"])
async def test_turning_back_to_our_value_renews_the_hold_and_teaches_nothing(hass, freezer, lately):
    device, entry = await open_den(hass, freezer, start=at(12, 55) if lately == "sent" else at(12))
    await pin(hass, 23)
    await wait_until(hass, freezer, at(12, 56), jump=True)
    if lately == "restarted":
        await reload(hass, entry)
    elif lately == "returned":
        device.report(available=False)
        device.report(available=True)
    await wait_until(hass, freezer, at(13))
    await turn(hass, device, 19)
    await wait_until(hass, freezer, at(13, 7))
    await turn(hass, device, 23)
    await wait(hass, freezer, minutes=15)
    assert (hold_end(hass), wish(hass), lessons(hass)) == (at(15, 7), 23, [19])


async def test_a_dial_that_is_put_straight_back_is_no_lesson(hass, freezer):
    device, _ = await open_den(hass, freezer)
    await pin(hass, 21)
    await wait(hass, freezer, minutes=20)
    for setpoint in (25, 21):
        await turn(hass, device, setpoint)
    await wait(hass, freezer, minutes=15)
    assert lessons(hass) == []


async def test_a_valve_that_airs_by_itself_does_not_teach_us_our_own_setpoint(hass, freezer):
    device, _ = await open_den(hass, freezer)
    await pin(hass, 22)
    for setpoint in (7, 22):
        await wait(hass, freezer, minutes=20)
        await turn(hass, device, setpoint)
    await wait(hass, freezer, minutes=15)
    assert (device.sent, lessons(hass)) == ([22], [])


async def test_a_punctual_person_who_insists_is_not_undone_twice(hass, freezer):
    write_programme(hass, at(22))
    device, entry = await open_den(hass, freezer, start=at(22))
    for state in ("awake", "asleep"):
        await call(hass, "pin_wish", state=state, temperature=20)
    await wait_until(hass, freezer, at(22, 30))
    await turn(hass, device, 17)
    await reload(hass, entry)
    await wait_until(hass, freezer, at(22, 32))
    await turn(hass, device, 17)
    await wait(hass, freezer, minutes=30)
    assert (device.sent, device.setpoint, status(hass)) == ([20], 17, "holding")


async def test_a_wall_button_that_is_pressed_again_wins(hass, freezer):
    device, _ = await open_den(hass, freezer)
    await pin(hass, 20)
    action = {"action": "climate.set_temperature", "entity_id": device.entity_id, "data": {"temperature": 23}}
    rule = {"triggers": {"trigger": "event", "event_type": "pressed"}, "actions": action}
    assert await async_setup_component(hass, "automation", {"automation": rule})
    for _ in range(2):
        hass.bus.async_fire("pressed")
        await hass.async_block_till_done()
        await wait(hass, freezer, minutes=10)
    assert (device.sent, status(hass)) == ([23, 20, 23], "holding")


async def test_without_a_motion_sensor_a_cold_morning_is_still_the_persons(hass, freezer):
    write_programme(hass, at(5, 50))
    device, _ = await open_den(hass, freezer, start=at(5, 50), setpoint=17, room=17)
    await wait_until(hass, freezer, at(5, 58))
    await call(hass, "pin_wish", state="asleep", temperature=17)
    await turn(hass, device, 20)
    await wait(hass, freezer, minutes=15)
    assert (device.setpoint, status(hass), lessons(hass)) == (20, "holding", [])


async def test_a_dial_turned_during_a_restart_holds_though_its_integration_starts_late(hass, freezer):
    device, entry = await open_den(hass, freezer)
    await hass.config_entries.async_unload(entry.entry_id)
    device.report(available=False)
    await hass.config_entries.async_setup(entry.entry_id)
    await wait(hass, freezer, minutes=1)
    device.report(23, available=True)
    await wait(hass, freezer, minutes=15)
    assert (device.calls, status(hass)) == ([], "holding")


async def test_a_device_that_was_away_before_a_restart_returns_as_no_person(hass, freezer):
    device, entry = await open_den(hass, freezer)
    device.report(available=False)
    await reload(hass, entry)
    device.report(17, available=True)
    await wait(hass, freezer, minutes=5)
    assert (device.sent, hold_end(hass)) == ([20], None)


@pytest.mark.parametrize(
    "way", ["mode before setpoint", "at the socket", "during a restart", "after our off"]
)
async def test_however_a_person_switches_it_on_their_setting_holds(hass, freezer, way):
    device, entry = await open_den(hass, freezer)
    await pin(hass, 20)
    if way == "after our off":
        await call(hass, "climate.turn_off")
    else:
        device.report(mode="off")
    await wait(hass, freezer, minutes=5)
    if way == "mode before setpoint":
        shown = hass.states.get(device.entity_id).attributes
        await show(hass, device.entity_id, "heat", **{**shown, "temperature": None})
    elif way == "at the socket":
        device.report(available=False)
    elif way == "during a restart":
        await hass.config_entries.async_unload(entry.entry_id)
    device.report(24, mode="heat", available=True)
    if way == "during a restart":
        await hass.config_entries.async_setup(entry.entry_id)
    await wait(hass, freezer, minutes=15)
    assert (device.sent, status(hass)) == ([], "holding")


async def test_a_device_that_boots_as_off_for_a_moment_is_no_person(hass, freezer):
    device, _ = await open_den(hass, freezer)
    await pin(hass, 22)
    device.report(available=False)
    await wait(hass, freezer, minutes=30)
    device.report(17, mode="off", available=True)
    await wait(hass, freezer, seconds=2)
    device.report(mode="heat")
    await wait(hass, freezer, minutes=5)
    assert (device.sent, hold_end(hass)) == ([22, 22], None)


async def test_the_hold_shows_the_temperature_chosen_just_after_switching_on(hass, freezer):
    device, _ = await open_den(hass, freezer, mode="off")
    device.report(mode="heat")
    await wait(hass, freezer, seconds=5)
    await turn(hass, device, 23)
    assert (status(hass), wish(hass)) == ("holding", 23)


async def test_a_stale_poll_does_not_replace_what_a_person_asked_of_the_room(hass, freezer):
    device, _ = await open_den(hass, freezer)
    await call(hass, "climate.set_temperature", temperature=22)
    for setpoint in (20, 22):
        await wait(hass, freezer, seconds=20)
        await turn(hass, device, setpoint)
    await wait(hass, freezer, minutes=15)
    assert (status(hass), wish(hass), lessons(hass)) == ("holding", 22, [22])


async def test_an_override_that_runs_out_into_the_devices_schedule_is_no_lesson(hass, freezer):
    device, _ = await open_den(hass, freezer, modes=("off", "heat", "auto"))
    await pin(hass, 22)
    await wait(hass, freezer, hours=1)
    device.report(18, mode="auto")
    await wait(hass, freezer, minutes=15)
    assert (status(hass), lessons(hass)) == ("holding", [])


async def test_undoing_our_setback_every_night_never_becomes_a_schedule(hass, freezer):
    device, _ = await open_den(hass, freezer, start=at(21))
    for day in (13, 14, 15):
        await wait_until(hass, freezer, at(21, 0, day), jump=True)
        await pin(hass, 20)
        await wait_until(hass, freezer, at(21, 30, day), jump=True)
        await pin(hass, 17)
        await wait(hass, freezer, minutes=3)
        await turn(hass, device, 20)
        assert (device.setpoint, status(hass)) == (20, "holding")
