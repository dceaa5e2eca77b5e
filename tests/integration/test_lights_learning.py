"""What a room learns about its lights, and what it must not."""

import pytest
from pytest_homeassistant_custom_component.components.recorder.common import async_wait_recording_done

from custom_components.hearthwise.diagnostics import async_get_config_entry_diagnostics
from tests.integration.fake_lights import FakeLamp
from tests.integration.household import reload, set_mode
from tests.integration.lit_hall import Hall


@pytest.fixture
def hall(hass, freezer):
    return Hall(hass, freezer)


async def test_the_recorder_teaches_when_to_light_but_no_brightness(hall, hass):
    await hall.add(FakeLamp(), FakeLamp("spare"))
    for _ in range(3):
        await hall.visit(70, lamps=hall.lamps[:1])
    await async_wait_recording_done(hass)
    await hall.set_up(lux=True)
    await set_mode(hass, "hall", "control")
    await hall.until(20)
    await hall.motion(True)
    await hall.stay(5)
    assert [lamp.sent for lamp in hall.lamps] == [["on"], []]
    assert hass.states.get("sensor.hall_wanted_illuminance").state == "unknown"


async def test_our_own_switching_and_dimming_are_never_learned(hall, hass):
    async def learned():
        report = await async_get_config_entry_diagnostics(hass, hall.entry)
        return str(report).split("switch_ons_seen")[1][:6], hass.states.get(
            "sensor.hall_wanted_illuminance"
        ).state

    await hall.take_control(191, lux=True)
    before = await learned()
    hall.daylight = 60
    for _ in range(12):
        await hall.until(19.5)
        await hall.measure()
        await hall.motion(True)
        await hall.stay(3)
        await hall.motion(False)
        await hall.wait(minutes=40)
        await hall.measure()
    await reload(hass, hall.entry)
    assert hall.lamp.sent == [pytest.approx(115, abs=3), "off"] * 12
    assert await learned() == before


async def test_the_brightness_that_we_left_behind_is_no_wish(hall, hass):
    await hall.take_control(191, lux=True)
    hall.daylight = 60
    await hall.measure()
    await hall.motion(True)
    await hall.motion(False)
    await hall.wait(minutes=30)
    await set_mode(hass, "hall", "watch")
    hall.daylight = 0
    await hall.measure()
    await hall.until(19)
    for _ in range(12):
        await hall.visit(away=5)
    assert hall.lamp.brightness < 120
    assert float(hass.states.get("sensor.hall_wanted_illuminance").state) == pytest.approx(150, abs=2)


async def test_three_like_corrections_move_the_brightness(hall):
    await hall.take_control(200)
    for _ in range(3):
        await hall.until(20)
        await hall.motion(True)
        await hall.wait(seconds=20)
        hall.lamp.press(True, 90)
        await hall.wait(minutes=2)
        await hall.motion(False)
        await hall.wait(minutes=40)
    await hall.until(20)
    await hall.motion(True)
    assert (hall.lamp.sent[0], hall.lamp.sent[-1]) == (200, 90)


async def test_it_stops_switching_on_where_people_keep_undoing_it(hall):
    await hall.take_control()
    for _ in range(5):
        await hall.until(20)
        await hall.motion(True)
        await hall.wait(seconds=5)
        hall.lamp.press(False)
        await hall.motion(False)
    assert 1 <= len(hall.lamp.calls) <= 3


async def test_someone_left_in_the_dark_gets_the_light_back_and_a_longer_delay(hall):
    await hall.take_control()
    first_delay = hall.off_delay
    await hall.motion(True)
    await hall.motion(False)
    await hall.wait(seconds=first_delay + 1)
    await hall.wait(seconds=5)
    await hall.motion(True)
    assert hall.lamp.sent == [200, "off", 200]
    assert hall.off_delay > 1.8 * first_delay


async def test_being_left_in_the_dark_on_three_evenings_lengthens_the_delay_for_good(hall):
    await hall.take_control()
    first_delay = hall.off_delay
    for _ in range(3):
        await hall.until(20)
        await hall.motion(True)
        await hall.motion(False)
        await hall.wait(seconds=hall.off_delay + 1)
        await hall.motion(True)
        await hall.wait(minutes=3)
        hall.lamp.press(False)
        await hall.motion(False)
    await hall.until(20)
    await hall.wait(minutes=5)
    assert hall.off_delay > 1.2 * first_delay


async def test_the_demand_sensor_expects_light_at_the_usual_hour(hall, hass):
    await hall.set_up()
    for _ in range(4):
        await hall.until(20)
        await hall.motion(True)
        hall.lamp.press(True)
        await hall.wait(hours=2)
        hall.lamp.press(False)
        await hall.motion(False)
    for mode in ("watch", "control"):
        await set_mode(hass, "hall", mode)
        demands = []
        for hour in (12, 20.1):
            await hall.until(hour)
            await hall.wait(minutes=5)
            demands.append(float(hass.states.get("sensor.hall_predicted_light_demand").state))
        assert 4 * demands[0] < demands[1]
