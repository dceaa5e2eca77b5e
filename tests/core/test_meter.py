import numpy as np
import pytest

from hearthwise.core.history.meter import energy_by_step

NAN = np.nan


def hourly(readings, hours=None):
    times = 3600.0 * np.array(range(len(readings)) if hours is None else hours)
    return energy_by_step(times, np.array(readings, float), np.arange(0, times[-1] + 3600, 3600))


@pytest.mark.parametrize(
    ("readings", "expected"),
    [
        pytest.param([5, 6, 6, 8.5], [1, 0, 2.5], id="rising"),
        pytest.param([11, 12, 0, 0.3], [1, 0, 0.3], id="real reset"),
        pytest.param([11, 12, 0.2, 0.5], [1, 0.2, 0.3], id="reset between readings"),
        pytest.param([100.02, 100.01, 100.015, 101.015], [0, 0.005, 1], id="rounding"),
        pytest.param([5000, 5001, 300, 301], [1, NAN, 1], id="exchanged for a used meter"),
        pytest.param([500, 501, 99999, 502, 503], [1, NAN, NAN, 1], id="spike"),
        pytest.param([NAN, 1, 2], [NAN, 1], id="not read yet"),
        pytest.param([NAN, NAN], [NAN], id="never read"),
    ],
)
def test_readings_become_energy(readings, expected):
    np.testing.assert_allclose(hourly(readings), expected, atol=1e-9)


def test_false_reset_leaves_its_hours_unknown():
    energy = hourly([396.11, 397.11, 0, 413.5, 414.5], [0, 1, 1.5, 13.5, 15])
    np.testing.assert_allclose(energy, [1, *[NAN] * 13, 1])


def test_restart_is_bridged_and_long_outage_is_not():
    np.testing.assert_allclose(hourly([1, NAN, 2, 3], [0, 0.5, 0.52, 1]), [2])
    np.testing.assert_allclose(hourly([1, 2, NAN, 7, 8], [0, 1, 1.1, 3, 4]), [1, NAN, NAN, 1])


@pytest.mark.parametrize("seed", range(10))
def test_daily_meter_with_glitches_adds_up_to_what_was_used(seed):
    random = np.random.default_rng(seed)
    used = random.uniform(0.001, 0.03, (5, 1440))
    readings = used.cumsum(axis=1)
    readings[:, random.choice(np.arange(10, 1430, 3), 20)] = random.choice([0, NAN], 20)
    times = 60.0 * np.arange(used.size + 1)
    energy = energy_by_step(times, np.append(0, readings), times[::60])
    np.testing.assert_allclose(energy.reshape(5, 24).sum(axis=1), used.sum(axis=1))
