"""From a recorder's history, through training, to a thermostat, in a real Home Assistant."""

import csv
import time
from datetime import datetime
from pathlib import Path

import numpy as np
import pytest

from demo.home import furnish
from demo.instance import wait_for
from demo.instance.database import Statistic
from demo.set_up import set_up_hearthwise
from demo.simulated_home.outdoors import HOUR, bump, local_hour, weather_at
from demo.training import run_hearthwise

REAL_HOME = Path(__file__).parents[3] / "shared" / "data" / "homes" / "massachusetts.csv"
WEEK = 7 * 24
METER = "utility:consumption"
THERMOMETER = "sensor.outdoor_temperature"


def as_statistic(hours, unit):
    """Return hourly values as a statistic that ends with the last whole hour."""
    start, steps = int(time.time() // HOUR - len(hours)) * HOUR, np.repeat(hours, 12)
    if unit == "kWh":
        return Statistic(start, np.nancumsum(steps / 12), unit, is_meter=True)
    return Statistic(start, steps, unit)


def real_statistics():
    with REAL_HOME.open() as file:
        rows = list(csv.DictReader(file))[-20 * WEEK :]
    return {
        name: as_statistic([float(row[column] or "nan") for row in rows], unit)
        for name, column, unit in ((METER, "energy_kwh", "kWh"), (THERMOMETER, "temperature", "°C"))
    }


def generated_statistics():
    """Return a use that rises with the cloud, which a network can learn and the habit model can't."""
    times = (time.time() // HOUR + np.arange(-5 * WEEK, 0) + 0.5) * HOUR
    use = [0.3 + bump(local_hour(one), 19, 2) + weather_at(one).cloud_coverage / 50 for one in times]
    return {METER: as_statistic(use + np.random.default_rng(0).uniform(0, 0.1, len(use)), "kWh")}


@pytest.fixture(
    params=[
        pytest.param(False, id="generated"),
        pytest.param(
            True, id="real", marks=pytest.mark.skipif(not REAL_HOME.exists(), reason="../shared is absent")
        ),
    ]
)
def is_real(request):
    return request.param


@pytest.fixture
def home(tmp_path, is_real):
    statistics = real_statistics() if is_real else generated_statistics()
    instance = furnish(
        tmp_path, rooms=1, days=35, state_days=3 if is_real else 35, more_statistics=statistics
    )
    instance.link_component()
    with instance:
        set_up_hearthwise(instance.client, grid_import=[METER], outdoor_temperature=THERMOMETER)
        yield instance


def test_history_becomes_a_model_a_forecast_and_a_setpoint(home, is_real):
    client, model = home.client, home.folder / "home.model"
    assert client.ask("hearthwise.get_forecast")["model"] == "habit"

    options = ("--target", "energy", "--effort", "quick", "--out", model, "--install")
    run_hearthwise(home, "train", home.url, *options)

    def both_forecasts():
        """Return None if the hour turned in between."""
        response = client.ask("hearthwise.get_forecast")
        origin = response["forecast"][0]["time"]
        printed = run_hearthwise(home, "forecast", model, home.url, "--at", origin, capture=True)
        return (response, printed) if client.ask("hearthwise.get_forecast") == response else None

    response, printed = wait_for(both_forecasts, "a forecast that stands")
    assert response["model"] == "network" or is_real  # on a real home, the habit model may win
    served, rows = response["forecast"], list(csv.DictReader(printed.splitlines()))
    assert [datetime.fromisoformat(row["time"]) for row in rows] == [
        datetime.fromisoformat(row["time"]) for row in served
    ]
    for column in ("value", "low", "high"):
        assert [float(row[column]) for row in rows] == pytest.approx(
            [row[column] for row in served], abs=1e-3
        )

    def setpoint():
        return client.state("climate.living_room_thermostat")["attributes"]["temperature"]

    before = setpoint()
    client.act("select.select_option", entity_id="select.living_room_mode", option="control")
    client.act("climate.set_temperature", entity_id="climate.living_room", temperature=23)
    wait_for(lambda: setpoint() == 23 != before, "the setpoint to reach the thermostat")
    assert home.complaints() == []
