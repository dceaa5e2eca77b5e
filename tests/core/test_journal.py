"""The journal on disk."""

import resource
import subprocess
import sys
import time

import numpy as np
import pytest

from hearthwise.core.history.clock import DAY
from hearthwise.core.history.journal import RETENTION_DAYS, Journal, JournalError, Run
from hearthwise.core.history.log import STEP

START = 1_800_000_000
WRITER = f"""
import itertools, pathlib, sys, numpy as np
from hearthwise.core.history.journal import Journal, Run
journal = Journal(pathlib.Path(sys.argv[1]))
for step in itertools.count(int(sys.argv[2])):
    journal.append([Run("room", {START} + {STEP} * step, {{name: np.array([step]) for name in "ab"}})])
    print(step, flush=True)
    if step % 3 == 0:
        journal.tidy({START}, ["room"])
"""


@pytest.fixture
def journal(tmp_path):
    return Journal(tmp_path / "journal.db")


def read(journal, steps, scope="room"):
    (run,) = journal.read({scope: None}, START, START + steps * STEP)
    return run.channels


@pytest.mark.parametrize("seed", range(5))
def test_it_reads_back_the_last_value_written(journal, seed):
    rng, expected = np.random.default_rng(seed), np.full(2000, np.nan, np.float32)

    for _ in range(12):
        first, values = rng.integers(1300), rng.normal(size=rng.integers(1, 700))
        expected[first : first + len(values)] = values
        journal.append([Run("room", START + int(first) * STEP, {"a": values})])
        if rng.random() < 0.3:
            journal.tidy(START, ["room"])
        np.testing.assert_array_equal(read(journal, 2000)["a"], expected)


def test_nothing_written_is_lost_to_kill_9(journal):
    written = 0
    for pause in np.random.default_rng(0).uniform(0, 0.05, 6):
        command = [sys.executable, "-c", WRITER, str(journal.path), str(written)]
        with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as writer:
            first = writer.stdout.readline()
            time.sleep(pause)
            writer.kill()
            written = int((first + writer.stdout.read()).split()[-1]) + 1

        for values in read(journal, written).values():
            assert np.array_equal(values, np.arange(written))


def test_a_full_disk_loses_nothing(journal):
    journal.append([Run("room", START, {"a": np.arange(1000)})])
    more = [Run("room", START + 1000 * STEP, {"a": np.arange(1000, 100_000)})]
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (journal.path.stat().st_size + 50_000, limits[1]))
    try:
        with pytest.raises(JournalError) as refusal:
            journal.append(more)
        kept = read(journal, 1000)["a"]
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)

    assert type(refusal.value) is JournalError
    assert np.array_equal(kept, np.arange(1000))
    journal.append(more)
    assert np.array_equal(read(journal, 100_000)["a"], np.arange(100_000))


def test_old_days_and_removed_rooms_are_dropped(journal):
    journal.append([Run(scope, START, {"a": np.ones(3 * DAY // STEP)}) for scope in ("room", "removed")])

    journal.tidy(START + (RETENTION_DAYS + 1) * DAY, ["room"])

    values = read(journal, 3 * DAY // STEP)["a"]
    assert np.isnan(values[0])
    assert values[DAY // STEP :].all()
    assert read(journal, 10, "removed") == {}


def test_a_year_of_ten_rooms_stays_under_50_mb(journal):
    """Six channels of pure noise, which no compression helps, are more than a room has."""
    rng, steps = np.random.default_rng(0), 365 * DAY // STEP
    noisy = {f"sensor {number}": rng.normal(20, 2, steps) for number in range(6)}
    settings = {f"setting {number}": rng.integers(0, 9, steps // 24).repeat(24) for number in range(18)}

    for first in range(0, steps, steps // 12):
        month = {name: values[first : first + steps // 12] for name, values in (noisy | settings).items()}
        journal.append([Run("01JGZ8Y4N3QK7V2M5T9XW6BHCD", START + first * STEP, month)])
        journal.tidy(START, ["01JGZ8Y4N3QK7V2M5T9XW6BHCD"])

    assert 10 * journal.path.stat().st_size < 50e6
