"""Bounded least squares, against scipy's."""

import numpy as np
import pytest
from scipy.optimize import lsq_linear

from hearthwise.core.control.bounded_fit import bounded_minimum, least_squares


@pytest.mark.parametrize("high", [0.3, np.inf])
def test_a_linear_fit_agrees_with_scipy(high):
    rng = np.random.default_rng(0)
    for count in rng.integers(1, 20, 100):
        causes = (rng.normal(size=(40, count)) + 3 * rng.normal(size=(40, 1))) * 10 ** rng.uniform(
            -2, 2, count
        )
        effect, low = rng.normal(size=40), rng.choice([-0.2, 0, 0.1], count)

        ours = bounded_minimum(causes.T @ causes, causes.T @ effect, low, high)

        assert ours == pytest.approx(lsq_linear(causes, effect, (low, high), "bvls", 1e-14).x, abs=1e-5)


@pytest.mark.parametrize(("most", "best"), [(2.0, [1, 1]), (0.5, [0.5, 0.25])])
def test_a_curved_valley_is_followed_to_its_end_or_to_a_bound(most, best):
    def valley(x):
        return np.array([10 * (x[1] - x[0] ** 2), 1 - x[0]])

    _, found = least_squares(valley, np.array([-1.2, 0.4]), np.full(2, -2), np.full(2, most), np.ones(2), 50)

    assert found == pytest.approx(best, abs=0.01)
