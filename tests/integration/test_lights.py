"""A room's lights give way to people, and cope with faulty devices."""

import pytest
from homeassistant.exceptions import HomeAssistantError
from homeassistant.helpers import area_registry as ar
from homeassistant.helpers import entity_registry as er
from homeassistant.setup import async_setup_component
from pytest_homeassistant_custom_component.common import MockConfigEntry

from tests.integration.fake_humidity import FakePlug
from tests.integration.fake_lights import FakeLamp
from tests.integration.household import reload, set_mode
from tests.integration.lit_hall import LUX, MOTION, ROOM_LIGHT, Hall

ALARM = "alarm_control_panel.house"


@pytest.fixture
def hall(hass, freezer):
    return Hall(hass, freezer)


async def add_group(hall, count=4):
    await hall.add(*(FakeLamp(f"bulb_{number}") for number in range(count)))
    members = [lamp.entity_id for lamp in hall.lamps]
    entry = MockConfigEntry(
        domain="group",
        title="Ceiling",
        options={"group_type": "light", "name": "Ceiling", "entities": members, "hide_members": False},
    )
    entry.add_to_hass(hall.hass)
    assert await hall.hass.config_entries.async_setup(entry.entry_id)
    await hall.hass.async_block_till_done()
    return entry


async def test_motion_lights_the_room_as_people_did_and_it_goes_dark_once_empty(hall):
    await hall.take_control(200)
    assert hall.status == "ready"
    await hall.motion(True)
    assert hall.lamp.last_data == {"brightness": 200, "transition": 1}
    await hall.wait(minutes=90)
    await hall.motion(False)
    await hall.wait(seconds=55)
    assert (hall.lamp.sent, hall.status) == ([200], "waiting_to_empty")
    await hall.wait(seconds=hall.hass.states.get(ROOM_LIGHT).attributes["off_delay"] + 60)
    assert hall.lamp.sent == [200, "off"]


async def test_watch_mode_shows_what_it_would_do_and_sends_nothing(hall):
    await hall.set_up()
    assert hall.status == "learning"
    await hall.visit(200)
    await hall.visit(200)
    assert hall.status == "ready"
    await hall.motion(True)
    hall.lamp.press(True, 40)
    await hall.motion(False)
    await hall.wait(hours=5)
    assert not hall.lamp.calls


async def test_a_slow_fade_to_off_wins_until_the_room_has_been_empty(hall):
    await hall.take_control(lux=True)
    await hall.motion(True)
    await hall.stay(3)
    hall.lamp.shows_fades = True
    await hall.call("light.turn_off", hall.lamp.entity_id, transition=90)
    hall.lamp.calls.clear()
    for brightness, lux in ((130, 90), (60, 30), (5, 2)):
        await hall.wait(seconds=25)
        hall.lamp.report(brightness=brightness)
        await hall.measure(lux)
        await hall.stir()
        assert hall.lamp.is_on
    for _ in range(6):
        await hall.wait(minutes=5)
        await hall.stir()
    await reload(hall.hass, hall.entry)
    await hall.stir()
    assert (hall.lamp.sent, hall.status) == ([], "switched_off")

    await hall.motion(False)
    await hall.wait(minutes=30)
    await hall.measure(0)
    await hall.motion(True)
    assert hall.lamp.sent == [pytest.approx(200, abs=5)]


@pytest.mark.parametrize("way", ["wall", "area", "all", "toggle", "zero", "generic", "room"])
async def test_every_way_of_switching_off_holds(hall, hass, way):
    await hall.take_control()
    lamp, area = hall.lamp, ar.async_get(hass).async_create("Hall")
    er.async_get(hass).async_update_entity(lamp.entity_id, area_id=area.id)
    assert await async_setup_component(hass, "homeassistant", {})
    await hall.motion(True)
    await hall.wait(minutes=3)
    lamp.echo_delay = 20
    match way:
        case "wall":
            lamp.press(False)
        case "area":
            await hall.call("light.turn_off", area_id=area.id)
        case "all":
            await hall.call("light.turn_off", "all")
        case "toggle":
            await hall.call("light.toggle", f"light.other, {lamp.entity_id}")
        case "zero":
            await hall.call("light.turn_on", lamp.entity_id, brightness_pct=0)
        case "generic":
            await hall.call("homeassistant.turn_off", lamp.entity_id)
        case "room":
            await hall.call("light.turn_off", ROOM_LIGHT)
    await hass.async_block_till_done()
    assert hall.status == "switched_off"
    lamp.calls.clear()
    for _ in range(4):
        await hall.wait(seconds=15)
        await hall.stir()
    assert not lamp.is_on
    assert not lamp.calls


async def test_switching_off_soon_after_we_did_is_not_taken_for_our_echo(hall):
    await hall.take_control()
    await hall.motion(True)
    await hall.motion(False)
    await hall.wait(minutes=30)
    await hall.wait(minutes=1)
    await hall.motion(True)
    await hall.wait(minutes=3)
    hall.lamp.press(False)
    await hall.wait(minutes=1)
    await hall.stir()
    assert hall.lamp.sent == [200, "off", 200]


async def test_a_sleeper_is_left_in_the_dark(hall):
    await hall.take_control()
    await hall.until(3)
    await hall.motion(True)
    await hall.wait(minutes=2)
    assert (hall.lamp.sent, hall.status) == ([], "not_usual")


async def test_turning_over_soon_after_lights_out_brings_no_light(hall):
    await hall.set_up()
    for _ in range(4):
        await hall.until(22.5)
        await hall.visit(200)
        for _ in range(2):
            await hall.motion(True)
            await hall.motion(False)
            await hall.wait(minutes=20)
    await set_mode(hall.hass, "hall", "control")
    await hall.until(22.5)
    await hall.motion(True)
    await hall.wait(minutes=10)
    hall.lamp.press(False)
    await hall.motion(False)
    await hall.wait(minutes=35)
    await hall.motion(True)
    assert hall.lamp.sent == [200]


async def test_its_own_light_settles_and_never_cycles_off(hall):
    await hall.take_control(191, lux=True)
    assert hall.hass.states.get("sensor.hall_wanted_illuminance").state == "150"
    hall.daylight = 20
    await hall.measure()
    await hall.motion(True)
    await hall.stay(40, lag=60)
    assert len(hall.lamp.calls) <= 5
    assert "off" not in hall.lamp.sent
    assert hall.lux == pytest.approx(150, abs=5)


async def test_it_follows_the_daylight_up_and_down(hall):
    await hall.take_control(191, lux=True)
    await hall.motion(True)
    for hall.daylight in (0, 60, 110):
        await hall.stay(4, lag=60)
        assert hall.lux == pytest.approx(150, rel=0.12)
    assert hall.lamp.last_data["transition"] >= 1
    hall.daylight = 400
    await hall.stay(10, lag=60)
    assert (hall.lamp.is_on, hall.status) == (False, "enough_daylight")
    hall.daylight = 5
    await hall.stay(5, lag=60)
    assert hall.lux == pytest.approx(150, rel=0.12)


async def test_one_bulb_of_a_group_is_adjusted_and_the_others_stay_off(hall):
    await add_group(hall)
    await hall.set_up(lights=["light.ceiling"], lux=True)
    for _ in range(2):
        await hall.visit(200, lamps=hall.lamps[:1])
    await set_mode(hall.hass, "hall", "control")
    await hall.motion(True)
    await hall.stay(3)
    hall.daylight = 20
    await hall.stay(3)
    await hall.call("light.turn_on", ROOM_LIGHT, brightness=255)
    assert hall.hass.states.get("light.ceiling").state == "on"
    assert hall.lamp.sent == [200, pytest.approx(98, abs=5), 255]
    assert not any(lamp.calls for lamp in hall.lamps[1:])


async def test_one_bulb_left_on_by_hand_does_not_bring_the_usual_four(hall):
    await add_group(hall)
    await hall.take_control(lights=["light.ceiling"], lux=True)
    hall.lamp.press(True)
    await hall.motion(True)
    await hall.stay(5)
    await hall.stir()
    assert not any(lamp.calls for lamp in hall.lamps)


async def test_a_bulb_that_leaves_the_group_is_left_alone(hall, hass):
    group = await add_group(hall, 2)
    await hall.take_control(lights=["light.ceiling"])
    hass.config_entries.async_update_entry(group, options=group.options | {"entities": [hall.lamp.entity_id]})
    await reload(hass, group)
    await hall.motion(True)
    assert [lamp.sent for lamp in hall.lamps] == [[200], []]


@pytest.mark.parametrize("way", ["dimmer", "dimmer in our context", "app"])
async def test_a_quick_dim_after_our_write_stays(hall, way):
    await hall.take_control(200)
    hall.lamp.report(brightness=255)
    await hall.motion(True)
    await hall.wait(seconds=3)
    if way == "app":
        await hall.call("light.turn_on", hall.lamp.entity_id, brightness=60)
    else:
        hall.lamp.report(brightness=60, keep_context=way != "dimmer")
    hall.lamp.calls.clear()
    await hall.stay(10)
    await reload(hall.hass, hall.entry)
    await hall.stay(5)
    assert (hall.lamp.brightness, hall.lamp.sent, hall.status) == (60, [], "set_by_hand")


async def test_a_bare_switch_on_gets_the_usual_level_and_then_a_dim_stays(hall):
    await hall.take_control(200)
    await hall.call("light.turn_on", hall.lamp.entity_id, brightness=255)
    await hall.wait(seconds=5)
    assert hall.lamp.sent == [255]
    hall.lamp.press(False)
    await hall.wait(minutes=1)
    hall.lamp.press(True)
    await hall.wait(seconds=2)
    assert hall.lamp.sent == [255, 200]
    await hall.wait(seconds=1)
    hall.lamp.report(brightness=60, keep_context=True)
    await hall.motion(True)
    await hall.stay(10)
    assert hall.lamp.sent == [255, 200]


@pytest.mark.parametrize("motion", [(), (MOTION,)], ids=["none", "dead"])
async def test_without_a_motion_sensor_the_light_is_never_switched_off(hall, motion):
    await hall.take_control(motion=motion, lux=True)
    await hall.motion("unavailable")
    hall.lamp.press(True)
    hall.daylight = 900
    await hall.stay(10)
    await hall.wait(hours=12)
    assert hall.lamp.is_on
    assert "off" not in hall.lamp.sent


async def test_one_dead_sensor_of_two_brings_the_longest_delay(hall):
    await hall.motion(False, "binary_sensor.sofa")
    await hall.take_control(motion=(MOTION, "binary_sensor.sofa"))
    await hall.motion("unavailable", "binary_sensor.sofa")
    await hall.motion(True)
    await hall.motion(False)
    await hall.wait(minutes=58)
    assert hall.lamp.is_on
    await hall.wait(minutes=3)
    assert not hall.lamp.is_on


async def test_a_dead_lux_sensor_leaves_the_sun_to_go_by(hall):
    await hall.take_control(lux=True)
    hall.hass.states.async_set(LUX, "unavailable")
    await hall.motion(True)
    assert hall.lamp.sent == [200]


async def test_a_house_that_is_armed_away_stays_dark(hall):
    await hall.take_control(home={"alarm": ALARM})
    hall.hass.states.async_set(ALARM, "armed_away")
    await hall.motion(True)
    assert (hall.lamp.sent, hall.status) == ([], "armed_away")
    hall.hass.states.async_set(ALARM, "disarmed")
    await hall.stir()
    assert hall.lamp.sent == [200]


async def test_a_light_switched_on_from_afar_is_left_for_two_hours(hall):
    await hall.take_control()
    hall.lamp.press(True, 90)
    await hall.wait(minutes=115)
    assert not hall.lamp.calls
    await hall.wait(minutes=10)
    assert hall.lamp.sent == ["off"]


async def test_an_automation_that_keeps_adjusting_the_lamp_does_not_keep_it_on(hall):
    await hall.take_control()
    await hall.motion(True)
    await hall.motion(False)
    for step in range(20):
        await hall.wait(minutes=2)
        if hall.lamp.is_on:
            await hall.call("light.turn_on", hall.lamp.entity_id, brightness=100 + 5 * step)
    assert not hall.lamp.is_on


async def test_switches_and_plain_lights_are_only_switched(hall, hass):
    await hall.add(FakeLamp(dimmable=False), FakePlug())
    await hall.take_control(None)
    await hall.motion(True)
    await hall.stay(5)
    assert hass.states.get(ROOM_LIGHT).attributes["supported_color_modes"] == ["onoff"]
    await hall.motion(False)
    await hall.wait(minutes=30)
    assert [lamp.sent for lamp in hall.lamps] == [["on", "off"]] * 2


async def test_late_and_rounded_answers_are_ours(hall):
    await hall.take_control(190, lux=True)
    hall.lamp.echo_delay, hall.lamp.whole_percents = 50, True
    hall.daylight = 40
    await hall.measure()
    await hall.motion(True)
    await hall.stay(10)
    assert (len(hall.lamp.calls), hall.status) == (1, "lit")


async def test_a_lamp_that_keeps_dropping_out_still_goes_off(hall):
    await hall.take_control()
    await hall.motion(True)
    await hall.motion(False)
    for _ in range(8):
        hall.lamp.report(available=False)
        await hall.wait(seconds=35)
        hall.lamp.report(available=True)
        await hall.wait(minutes=4)
    assert hall.lamp.sent == [200, "off"]


async def test_a_bulb_whose_power_was_cut_does_not_keep_the_room_lit(hall, hass):
    await hall.add(FakeLamp(), FakeLamp("wall"))
    await hall.take_control()
    for lamp in hall.lamps:
        lamp.press(True)
    await hall.wait(minutes=2)
    hall.lamps[1].report(available=False)
    hall.lamp.press(False)
    await hall.wait(minutes=6)
    assert hass.states.get(ROOM_LIGHT).state == "off"
    await hall.wait(minutes=30)
    await hall.motion(True)
    assert [lamp.sent for lamp in hall.lamps] == [[200], []]


async def test_a_failed_switch_on_is_not_retried_long_after_the_motion(hall):
    await hall.take_control()
    hall.lamp.failing = True
    await hall.motion(True)
    hall.lamp.failing = False
    await hall.motion(False)
    await hall.stay(5)
    assert hall.lamp.sent == [200]
    hall.lamp.failing = True
    with pytest.raises(HomeAssistantError, match="bridge is down"):
        await hall.call("light.turn_on", ROOM_LIGHT)


async def test_a_reload_writes_nothing_and_keeps_what_was_learned(hall):
    await hall.take_control()
    await hall.motion("unavailable")
    await hall.motion(True)
    await reload(hall.hass, hall.entry)
    assert not hall.lamp.calls
    await hall.stir()
    assert hall.lamp.sent == [200]


async def test_a_renamed_lamp_keeps_what_was_learned(hall, hass):
    await hall.take_control()
    await hall.wait(seconds=1)
    er.async_get(hass).async_update_entity("light.lamp", new_entity_id="light.pendant")
    await hass.async_block_till_done()
    await hall.wait(minutes=1)
    await hall.motion(True)
    assert hall.lamp.sent == [200]


@pytest.mark.parametrize("way", ["watch", "remove"])
async def test_handing_back_restores_the_households_brightness_once(hall, hass, way):
    await hall.take_control(200, lux=True)
    hall.daylight = 60
    await hall.measure()
    await hall.motion(True)
    await (
        set_mode(hass, "hall", "watch")
        if way == "watch"
        else hass.config_entries.async_remove(hall.entry.entry_id)
    )
    await hall.motion(False)
    await hall.wait(hours=3)
    assert hall.lamp.sent == [pytest.approx(124, abs=3), 200]


async def test_the_rooms_light_passes_requests_on_in_watch_mode(hall, hass):
    await hall.add(FakeLamp(), FakePlug())
    await hall.set_up()
    await hall.call("light.turn_on", ROOM_LIGHT, brightness=80, transition=2)
    assert hall.lamp.last_data == {"brightness": 80, "transition": 2}
    assert hass.states.get(ROOM_LIGHT).attributes["brightness"] == 80
    await hall.call("light.turn_off", ROOM_LIGHT)
    assert [lamp.sent for lamp in hall.lamps] == [[80, "off"], ["on", "off"]]
    for lamp in hall.lamps:
        lamp.report(available=False)
    await hass.async_block_till_done()
    assert hass.states.get(ROOM_LIGHT).state == "unavailable"


async def test_asking_the_rooms_light_for_light_brings_the_usual_level_in_one_call(hall):
    await hall.take_control(120)
    hall.lamp.report(brightness=255)
    await hall.call("light.turn_on", ROOM_LIGHT)
    await hall.stay(3)
    assert hall.lamp.sent == [120]
