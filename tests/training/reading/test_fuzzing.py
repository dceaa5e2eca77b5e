"""Damaged files give a result or a refusal, never a crash. FUZZ_EXAMPLES=5000 searches for longer."""

import io
import os
import re
import warnings
from zipfile import ZipFile

import numpy as np
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from hearthwise.training.errors import UserError
from hearthwise.training.options import ReadOptions
from hearthwise.training.readers.reading import read
from hearthwise.training.readers.summary import summarise

from .samples import USE, energy_download, history_download, table
from .test_downloads import HOME
from .test_workbooks import METER, workbook

FEW = USE[:4]
SEEDS = {
    "weather": table(
        "time,kWh,temperature,condition,wind direction", FEW, FEW, ["Rain"] * 4, FEW, form="%FT%T%z"
    ),
    "utility": table(
        "Unit;W\nDate;Start;End;Register;Volume;Unit",
        ["Offtake Day", "Offtake Night", "Injection", "Solar"],
        ["0,5"] * 4,
        ["kWh"] * 4,
        form="%d/%m/%y;%H:00;%H:59",
        separator=";",
    ),
    "across": table(
        "Unit,kWh\nDate,Total," + ",".join(map(str, range(1, 25))), FEW, *[FEW] * 24, minutes=1440, form="%F"
    ),
    "numbered": table("Date,Hour,Time zone,kWh", range(21, 25), ["CET"] * 4, FEW, form="%F"),
    "meter": table("time,Import T1 kWh,Import T2,Power", *[100 + FEW.cumsum()] * 2, 900 * FEW, minutes=15),
    "habits": table("time,Room Temp. 1,Light,Security Mode", [20] * 4, FEW > 1, ["armed_away"] * 4),
    "history": history_download(
        *HOME, *((f"sensor.{name}", 200 + at, at) for name in ("grid_energy", "pv_power") for at in range(3))
    ),
    "energy": energy_download(
        [("a", "grid_consumption", "kWh", FEW), ("b", "solar_production", "kWh", FEW)], range(4)
    ),
}
PIECES = st.sampled_from(
    [
        *("", " ", ",", ";", "\n", "\r", '"', "\0", "\ufeff", "-", ".", ":", "é", "٣", "²", "\\", "^a$", "*"),
        *("0", "-1", "24", "99", "1e308", "1e-320", "nan", "9" * 30, "1,234", "45000", "1700000000", "1999"),
        *(
            "unavailable",
            "on",
            "kWh",
            "W",
            "time",
            "end",
            "hour",
            "row",
            "unit",
            "energy",
            "2026-03-29 02:30",
        ),
    ]
)
EDITS = st.lists(
    st.tuples(st.integers(0, 999), st.sampled_from([0, 1, 1, 1, 4, 30, 999, "all"]), PIECES),
    min_size=1,
    max_size=4,
)
EXAMPLES = int(os.environ.get("FUZZ_EXAMPLES", "25"))
fuzz = settings(
    max_examples=EXAMPLES,
    derandomize=True,
    database=None,
    deadline=None,
    suppress_health_check=list(HealthCheck),
)


def edited(text, edits):
    tokens = re.findall(r"\w+|\W", text)
    for place, length, piece in edits:
        at = place % len(tokens)
        if length == "all":
            tokens = [piece if token == tokens[at] else token for token in tokens]
        else:
            tokens[at : at + length] = [piece]
    return "".join(tokens)


def read_or_refuse(path, zone):
    try:
        with warnings.catch_warnings(action="error"):
            reading = read([path], ReadOptions(time_zone=zone))
            summarise(reading)
    except UserError:
        return
    for series in reading.history.series.values():
        assert len(series.values) == len(reading.history)
        assert not np.isinf(series.values).any()
        if series.kind.is_share:
            assert not (abs(series.values - 0.5) > 0.5).any()


@pytest.mark.parametrize("seed", SEEDS)
@fuzz
@given(edits=EDITS, zone=st.sampled_from([None, "Europe/Berlin"]))
def test_edited_text(files, seed, edits, zone):
    read_or_refuse(*files.write(edited(SEEDS[seed], edits)), zone)


@fuzz
@given(edits=st.lists(st.tuples(st.integers(0, 9999), st.integers(0, 255)), min_size=1, max_size=4))
def test_damaged_workbook(files, edits):
    content = bytearray(workbook(Data=METER[:5]))
    for place, byte in edits:
        content[place % len(content)] = byte
    read_or_refuse(*files.write(bytes(content)), None)


@pytest.mark.parametrize("name", ["xl/worksheets/sheet1.xml", "xl/sharedStrings.xml", "xl/workbook.xml"])
@fuzz
@given(edits=EDITS)
def test_edited_part_of_a_workbook(files, name, edits):
    content = io.BytesIO()
    with ZipFile(io.BytesIO(workbook(Data=METER[:5]))) as whole, ZipFile(content, "w") as changed:
        for part in whole.namelist():
            text = whole.read(part).decode()
            changed.writestr(part, edited(text, edits) if part == name else text)
    read_or_refuse(*files.write(content.getvalue()), None)
