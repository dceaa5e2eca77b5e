"""What a room learns from the recorder's past: the wish, its routine, and how to work in cheap hours."""

from datetime import timedelta

import numpy as np
import pytest
from homeassistant.util import dt as dt_util
from pytest_homeassistant_custom_component.components.recorder.common import async_wait_recording_done

from custom_components.hearthwise.core.control.humidity.ways import Way
from custom_components.hearthwise.diagnostics import async_get_config_entry_diagnostics
from custom_components.hearthwise.runtime.journal_keeper import data_folder
from tests.integration.fake_humidity import FakeHygrostat, FakePlug
from tests.integration.household import wait
from tests.integration.humid_home import bedroom, sense, show, shown, status

pytestmark = pytest.mark.freeze_time("2027-01-11 06:00:00+00:00")


class DampRoom:
    """It tends toward 75%, and its furnishings hold ten times the water that its air does."""

    def __init__(self, plug):
        self.plug, self.air, self.furnishings = plug, 60.0, 60.0

    def step(self):
        self.air += (0.4 * (75 - self.air) + self.furnishings - self.air - 20 * self.plug.is_on) / 12
        self.furnishings += (self.air - self.furnishings) / 120
        return round(self.air, 1)


@pytest.fixture
async def room(hass, freezer):
    """For 30 hours, an automation has kept it between 57 and 63 in an empty house."""
    room = DampRoom(await FakePlug().add_to(hass))
    hass.states.async_set("person.sam", "not_home")
    for _ in range(30 * 12):
        hass.states.async_set("sensor.humidity", humidity := room.step())
        if abs(humidity - 60) > 3:
            room.plug.press(humidity > 60)
        freezer.tick(timedelta(minutes=5))
    room.plug.press(False)
    return room


async def live(hass, freezer, room, minutes):
    """Return the share of the time that the device ran."""
    running = []
    for _ in range(minutes // 5):
        await wait(hass, freezer, minutes=5)
        running.append(room.plug.is_on)
        await sense(hass, room.step())
    return np.mean(running)


async def test_a_room_dries_ahead_of_dear_hours_and_stays_comfortable(hass, freezer, room):
    hours = [dt_util.utcnow() + timedelta(hours=hour) for hour in range(24)]
    prices = [{"time": start, "price": 0.9 if index in (2, 3) else 0.1} for index, start in enumerate(hours)]
    await show(hass, "sensor.price", 0.1, prices=prices)
    entry = await bedroom(hass, dehumidifier=room.plug, humidity=room.step(), outside=15)
    assert shown(hass, "humidity") == 60

    cheap = await live(hass, freezer, room, 110)
    assert status(hass) == "working_ahead"
    dear = await live(hass, freezer, room, 130)
    assert cheap > 2 * dear
    assert room.air < 64
    assert "gains" in str(await async_get_config_entry_diagnostics(hass, entry))


async def test_a_house_that_is_armed_away_eases_off_until_it_is_disarmed(hass, freezer, room):
    await show(hass, "alarm_control_panel.house", "armed_away")
    await bedroom(hass, dehumidifier=room.plug, humidity=room.step(), outside=15)
    away = shown(hass, "planned_humidity")
    await show(hass, "alarm_control_panel.house", "disarmed")
    await wait(hass, freezer, minutes=5)
    assert shown(hass, "planned_humidity") <= 61 < away


async def test_a_daily_routine_on_the_dial_carries_on_without_anyone_turning_it(hass, freezer):
    mist = await FakeHygrostat(target=40, room=None).add_to(hass)
    for _ in range(8):
        for target, hours in ((40, 14), (52, 10)):
            mist.turn_dial(target)
            freezer.tick(timedelta(hours=hours))
    mist.turn_dial(40)
    freezer.tick(timedelta(hours=2))
    await bedroom(hass, humidifier=mist, humidity=52)
    assert shown(hass, "humidity") == pytest.approx(40, abs=1)
    await wait(hass, freezer, hours=14, jump=True)
    assert mist.target_humidity == pytest.approx(52, abs=1)
    await wait(hass, freezer, hours=10, jump=True)
    assert mist.target_humidity == pytest.approx(40, abs=1)


@pytest.mark.parametrize(("mode", "learned"), [("watch", True), ("control", False)])
async def test_targets_recorded_in_control_are_not_read_back_as_wishes(hass, freezer, mode, learned):
    entry = await bedroom(hass, humidifier=FakeHygrostat(target=40, room=None), mode=mode)
    await wait(hass, freezer, hours=2, jump=True)
    await hass.config_entries.async_unload(entry.entry_id)
    await async_wait_recording_done(hass)
    (data_folder(hass) / "journal.db").unlink()
    await hass.config_entries.async_setup(entry.entry_id)
    await hass.async_block_till_done()
    wishes = entry.runtime_data.rooms["bedroom"].past()[Way.HUMIDIFY.wish_channel]
    assert np.isfinite(wishes).any() == learned
