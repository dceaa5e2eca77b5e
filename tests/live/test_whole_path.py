"""From a recorder's history, through training, to a thermostat, in a real Home Assistant."""

import csv
import time
from datetime import datetime
from pathlib import Path

import numpy as np
import pytest

from demo.home import METER, furnish
from demo.instance import wait_for
from demo.instance.database import Statistic
from demo.set_up import set_up_hearthwise
from demo.training import run_hearthwise

REAL_HOME = Path(__file__).parents[3] / "shared" / "data" / "homes" / "massachusetts.csv"
WEEK = 7 * 24


def real_statistics():
    """Return the real home's hours as statistics that end with the last whole hour."""
    with REAL_HOME.open() as file:
        rows = list(csv.DictReader(file))[-20 * WEEK :]
    energy, temperature = (
        np.array([float(row[name] or "nan") for row in rows]) for name in ("energy_kwh", "temperature")
    )
    start = int(time.time() // 3600 - len(rows)) * 3600
    return {
        "utility:consumption": Statistic(start, np.nancumsum(energy.repeat(12) / 12), "kWh", is_meter=True),
        "sensor.outdoor_temperature": Statistic(start, temperature.repeat(12), "°C"),
    }


@pytest.fixture(
    params=[
        "generated",
        pytest.param("real", marks=pytest.mark.skipif(not REAL_HOME.exists(), reason="../shared is absent")),
    ]
)
def home(request, tmp_path):
    real = request.param == "real"
    instance = furnish(
        tmp_path,
        rooms=1,
        days=42,
        state_days=3 if real else 42,
        more_statistics=real_statistics() if real else None,
    )
    instance.link_component()
    with instance:
        set_up_hearthwise(
            instance.client,
            grid_import=["utility:consumption" if real else METER],
            outdoor_temperature="sensor.outdoor_temperature",
        )
        yield instance


def test_history_becomes_a_model_a_forecast_and_a_setpoint(home):
    client, model = home.client, home.folder / "home.model"
    assert client.ask("hearthwise.get_forecast")["model"] == "habit"

    run_hearthwise(
        home, "train", home.url, "--target", "energy", "--effort", "quick", "--out", model, "--install"
    )

    served = client.ask("hearthwise.get_forecast")["forecast"]
    printed = run_hearthwise(home, "forecast", model, home.url, "--at", served[0]["time"], capture=True)
    rows = list(csv.DictReader(printed.splitlines()))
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
