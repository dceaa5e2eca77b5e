"""A room's lights cope with groups, faulty devices and restarts."""

import pytest
from homeassistant.exceptions import HomeAssistantError
from homeassistant.helpers import entity_registry as er
from pytest_homeassistant_custom_component.common import MockConfigEntry

from tests.integration.fake_humidity import FakePlug
from tests.integration.fake_lights import FakeLamp
from tests.integration.household import reload, set_mode
from tests.integration.lit_hall import LUX, MOTION, ROOM_LIGHT, Hall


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
