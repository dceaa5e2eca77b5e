import io
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest
from typer.testing import CliRunner

from hearthwise.core.forecast.forecaster import Forecaster
from hearthwise.core.forecast.model_file import write_model
from hearthwise.core.forecast.network_inputs import Encoding, Feature
from hearthwise.core.history.series import ENERGY
from hearthwise.training.cli import app
from tests.core.graphs import energy_model
from tests.core.homes import ZONE, blinded, energy_home, instant

HISTORY = blinded(energy_home(10, cooling=0.1)[0], 24 * 9)
MODEL = energy_model(
    ZONE, instant("2027-05-11"), (Feature("sensor.oven", Encoding.LAGGED, 0.0, 1.0),), bias=0.2
)


@pytest.fixture
def files(tmp_path):
    """A model, and a table in local time that doesn't say where it is from."""
    times = pd.to_datetime(HISTORY.times, unit="s", utc=True).tz_convert(ZONE).tz_localize(None)
    columns = {
        "energy_kwh": HISTORY.series[ENERGY].values,
        "temperature": HISTORY.series["temperature"].values,
    }
    pd.DataFrame({"time": times, **columns}).to_csv(table := tmp_path / "home.csv", index=False)
    write_model(MODEL, model := tmp_path / "home.hearthwise")
    return [str(model), str(table)]


def run(*words):
    return CliRunner().invoke(app, ["forecast", *words])


def table(*words):
    result = run(*words)
    assert result.exit_code == 0, result.output
    return pd.read_csv(io.StringIO(result.stdout))


def test_it_prints_what_the_forecaster_gives_for_each_origin_in_order(files):
    printed = table(*files, "--at", "2027-05-11T06:00", "--at", "2027-05-09T10:00Z", "--hours", "3")
    assert list(printed) == ["origin", "time", "value", "low", "high"]
    assert list(printed.origin) == ["2027-05-11T06:00:00+02:00"] * 3 + ["2027-05-09T12:00:00+02:00"] * 3
    assert printed.time[2] == "2027-05-11T08:00:00+02:00"
    origins = [instant("2027-05-11T06:00"), instant("2027-05-09T12:00")]
    forecasts = Forecaster(MODEL).forecasts(HISTORY, ENERGY, origins, 3)
    expected = np.concatenate([np.column_stack([one.value, one.low, one.high]) for one in forecasts])
    assert printed[["value", "low", "high"]].to_numpy() == pytest.approx(expected, abs=1e-4)


def test_by_default_it_forecasts_the_day_after_the_last_reading(files):
    printed = table(*files)
    assert (len(printed), printed.time[0]) == (24, "2027-05-12T00:00:00+02:00")


def test_local_times_are_those_of_the_history_if_it_is_from_another_zone(files):
    rows = pd.read_csv(files[1])
    rows.assign(time=rows.time + "-04:00").to_csv(files[1], index=False)
    assert table(*files, "--at", "2027-05-09T06:00").time[0] == "2027-05-09T06:00:00-04:00"


def test_it_says_when_the_history_lacks_what_the_network_reads(files):
    assert "sensor.oven" in run(*files).stderr


def test_a_target_that_the_model_lacks_is_forecast_from_habit(files, tmp_path):
    rows = [
        f"light.hall,{'on' if hour == 18 else 'off'},2027-05-0{day}T{hour}:00:00.000Z"
        for day in range(1, 9)
        for hour in (18, 19)
    ]
    (download := tmp_path / "history.csv").write_text("\n".join(["entity_id,state,last_changed", *rows]))
    words = files[0], str(download), "--target", "light.hall", "--at", "2027-05-09T12:00"
    printed = table(*words)
    assert list(printed.time[printed.value > 0.5]) == ["2027-05-09T20:00:00+02:00"]
    assert "not trained on light.hall" in run(*words).stderr


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["--at", "tomorrow"], "is not a time"),
        (["--at", "0001-01-01"], "between the years"),
        (["--at", "2027-05-09T10:20"], "Try --at 2027-05-09T10:00:00+02:00"),
        (["--at", "2027-10-31T02:00"], "The clocks change"),
        (["--at", "2027-01-01"], "no values of energy in the weeks before 2027-01-01T00:00:00+01:00"),
        (["--at", "2040-01-01", "--at", "2027-05-09"], "no values of energy in the weeks before 2040"),
        (["--target", "light.attic"], "Choose one with --target: energy"),
        (["--time-zone", "Berlin"], "'Berlin' isn't a time zone"),
    ],
)
def test_a_mistake_gets_one_line_that_names_it(files, words, message):
    result = run(*files, *words)
    assert (result.exit_code, result.stdout) == (1, "")
    assert message in result.stderr.splitlines()[-1]


def test_swapped_files_are_named(files):
    assert "home.csv: The model file is damaged: it is not a Hearthwise model" in run(*files[::-1]).stderr


def test_it_runs_without_jax(files):
    script = "import sys; sys.modules['jax'] = None; from hearthwise.training.cli import main; main()"
    output = subprocess.check_output([sys.executable, "-c", script, "forecast", *files], text=True)
    assert len(output.splitlines()) == 25
