"""The clock, the grid, the log and the history archive."""

import gzip
from datetime import datetime
from zoneinfo import ZoneInfo

import numpy as np
import pytest

from hearthwise.core.history.archive import ArchiveError, dump_history, load_history
from hearthwise.core.history.clock import DAY, local_time
from hearthwise.core.history.grid import closing_by_step, mean_by_step
from hearthwise.core.history.log import HOME, KEPT_STEPS, STEP, Log
from hearthwise.core.history.series import History, Kind, Series

START = 1_800_000_000


@pytest.mark.parametrize(
    "zone", ["Europe/Berlin", "Australia/Lord_Howe", "Asia/Kathmandu", "America/Santiago"]
)
def test_the_clock_agrees_with_the_standard_library(zone):
    times = START + 900 * np.arange(366 * 96)

    clock = local_time(times, zone)

    moments = [datetime.fromtimestamp(time, ZoneInfo(zone)) for time in times.tolist()]
    assert np.array_equal(clock.hour, [moment.hour + moment.minute / 60 for moment in moments])
    assert np.array_equal(clock.weekday, [moment.weekday() for moment in moments])


@pytest.mark.parametrize("seed", range(20))
def test_the_grid_agrees_with_counting_seconds(seed):
    rng = np.random.default_rng(seed)
    times = np.sort(rng.integers(-20, 220, 12)).astype(float)
    values = np.where(rng.random(12) < 0.3, np.nan, rng.normal(size=12))
    by_second = np.full(200, np.nan)
    for time, value in zip(times, values, strict=True):
        by_second[max(int(time), 0) :] = value
    steps, edges = np.ma.masked_invalid(by_second.reshape(10, 20)), START + np.arange(0, 201, 20)

    np.testing.assert_allclose(mean_by_step(START + times, values, edges), steps.mean(axis=1).filled(np.nan))
    np.testing.assert_array_equal(closing_by_step(START + times, values, edges), by_second[19::20])


def test_the_log_keeps_the_latest_weeks_and_never_moves_a_past():
    log, day = Log(), DAY // STEP
    log.write("room", START, {"a": np.arange(day)})
    early = log.past("room")

    for first in range(day, 70 * day, day):
        log.write("room", START + first * STEP, {"a": first + np.arange(day)})
    log.write(HOME, START, {"b": np.ones(70 * day)})

    past = log.past("room")
    assert np.array_equal(early["a"], np.arange(day))
    assert np.array_equal(past["a"], np.arange(70 * day)[-KEPT_STEPS:])
    assert (past.end, past["b"].sum()) == (START + 70 * DAY, KEPT_STEPS)
    assert np.isnan(log.past("other")["a"]).all()


def small_history():
    values = np.array([1.5, np.nan, 3])
    series = {"energy": Series(Kind.ENERGY, values), "light.a": Series(Kind.LIGHT, values / 4, values * 0)}
    return History(START, "Europe/Berlin", series)


def test_a_history_survives_the_archive():
    loaded = load_history(dump_history(small_history()))

    assert (loaded.start, loaded.time_zone, loaded.series["light.a"].kind) == (
        START,
        "Europe/Berlin",
        Kind.LIGHT,
    )
    np.testing.assert_array_equal(loaded.series["energy"].values, [1.5, np.nan, 3])
    np.testing.assert_array_equal(loaded.series["light.a"].closing, [0, np.nan, 0])


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        (b'"version": 1', b'"version": 2', "newer"),
        (b'"hours": 3', b'"hours": 3000000000', "more than 512 MB"),
        (b'"hours": 3', b'"hours": 2', "damaged"),
        (b"hearthwise-history", b"other", "not a Hearthwise history"),
        (b"Europe/Berlin", b"Nowhere", "damaged"),
    ],
)
def test_a_wrong_archive_is_refused_with_its_cause(old, new, cause):
    with pytest.raises(ArchiveError, match=cause):
        load_history(gzip.compress(gzip.decompress(dump_history(small_history())).replace(old, new)))


def test_every_cut_of_an_archive_is_refused():
    data = dump_history(small_history())

    for length in range(len(data)):
        with pytest.raises(ArchiveError):
            load_history(data[:length])
