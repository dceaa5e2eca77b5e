"""The energy forecast, from whatever the recorder holds."""

from datetime import timedelta

import numpy as np
import pytest
from homeassistant.exceptions import ServiceValidationError
from homeassistant.helpers.recorder import get_instance
from homeassistant.util import dt as dt_util
from pytest_homeassistant_custom_component.components.recorder.common import async_wait_recording_done

from custom_components.hearthwise.core.history.archive import load_history
from custom_components.hearthwise.runtime.home import running_home
from custom_components.hearthwise.runtime.hours import async_whole_history
from tests.integration.household import reload, set_up, wait
from tests.integration.recordings import daily_use, record_hours

pytestmark = pytest.mark.freeze_time("2027-01-13 11:30:00+00:00")

GRID = {"grid_import": ["sensor.grid"]}


async def forecast(hass, **data):
    return await hass.services.async_call(
        "hearthwise", "get_forecast", data, blocking=True, return_response=True
    )


async def journalled_energy(hass):
    """Return the hours as training would get them."""
    history = await async_whole_history(running_home(hass), dt_util.utcnow().timestamp())
    return history.series["energy"].values


async def test_a_year_of_statistics_gives_a_forecast_at_once(hass):
    await record_hours(hass, "sensor.grid", "kWh", daily_use(365).cumsum())
    await set_up(hass, GRID)

    response = await forecast(hass)

    assert (response["unit"], response["model"], len(response["forecast"])) == ("kWh", "habit", 24)
    assert response["forecast"][0]["time"] == "2027-01-13T12:00:00+01:00"
    peak = max(response["forecast"], key=lambda hour: hour["value"])
    assert (peak["time"], peak["value"]) == ("2027-01-13T18:00:00+01:00", pytest.approx(2, abs=0.15))
    assert all(hour["low"] <= hour["value"] <= hour["high"] for hour in response["forecast"])
    for name, kwh in (("next_hour", 0.5), ("rest_of_today", 7.25), ("next_24_hours", 13.5)):
        assert float(hass.states.get(f"sensor.hearthwise_energy_{name}").state) == pytest.approx(
            kwh, rel=0.05
        )
    assert len(await journalled_energy(hass)) >= 365 * 24 - 1


@pytest.mark.parametrize(
    ("source", "unit", "values"),
    [
        ("sensor.grid", "W", np.full(200, 1500)),
        ("sensor.grid", "kW", np.full(200, 1.5)),
        ("sensor.grid", "Wh", 1500 * np.arange(200)),
        ("sensor.grid", "kWh", 1.5 * np.arange(200)),
        ("utility:grid", "kWh", 1.5 * np.arange(200)),
    ],
)
async def test_every_unit_gives_the_same_forecast(hass, source, unit, values):
    await record_hours(hass, source, unit, values)
    await set_up(hass, {"grid_import": [source]})

    assert [hour["value"] for hour in (await forecast(hass))["forecast"]] == pytest.approx(
        [1.5] * 24, abs=0.01
    )


async def test_consumption_counts_solar_and_battery(hass):
    flows = {"grid_import": 0.2, "solar": 3.0, "grid_export": 1.5, "battery_charge": 1.0}
    for name, kwh in flows.items():
        await record_hours(hass, f"sensor.{name}", "kWh", kwh * np.arange(1, 100))
    await set_up(hass, {name: [f"sensor.{name}"] for name in flows})

    assert await journalled_energy(hass) == pytest.approx(np.full(98, 0.7), abs=1e-4)


async def test_changing_the_meters_rewrites_the_past(hass):
    await record_hours(hass, "sensor.grid", "kWh", np.arange(1, 100))
    await record_hours(hass, "sensor.solar", "kWh", np.arange(1, 100))
    entry = await set_up(hass, GRID)

    hass.config_entries.async_update_entry(entry, data=GRID | {"solar": ["sensor.solar"]})
    await hass.async_block_till_done()

    assert await journalled_energy(hass) == pytest.approx(np.full(98, 2))


async def test_a_false_reset_is_not_consumption(hass):
    await record_hours(hass, "sensor.grid", "kWh", [396.11, 397.11, *[0] * 12, 413.5, 414.5])
    await set_up(hass, GRID)

    assert np.nansum(await journalled_energy(hass)) in (pytest.approx(2), pytest.approx(18.39))


async def test_a_real_reset_counts_from_zero(hass):
    await record_hours(hass, "sensor.grid", "kWh", [11, 12, 0, 0.3])
    await set_up(hass, GRID)

    assert await journalled_energy(hass) == pytest.approx([1, 0, 0.3])


async def test_downtime_is_unknown_rather_than_a_spike(hass):
    readings = np.arange(1.0, 100)
    readings[40:60] = np.nan
    await record_hours(hass, "sensor.grid", "kWh", readings)
    await set_up(hass, GRID)

    energy = await journalled_energy(hass)
    assert energy[np.isfinite(energy)] == pytest.approx(1)


async def test_late_statistics_from_a_utility_are_picked_up(hass, freezer):
    hour = dt_util.utcnow().replace(minute=0)
    await record_hours(hass, "utility:grid", "kWh", np.arange(100), until=hour - timedelta(days=2))
    await set_up(hass, {"grid_import": ["utility:grid"]})
    assert np.isnan((await journalled_energy(hass))[-48:]).all()

    await record_hours(hass, "utility:grid", "kWh", np.arange(148))
    await wait(hass, freezer, hours=1, jump=True)

    assert (await journalled_energy(hass))[:-1] == pytest.approx(1)


@pytest.mark.parametrize(
    ("unit", "reading"), [("W", lambda minutes: 1200), ("kWh", lambda minutes: minutes / 50)]
)
async def test_a_new_sensor_without_statistics_gives_a_forecast_within_hours(hass, freezer, unit, reading):
    hass.states.async_set("sensor.grid", reading(0), {"unit_of_measurement": unit})
    await set_up(hass, GRID)
    assert hass.states.get("sensor.hearthwise_energy_next_hour").state == "unknown"
    with pytest.raises(ServiceValidationError, match="no history of energy"):
        await forecast(hass)

    for minutes in range(10, 160, 10):
        await wait(hass, freezer, minutes=10)
        hass.states.async_set("sensor.grid", reading(minutes), {"unit_of_measurement": unit})
        await async_wait_recording_done(hass)
    await wait(hass, freezer, minutes=5)

    assert float(hass.states.get("sensor.hearthwise_energy_next_hour").state) == pytest.approx(1.2, abs=0.2)


async def test_the_journal_outlives_the_recorder(hass):
    await record_hours(hass, "sensor.grid", "kWh", daily_use(90).cumsum())
    entry = await set_up(hass, GRID)
    before = await forecast(hass)

    get_instance(hass).async_clear_statistics(["sensor.grid"])
    await async_wait_recording_done(hass)
    await reload(hass, entry)

    assert await forecast(hass) == before


async def test_the_action_never_answers_with_the_last_hours_forecast(hass, freezer):
    await record_hours(hass, "sensor.grid", "kWh", daily_use(9).cumsum())
    await set_up(hass, GRID)

    freezer.move_to("2027-01-13 12:00:00+00:00")

    assert (await forecast(hass, hours=48))["forecast"][0]["time"] == "2027-01-13T13:00:00+01:00"


async def test_an_unknown_target_lists_the_known_ones(hass):
    await set_up(hass, GRID)

    with pytest.raises(ServiceValidationError, match="It forecasts: energy"):
        await forecast(hass, target="climate.nowhere")


async def test_an_administrator_can_download_the_history(hass, hass_client, hass_admin_user):
    await record_hours(hass, "sensor.grid", "kWh", np.arange(1, 50))
    await set_up(hass, GRID)
    client = await hass_client()

    history = load_history(await (await client.get("/api/hearthwise/history")).read())
    assert (history.time_zone, history.targets) == ("Europe/Berlin", ["energy"])
    assert history.series["energy"].values == pytest.approx(np.ones(48))

    hass_admin_user.groups = []
    assert (await client.get("/api/hearthwise/history")).status == 401
