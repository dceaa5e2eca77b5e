"""However a table gives its times, each value lands in the same hour."""

from datetime import UTC, datetime, timedelta
from zoneinfo import ZoneInfo

import numpy as np
import pytest
from numpy.testing import assert_allclose

from hearthwise.training.errors import UserError
from hearthwise.training.options import Stamps

from .samples import START, USE, history_download, spans, table, times
from .test_workbooks import CLOCK, workbook

BERLIN = "Europe/Berlin"
HALVES, QUARTERS = USE.repeat(2) / 2, USE.repeat(4) / 4
CHANGES = [datetime(2026, *day, tzinfo=ZoneInfo(BERLIN)).astimezone(UTC) for day in ((3, 28), (10, 24))]


def clock(minutes):
    return f"{minutes // 60:02}:{minutes % 60:02}"


def across(header, labels, values, form="%F"):
    return table(",".join([header, *labels]), *np.reshape(values, (3, -1)).T, minutes=1440, form=form)


def reads_as_use(history, start=START):
    assert history.start == start.timestamp()
    assert_allclose(history.series["energy"].values, USE, atol=1e-5)


SPELLINGS = {
    "hour with AM": table("Date,Time,kWh", USE, form="%m/%d/%Y,%I %p"),
    "AM in a column": table("Date,Time,AM/PM,kWh", USE, form="%m/%d/%Y,%I:%M,%p"),
    "in words": table("Time,kWh", USE, form="%dth January %Y at %I%p"),
    "German": table("Zeit,kWh", USE, form="%d. Jän. %Y - %H:%M Uhr"),
    "time first": table("Time,kWh", USE, form="%H:%M %d/%m/%Y"),
    "JavaScript": table("Time,kWh", USE, form="%a %b %d %Y %T GMT+0100 (Central European Time)", zone=BERLIN),
    "four digits": table("Date,Time,kWh", HALVES, minutes=30, form="%F,%H%M"),
    "point in the time": table("Dato,Tid,kWh", HALVES, minutes=30, form="%F,%H.%M"),
    "share of a day": spans("Date,Time,kWh", lambda a, _, v: f"{a:%F},{a.hour / 24},{v}"),
    "range with 'to'": spans("Period,kWh", lambda a, b, v: f"{a:%F %T} to {b:%F %T},{v}"),
    "date once a day": spans("Date,Time,kWh", lambda a, _, v: f"{'' if a.hour else a.date()},{a:%R},{v}"),
    "revised later": spans("Updated,Time,kWh", lambda a, _, v: f"{a + timedelta(1):%F %T},{a:%F %T},{v}"),
    "ranges of hours": spans("Date,Hour,kWh", lambda a, _, v: f"{a:%F,%H}-{a.hour + 1},{v}"),
    "date once, hours numbered": spans(
        "Date,Hour,kWh", lambda a, _, v: f"{'' if a.hour else a.date()},{a.hour + 1},{v}"
    ),
    "ISO range": spans("Period,kWh", lambda a, b, v: f"{a:%FT%TZ}/{b:%FT%TZ},{v}"),
    "newest first, ends at 00:00": "Date,Time,kWh\n"
    + "\n".join(spans("", lambda a, b, v: f"{a:%F},{b:%R},{v}").split()[::-1]),
    "hours ahead in a column": table("time,UTC offset,kWh", [9] * 72, USE, zone="Asia/Tokyo"),
    "thermostat's offset": table("time,Offset,kWh", [-1] * 72, USE),
    "totals below, across": across("Date", map(clock, range(0, 1440, 60)), USE) + ",3" * 24,
    "ends at 24:00": spans("Date,Time,kWh", lambda a, _, v: f"{a:%F},{a.hour + 1}:00,{v}"),
    "ends at that day's 00:00": spans("Date,Time,kWh", lambda a, b, v: f"{a:%F},{b:%R},{v}"),
    "ends at :59": table("time,kWh", USE, form="%F %H:59:59"),
    "ends from 00:15 to 00:00": spans("time,kWh", lambda _, b, v: f"{b:%F %R},{v}", QUARTERS, 15),
    "ends, in one word": spans("endtime,kWh", lambda _, b, v: f"{b:%F %R},{v}"),
    "offset in the header": table("Time (UTC-05:00),kWh", USE, zone="America/New_York"),
    "zone in the header": table("Time (America/New_York),kWh", USE, zone="America/New_York"),
    "zone in the title": table("latitude,timezone\n52.5,Asia/Tokyo\n\ntime,kWh", USE, zone="Asia/Tokyo"),
    "zone in a column": table("Time,Zone,kWh", USE, form="%F %R,%Z", zone="America/New_York"),
    "offset with the time": table("Date,Time,kWh", USE, form="%F,%T-05:00", zone="America/New_York"),
    "half hours across": across("Usage in kWh\nDate", map(clock, range(0, 1440, 30)), HALVES),
    "ends across": across("Date,Unit", (clock(m % 1440) for m in range(15, 1441, 15)), QUARTERS, "%F,kWh"),
    "ranges across": across(
        "Date,Total", (f"{clock(m)}-{clock(m + 30)} kW" for m in range(0, 1440, 30)), 2 * HALVES, "%F,25"
    ),
    "AM across": across("Account,Date", (f"{t:%I:%M %p}" for t in times(24)), USE, "17,%m/%d/%Y"),
    "numbers across": across("Date", map(str, range(1, 25)), USE),
    "periods across": across("MPAN,Date", (f"kWh_{n}" for n in range(1, 49)), HALVES, "1900012345678,%F"),
    "directions across": across("Date,Type", (f"HE{n}" for n in range(1, 25)), USE, "%F,Consumption")
    + across("", [], 2 * USE, "%F,Export"),
    "days across": "Time,2026-01-20,2026-01-21,2026-01-22\n"
    + table("", *USE.reshape(3, 24), form="%R").lstrip(),
    "across a workbook": workbook(
        Data=[
            ("Date", *(time.time() for time in CLOCK[:24])),
            *((day.date(), *use) for day, use in zip(CLOCK[::24], USE.reshape(3, 24), strict=True)),
        ]
    ),
}


@pytest.mark.parametrize("name", SPELLINGS)
def test_times_read_like_clean_ones(files, name):
    reads_as_use(files.history(SPELLINGS[name]))


def test_numbered_columns_beside_full_times_are_not_hours(files):
    content = table("time,Total W," + ",".join(f"P{n}" for n in range(1, 25)), 1000 * USE, *[USE] * 24)
    reads_as_use(files.history(content))


def numbered(start):
    """Each half hour's day, and its number in that day."""
    days = [time.date() for time in times(144, 30, start, BERLIN)]
    return [(day, days[: at + 1].count(day)) for at, day in enumerate(days)]


@pytest.mark.parametrize("start", CHANGES)
@pytest.mark.parametrize("stamps", [None, Stamps.END])
def test_numbered_periods_run_on_through_a_clock_change(files, start, stamps):
    rows = (f"{day},{number},{use}\n" for (day, number), use in zip(numbered(start), HALVES, strict=True))
    content = "Date,Settlement period,kWh\n" + "".join(rows)
    reads_as_use(files.history(content, time_zone=BERLIN, stamps=stamps), start)


@pytest.mark.parametrize("start", CHANGES)
def test_hours_may_be_numbered_by_the_clock(files, start):
    content = spans("Date,Hour,kWh", lambda a, _, v: f"{a:%F},{a.hour + 1},{v}", start=start, zone=BERLIN)
    reads_as_use(files.history(content, time_zone=BERLIN), start)


@pytest.mark.parametrize("start", CHANGES)
@pytest.mark.parametrize("end", [lambda _, b: b, lambda a, _: a + timedelta(minutes=15)], ids=["new", "old"])
def test_interval_that_ends_as_the_clocks_change_may_bear_either_time(files, start, end):
    content = spans("End,kWh", lambda a, b, v: f"{end(a, b):%F %R},{v}", QUARTERS, 15, start, BERLIN)
    reads_as_use(files.history(content, time_zone=BERLIN), start)


def test_days_may_come_newest_first_with_their_rows_in_order(files):
    header, *rows = table("time,kWh", QUARTERS, minutes=15, start=CHANGES[1], zone=BERLIN).splitlines()
    rows.sort(key=lambda row: row[:10], reverse=True)
    reads_as_use(files.history("\n".join([header, *rows]), time_zone=BERLIN), CHANGES[1])


@pytest.mark.parametrize(
    "header",
    ["Date,Time (UTC),kWh", "DateUTC,Time,kWh", "utc_date,time,kWh", "All times are in UTC\nDate,Time,kWh"],
)
def test_times_that_are_said_to_be_utc_stay_so_in_any_home(files, header):
    reads_as_use(files.history(table(header, USE, form="%F,%R"), time_zone=BERLIN))


def test_time_of_the_export_says_nothing_about_the_rows(files):
    content = table("Time zone,local\nMade,2026-02-01 10:00 UTC\ntime,kWh", USE, zone="America/Denver")
    reads_as_use(files.history(content, time_zone="America/Denver", stamps=Stamps.START))


def test_file_that_ignores_summer_time_still_gives_the_homes_zone(files):
    content = table("time,kWh", USE, start=CHANGES[0], zone="Etc/GMT-1")
    assert "--file-zone" in files.refusal(content, options=["--time-zone", BERLIN])
    history = files.history(content, time_zone=BERLIN, file_zone="UTC+1")
    reads_as_use(history, CHANGES[0])
    assert history.time_zone == BERLIN
    assert "summer time" in files.summary(content, options=["--file-zone", "UTC+1"])["notes"][0]


@pytest.mark.parametrize(
    "content",
    [
        history_download(("light.desk", "on", 0)),
        table("time,kWh", USE, form="%FT%RZ"),
        table("time (UTC),kWh", USE),
        spans("time,kWh", lambda a, _, v: f"{a.timestamp()},{v}"),
    ],
    ids=["History", "Z", "header", "Unix"],
)
def test_no_model_is_made_from_utc_times_in_a_guessed_zone(files, content):
    assert files.summary(content)["time_zone"] == "UTC"
    with pytest.raises(UserError, match="--time-zone"):
        files.history(content, default_zone=None)


@pytest.mark.parametrize("form", ["%F %R", "%FT%R%z"])
def test_local_times_need_no_zone(files, form):
    reads_as_use(files.history(table("time,kWh", USE, form=form, zone="Europe/London"), default_zone=None))
