"""Humidifier entities, which regulate themselves toward the target that Hearthwise gives them."""

import pytest
from homeassistant.core import Context

from tests.integration.fake_humidity import FakeHygrostat
from tests.integration.fake_thermostat import FakeThermostat
from tests.integration.household import reload, set_mode, wait
from tests.integration.humid_home import ROOM, ask, bedroom, sense, show, shown, status

pytestmark = pytest.mark.freeze_time("2027-01-13 11:30:00+00:00")


@pytest.fixture
def mist():
    return FakeHygrostat(target=50)


async def test_the_devices_own_target_and_sensor_serve_from_the_start(hass, freezer, mist):
    await bedroom(hass, humidifier=mist, humidity_sensor=None)
    await wait(hass, freezer, minutes=30)
    assert [shown(hass, name) for name in ("humidity", "current_humidity", "action")] == [
        50,
        45,
        "humidifying",
    ]
    assert hass.states.get("sensor.bedroom_predicted_wanted_humidity").state == "50"
    assert mist.sent == []


async def test_cold_glass_caps_the_wish_and_the_reason_is_shown(hass, freezer, mist):
    await bedroom(hass, humidifier=mist, humidity=30, outside=-15)
    assert max(mist.sent) <= 37
    assert (shown(hass, "humidity"), shown(hass, "safe_limit"), status(hass)) == (50, 37, "condensation")

    await show(hass, "sensor.outside", "unavailable")
    await wait(hass, freezer, minutes=30)
    assert max(mist.sent) <= 37
    await show(hass, "sensor.outside", 8)
    await wait(hass, freezer, minutes=15)
    assert mist.target_humidity >= 50


async def test_a_device_is_not_left_a_little_off_the_wish(hass, freezer, mist):
    await bedroom(hass, humidifier=mist, humidity=55, outside=-15)
    await show(hass, "sensor.outside", -4.3)
    await wait(hass, freezer, hours=1)
    assert mist.target_humidity == 48
    await show(hass, "sensor.outside", 8)
    await wait(hass, freezer, hours=1)
    assert mist.target_humidity == 50


async def test_the_cap_outlasts_a_restart_without_an_outdoor_reading(hass, freezer, mist):
    entry = await bedroom(hass, humidifier=mist, humidity=30, outside=-15)
    await show(hass, "sensor.outside", "unavailable")
    await reload(hass, entry)
    await wait(hass, freezer, minutes=15)
    assert max(mist.sent) <= 37


async def test_better_glass_allows_more(hass, mist):
    await bedroom(hass, humidifier=mist, outside=-15, glazing="triple")
    assert (shown(hass, "safe_limit"), status(hass)) == (45, "mould")


async def test_a_coarse_step_is_rounded_to_the_safe_side(hass):
    await bedroom(hass, humidifier=(mist := FakeHygrostat(step=10)), outside=-15)
    assert mist.sent == [30]


async def test_a_device_that_cannot_go_low_enough_is_turned_off_until_it_is_milder(hass, freezer):
    mist = FakeHygrostat(limits=(40, 80))
    entry = await bedroom(hass, humidifier=mist, outside=-15)
    await reload(hass, entry)
    assert (mist.sent, hass.states.get(ROOM).state) == (["off"], "on")
    await show(hass, "sensor.outside", 8)
    await wait(hass, freezer, minutes=15)
    assert mist.is_on


async def test_a_device_that_rounds_and_answers_late_teaches_nothing_and_is_not_pestered(hass, freezer, mist):
    mist.rounds_to, mist.echo_delay = 10, 420
    await bedroom(hass, humidifier=mist, humidity=55)
    await ask(hass, "set_humidity", humidity=56)
    await wait(hass, freezer, hours=1)
    assert (mist.sent, mist.target_humidity) == ([56], 60)
    assert (shown(hass, "humidity"), status(hass)) == (56, "following_wish")


async def test_the_dial_wins_for_two_hours_even_over_the_cap(hass, freezer, mist):
    entry = await bedroom(hass, humidifier=mist, outside=-15)
    await wait(hass, freezer, minutes=5)
    mist.turn_dial(58)
    await hass.async_block_till_done()
    await reload(hass, entry)
    await wait(hass, freezer, minutes=115, jump=True)
    assert (mist.target_humidity, shown(hass, "humidity"), status(hass)) == (58, 58, "held")
    await wait(hass, freezer, minutes=10)
    assert mist.target_humidity <= 37


async def test_our_own_target_never_becomes_the_wish(hass, freezer, mist):
    entry = await bedroom(hass, humidifier=mist, outside=-15)
    await wait(hass, freezer, days=30, jump=True)
    await reload(hass, entry)
    assert (mist.target_humidity, shown(hass, "humidity")) == (35, 50)


async def test_an_automations_target_is_the_new_wish_without_a_hold(hass, freezer, mist):
    await bedroom(hass, humidifier=mist, humidity=50)
    data = {"entity_id": mist.entity_id, "humidity": 42}
    await hass.services.async_call("humidifier", "set_humidity", data, True, Context(parent_id="bedtime"))
    await wait(hass, freezer, minutes=30)
    assert (mist.sent, shown(hass, "humidity"), shown(hass, "held_until")) == ([42], 42, None)


async def test_a_device_that_was_switched_off_gets_no_calls(hass, freezer):
    mist = FakeHygrostat(on=False)
    await bedroom(hass, humidifier=mist, humidity=25, outside=-15)
    await wait(hass, freezer, hours=3, jump=True)
    await set_mode(hass, "bedroom", "watch")
    assert (mist.sent, hass.states.get(ROOM).state) == ([], "off")
    await set_mode(hass, "bedroom", "control")
    await ask(hass, "turn_on")
    assert mist.sent == ["on", 35]


async def test_a_device_that_is_absent_at_first_keeps_its_own_wish(hass, freezer):
    mist = await FakeHygrostat(target=56).add_to(hass)
    mist.report(available=False)
    await bedroom(hass, humidifier=mist, humidity=56)
    mist.report(available=True)
    await wait(hass, freezer, minutes=10)
    assert (mist.sent, shown(hass, "humidity")) == ([], 56)


async def test_a_dead_sensor_leaves_the_device_to_regulate_itself(hass, freezer, mist):
    await bedroom(hass, humidifier=mist)
    await sense(hass, "unavailable")
    await wait(hass, freezer, minutes=15)
    assert (mist.sent, status(hass)) == ([], "no_reading")


@pytest.mark.parametrize("leaving", ["watch", "remove"])
async def test_handing_back_restores_the_wish_and_a_reload_writes_nothing(hass, mist, leaving):
    entry = await bedroom(hass, humidifier=mist, outside=-15)
    await reload(hass, entry)
    if leaving == "watch":
        await set_mode(hass, "bedroom", "watch")
    else:
        await hass.config_entries.async_remove(entry.entry_id)
    assert mist.sent == [35, 50]


async def test_of_two_opposed_devices_only_one_is_on_until_we_hand_back(hass, freezer, mist):
    dryer = FakeHygrostat("dryer", target=60, room=65, dries=True)
    await bedroom(hass, humidifier=mist, dehumidifier=dryer)
    assert (mist.is_on, dryer.is_on, shown(hass, "humidity")) == (True, False, 55)
    await set_mode(hass, "bedroom", "watch")
    assert (mist.is_on, dryer.sent) == (True, ["off", "on"])


async def test_humidifying_waits_while_the_room_is_cooled(hass, freezer, mist):
    cooler = await FakeThermostat("cooler", mode="cool", setpoint=24, room=28).add_to(hass)
    await bedroom(hass, humidifier=mist, outside=30, thermostats=[cooler.entity_id])
    await wait(hass, freezer, minutes=15)
    assert (mist.is_on, status(hass)) == (False, "cooling")
    cooler.report(mode="off")
    await wait(hass, freezer, minutes=45)
    assert mist.is_on


async def test_the_dial_wins_just_after_we_turned_the_device_back_on(hass, freezer, mist):
    await show(hass, "binary_sensor.window", "on")
    await bedroom(hass, humidifier=mist, humidity=50, windows=["binary_sensor.window"])
    await wait(hass, freezer, minutes=20)
    await show(hass, "binary_sensor.window", "off")
    mist.turn_dial(58)
    await wait(hass, freezer, minutes=10)
    assert (mist.sent, shown(hass, "humidity"), status(hass)) == (["off", "on"], 58, "held")
