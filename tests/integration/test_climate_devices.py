"""Thermostats as they really are: coarse, limited, slow, failing, rationed or gone."""

import asyncio
from itertools import pairwise

import pytest
from homeassistant.components.climate import ClimateEntityFeature
from homeassistant.exceptions import HomeAssistantError
from homeassistant.util.unit_system import US_CUSTOMARY_SYSTEM

from tests.integration.fake_thermostat import FakeThermostat
from tests.integration.heated_room import (
    DEN,
    at,
    call,
    hold_end,
    lessons,
    open_den,
    pin,
    show,
    status,
    wait_until,
    wish,
)
from tests.integration.household import reload, repairs, set_mode, set_up, wait

IN_FAHRENHEIT = {"setpoint": 68, "room": 68, "unit": "°F", "step": 1, "limits": (45, 90)}


async def open_rooms(hass, freezer, count, home=None, room=20, **options):
    freezer.move_to(at(9))
    devices = [await FakeThermostat(f"heater_{n}", room=room).add_to(hass) for n in range(count)]
    rooms = {f"Room{n}": {"thermostats": [one.entity_id], **options} for n, one in enumerate(devices)}
    await set_up(hass, home, rooms)
    for name in rooms:
        await set_mode(hass, name.lower(), "control")
    return devices


async def test_a_plan_is_rounded_to_the_devices_step(hass, freezer):
    device, _ = await open_den(hass, freezer, step=1)
    await pin(hass, 23.4)
    assert device.sent == [23]


@pytest.mark.parametrize(("plans", "sent"), [((21.24, 21.26), 21), ((21.26, 21.24), 21.5)])
async def test_a_plan_that_wavers_between_two_steps_is_sent_once(hass, freezer, plans, sent):
    device, entry = await open_den(hass, freezer)
    for temperature in plans * 3:
        await pin(hass, temperature)
        await wait(hass, freezer, minutes=40, jump=True)
        await reload(hass, entry)
    assert device.sent == [sent]


async def test_the_devices_limit_caps_the_plan(hass, freezer):
    device, _ = await open_den(hass, freezer, control=False)
    await pin(hass, 27)
    device._attr_max_temp = 25
    device.report()
    await set_mode(hass, "den", "control")
    assert device.sent == [25]


async def test_the_owners_limits_cap_what_the_household_had_set(hass, freezer):
    device, _ = await open_den(hass, freezer, setpoint=26, options={"max_temperature": 22.3})
    assert device.sent == [22]


async def test_a_failing_device_is_backed_off_and_reported_once_while_others_go_on(hass, freezer, caplog):
    broken, sound = await open_rooms(hass, freezer, 2)
    broken.failing = True
    await pin(hass, 22, "climate.room0")
    await pin(hass, 22, "climate.room1")
    for _ in range(8):
        await wait(hass, freezer, minutes=15, jump=True)
    gaps = [later - earlier for (earlier, _), (later, _) in pairwise(broken.calls)]
    assert len(gaps) <= 6
    assert gaps[-1] >= 1800
    assert sound.sent == [22]
    assert repairs(hass) == {"failing_device"}
    assert caplog.text.count("keeps refusing") == 1

    broken.failing = False
    await wait(hass, freezer, minutes=65, jump=True)
    assert broken.setpoint == 22
    assert not repairs(hass)


async def test_a_hanging_device_holds_up_no_other_and_is_tried_again(hass, freezer):
    hanging, sound = await open_rooms(hass, freezer, 2)
    hanging.hanging = True
    for room in ("climate.room0", "climate.room1"):
        # Waiting for Home Assistant to go idle would wait for the hanging call.
        data = {"entity_id": room, "state": "awake", "temperature": 22}
        await hass.services.async_call("hearthwise", "pin_wish", data, blocking=True)
    assert sound.setpoint == 22
    hanging.hanging = False
    await wait(hass, freezer, minutes=10)
    assert hanging.sent == [22, 22]


async def test_unloading_does_not_wait_long_for_a_hanging_device(hass, freezer):
    device, entry = await open_den(hass, freezer)
    device.hanging = True
    data = {"entity_id": DEN, "state": "awake", "temperature": 22}
    await hass.services.async_call("hearthwise", "pin_wish", data, blocking=True)
    unloading = hass.async_create_task(hass.config_entries.async_unload(entry.entry_id))
    for _ in range(20):
        freezer.tick(1)
        await asyncio.sleep(0)
    assert await unloading
    assert device.sent == [22]


async def test_a_person_hears_that_the_device_refused(hass, freezer):
    device, _ = await open_den(hass, freezer)
    device.failing = True
    with pytest.raises(HomeAssistantError, match="The cloud is down"):
        await call(hass, "climate.set_temperature", temperature=22)
    device.failing = False
    await wait(hass, freezer, minutes=5)
    assert device.setpoint == 22


async def test_a_device_that_ignores_us_is_asked_ever_more_rarely_and_reported(hass, freezer):
    device, _ = await open_den(hass, freezer)
    device.deaf = True
    await pin(hass, 22)
    for _ in range(9):
        await wait(hass, freezer, minutes=16, jump=True)
    assert device.sent == [22] * 4
    assert repairs(hass) == {"ignoring_device"}
    device.report(22)
    await wait(hass, freezer, minutes=5)
    assert not repairs(hass)
    assert hold_end(hass) is None


async def test_68_fahrenheit_is_still_68_after_three_restarts(hass, freezer):
    hass.config.units = US_CUSTOMARY_SYSTEM
    device, entry = await open_den(hass, freezer, **IN_FAHRENHEIT)
    for _ in range(3):
        await reload(hass, entry)
        await wait(hass, freezer, minutes=10)
    assert wish(hass) == 68
    assert float(hass.states.get("sensor.den_predicted_wanted_temperature").state) == pytest.approx(68)
    assert device.calls == []
    now = (await call(hass, "get_plan"))["plan"][0]
    assert (now["comfort_low"], now["comfort_high"]) == (68 - 0.9, 68 + 3.6)


@pytest.mark.parametrize(("echo_delay", "optimistic"), [(0, False), (420, False), (420, True)])
async def test_73_reading_back_as_72_is_no_override_and_is_not_resent(hass, freezer, echo_delay, optimistic):
    hass.config.units = US_CUSTOMARY_SYSTEM
    device, _ = await open_den(hass, freezer, **IN_FAHRENHEIT)
    device.rounds_to, device.echo_delay, device.optimistic = 2, echo_delay, optimistic
    await pin(hass, 73)
    await wait(hass, freezer, hours=1)
    assert (device.sent, device.setpoint) == ([73], 72)
    assert (hold_end(hass), lessons(hass), wish(hass)) == (None, [], 73)


async def test_a_celsius_device_in_a_fahrenheit_home_is_never_sent_past_its_limit(hass, freezer):
    hass.config.units = US_CUSTOMARY_SYSTEM
    device, _ = await open_den(hass, freezer, limits=(18, 28))
    await call(hass, "climate.set_temperature", temperature=hass.states.get(DEN).attributes["min_temp"])
    assert 18 <= device.setpoint < 19


async def test_heat_cool_gets_both_setpoints_with_a_gap(hass, freezer):
    device, _ = await open_den(hass, freezer, mode="heat_cool", setpoint=(20, 24))
    await pin(hass, 21, mode="heat")
    assert device.sent == [(21, 24)]
    shown = hass.states.get(DEN).attributes
    assert (shown["temperature"], shown["target_temp_low"], shown["target_temp_high"]) == (None, 21, 24)
    await pin(hass, 24, mode="heat")
    low, high = device.setpoint
    assert low == 24
    assert high - low >= 1


@pytest.mark.parametrize(
    ("mode", "wishes", "sent"),
    [("heat", (21, 25), [(21, 24), (25, 26)]), ("cool", (23, 19), [(20, 23), (18, 19)])],
)
async def test_a_thermostat_that_only_takes_a_range_is_driven_one_way(hass, freezer, mode, wishes, sent):
    device, _ = await open_den(hass, freezer, control=False, mode=mode, setpoint=(20, 24))
    device._attr_supported_features = ClimateEntityFeature.TARGET_TEMPERATURE_RANGE
    device.report()
    await set_mode(hass, "den", "control")
    for temperature in wishes:
        await pin(hass, temperature)
    assert (device.sent, hold_end(hass)) == (sent, None)


async def test_a_setback_coasts_and_never_cools(hass, freezer):
    await show(hass, "sensor.outside", 10, unit_of_measurement="°C")
    home = {"outdoor_temperature": "sensor.outside"}
    device, _ = await open_den(hass, freezer, home=home, mode="heat_cool", setpoint=(21, 24), room=21)
    await pin(hass, 18, mode="heat")
    await wait(hass, freezer, minutes=30)
    assert device.sent == [(18, 24)]
    assert (device.hvac_mode, device.hvac_action) == ("heat_cool", "idle")


async def test_one_setpoint_that_both_heats_and_cools_is_left_alone(hass, freezer):
    device, _ = await open_den(hass, freezer, mode="heat_cool", setpoint=21)
    await pin(hass, 18, mode="heat")
    assert (device.calls, status(hass)) == ([], "off")


async def test_a_valve_that_only_heats_is_driven_in_its_auto_mode(hass, freezer):
    device, _ = await open_den(hass, freezer, mode="auto", modes=("off", "heat", "auto"))
    await pin(hass, 21)
    assert device.sent == [21]


async def test_five_zones_share_a_quota_and_always_keep_a_call_for_the_way_back(hass, freezer):
    await show(hass, "binary_sensor.door", "off")
    zones = await open_rooms(hass, freezer, 5, windows=["binary_sensor.door"], daily_calls=40)
    for _ in range(6):
        for state in ("on", "off"):
            await show(hass, "binary_sensor.door", state)
            await wait(hass, freezer, minutes=30, jump=True)
        assert [zone.setpoint for zone in zones] == [20] * 5
    assert [len(zone.calls) for zone in zones] == [8] * 5
    await show(hass, "binary_sensor.door", "on")
    await wait(hass, freezer, minutes=2)
    assert hass.states.get("sensor.room0_climate_status").state == "quota"


async def test_a_run_lasts_its_minimum_also_across_a_restart(hass, freezer):
    options = {"min_run": 15, "min_rest": 5}
    device, entry = await open_den(hass, freezer, start=at(7), options=options, setpoint=18, room=19)
    device.overshoot = 0.5
    await pin(hass, 21)
    await wait_until(hass, freezer, at(7, 9))
    device.report(room=21)
    await reload(hass, entry)
    await pin(hass, 18)
    await wait_until(hass, freezer, at(7, 14))
    assert device.sent == [21]
    await wait_until(hass, freezer, at(7, 15))
    assert device.sent == [21, 18]
    await pin(hass, 22)
    await wait_until(hass, freezer, at(7, 19))
    assert device.sent == [21, 18]
    await wait_until(hass, freezer, at(7, 21))
    assert device.sent == [21, 18, 22]


async def test_rooms_take_turns_under_a_power_cap(hass, freezer):
    heaters = await open_rooms(hass, freezer, 3, home={"power_cap": 4.5}, room=18, rated_power=2)
    turns = []
    for _ in range(30):
        await wait(hass, freezer, minutes=5)
        turns.append([heater.hvac_action == "heating" for heater in heaters])
    assert max(map(sum, turns)) == 2
    assert min(map(sum, zip(*turns, strict=True))) >= 10
    assert min(value for heater in heaters for value in heater.sent) == 17


async def test_several_thermostats_get_one_plan_each_on_its_own_step(hass, freezer):
    coarse = await FakeThermostat("coarse", step=1, limits=(7, 22)).add_to(hass)
    both = {"thermostats": ["climate.radiator", "climate.coarse"]}
    fine, _ = await open_den(hass, freezer, options=both)
    await pin(hass, 24)
    assert (fine.sent, coarse.sent) == ([24], [22])


async def test_a_device_that_returns_with_a_stale_setting_is_reconciled_and_is_no_person(hass, freezer):
    device, _ = await open_den(hass, freezer)
    await pin(hass, 22)
    device.report(available=False)
    await wait(hass, freezer, minutes=30)
    assert (hass.states.get(DEN).state, status(hass)) == ("unavailable", "unavailable_device")
    device.report(17, available=True)
    await wait(hass, freezer, minutes=5)
    assert device.sent == [22, 22]
    await wait(hass, freezer, minutes=10)
    assert (hold_end(hass), lessons(hass)) == (None, [])
