import json
import subprocess
import sys
from pathlib import Path

import pytest
from typer.testing import CliRunner

from hearthwise.training.cli import app

from .samples import USE, history_download, table

DOWNLOADS = Path(__file__).parents[4] / "shared" / "data" / "downloads"
CLEAN = table("time,kWh", USE)


@pytest.mark.skipif(not DOWNLOADS.exists(), reason="../shared is absent")
@pytest.mark.parametrize(
    ("name", "total"),
    [
        ("octopus", 577.35),
        ("green_button", 706.81),
        ("green_button_excel", 671.60),
        ("homewizard", 1356.43),
        ("enedis", 861.82),
        ("fluvius", 700.92),
    ],
)
def test_real_downloads_need_no_options(name, total):
    result = CliRunner().invoke(app, ["inspect", str(DOWNLOADS / f"{name}.csv"), "--json"])
    assert json.loads(result.stdout)["energy_kwh"] == pytest.approx(total, abs=0.01)


def test_report_shows_what_was_understood(files):
    content = table("time,Power (W),[bold]\x1b[2J,Remark", [1000, 2000, "", "", 500, 500], [1] * 6, "abcdef")
    report = files.run(content, options=["--time-zone", "europe/paris"]).stdout
    for expected in (
        "Europe/Paris",
        "4.00 kWh",
        "consumption, power",
        "2 h from 2026-01-20 02:00",
        "'Remark'",
    ):
        assert expected in report
    assert "[bold] [2J" in report


def test_names_that_go_on_to_training_cant_steer_the_terminal(files):
    by_column = table("time,Light \x1b[2J", [1, 0])
    by_row = table("time,Room,Lamp", ["a\x1b]0;"] * 2, [1, 0]) + table("", ["b\x07"] * 2, [1, 0])
    assert files.history(by_column, by_row).targets == ["Light [2J", "a ]0; Lamp", "b Lamp"]


@pytest.mark.parametrize(
    ("content", "options", "cause"),
    [
        ("", [], "empty"),
        ("time,kWh\n", [], "no rows"),
        (history_download(), [], "no rows"),
        (CLEAN.partition("\n")[2], [], "no header"),
        ("name,kWh\nkitchen,2\n", [], "no column of dates"),
        ("Dear customer\n", [], "isn't a table"),
        (b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1" + bytes(99), [], "Save it as CSV or xlsx"),
        (table("time,Remark", "abc"), [], "no values that can be used in 'Remark'"),
        (table("time,kWh", [1, "ca. 2", 1]), [], "row 3 has 'ca. 2'"),
        (table("time,kWh", ["0,5"] * 3), [], "row 2 has more cells"),
        (table("time,kWh", ["1 kWh", "900 Wh"]), [], "mixes the units"),
        (table("time,light", ["on", "dim"]), [], "isn't on or off"),
        (CLEAN.replace("01-20 05", "02-30 05"), [], "row 7 has '2026-02-30 05:00'"),
        (CLEAN.replace("2026-01-20 05", "2926-01-20 05"), [], "between 1990 and 2100"),
        (CLEAN + table("", USE * 2), [], "repeat a time with other values"),
        (CLEAN.replace("01-20 05:00,", '01-20 05:00,"'), [], "quotation mark"),
        (history_download(("light.a", "on", 0)).replace("T00", "T99"), [], "row 2 has"),
        (history_download(("Desk lamp", "on", 0)), [], "isn't an entity id"),
        ("entity_id,last_changed\n", [], "no column 'state'"),
        (table("time" + ",x" * 1000, [1]), [], "limit is 1,000"),
        (CLEAN, ["--time-zone", "Berlin"], "isn't a time zone"),
        (CLEAN, ["--file-zone", "Berlin"], "--file-zone takes"),
        (CLEAN + "2026-01-20,25\n2026-01-21,27\n", [], "totals of a day"),
        (CLEAN, ["--energy", "Watts"], "There are 'kWh'"),
        (CLEAN, ["--unit", "kWh=joule"], "The units are"),
        (CLEAN, ["--unit", "kWh=mm"], "neither energy nor power"),
        (CLEAN, ["--column", "kWh"], "The roles are"),
        (CLEAN, ["no-such-file.csv"], "no-such-file.csv: No such file"),
        (CLEAN, ["homeassistant.local:8123"], "give http://homeassistant.local:8123"),
        (CLEAN, ["."], "isn't a file"),
    ],
    ids=lambda value: value if isinstance(value, str) and len(value) < 40 else "",
)
def test_refusal_is_one_line_that_names_the_cause(files, content, options, cause):
    assert cause in files.refusal(content, options=options)


@pytest.mark.parametrize(
    ("limit", "content"),
    [
        ("reading.MOST_BYTES", CLEAN),
        ("delimited.MOST_HEAD_CHARACTERS", CLEAN),
        ("delimited.MOST_ROWS", CLEAN),
        ("table.MOST_CELLS", CLEAN),
        ("table.MOST_SERIES", table("time,a,b,c", USE, USE, USE)),
        ("hourly.MOST_VALUES", CLEAN),
        ("history_download.MOST_ENTITIES", history_download(*((f"light.{n}", "on", 0) for n in "abc"))),
    ],
    ids=lambda value: value if len(value) < 40 else "",
)
def test_limits_are_enforced(files, monkeypatch, limit, content):
    monkeypatch.setattr(f"hearthwise.training.readers.{limit}", 2)
    assert any(word in files.refusal(content) for word in ("limit", "more than", "larger than"))


def test_batches_join_without_a_seam(files, monkeypatch):
    content = table("time,kWh,note", USE, ['"two\nlines"'] * 72)
    whole = files.summary(content)
    monkeypatch.setattr("hearthwise.training.readers.delimited._BATCH_CHARACTERS", 100)
    assert files.summary(content) == whole


def test_help_loads_no_heavy_package():
    code = "import sys, hearthwise.training.cli; print({'jax', 'polars', 'scipy', 'onnx'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"
