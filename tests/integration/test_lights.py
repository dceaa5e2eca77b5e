"""A room's lights give way to people, and follow the daylight."""

import pytest
from homeassistant.helpers import area_registry as ar
from homeassistant.helpers import entity_registry as er
from homeassistant.setup import async_setup_component

from tests.integration.household import reload, set_mode
from tests.integration.lit_hall import ROOM_LIGHT, Hall

ALARM = "alarm_control_panel.house"


@pytest.fixture
def hall(hass, freezer):
    return Hall(hass, freezer)


async def test_motion_lights_the_room_as_people_did_and_it_goes_dark_once_empty(hall):
    await hall.take_control(200)
    assert hall.status == "ready"
    await hall.motion(True)
    assert hall.lamp.last_data == {"brightness": 200, "transition": 1}
    await hall.wait(minutes=90)
    await hall.motion(False)
    await hall.wait(seconds=55)
    assert (hall.lamp.sent, hall.status) == ([200], "waiting_to_empty")
    await hall.wait(seconds=hall.off_delay + 60)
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


async def test_someone_who_sent_our_light_away_may_keep_still_for_longer(hall):
    await hall.take_control()
    delay = hall.off_delay
    await hall.motion(True)
    await hall.wait(seconds=5)
    hall.lamp.press(False)
    await hall.motion(False)
    await reload(hall.hass, hall.entry)
    await hall.wait(seconds=2 * delay)
    assert hall.status == "switched_off"
    await hall.wait(seconds=2.5 * delay)
    assert hall.status != "switched_off"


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


async def test_a_house_that_is_armed_away_stays_dark(hall):
    await hall.take_control(home={"alarm": ALARM})
    hall.hass.states.async_set(ALARM, "armed_away")
    await hall.motion(True)
    assert (hall.lamp.sent, hall.status) == ([], "armed_away")


@pytest.mark.parametrize(("is_in", "sent"), [(True, [200]), (False, [])])
async def test_disarming_brings_the_light_for_someone_who_is_already_in(hall, is_in, sent):
    await hall.take_control(home={"alarm": ALARM})
    hall.hass.states.async_set(ALARM, "armed_away")
    await hall.motion(True)
    await hall.motion(is_in)
    hall.hass.states.async_set(ALARM, "disarmed")
    await hall.wait(seconds=1)
    assert hall.lamp.sent == sent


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
