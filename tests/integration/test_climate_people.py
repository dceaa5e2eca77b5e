"""Who changed the setpoint, and what follows from that."""

from datetime import timedelta

import pytest
from homeassistant.core import Context
from homeassistant.exceptions import ServiceValidationError
from homeassistant.setup import async_setup_component

from custom_components.hearthwise.core.history.log import Author, Channel
from tests.integration.fake_thermostat import FakeThermostat
from tests.integration.heated_room import (
    DEN,
    at,
    call,
    hold_end,
    lessons,
    logged,
    open_den,
    pin,
    show,
    status,
    turn,
    wait_until,
    wish,
    write_programme,
)
from tests.integration.household import reload, repairs, set_mode, wait


async def test_the_dial_wins_for_two_hours_across_a_restart_and_is_one_lesson(hass, freezer):
    device, entry = await open_den(hass, freezer, start=at(18, 5), setpoint=19)
    for state in ("awake", "asleep"):
        await call(hass, "pin_wish", state=state, temperature=19)
    for setpoint in (20, 21, 22):
        await turn(hass, device, setpoint)
    assert (hold_end(hass), status(hass), wish(hass)) == (at(20, 5), "holding", 22)
    explanation = hass.states.get("sensor.den_climate_status").attributes["explanation"]
    assert explanation == "Keeping your setting until 20:05"

    for minute in (6, 12, 17):
        await wait_until(hass, freezer, at(18, minute))
        await reload(hass, entry)
    await wait_until(hass, freezer, at(19))
    await wait_until(hass, freezer, at(20, 4), jump=True)
    assert (device.calls, hold_end(hass), lessons(hass)) == ([], at(20, 5), [22])
    await wait_until(hass, freezer, at(20, 10))
    assert (device.sent, hold_end(hass)) == ([19], None)


async def test_a_dial_turned_while_we_were_down_is_respected(hass, freezer):
    device, entry = await open_den(hass, freezer)
    await hass.config_entries.async_unload(entry.entry_id)
    await turn(hass, device, 23)
    await hass.config_entries.async_setup(entry.entry_id)
    await wait(hass, freezer, minutes=15)
    assert (device.calls, status(hass)) == ([], "holding")


async def test_a_hold_ends_when_the_home_empties_but_not_if_it_began_empty(hass, freezer):
    await show(hass, "person.ada", "home")
    device, _ = await open_den(hass, freezer, home={"people": ["person.ada"]})
    await turn(hass, device, 23)
    await show(hass, "person.ada", "not_home")
    assert hold_end(hass) is None
    assert device.setpoint <= 20
    await call(hass, "climate.set_temperature", temperature=22)
    await wait(hass, freezer, minutes=15)
    assert (device.setpoint, status(hass)) == (22, "holding")


@pytest.mark.parametrize(("action", "entity"), [("button.press", "button.den_resume_plan"), ("resume", DEN)])
async def test_resuming_ends_a_hold_at_once(hass, freezer, action, entity):
    device, _ = await open_den(hass, freezer)
    await pin(hass, 20)
    await turn(hass, device, 23)
    await call(hass, action, entity)
    assert (device.sent, hold_end(hass)) == ([20], None)


async def test_setting_the_rooms_entity_reaches_every_thermostat_and_is_one_lesson(hass, freezer):
    second = await FakeThermostat("second").add_to(hass)
    first, _ = await open_den(hass, freezer, options={"thermostats": ["climate.radiator", "climate.second"]})
    second.echo_delay = 240
    await call(hass, "climate.set_temperature", temperature=22)
    await wait(hass, freezer, minutes=20)
    assert (first.sent, second.sent, lessons(hass), hold_end(hass)) == ([22], [22], [22], at(14))


async def test_turning_back_to_our_last_value_is_a_person_too(hass, freezer):
    device, _ = await open_den(hass, freezer, start=at(12))
    await pin(hass, 23)
    await wait_until(hass, freezer, at(13, 25))
    await turn(hass, device, 19)
    await wait_until(hass, freezer, at(13, 34))
    await turn(hass, device, 23)
    assert hold_end(hass) == at(15, 34)


async def test_a_late_echo_is_ours_and_another_value_is_a_person(hass, freezer):
    device, _ = await open_den(hass, freezer)
    await pin(hass, 23)
    await pin(hass, 22)
    await wait(hass, freezer, minutes=7)
    device.report(23)
    await wait(hass, freezer, minutes=15)
    assert (hold_end(hass), lessons(hass), device.setpoint) == (None, [], 22)
    assert set(logged(hass, Channel.SETPOINT_AUTHOR)[1:]) == {Author.US}
    await turn(hass, device, 19)
    await wait(hass, freezer, minutes=15)
    assert (status(hass), lessons(hass)) == ("holding", [19])


@pytest.mark.parametrize("ours_arrives", [True, False])
async def test_falling_back_to_the_old_value_holds_until_ours_shows_and_teaches_nothing(
    hass, freezer, ours_arrives
):
    device, _ = await open_den(hass, freezer)
    await pin(hass, 23)
    await wait(hass, freezer, seconds=40)
    await turn(hass, device, 20)
    assert status(hass) == "holding"
    if ours_arrives:
        device.report(23)
    await wait(hass, freezer, minutes=20)
    assert (hold_end(hass) is None, lessons(hass), device.sent) == (ours_arrives, [], [23])


async def test_a_persons_call_holds_before_a_slow_device_shows_it(hass, freezer, hass_admin_user):
    device, _ = await open_den(hass, freezer)
    device.echo_delay = 420
    user = Context(user_id=hass_admin_user.id)
    await call(hass, "climate.set_temperature", device.entity_id, user, temperature=23)
    await pin(hass, 18)
    await wait(hass, freezer, minutes=25)
    assert (device.sent, lessons(hass)) == ([23], [23])


@pytest.mark.parametrize("mode_shows_first", [True, False])
async def test_what_a_device_reports_while_switching_off_is_no_wish(hass, freezer, mode_shows_first):
    device, _ = await open_den(hass, freezer)
    if mode_shows_first:
        device.report(mode="off")
    for seconds, setpoint in ((3, 24), (0.5, 7)):
        await wait(hass, freezer, seconds=seconds)
        await turn(hass, device, setpoint)
    device.report(mode="off")
    await wait(hass, freezer, minutes=20)
    assert (lessons(hass), hold_end(hass), device.calls) == ([], None, [])
    assert (await call(hass, "get_wishes"))["wishes"]["awake"]["temperature"] == 20


@pytest.mark.parametrize("built_in", [True, False], ids=["on the device", "in another integration"])
async def test_an_old_schedule_is_undone_and_reported_and_is_no_lesson(hass, freezer, built_in):
    write_programme(hass, at(22))
    device, _ = await open_den(hass, freezer, start=at(22))
    for state in ("awake", "asleep"):
        await call(hass, "pin_wish", state=state, temperature=20)
    await wait_until(hass, freezer, at(22, 30))
    if built_in:
        await turn(hass, device, 17)
    else:
        await call(hass, "climate.set_temperature", device.entity_id, temperature=17)
    assert (device.sent[-1], hold_end(hass)) == (20, None)
    await wait(hass, freezer, minutes=15)
    assert (lessons(hass), logged(hass, Channel.HEAT_PROGRAMME)) == ([], [17])
    assert repairs(hass) == {"old_programme"}
    await wait(hass, freezer, days=9, jump=True)
    assert not repairs(hass)


async def test_someone_who_is_up_and_cold_is_not_taken_for_the_schedule(hass, freezer):
    write_programme(hass, at(5, 50))
    await show(hass, "binary_sensor.motion", "on")
    options = {"motion_sensors": ["binary_sensor.motion"]}
    device, _ = await open_den(
        hass, freezer, start=at(5, 50), control=False, options=options, setpoint=17, room=17
    )
    await wait_until(hass, freezer, at(6))
    await turn(hass, device, 20)
    await wait(hass, freezer, minutes=15)
    assert (status(hass), lessons(hass)) == ("holding", [])


@pytest.mark.parametrize("echo_delay", [0, 240])
async def test_a_timed_automation_is_a_programme_from_its_first_run(hass, freezer, echo_delay):
    device, _ = await open_den(hass, freezer)
    await pin(hass, 20)
    device.echo_delay = echo_delay
    action = {"action": "climate.set_temperature", "entity_id": device.entity_id, "data": {"temperature": 17}}
    rule = {"triggers": {"trigger": "time", "at": "12:12:00"}, "actions": action}
    assert await async_setup_component(hass, "automation", {"automation": rule})
    await wait(hass, freezer, minutes=40)
    assert (device.sent, hold_end(hass), lessons(hass)) == ([17, 20], None, [])
    assert logged(hass, Channel.HEAT_PROGRAMME) == [17]
    assert repairs(hass) == {"old_programme"}
    await set_mode(hass, "den", "watch")
    assert not repairs(hass)
    await call(hass, "automation.turn_off", "all")


async def test_watch_mode_shows_what_it_would_do_and_sends_nothing_for_a_day(hass, freezer):
    await show(hass, "binary_sensor.window", "off")
    options = {"windows": ["binary_sensor.window"]}
    home = {"price_entities": ["sensor.price"]}
    device, entry = await open_den(hass, freezer, control=False, options=options, home=home)
    await pin(hass, 22)
    assert hass.states.get(DEN).attributes["planned_temperature"] == 22
    for hour in range(12):
        await show(hass, "binary_sensor.window", "on" if hour % 3 else "off")
        await show(hass, "sensor.price", (-0.2, 0.9)[hour % 2], unit_of_measurement="EUR/kWh")
        await wait(hass, freezer, hours=2, jump=True)
    await call(hass, "climate.set_temperature", temperature=23)
    with pytest.raises(ServiceValidationError, match="Watch mode"):
        await call(hass, "climate.turn_off")
    await hass.config_entries.async_remove(entry.entry_id)
    assert device.calls == []


async def test_a_temperature_asked_for_in_watch_mode_does_not_hold_up_control(hass, freezer):
    device, _ = await open_den(hass, freezer, control=False)
    await pin(hass, 21)
    await call(hass, "climate.set_temperature", temperature=23)
    await set_mode(hass, "den", "control")
    assert device.sent == [21]


@pytest.mark.parametrize("change", [{"mode": "off"}, {"setpoint": 7}], ids=["mode", "dial at its stop"])
async def test_a_device_that_a_person_switched_off_stays_off(hass, freezer, change):
    device, entry = await open_den(hass, freezer)
    device.report(room=4, **change)
    await pin(hass, 22)
    await wait(hass, freezer, minutes=15)
    await reload(hass, entry)
    await wait(hass, freezer, hours=5, jump=True)
    await set_mode(hass, "den", "watch")
    assert (device.calls, status(hass), lessons(hass)) == ([], "off", [])


async def test_a_holiday_preset_is_left_alone(hass, freezer):
    device, _ = await open_den(hass, freezer)
    shown = hass.states.get(device.entity_id).attributes
    await show(hass, device.entity_id, "heat", **{**shown, "preset_mode": "Holiday", "temperature": 12})
    await wait(hass, freezer, minutes=20)
    assert (device.calls, status(hass), lessons(hass)) == ([], "off", [])


async def test_switching_on_at_the_device_holds_its_setting(hass, freezer):
    device, _ = await open_den(hass, freezer, mode="off")
    device.report(24, mode="heat")
    await wait(hass, freezer, minutes=15)
    assert (device.calls, hold_end(hass), lessons(hass)) == ([], at(12) + timedelta(hours=2), [])


async def test_the_rooms_entity_switches_modes_and_the_plan_carries_on(hass, freezer):
    device, _ = await open_den(hass, freezer, modes=("off", "heat"))
    assert hass.states.get(DEN).attributes["hvac_modes"] == ["off", "heat"]
    await call(hass, "climate.turn_off")
    assert device.hvac_mode == hass.states.get(DEN).state == "off"
    with pytest.raises(ServiceValidationError, match="Turn one on"):
        await call(hass, "climate.set_temperature", temperature=21)
    await pin(hass, 22)
    await call(hass, "climate.turn_on")
    assert (device.hvac_mode, device.setpoint, hold_end(hass)) == ("heat", 22, None)
    assert hass.states.get(DEN).attributes["hvac_action"] == "heating"


async def test_a_mode_and_a_temperature_can_be_set_together(hass, freezer):
    device, _ = await open_den(hass, freezer, mode="off")
    await call(hass, "climate.set_temperature", hvac_mode="cool", temperature=24)
    assert (device.hvac_mode, device.sent, status(hass)) == ("cool", [24], "holding")


async def test_moving_one_end_of_a_range_teaches_only_that_end(hass, freezer):
    device, _ = await open_den(hass, freezer, mode="heat_cool", setpoint=(20, 25))
    with pytest.raises(ServiceValidationError, match="lower and an upper"):
        await call(hass, "climate.set_temperature", temperature=21)
    await call(hass, "climate.set_temperature", target_temp_low=21, target_temp_high=25)
    await wait(hass, freezer, minutes=15)
    assert (device.sent, lessons(hass)) == ([(21, 25)], [21])
