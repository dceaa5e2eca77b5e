"""The files that Home Assistant's own pages give."""

import numpy as np
import pytest
from numpy.testing import assert_allclose

from hearthwise.core.history.archive import dump_history
from hearthwise.core.history.series import CONDITIONS, History, Kind, Series

from .samples import START, USE, energy_download, history_download, stamp, table

NAN = np.nan
HOME = [
    ("climate.hall", "heat", 0, 19, "heating", "", "", 21),
    ("climate.hall", "unavailable", 0.25),
    ("climate.hall", "heat", 1.5, 20, "idle", "", "", 17),
    ("humidifier.cellar", "on", 0, "", "", "", "", "", "drying", 60, 50),
    ("light.desk", "on", 0.5),
    ("light.desk", "unavailable", 1),
    ("light.desk", "off", 1.25),
    ("switch.pond_pump", "on", 0),
    ("binary_sensor.hall_motion", "off", 0),
    ("binary_sensor.hall_motion", "on", 2.5),
    ("person.kim", "home", 0),
    ("person.kim", "Work", 1),
    ("alarm_control_panel.house", "disarmed", 0),
    ("alarm_control_panel.house", "arming", 0.9),
    ("alarm_control_panel.house", "armed_away", 1),
    ("alarm_control_panel.house", "armed_night", 2),
    ("sensor.outdoor_temperature", 4, 0),
    ("sensor.outdoor_temperature", "unavailable", 1),
    ("sensor.outdoor_temperature", 6, 2),
    ("sensor.washer_status", "rinsing", 1),
    ("weather.home", "snowy-rainy", 0),
]


def test_history_download_gives_each_domain_its_meaning(files):
    series = files.history(history_download(*HOME)).series
    expected = {
        "climate.hall": (Kind.WANTED_TEMPERATURE, [21, 19, 17]),
        "climate.hall:current_temperature": (Kind.MEASUREMENT, [19, 20, 20]),
        "humidifier.cellar": (Kind.WANTED_HUMIDITY, [50, 50, 50]),
        "humidifier.cellar:current_humidity": (Kind.MEASUREMENT, [60, 60, 60]),
        "light.desk": (Kind.LIGHT, [1, 0.25, 0]),
        "switch.pond_pump": (Kind.MEASUREMENT, [1, 1, 1]),
        "binary_sensor.hall_motion": (Kind.PRESENCE, [0, 0, 0.5]),
        "person.kim": (Kind.PRESENCE, [1, 0, 0]),
        "alarm_control_panel.house": (Kind.ALARM, [0, 1, 1]),
        "alarm_control_panel.house:armed_away": (Kind.ALARM, [0, 1, 0]),
        "alarm_control_panel.house:armed_night": (Kind.ALARM, [0, 0, 1]),
        "temperature": (Kind.WEATHER, [4, NAN, 6]),
        "condition": (Kind.WEATHER, [CONDITIONS.index("snowy-rainy")] * 3),
    }
    assert {name: one.kind for name, one in series.items()} == {n: kind for n, (kind, _) in expected.items()}
    for name, (_, values) in expected.items():
        assert_allclose(series[name].values, values, err_msg=name)
    assert_allclose(series["climate.hall"].closing, [21, 17, 17])


def test_settings_are_held_until_the_origin(files):
    series = files.history(history_download(*HOME), until=START.timestamp() + 100 * 3600).series
    assert_allclose(series["climate.hall"].closing[2:], [17] * 98)
    assert np.isnan(series["temperature"].values[-1])


def test_fahrenheit_thermostat_shows_the_homes_scale(files):
    content = history_download(
        ("sensor.outside_temperature", 32, 0), ("climate.den", "heat_cool", 0, 70, "idle", 77, 68, "")
    )
    series = files.history(content).series
    assert (series["climate.den"].values[0], series["temperature"].values[0]) == (20, 0)


def test_water_heaters_columns_dont_hide_the_thermostats(files):
    content = (
        "entity_id,state,last_changed,current_temperature,operation_mode,temperature,"
        "current_temperature,hvac_action,target_temp_high,target_temp_low,temperature\n"
        f"water_heater.tank,eco,{stamp(0)},50,eco,55\nclimate.hall,heat,{stamp(0)},,,,19,idle,,,21\n"
    )
    series = files.history(content).series
    assert [one.values[0] for one in series.values()] == [21, 19]


def test_meter_sensor_survives_a_false_reset(files):
    readings = [
        (396.11, 0),
        (397.11, 0.9),
        (0, 1.5),
        (413.5, 13.5),
        (414, 14.5),
        ("unavailable", 14.9),
        (415, 15),
    ]
    content = history_download(*(("sensor.grid_energy", *row) for row in readings))
    assert files.summary(content)["energy_kwh"] == pytest.approx(18.89)
    assert_allclose(files.values(content), [1, *[NAN] * 13, 1.5])


def test_hourly_means_of_power_belong_to_the_hour_before_their_stamp(files):
    means = [("sensor.home_power", 1000 * value, at + 1) for at, value in enumerate(USE)]
    states = [("sensor.home_power", 500, 72.001), ("sensor.home_power", 1500, 72.5), ("light.a", "on", 73)]
    history = files.history(history_download(*means, *states))
    assert history.start == START.timestamp()
    assert_allclose(history.series["energy"].values[:73], [*USE, 1], atol=1e-3)


def test_several_power_sensors_need_a_choice(files):
    rows = [("sensor.oven_power", 2000, 0.01), ("sensor.pump_power", 500, 0), ("sensor.pump_power", 0, 2)]
    assert "--energy" in files.refusal(history_download(*rows))
    both = ["--energy", "sensor.oven_power", "--energy", "sensor.pump_power"]
    assert files.summary(history_download(*rows), options=both)["energy_kwh"] == pytest.approx(4.98)
    with_lights = files.summary(history_download(*rows, ("light.desk", "on", 0)))
    assert (with_lights["energy_kwh"], with_lights["targets"]) == (None, ["light.desk"])
    assert "--energy" in with_lights["notes"][-1]


@pytest.mark.parametrize("seed", range(6))
def test_cutting_at_an_origin_changes_no_earlier_hour(files, seed):
    random = np.random.default_rng(seed)
    meter = iter(50 + random.uniform(0, 0.1, 600).cumsum())
    states = {
        "light.desk": lambda: (random.choice(["on", "off"]),),
        "binary_sensor.motion": lambda: (random.choice(["on", "off"]),),
        "sensor.lux": lambda: (random.integers(500),),
        "sensor.home_power" if seed % 2 else "sensor.home_energy": lambda: (
            random.integers(200, 3000) if seed % 2 else next(meter),
        ),
        "climate.hall": lambda: ("heat", 20, "idle", "", "", random.integers(16, 23)),
    }
    rows = []
    for entity, draw in states.items():
        for at in np.sort(random.uniform(0, 48, 500 if "home" in entity else 30)):
            state, *attributes = ("unavailable",) if random.random() < 0.05 else draw()
            rows.append((entity, state, at, *attributes))
    origin = int(random.integers(24, 47))
    until = START.timestamp() + 3600 * origin
    whole = files.history(history_download(*rows), until=until)
    cut = files.history(history_download(*(row for row in rows if row[2] < origin)), until=until)
    assert (cut.start, cut.series.keys(), len(cut)) == (whole.start, whole.series.keys(), origin)
    for name, series in cut.series.items():
        assert_allclose(series.values, whole.series[name].values[:origin], atol=1e-5, err_msg=name)
        if series.closing is not None:
            assert_allclose(series.closing, whole.series[name].closing[:origin])


def test_overlapping_downloads_join(files):
    first = history_download(("light.desk", "on", 0), ("light.desk", "off", 1.5), ("sensor.lux", 1, 3))
    second = history_download(("light.desk", "off", 2), ("light.desk", "on", 3.5))
    assert_allclose(files.values(second, first, name="light.desk"), [1, 0.5, 0, 0.5])


def test_energy_download_follows_the_dashboard(files):
    rows = [
        ("day", "grid_consumption", "kWh", [0.2, "", ""]),
        ("night", "grid_consumption", "kWh", ["", 0.5, ""]),
        ("cost", "grid_consumption_cost", "EUR", [9, 9, 9]),
        ("out", "grid_return", "kWh", [1.5, 0, ""]),
        ("charge", "battery_in", "kWh", [1, 0, ""]),
        ("discharge", "battery_out", "kWh", [0, 0.25, ""]),
        ("roof", "solar_production", "kWh", [3, "", ""]),
        ("gas", "gas_consumption", "m3", [1, 1, 1]),
        ("oven", "device_consumption", "kWh", [0.1, 0, ""]),
        ("", "calculated_total_consumption", "kWh", [0.7, 0.75, ""]),
    ]
    days = [energy_download(rows, hours) for hours in ([0, 1, 2], [3, 4, 5])]
    assert_allclose(files.values(*days), [0.7, 0.75, NAN, 0.7, 0.75])
    assert files.summary(*days)["energy_kwh"] == pytest.approx(2.9)


def test_energy_download_of_a_year_of_hours(files):
    year = np.tile(USE, 122)
    assert_allclose(
        files.values(energy_download([("grid", "grid_consumption", "kWh", year)], range(len(year)))), year
    )


@pytest.mark.parametrize(("hours", "period"), [(24, "day"), (31 * 24, "month")])
def test_coarse_energy_download_says_how_to_get_an_hourly_one(files, hours, period):
    message = files.refusal(energy_download([("grid", "grid_consumption", "kWh", [9, 8])], [0, hours]))
    assert f"for each {period}" in message
    assert "three days or fewer" in message


def test_hearthwise_download_is_completed_by_other_files(files):
    journal = History(
        int(START.timestamp()) + 7200, "Europe/London", {"energy": Series(Kind.ENERGY, USE[2:])}
    )
    older = table("time,kWh,temperature", [*USE[:2], 9], [1, 2, 3])
    history = files.history(dump_history(journal), older)
    assert history.time_zone == "Europe/London"
    assert_allclose(history.series["energy"].values, USE, rtol=1e-6)
    assert files.summary(dump_history(journal))["energy_kwh"] == pytest.approx(USE[2:].sum())
    assert "damaged or incomplete" in files.refusal(dump_history(journal)[:-9])
