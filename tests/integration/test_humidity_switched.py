"""Humidifiers and dehumidifiers on a plug, which Hearthwise starts and stops."""

from datetime import timedelta

import pytest
from homeassistant.config_entries import ConfigEntryDisabler
from homeassistant.const import EVENT_HOMEASSISTANT_STOP
from homeassistant.core import Context
from homeassistant.exceptions import HomeAssistantError
from homeassistant.util import dt as dt_util

from tests.integration.fake_humidity import FakePlug
from tests.integration.household import reload, set_mode, wait
from tests.integration.humid_home import ROOM, ask, bedroom, sense, show, shown, status

pytestmark = pytest.mark.freeze_time("2027-01-13 11:30:00+00:00")


@pytest.fixture
def plug():
    return FakePlug()


async def press(hass, plug, on):
    plug.press(on)
    await hass.async_block_till_done()


async def test_watch_mode_shows_what_it_would_do_and_sends_nothing(hass, freezer, plug):
    entry = await bedroom(hass, humidifier=plug, humidity=30, mode="watch")
    await ask(hass, "set_humidity", humidity=50)
    await press(hass, plug, True)
    await sense(hass, "unavailable")
    await wait(hass, freezer, hours=3, jump=True)
    await reload(hass, entry)
    assert (shown(hass, "planned_humidity"), plug.sent) == (50, [])


async def test_a_dehumidifier_keeps_its_minimum_run_and_rest(hass, freezer, plug):
    await bedroom(hass, dehumidifier=plug, humidity=62)
    assert (shown(hass, "action"), shown(hass, "device_class")) == ("drying", "dehumidifier")
    await wait(hass, freezer, minutes=4)
    await sense(hass, 50)
    await wait(hass, freezer, minutes=12)
    await sense(hass, 62)
    await wait(hass, freezer, minutes=12)
    started, stopped, restarted = (time for time, _ in plug.calls)
    assert plug.sent == ["on", "off", "on"]
    assert stopped - started >= 15 * 60
    assert restarted - stopped >= 10 * 60


async def test_noise_around_the_wish_starts_nothing(hass, freezer, plug):
    await bedroom(hass, humidifier=plug)
    for humidity in (44, 45, 44, 46, 45, 44):
        await sense(hass, humidity)
        await wait(hass, freezer, minutes=5)
    assert plug.sent == []


async def test_a_plug_stops_under_the_condensation_limit_whatever_its_minimum_run(hass, freezer, plug):
    await bedroom(hass, humidifier=plug, humidity=36, outside=-15)
    await ask(hass, "set_humidity", humidity=50)
    assert (plug.sent, status(hass)) == ([], "condensation")
    await sense(hass, 30)
    await sense(hass, 37)
    assert plug.sent == ["on", "off"]


async def test_a_dehumidifier_works_against_mould_above_a_damp_wish(hass, plug):
    await bedroom(hass, dehumidifier=plug, humidity=50, outside=18)
    await ask(hass, "set_humidity", humidity=80)
    await sense(hass, 75)
    assert (plug.sent, status(hass), shown(hass, "safe_limit")) == (["on"], "mould", 70)


@pytest.mark.parametrize("reading", ["unavailable", "0", "255"])
async def test_a_dead_sensor_stops_the_device_at_once(hass, freezer, plug, reading):
    await bedroom(hass, humidifier=plug, humidity=30)
    await sense(hass, reading)
    assert (plug.sent, status(hass)) == (["on", "off"], "no_reading")
    await wait(hass, freezer, minutes=10)
    await sense(hass, 30)
    assert plug.is_on


async def test_a_sensor_that_falls_silent_stops_the_device_until_it_reports(hass, freezer, plug):
    await bedroom(hass, humidifier=plug, humidity=30)
    for _ in range(3):
        await wait(hass, freezer, hours=1, jump=True)
        await sense(hass, 30)
    assert plug.sent == ["on"]
    await wait(hass, freezer, hours=2, minutes=5, jump=True)
    await wait(hass, freezer, minutes=30)
    assert (plug.sent, status(hass)) == (["on", "off"], "no_reading")
    await sense(hass, 30)
    await wait(hass, freezer, minutes=5)
    assert plug.is_on


@pytest.mark.parametrize("leaving", ["unload", "shut_down", "watch", "disable", "remove"])
async def test_a_running_device_is_never_left_behind(hass, plug, leaving):
    entry = await bedroom(hass, humidifier=plug, humidity=30)
    if leaving == "unload":
        await hass.config_entries.async_unload(entry.entry_id)
    elif leaving == "shut_down":
        hass.bus.async_fire(EVENT_HOMEASSISTANT_STOP)
    elif leaving == "watch":
        await set_mode(hass, "bedroom", "watch")
    elif leaving == "disable":
        await hass.config_entries.async_set_disabled_by(entry.entry_id, ConfigEntryDisabler.USER)
    else:
        await hass.config_entries.async_remove(entry.entry_id)
    await hass.async_block_till_done()
    assert plug.sent == ["on", "off"]


async def test_the_rest_after_a_restart_is_kept(hass, freezer, plug):
    entry = await bedroom(hass, dehumidifier=plug, humidity=65)
    await reload(hass, entry)
    await wait(hass, freezer, minutes=9)
    assert plug.sent == ["on", "off"]
    await wait(hass, freezer, minutes=6)
    assert plug.is_on


async def test_a_start_that_has_not_shown_yet_is_undone_on_unloading(hass, freezer, plug):
    plug.echo_delay = 120
    entry = await bedroom(hass, humidifier=plug, humidity=30)
    await hass.config_entries.async_unload(entry.entry_id)
    assert plug.sent == ["on", "off"]


async def test_a_late_echo_is_ours(hass, freezer, plug):
    plug.echo_delay = 420
    await bedroom(hass, humidifier=plug, humidity=30)
    await wait(hass, freezer, minutes=20)
    assert (plug.sent, status(hass), shown(hass, "humidity")) == (["on"], "following_wish", 45)


async def test_several_late_echoes_around_a_restart_are_all_ours(hass, freezer, plug):
    plug.echo_delay = 420
    entry = await bedroom(hass, humidifier=plug, humidity=30)
    await wait(hass, freezer, minutes=1)
    await reload(hass, entry)
    await wait(hass, freezer, minutes=20)
    assert (plug.sent, status(hass)) == (["on", "off", "on"], "following_wish")


async def test_what_a_person_switched_off_stays_off_until_they_turn_the_room_on(hass, freezer, plug):
    entry = await bedroom(hass, humidifier=plug, humidity=30)
    # We stop and start it first, so that their "off" equals a recent command of ours.
    await sense(hass, 70)
    await sense(hass, 30)
    await wait(hass, freezer, minutes=10)
    await press(hass, plug, False)
    await reload(hass, entry)
    await wait(hass, freezer, hours=5, jump=True)
    assert (plug.sent, hass.states.get(ROOM).state) == (["on", "off", "on"], "off")
    await ask(hass, "turn_on")
    assert plug.is_on


async def test_an_automation_that_cuts_the_power_is_not_overruled(hass, freezer, plug):
    await bedroom(hass, dehumidifier=plug, humidity=70)
    leak = Context(parent_id="leak_sensor")
    await hass.services.async_call("switch", "turn_off", {"entity_id": plug.entity_id}, True, leak)
    await wait(hass, freezer, hours=3, jump=True)
    assert (plug.is_on, status(hass)) == (False, "switched_off")


async def test_a_run_started_by_hand_holds_for_two_hours_and_is_one_lesson(hass, freezer, plug):
    entry = await bedroom(hass, dehumidifier=plug, humidity=54)
    await wait(hass, freezer, minutes=5)
    await press(hass, plug, True)
    assert shown(hass, "held_until") == dt_util.utcnow() + timedelta(hours=2)
    await reload(hass, entry)
    await sense(hass, 40)
    await wait(hass, freezer, minutes=115, jump=True)
    assert (plug.sent, status(hass)) == ([], "held")
    await wait(hass, freezer, minutes=10)
    assert (plug.sent, shown(hass, "humidity")) == (["off"], 53)


async def test_a_hold_ends_when_the_home_empties(hass, freezer, plug):
    await bedroom(hass, humidifier=plug, humidity=55)
    await wait(hass, freezer, minutes=5)
    await press(hass, plug, True)
    await show(hass, "person.sam", "not_home")
    await wait(hass, freezer, minutes=15)
    assert plug.sent == ["off"]


async def test_a_plug_that_returns_switched_on_is_not_taken_for_a_person(hass, freezer, plug):
    await bedroom(hass, humidifier=plug, humidity=50)
    plug.report(available=False)
    await wait(hass, freezer, minutes=5)
    assert (hass.states.get(ROOM).state, status(hass)) == ("unavailable", "no_device")
    plug.report(available=True, is_on=True)
    await hass.async_block_till_done()
    await wait(hass, freezer, minutes=15)
    assert (plug.sent, shown(hass, "humidity")) == (["off"], 45)


async def test_turning_the_room_off_also_drops_a_start_that_was_waiting(hass, freezer, plug):
    await bedroom(hass, humidifier=plug, humidity=30)
    await sense(hass, 70)
    await sense(hass, 30)
    await ask(hass, "turn_off")
    await wait(hass, freezer, minutes=20)
    assert plug.sent == ["on", "off"]


async def test_a_refused_request_is_reported_and_tried_again(hass, freezer, plug):
    await bedroom(hass, humidifier=plug)
    plug.failing = True
    with pytest.raises(HomeAssistantError) as refusal:
        await ask(hass, "set_humidity", humidity=55)
    assert refusal.value.translation_placeholders["entity_id"] == plug.entity_id
    plug.failing = False
    await wait(hass, freezer, minutes=5)
    assert plug.is_on


async def test_an_open_window_pauses_the_device(hass, freezer, plug):
    await show(hass, "binary_sensor.window", "on")
    await bedroom(hass, dehumidifier=plug, humidity=70, windows=["binary_sensor.window"])
    assert (plug.sent, status(hass)) == ([], "window_open")
    await show(hass, "binary_sensor.window", "off")
    assert plug.is_on


async def test_a_room_waits_an_hour_before_it_undoes_its_own_work(hass, freezer, plug):
    dryer = FakePlug("dryer")
    await bedroom(hass, humidifier=plug, dehumidifier=dryer, humidity=30)
    await wait(hass, freezer, minutes=10)
    await sense(hass, 60)
    await wait(hass, freezer, minutes=50)
    assert (plug.sent, dryer.sent) == (["on", "off"], [])
    await wait(hass, freezer, minutes=15)
    assert dryer.sent == ["on"]


async def test_starting_the_other_way_by_hand_stops_ours(hass, freezer, plug):
    dryer = FakePlug("dryer")
    await bedroom(hass, humidifier=plug, dehumidifier=dryer, humidity=30)
    await wait(hass, freezer, minutes=1)
    await press(hass, dryer, True)
    assert not plug.is_on
    await wait(hass, freezer, minutes=30)
    assert (plug.sent, dryer.sent) == (["on", "off"], [])
