"""Sensors that die or differ, windows, restarts, and handing back."""

import numpy as np
import pytest
from homeassistant.config_entries import ConfigEntryDisabler
from homeassistant.helpers import device_registry as dr
from homeassistant.helpers import entity_registry as er

from custom_components.hearthwise.core.control.climate.advisor import Advisor
from custom_components.hearthwise.core.control.thermostat.hindsight import OWN_TEMPERATURE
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
    steps_before,
    turn,
    wait_until,
    wish,
    write_past,
)
from tests.integration.household import reload, repairs, set_mode, wait

WINDOW = "binary_sensor.window"
WITH_SENSOR = {"temperature_sensor": SENSOR}


async def set_back(hass, freezer, asleep=17):
    device, entry = await open_den(hass, freezer, start=at(2))
    await pin(hass, 20)
    await call(hass, "pin_wish", state="asleep", temperature=asleep)
    assert device.sent == [asleep]
    return device, entry


async def test_a_steady_sensor_is_healthy_until_it_falls_silent(hass, freezer):
    freezer.move_to(at(6))
    await measure(hass, 20.9)
    await open_den(hass, freezer, start=at(6, 5), options=WITH_SENSOR)
    for _ in range(8):
        await wait(hass, freezer, hours=1, jump=True)
        assert status(hass) == "learning"
        await measure(hass, 20.9)
    await wait(hass, freezer, hours=7, jump=True)
    assert status(hass) == "no_sensor"
    known = len(logged(hass, Channel.TEMPERATURE))
    await wait(hass, freezer, minutes=20)
    assert len(logged(hass, Channel.TEMPERATURE)) == known
    await measure(hass, 20.9)
    await wait(hass, freezer, minutes=5)
    assert status(hass) == "learning"


async def test_airing_pauses_the_heating_above_frost_and_it_resumes_across_a_restart(hass, freezer):
    await show(hass, WINDOW, "off")
    device, entry = await open_den(
        hass, freezer, start=at(8), options={"windows": [WINDOW], "min_temperature": 10}
    )
    await show(hass, WINDOW, "on")
    await wait_until(hass, freezer, at(8, 5))
    assert (device.sent, status(hass)) == ([10], "window_open")
    await show(hass, WINDOW, "unknown")
    await reload(hass, entry)
    await wait(hass, freezer, minutes=1)
    await show(hass, WINDOW, "on")
    await wait_until(hass, freezer, at(8, 10))
    assert device.sent == [10]
    await show(hass, WINDOW, "off")
    assert device.sent == [10, 20]
    await wait(hass, freezer, minutes=10)
    assert np.ceil(logged(hass, Channel.WINDOW))[-4:-2].tolist() == [1, 1]
    assert (lessons(hass), wish(hass)) == ([], 20)


async def test_a_door_that_opens_briefly_changes_nothing(hass, freezer):
    await show(hass, WINDOW, "off")
    device, _ = await open_den(hass, freezer, options={"windows": [WINDOW]})
    for state in ("on", "off") * 3:
        await show(hass, WINDOW, state)
        await wait(hass, freezer, seconds=40)
    assert device.calls == []


async def test_a_contact_that_dies_while_open_does_not_leave_the_room_cold(hass, freezer):
    await show(hass, WINDOW, "on")
    device, _ = await open_den(hass, freezer, options={"windows": [WINDOW]})
    await show(hass, WINDOW, "unavailable")
    await wait(hass, freezer, minutes=20)
    assert device.sent == [7, 20]


async def test_a_thermostat_that_reads_warmer_than_the_room_is_set_higher_by_as_much(hass, freezer):
    times, _ = steps_before(at(12), days=2)
    past = {Channel.TEMPERATURE: 20, OWN_TEMPERATURE: 21.5, Channel.HEAT_SETPOINT: 21.5}
    write_past(hass, times, {name: np.full(len(times), value) for name, value in past.items()})
    freezer.move_to(at(11))
    await measure(hass, 20)
    device, _ = await open_den(hass, freezer, options=WITH_SENSOR, setpoint=21.5, room=21.5)
    assert (wish(hass), device.calls) == (20, [])
    await call(hass, "climate.set_temperature", temperature=21)
    assert (wish(hass), device.sent) == (21, [22.5])


async def test_a_renamed_sensor_carries_on_and_a_deleted_one_is_reported(hass, freezer):
    registry = er.async_get(hass)
    registry.async_get_or_create("sensor", "test", "one", suggested_object_id="den_temperature")
    freezer.move_to(at(11))
    await measure(hass, 19)
    await open_den(hass, freezer, options=WITH_SENSOR)
    await wait(hass, freezer, minutes=10)
    registry.async_update_entity(SENSOR, new_entity_id="sensor.b")
    hass.states.async_remove(SENSOR)
    await show(hass, "sensor.b", 21, unit_of_measurement="°C")
    await wait(hass, freezer, minutes=10)
    assert {19, 21} <= set(logged(hass, Channel.TEMPERATURE))
    assert (status(hass), repairs(hass)) == ("learning", set())
    registry.async_remove("sensor.b")
    hass.states.async_remove("sensor.b")
    await wait(hass, freezer, minutes=15)
    assert (status(hass), repairs(hass)) == ("no_sensor", {"missing_entities"})


async def test_a_renamed_thermostat_keeps_its_hold_and_is_not_handed_back(hass, freezer):
    device, _ = await open_den(hass, freezer)
    await turn(hass, device, 23)
    er.async_get(hass).async_update_entity(device.entity_id, new_entity_id="climate.valve")
    await hass.async_block_till_done()
    await wait(hass, freezer, minutes=10)
    assert (device.calls, hold_end(hass), status(hass)) == ([], at(14), "holding")


@pytest.mark.parametrize(
    ("way_out", "asleep"),
    [
        ("watch", 17),
        ("watch", 23),
        ("disable", 17),
        ("remove", 23),
        ("remove room", 17),
        ("disable room", 17),
    ],
)
async def test_leaving_control_makes_one_write_of_the_awake_wish(hass, freezer, way_out, asleep):
    device, entry = await set_back(hass, freezer, asleep)
    if way_out == "watch":
        await set_mode(hass, "den", "watch")
    elif way_out == "disable":
        await hass.config_entries.async_set_disabled_by(entry.entry_id, ConfigEntryDisabler.USER)
    elif way_out == "disable room":
        devices = dr.async_get(hass)
        room = er.async_get(hass).async_get("select.den_mode").device_id
        devices.async_update_device(room, disabled_by=dr.DeviceEntryDisabler.USER)
    elif way_out == "remove":
        await hass.config_entries.async_remove(entry.entry_id)
    else:
        hass.config_entries.async_remove_subentry(entry, "den")
    await wait(hass, freezer, minutes=10)
    assert device.sent == [asleep, 20]


async def test_a_reload_writes_nothing_even_while_a_command_is_unanswered(hass, freezer):
    device, entry = await set_back(hass, freezer)
    await reload(hass, entry)
    device.echo_delay = 420
    await call(hass, "pin_wish", state="asleep", temperature=16)
    await reload(hass, entry)
    await wait(hass, freezer, minutes=20)
    assert (device.sent, hold_end(hass)) == ([17, 16], None)


async def test_handing_back_leaves_a_persons_setting_alone(hass, freezer):
    device, _ = await set_back(hass, freezer)
    await turn(hass, device, 23)
    await set_mode(hass, "den", "watch")
    assert device.setpoint == 23


async def test_a_thermostat_that_was_away_is_handed_back_when_it_returns(hass, freezer):
    device, entry = await set_back(hass, freezer)
    device.report(available=False)
    await set_mode(hass, "den", "watch")
    await reload(hass, entry)
    device.report(available=True)
    await wait(hass, freezer, minutes=10)
    assert device.sent == [17, 20]


async def test_a_setback_does_not_stay_if_planning_breaks(hass, freezer, monkeypatch, caplog):
    device, _ = await set_back(hass, freezer)
    monkeypatch.setattr(Advisor, "advise", lambda *_: 1 / 0)
    await wait(hass, freezer, minutes=25)
    assert (device.sent, status(hass)) == ([17, 20], "no_plan")
    caplog.clear()


@pytest.mark.parametrize("error_code", [85, -127])
@pytest.mark.parametrize("own_sensor", [True, False], ids=["the thermostat's", "the room's"])
async def test_a_thermometers_error_code_is_no_temperature(hass, freezer, error_code, own_sensor):
    freezer.move_to(at(11))
    await measure(hass, 20)
    device, _ = await open_den(hass, freezer, options={} if own_sensor else WITH_SENSOR)
    device.report(room=error_code)
    await measure(hass, error_code)
    await wait(hass, freezer, minutes=15)
    assert (status(hass), set(logged(hass, Channel.TEMPERATURE))) == ("no_sensor", {20})
