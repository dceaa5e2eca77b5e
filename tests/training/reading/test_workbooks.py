import io
import zipfile

import pytest
from numpy.testing import assert_allclose
from xlsxwriter import Workbook

from .samples import START, USE, times

CLOCK = [time.replace(tzinfo=None) for time in times(72)]
METER = [("Time", "kWh"), *zip(CLOCK, USE, strict=True)]


def workbook(corner=(0, 0), **sheets):
    content = io.BytesIO()
    with Workbook(content, {"in_memory": True}) as book:
        formats = {"datetime": "yyyy-mm-dd hh:mm", "date": "dd/mm/yy", "time": "hh:mm"}
        styles = {kind: book.add_format({"num_format": code}) for kind, code in formats.items()}
        for name, rows in sheets.items():
            sheet = book.add_worksheet(name)
            for down, row in enumerate(rows, corner[0]):
                for across, cell in enumerate(row, corner[1]):
                    sheet.write(down, across, cell, styles.get(type(cell).__name__))
    return content.getvalue()


@pytest.mark.parametrize(
    "content",
    [
        pytest.param(workbook(Data=METER), id="plain"),
        pytest.param(workbook((2, 1), About=[("Exported", CLOCK[0])], Data=METER), id="cover sheet"),
        pytest.param(
            workbook(Data=[("Date", "Time", "kWh"), *((t.date(), t.time(), use) for t, use in METER[1:])]),
            id="date and time apart",
        ),
    ],
)
def test_workbook_reads_like_a_table(files, content):
    history = files.history(content)
    assert history.start == START.timestamp()
    assert_allclose(history.series["energy"].values, USE)


def test_two_sheets_of_data_need_a_choice(files):
    content = workbook(Flat=METER, Garage=METER[:30])
    assert "--sheet" in files.refusal(content)
    assert "no sheet 'Shed'" in files.refusal(content, options=["--sheet", "Shed"])
    assert files.summary(content, options=["--sheet", "Garage"])["hours"] == 29


@pytest.mark.parametrize("corner", [(1_000_000, 900), (1, 16_000)])
def test_stray_cell_far_away_is_refused_before_it_fills_the_memory(files, corner):
    assert "cells" in files.refusal(workbook(corner, Data=[(1,)]))


def test_workbook_that_unpacks_past_the_limit_is_refused(files, monkeypatch):
    monkeypatch.setattr("hearthwise.training.readers.workbook.MOST_UNPACKED_BYTES", 1000)
    assert "unpacks to more than" in files.refusal(workbook(Data=METER))


def test_other_zip_files_and_cut_workbooks_are_refused(files):
    archive = io.BytesIO()
    with zipfile.ZipFile(archive, "w") as file:
        file.writestr("meter.csv", "time,kWh\n")
    assert "Unpack it" in files.refusal(archive.getvalue())
    assert "damaged" in files.refusal(workbook(Data=METER)[:-200])
