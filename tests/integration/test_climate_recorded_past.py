"""What a room may learn from the recorder, which doesn't say who set anything."""

import numpy as np
import pytest
from pytest_homeassistant_custom_component.components.recorder.common import async_wait_recording_done

from custom_components.hearthwise.core.control.thermostat.hindsight import WANTED_TEMPERATURE
from custom_components.hearthwise.core.history.log import Channel
from custom_components.hearthwise.runtime.journal_keeper import data_folder
from tests.integration.fake_thermostat import FakeThermostat
from tests.integration.heated_room import at, call, logged, open_den, pin, show, turn, wait_until
from tests.integration.household import reload, set_mode, set_up, wait

DEN = {"Den": {"thermostats": ["climate.radiator"]}}


async def learned(hass):
    return {wish for day in (await call(hass, "get_wishes"))["week"].values() for wish in day["wish"]}


@pytest.mark.parametrize("loss", ["none", "damaged journal", "removed and added again"])
async def test_our_own_recorded_setpoints_are_never_read_back_as_wishes(hass, freezer, loss):
    device, entry = await open_den(hass, freezer, start=at(9))
    await pin(hass, 24)
    await wait(hass, freezer, hours=8, jump=True)
    await pin(hass, 20)
    await wait(hass, freezer, minutes=10)
    assert device.sent[0] == 24
    await hass.config_entries.async_unload(entry.entry_id)
    await async_wait_recording_done(hass)
    if loss == "removed and added again":
        await hass.config_entries.async_remove(entry.entry_id)
        await set_up(hass, rooms=DEN)
    else:
        if loss == "damaged journal":
            (data_folder(hass) / "journal.db").write_bytes(b"no database" * 100)
        await hass.config_entries.async_setup(entry.entry_id)
        await hass.async_block_till_done()
    await call(hass, "forget_wish", state="awake")
    assert 24 in logged(hass, Channel.HEAT_SETPOINT)
    assert 24 not in logged(hass, WANTED_TEMPERATURE)
    assert await learned(hass) == {20}


async def test_a_room_that_has_only_known_control_gains_no_wishes_by_a_restart(hass, freezer):
    freezer.move_to(at(9))
    await FakeThermostat().add_to(hass)
    entry = await set_up(hass, rooms=DEN)
    await set_mode(hass, "den", "control")
    await pin(hass, 24)
    await wait(hass, freezer, minutes=20)
    await async_wait_recording_done(hass)
    await reload(hass, entry)
    assert logged(hass, WANTED_TEMPERATURE) == []


async def test_a_valve_that_stood_at_its_stop_all_summer_teaches_no_wish(hass, freezer):
    freezer.move_to(at(9, day=4))
    device = await FakeThermostat(setpoint=7).add_to(hass)
    await wait_until(hass, freezer, at(9), jump=True)
    await turn(hass, device, 21)
    await wait_until(hass, freezer, at(12), jump=True)
    await set_up(hass, rooms=DEN)
    assert await learned(hass) == {21}


async def test_nights_at_the_stop_are_a_wish(hass, freezer):
    freezer.move_to(at(12, day=10))
    device = await FakeThermostat().add_to(hass)
    for day in (10, 11, 12):
        for moment, setpoint in ((at(22, day=day), 7), (at(7, day=day + 1), 20)):
            await wait_until(hass, freezer, moment, jump=True)
            await turn(hass, device, setpoint)
    await wait_until(hass, freezer, at(12), jump=True)
    await set_up(hass, rooms=DEN)
    assert await learned(hass) == {7, 20}


async def test_a_sensor_of_the_current_price_brings_its_recorded_prices(hass, freezer):
    for hour, cents in ((6, 10), (9, 40), (11, 20)):
        freezer.move_to(at(hour).replace(second=0))
        await show(hass, "sensor.price", cents, unit_of_measurement="ct/kWh")
    await open_den(hass, freezer, home={"price_entities": ["sensor.price"], "price_surcharge": 0.05})
    prices, steps = np.unique(logged(hass, Channel.PRICE), return_counts=True)
    assert (prices.tolist(), steps[[0, 2]].tolist()) == ([0.15, 0.25, 0.45], [36, 24])
