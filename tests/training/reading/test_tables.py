from datetime import UTC, datetime

import numpy as np
import pytest
from numpy.testing import assert_allclose

from hearthwise.core.history.series import CONDITIONS, Kind
from hearthwise.training.errors import UserError

from .samples import START, USE, table, times

NAN = np.nan
CLEAN = table("time,energy_kwh", USE)
QUARTERS = USE.repeat(4) / 4
METER = 4000 + np.append(0, USE.cumsum())


def commas(values):
    return [str(value).replace(".", ",") for value in values]


SAME_AS_CLEAN = {
    "watts": table("Time,Power (W)", 1000 * USE.repeat(4), minutes=15),
    "kilowatts": table("Time,load_kw", USE.repeat(12), minutes=5),
    "watts without a unit": table("Time,Power", 1000 * USE.repeat(2), minutes=30),
    "watt hours": table("Time,Consumption [Wh]", 1000 * QUARTERS, minutes=15),
    "units in cells": table("Time,Usage", [f"{value} kWh" for value in USE]),
    "column of units": table("Time,Amount,Unit,Cost", USE, ["kWh"] * 72, ["$0.10"] * 72),
    "row of units": table("Time,Usage\n,kWh", USE),
    "unit in the title": table("Meter 17\nUnit,Wh\n\nTime,Value", 1000 * USE),
    "meter": table("Time,Meter (kWh)", METER),
    "meter that resets daily": table("Time,Energy today kWh", [0, *USE.reshape(3, 24).cumsum(1).ravel()]),
    "two registers": table("Time,Import T1 kWh,Import T2 kWh,Export kWh", METER / 4, METER * 0.75, METER * 2),
    "registers that take turns": table(
        "Time,Day kWh,Night kWh", [*USE[:30], *[""] * 42], [*[""] * 30, *USE[30:]]
    ),
    "energy and power": table("Time,Energy kWh,Power W", USE, USE * 1000),
    "appliance beside the home": table("Time,Fridge kWh,Total kWh,Gas kWh", USE / 9, USE, USE * 3),
    "solar and a battery": table(
        "Time,Import kWh,Solar kWh,Export kWh,Battery charge kWh", USE, 3 * USE, 2 * USE, USE
    ),
    "stamped at the end": table("Interval end,kWh", USE, start=times(2)[1]),
    "start and inclusive end": table("Date,Start,End,kWh", USE, form="%Y-%m-%d,%H:00,%H:59"),
    "range of times": table("Date,Time,kWh", USE, form="%Y-%m-%d,%H:00 - %H:59"),
    "numbered hours": table("Date,Hour,kWh", USE, form="%Y-%m-%d,%H"),
    "calendar columns": table("Year,Month,Day,Hour,Minute,kWh", QUARTERS, minutes=15, form="%Y,%m,%d,%H,%M"),
    "range of dates": table("Period,kWh", USE, form="%d.%m.%Y %H:00 - %d.%m.%Y %H:59"),
    "meter codes": table("Zeit,1.8.0 (kWh),2.8.0 (kWh)", METER, METER * 2),
    "price beside it": table("Start,Förbrukning (kWh),Spotpris (öre/kWh)", USE, USE * 20),
    "unit in a label": table("Time,Read Value,Read Type", USE.repeat(2), ["Import (kW)"] * 144, minutes=30),
    "American": table("Date,Time,Usage kWh", USE, form="%m/%d/%y,%I:%M %p"),
    "German": table("Zeit;Verbrauch (kWh)", commas(USE), form="%d.%m.%Y %H:%M:%S", separator=";"),
    "named months": table("time\tkWh", USE, form="%a, %d %b %Y %H:%M", separator="\t"),
    "month named first": table("time|kWh", USE, form="%B %d, %Y %H:%M", separator="|"),
    "two-digit year first": table("time,kWh", USE, form="%y-%m-%d %H:%M"),
    "digits only": table("time,kWh", USE, form="%Y%m%d%H%M"),
    "milliseconds": "time,kWh\n"
    + "".join(f"{t.timestamp():.0f}000,{USE[n]}\n" for n, t in enumerate(times(72))),
    "day numbers": "Date,kWh\n" + "".join(f"{46042 + n / 24:.5f},{USE[n]}\n" for n in range(72)),
    "thousands": table("time,Meter Wh", [f'"{round(1000 * value):,}"' for value in METER]),
    "newest first": "\n".join(["time,kWh", *CLEAN.splitlines()[:0:-1]]),
    "duplicates": CLEAN + "\n".join(CLEAN.splitlines()[:40]),
    "title and total": f"Report\nFrom,2026-01-20\nTo,2026-01-22\n\n{CLEAN}Total,{USE.sum()}\n,\n",
    "daily subtotals": CLEAN.replace("2026-01-21 00", "Total 2026-01-20,25\n2026-01-21 00"),
    "rows for whole days": table("From,To,kWh", USE, form="%F %H:00,%F %H:59")
    + "2026-01-20 00:00,2026-01-21 00:00,25",
    "footer with commas": CLEAN + "\nValues are estimated, provisional, and may change\n",
    "Swiss thousands": table(
        "time;Meter Wh", [f"{round(1000 * v):,}".replace(",", "’") for v in METER], separator=";"
    ),
    "numbers kept as text": table("time,kWh", [f'="{v}"' if v > 1 else f"'{v}" for v in USE]),
    "old Mac": CLEAN.replace("\n", "\r"),
    "UTF-16": CLEAN.replace(",", "\t").encode("utf-16"),
    "Windows-1252": table("time,Énergie (kWh),Température (°C)", USE, USE).encode("cp1252"),
    "quoted, with notes": table('"time", "kWh", "note"', USE, [' "a,\nb"'] * 72),
    "a row for each direction": table("time,Register,Volume,Unit", ["Offtake"] * 72, USE, ["kWh"] * 72)
    + table("", ["Injection"] * 72, USE * 2, ["kWh"] * 72),
}


@pytest.mark.parametrize("name", SAME_AS_CLEAN)
def test_file_reads_like_a_clean_one(files, name):
    history = files.history(SAME_AS_CLEAN[name])
    assert history.start == START.timestamp()
    assert_allclose(history.series["energy"].values[:72], USE, atol=1e-5)
    assert np.isnan(history.series["energy"].values[72:]).all()


@pytest.mark.parametrize(
    ("content", "cause", "options"),
    [
        (table("time,Power", USE), "W or kW", ["--unit", "Power=kW"]),
        (table("time,Value", QUARTERS, minutes=15), "energy or power", ["--unit", "kWh"]),
        (table("time,House A kWh,House B kWh", USE, 2 * USE), "any of", ["--energy", "house a kwh"]),
        (
            table("time,kWh", USE, start=START.replace(day=2), form="%d/%m/%Y %H:%M"),
            "day or the month",
            ["--date-order", "dmy"],
        ),
        (
            table("time;kWh", commas(f"{1 + value:.3f}" for value in USE), separator=";"),
            "decimals or thousands",
            ["--decimal", "comma"],
        ),
        (
            table("time\tW", [f"{round(1000 * value):,}".replace(",", ".") for value in USE], separator="\t"),
            "decimals or thousands",
            ["--decimal", "comma"],
        ),
        (table("time,kWh", USE, start=times(2)[1]), "end of each hour", ["--stamps", "end"]),
        (table("time,kWh", USE * 1000), "no use that a home could have", ["--unit", "kWh=Wh"]),
    ],
)
def test_ambiguity_names_the_option_that_settles_it(files, content, cause, options):
    message = files.refusal(content)
    assert cause in message
    assert options[0] in message
    total = files.summary(content, options=options)["energy_kwh"]
    assert total == pytest.approx(USE.sum() + 72 * ("time;" in content))


def test_options_overrule_what_a_file_suggests(files):
    rising = table("time,x,y", np.arange(1, 21) / 10, np.ones(20))
    options = ["--energy", "x", "--unit", "x=kWh", "--column", "y=light"]
    assert files.summary(rising, options=options)["energy_kwh"] == pytest.approx(1.9)
    summary = files.summary(rising, options=[*options, "--readings", "interval", "--stamps", "end"])
    assert (summary["energy_kwh"], summary["start"][:13]) == (21, "2026-01-19T23")
    assert summary["targets"] == ["energy", "y"]


@pytest.mark.parametrize("day", [datetime(2026, 3, 28, tzinfo=UTC), datetime(2026, 10, 24, tzinfo=UTC)])
@pytest.mark.parametrize("order", [1, -1])
def test_local_times_cross_a_clock_change(files, day, order):
    content = table("time,kWh", QUARTERS, minutes=15, start=day, zone="Europe/Berlin")
    header, *rows = content.splitlines()
    history = files.history("\n".join([header, *rows[::order]]), time_zone="Europe/Berlin")
    assert history.start == day.timestamp()
    assert_allclose(history.series["energy"].values, USE)


def test_repeated_hour_shows_the_zone(files):
    content = table("time,kWh", USE, start=datetime(2026, 10, 24, tzinfo=UTC), zone="Europe/Berlin")
    summary = files.summary(content)
    assert (summary["time_zone"], summary["hours"]) == ("Europe/Berlin", 72)
    assert "--time-zone" in summary["notes"][0]


def test_time_that_the_clocks_skip_is_refused(files):
    content = table("time,kWh", USE, start=datetime(2026, 3, 28, tzinfo=UTC))
    assert "row 28 has 2026-03-29 02:00" in files.refusal(content, options=["--time-zone", "Europe/Berlin"])


@pytest.mark.parametrize(
    "zone", ["America/Los_Angeles", "Europe/London", "Australia/Adelaide", "Asia/Kathmandu"]
)
def test_offsets_show_a_zone_with_the_same_clock(files, zone):
    start = datetime(2026, 1, 1, tzinfo=times(1, zone=zone)[0].tzinfo).astimezone(UTC)
    history = files.history(
        table("time,kWh", USE.repeat(40), start=start, zone=zone, form="%Y-%m-%dT%H:%M%z")
    )
    assert history.start == start.timestamp()
    found, real = ([t.utcoffset() for t in times(365, 1440, zone=z)] for z in (history.time_zone, zone))
    assert found == real


def test_models_zone_serves_where_it_fits(files):
    winter = table("time,kWh", USE, zone="Europe/Paris", form="%Y-%m-%dT%H:%M%z")
    assert files.history(winter, default_zone="Europe/Paris").time_zone == "Europe/Paris"
    assert files.history(CLEAN, default_zone="Europe/Paris").start == START.timestamp() - 3600


def test_gaps_stay_unknown_and_are_reported(files):
    lines = table("time,Power kW", USE.repeat(2), minutes=30).splitlines()
    content = "\n".join(lines[:5] + lines[11:])
    assert_allclose(files.values(content), [*USE[:2], NAN, NAN, NAN, *USE[5:]])
    summary = files.summary(content)
    assert summary["energy_kwh"] == pytest.approx(USE.sum() - USE[2:5].sum())
    assert summary["series"]["energy"]["longest_gaps"] == [{"start": "2026-01-20T02:00:00+00:00", "hours": 3}]


def test_meter_keeps_counting_through_a_gap_and_a_false_reset(files):
    readings = [*METER[:10], *[0] * 12, *METER[22:30], *[""] * 3, *METER[33:]]
    summary = files.summary(table("time,Meter kWh", readings))
    assert summary["energy_kwh"] == pytest.approx(USE.sum())
    assert summary["series"]["energy"]["missing_hours"] == 13 + 4


def test_meter_that_runs_backwards_gives_what_was_drawn(files):
    readings = (4000 + np.append(0, (USE - 1).cumsum())).round(2)
    assert_allclose(files.values(table("time,kWh", readings)), np.maximum(USE - 1, 0), atol=1e-6)


def test_step_may_change(files):
    content = table("time,W", 1000 * USE[:30].repeat(2), minutes=30)
    content += table("", 1000 * USE[30:], start=times(31)[-1])
    assert_allclose(files.values(content), USE)


def test_irregular_power_holds_until_the_next_reading(files):
    rows = zip(
        ("00:00:00", "00:10:00", "00:45:00", "01:30:00", "01:37:30", "02:00:00"), "136244", strict=True
    )
    content = "time,kW\n" + "".join(f"2026-01-20 {time},{power}\n" for time, power in rows)
    assert_allclose(files.values(content)[:2], [1 / 6 + 1.75 + 1.5, 3 + 0.25 + 1.5], atol=1e-5)


def test_hourly_column_beside_a_faster_one_keeps_its_step(files):
    sparse = [cell for value in USE for cell in (value, "", "", "")]
    history = files.history(table("time,kWh,rain,temperature", sparse, sparse, QUARTERS, minutes=15))
    assert_allclose(history.series["energy"].values, USE)
    assert_allclose(history.series["precipitation"].values, USE)


def test_daily_totals_can_be_inspected_but_not_learned_from(files):
    content = table("Date,kWh", 10 * USE, minutes=1440, form="%Y-%m-%d")
    assert files.summary(content)["energy_kwh"] == pytest.approx(10 * USE.sum())
    with pytest.raises(UserError, match="every 24 hours"):
        files.history(content)


def test_negative_energy_is_not_consumption(files):
    assert_allclose(files.values(table("time,Net kWh", USE - 1)), np.maximum(USE - 1, 0), atol=1e-6)


def test_first_papers_weather_columns(files):
    header = (
        "Timestamp,Energy,Conditions,Dew PointC,Gust speed,Humidity,Temperature,Precipitation mm,"
        "Sea Level Pressure,Visibility Km,Wind Speed Km/h,Wind Direction,WindDirDegrees"
    )
    rows = [
        "0.5,Light Rain,3,-,80,5,1.5,1010,10,Calm,North,5",
        "0.4,Mist,-9999,40,70,6,N/A,1011,8,12,SSW,200",
    ]
    series = files.history(table(header, rows)).series
    expected = {
        "energy": [0.5, 0.4],
        "condition": [CONDITIONS.index("rainy"), CONDITIONS.index("fog")],
        "dew_point": [3, NAN],
        "humidity": [80, 70],
        "temperature": [5, 6],
        "precipitation": [1.5, NAN],
        "pressure": [1010, 1011],
        "wind_speed": [0, 12],
        "wind_bearing": [5, 200],
        "Gust speed": [NAN, 40],
        "Visibility Km": [10, 8],
    }
    assert series.keys() == expected.keys()
    for name, values in expected.items():
        assert_allclose(series[name].values, values, err_msg=name)


def test_weather_is_converted_and_bearings_average_round_north(files):
    header = "time,TemperatureF,wind_speed_10m (m/s),Pressure (in),cloudCover,Wind Direction"
    series = files.history(table(header, ["50,10,30,0.5,350", "50,10,30,0.5,20"], minutes=30)).series
    assert {name: one.values[0] for name, one in series.items()} == pytest.approx(
        {"temperature": 10, "wind_speed": 36, "pressure": 1015.917, "cloud_coverage": 50, "wind_bearing": 5}
    )


def test_second_papers_table_gives_its_tasks(files):
    first = int(START.timestamp())
    series = files.history(
        "Timestamp\tMove in the Room 1\tRoom Light 1\tRoom Temp. 1\tSecurity Mode\n"
        f"{first}\tTRUE\tTRUE\t21\tFALSE\n{first + 900}\tTRUE\tFALSE\t20\tFALSE\n"
        f"{first + 37800}\tFALSE\tFALSE\t18\tTRUE\n{first + 39001}\tFALSE\tFALSE\t18\tTRUE\n"
    ).series
    assert [one.kind for one in series.values()] == [
        Kind.PRESENCE,
        Kind.LIGHT,
        Kind.WANTED_TEMPERATURE,
        Kind.ALARM,
    ]
    assert_allclose(series["Room Light 1"].values[:2], [0.25, 0])
    assert_allclose(series["Room Temp. 1"].values[:11], [20.25, *[20] * 9, 19])
    assert series["Security Mode"].closing[10] == 1


def test_meter_files_and_a_weather_file_go_together(files):
    weather = table("time,temperature", USE.repeat(2), zone="Europe/Berlin", form="%Y-%m-%dT%H:%M%z")
    early = table("time,kWh", USE[:40], zone="Europe/Berlin")
    late = table("time,kWh", QUARTERS[120:], minutes=15, start=times(31)[-1], zone="Europe/Berlin")
    assert files.summary(late, weather, early)["energy_kwh"] == pytest.approx(USE.sum())
    series = files.history(late, weather, early).series
    assert_allclose(series["energy"].values, [*USE, *[NAN] * 72])
    assert_allclose(series["temperature"].values, USE.repeat(2))


def test_two_meters_under_one_name_are_not_taken_for_one(files):
    assert "different values of 'kWh'" in files.refusal(table("time,kWh", USE), table("time,kWh", USE / 2))


def test_local_times_are_not_lined_up_with_utc_by_guessing(files):
    assert "--time-zone" in files.refusal(CLEAN, table("time,temperature", USE, form="%Y-%m-%dT%H:%MZ"))


@pytest.mark.parametrize("origin", [14, 37, 71])
def test_blanking_the_future_changes_no_earlier_hour(files, origin):
    def read(known):
        blanked = [[*column[:known], *[""] * (72 - known)] for column in (USE, USE > 1, 3 * USE)]
        return files.history(table("time,energy_kwh,light,visibility,temperature", *blanked, USE)).series

    whole, blind = read(72), read(origin)
    assert_allclose(blind["temperature"].values, USE)
    for name in ("energy", "light", "visibility"):
        assert_allclose(blind[name].values, [*whole[name].values[:origin], *[NAN] * (72 - origin)])
