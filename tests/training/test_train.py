"""`hearthwise train`, as people call it."""

import io
import subprocess
import sys
from html.parser import HTMLParser

import numpy as np
import pandas as pd
import pytest
from typer.testing import CliRunner

from benchmarks import household, known_causes
from hearthwise.core.forecast.model_file import read_model
from hearthwise.training.cli import app
from hearthwise.training.networks import export, laboratory


def hearthwise(*arguments, exit_code=0):
    result = CliRunner().invoke(app, [*map(str, arguments), "--time-zone", "UTC"], catch_exceptions=False)
    assert result.exit_code == exit_code, result.output
    return result


def train(history, model, *options, exit_code=0):
    return hearthwise("train", history, "--out", model, *options, exit_code=exit_code)


def saved(table, path):
    table.to_csv(path, index=False)
    return path


@pytest.fixture(scope="module")
def six_weeks(tmp_path_factory):
    return saved(known_causes.table(42), tmp_path_factory.mktemp("home") / "home.csv")


@pytest.fixture(scope="module")
def quick_model(six_weeks):
    train(six_weeks, model := six_weeks.with_name("quick.hearthwise"), "--effort", "quick")
    return model


@pytest.fixture
def model(tmp_path):
    return tmp_path / "home.hearthwise"


def test_no_effort_stores_the_habit_model_and_never_loads_jax(six_weeks, model):
    script = (
        "import sys; from hearthwise.training.cli import app; "
        "app(sys.argv[1:], standalone_mode=False); assert 'jax' not in sys.modules"
    )
    subprocess.run(
        [sys.executable, "-c", script, "train", six_weeks, "--out", model, "--effort", "none"], check=True
    )
    assert read_model(model).targets["energy"].network is None


def test_a_quick_lstm_reads_the_weather_and_beats_the_habit_model_on_later_days(
    six_weeks, quick_model, model
):
    energy = read_model(quick_model).targets["energy"]
    assert energy.description.startswith("LSTM")
    assert set(energy.inputs.series) >= known_causes.CAUSES

    train(six_weeks, model, "--effort", "none")
    later = known_causes.table(49)
    path = saved(later, model.with_name("later.csv"))
    origins = [word for time in later.time[42 * 24 :: 24] for word in ("--at", time.isoformat())]
    habit, network = (
        pd.read_csv(io.StringIO(hearthwise("forecast", one, path, *origins).stdout))
        for one in (model, quick_model)
    )
    truth = later.energy_kwh[42 * 24 :].to_numpy()
    assert np.linalg.norm(network.value - truth) < 0.75 * np.linalg.norm(habit.value - truth)
    assert 0.65 < np.mean((network.low <= truth) & (truth <= network.high)) < 0.95


def test_no_network_is_stored_where_there_is_only_noise_to_learn(model):
    table = known_causes.table(42)
    table["energy_kwh"] = np.random.default_rng(0).gamma(4, 0.2, len(table))
    result = train(saved(table, model.with_name("noise.csv")), model, "--effort", "quick")
    assert read_model(model).targets["energy"].network is None
    assert "No network beat the habit model" in result.stdout


@pytest.mark.parametrize(("days", "wait"), [(1, "27 days"), (21, "7 days")])
def test_a_short_history_gets_the_habit_model_and_advice(model, days, wait):
    result = train(saved(known_causes.table(days), model.with_name("short.csv")), model)
    assert read_model(model).targets["energy"].network is None
    assert f"Train again in {wait}" in " ".join(result.stdout.split())
    assert f"Train again in {wait}" in model.with_name("home.hearthwise.html").read_text()


def test_a_gap_of_months_and_a_light_that_is_never_on_are_no_obstacle(model):
    table = known_causes.table(200).assign(**{"Hall light": False})
    table = table.drop(table.index[24 * 20 : 24 * 175])
    result = train(saved(table, model.with_name("gap.csv")), model, "--effort", "quick")
    assert read_model(model).targets["energy"].network
    assert "Hall light: It hardly ever departs" in result.stdout


def test_the_seed_decides_the_model(six_weeks, quick_model, model):
    train(six_weeks, model, "--effort", "quick", "--seed", "1")
    assert model.read_bytes() != quick_model.read_bytes()
    train(six_weeks, model, "--effort", "quick")
    assert model.read_bytes() == quick_model.read_bytes()


def test_an_interrupted_run_resumes_and_gives_the_same_model(six_weeks, quick_model, model, monkeypatch):
    run_trial, started = laboratory.run_trial, []

    def interrupt_the_second(trial, examples):
        started.append(trial.schedule)
        if len(started) == 2:
            raise KeyboardInterrupt
        return run_trial(trial, examples)

    monkeypatch.setattr(laboratory, "run_trial", interrupt_the_second)
    train(six_weeks, model, "--effort", "quick", exit_code=130)
    assert not model.exists()
    train(six_weeks, model, "--effort", "quick")
    assert started.count(started[0]) == 1
    assert model.read_bytes() == quick_model.read_bytes()
    assert {path.name for path in model.parent.iterdir()} == {model.name, f"{model.name}.html"}


def test_a_dask_cluster_runs_the_trials_and_gives_the_same_model(six_weeks, quick_model, model):
    script = """
import sys
from distributed import LocalCluster
from hearthwise.training.cli import app

if __name__ == "__main__":
    with LocalCluster(n_workers=1, threads_per_worker=2, host="127.0.0.1", dashboard_address=None) as cluster:
        app([*sys.argv[1:], "--scheduler", cluster.scheduler_address], standalone_mode=False)
        assert all(cluster.get_client().run(lambda: "jax" in sys.modules).values())
"""
    options = "--out", model, "--effort", "quick", "--time-zone", "UTC"
    subprocess.run([sys.executable, "-c", script, "train", six_weeks, *options], check=True)
    assert model.read_bytes() == quick_model.read_bytes()


def test_a_failed_export_check_leaves_the_old_model(six_weeks, quick_model, model, monkeypatch):
    model.write_bytes(quick_model.read_bytes())
    monkeypatch.setattr(export, "TOLERANCE", -1.0)
    result = train(six_weeks, model, "--effort", "quick", "--seed", "1", exit_code=1)
    assert "no model was written" in result.stderr
    assert model.read_bytes() == quick_model.read_bytes()


def test_the_second_papers_table_trains_as_it_is(model):
    table = household.table(35)
    path = saved(table, model.with_name("table.csv"))
    train(path, model, "--effort", "quick")
    trained = read_model(model)
    assert set(trained.targets) == set(trained.learning["validation"]) == set(table.columns[1:])


def test_the_default_effort_reports_its_searches_and_names_stay_text(model):
    name = "<script>[red]radon"
    path = saved(known_causes.table(42).rename(columns={"radon": name}), model.with_name("home.csv"))
    train(path, model)
    assert set(read_model(model).targets["energy"].inputs.series) == known_causes.CAUSES

    page, tags, texts = HTMLParser(), set(), []
    page.handle_starttag, page.handle_data = lambda tag, _: tags.add(tag), texts.append
    page.feed(model.with_name("home.hearthwise.html").read_text())
    assert "svg" in tags
    assert not tags & {"script", "link", "img"}
    assert {name, "Relevance by cycle", "Relevance by hour", "Error by structure", "GRU", "RNN"} <= set(texts)

    first = read_model(model).learning["relevance"]["energy"]
    train(saved(known_causes.table(49), path), model, "--effort", "none")
    assert read_model(model).learning["relevance"]["energy"] == first


@pytest.mark.parametrize(
    ("options", "reason"),
    [
        (["--target", "climate.attic"], "It has: energy"),
        (["--target", "humidity"], "It has: energy"),
        (["--install"], "address of one running Home Assistant"),
        (["--report", "no/such/folder/report.html"], "doesn't exist"),
        (["--scheduler", "nonsense://"], "No Dask scheduler"),
    ],
)
def test_a_bad_option_is_named_before_any_training(six_weeks, model, options, reason):
    assert reason in train(six_weeks, model, *options, exit_code=1).stderr
    assert not any(model.parent.iterdir())


def test_only_a_model_is_ever_overwritten(six_weeks, model):
    model.write_text("my notes")
    assert "Remove it, or choose another --out" in train(six_weeks, model, exit_code=1).stderr
    assert model.read_text() == "my notes"
    assert "would overwrite" in train(six_weeks, six_weeks, exit_code=1).stderr
