"""What a network reads."""

from dataclasses import replace

import numpy as np
import pytest

from hearthwise.core.forecast.bands import Bands
from hearthwise.core.forecast.network_inputs import HOURS, INPUT, Encoding, Feature, NetworkInputs
from hearthwise.core.history.series import CONDITIONS, ENERGY, WEATHER, History, Kind, Series

NAMES = ("temperature", "wind_bearing", "condition", "visibility", "light.hall")
ENCODINGS = (*Encoding, Encoding.LAGGED)
RECIPE = NetworkInputs(0.4, tuple(Feature(*pair, 5.0, 3.0) for pair in zip(NAMES, ENCODINGS, strict=True)))
FEATURE = {"name": "a", "encoding": "lagged", "centre": 0, "spread": 1}
LENGTH = 500


def home(seed=0):
    random = np.random.default_rng(seed)

    def values():
        return np.where(random.random(LENGTH) < 0.1, np.nan, random.integers(12, size=LENGTH))

    series = {name: Series(Kind.WEATHER if name in WEATHER else Kind.MEASUREMENT, values()) for name in NAMES}
    series |= {ENERGY: Series(Kind.ENERGY, values()), "light.hall": Series(Kind.LIGHT, values(), values())}
    return History(1_800_000_000, "Europe/Berlin", series)


def habit(origins):
    return Bands(*(np.full((origins, HOURS), level) for level in (5.0, 2.0, 9.0)))


def feeds(history, *rows):
    return RECIPE.feeds(history, ENERGY, np.array(rows), habit(len(rows)))[INPUT]


def with_series(history, name, value):
    return replace(history, series={**history.series, name: Series(Kind.WEATHER, np.full(LENGTH, value))})


@pytest.mark.parametrize("seed", range(3))
def test_only_the_weather_is_read_from_the_origin_on(seed):
    whole = home(seed)
    blind = {
        name: one for name, one in whole.rows(0, 300).rows(0, LENGTH).series.items() if name not in WEATHER
    }
    np.testing.assert_array_equal(
        feeds(replace(whole, series={**whole.series, **blind}), 300), feeds(whole, 300)
    )
    assert (feeds(whole.rows(0, 300), 300) != feeds(whole, 300)).any()


def test_an_origin_does_not_depend_on_the_others_or_on_where_the_history_starts():
    np.testing.assert_array_equal(feeds(home(), 10, 300, 420)[1], feeds(home().rows(100, 330), 200)[0])


def test_inputs_are_finite_outside_the_history_and_without_the_other_series():
    alone = replace(home(), series={ENERGY: home().series[ENERGY]})
    for history in (home(), alone):
        inputs = feeds(history, -400, 0, 3, LENGTH + 400)
        assert inputs.shape == (4, *RECIPE.input_shapes[INPUT])
        assert np.isfinite(inputs).all()


def test_bearings_either_side_of_north_look_alike():
    west, east, south = (feeds(with_series(home(), "wind_bearing", angle), 300) for angle in (359, 1, 180))
    assert np.abs(west - east).max() < 0.05 < 1.9 < np.abs(south - east).max()


def test_conditions_are_categories_rather_than_numbers():
    sunny, clear, snowy = (
        feeds(with_series(home(), "condition", CONDITIONS.index(name)), 300)
        for name in ("sunny", "clear-night", "snowy")
    )
    np.testing.assert_array_equal(sunny, clear)
    assert (sunny != snowy).any()


def test_an_output_of_zero_is_the_habit_forecast():
    bands = RECIPE.apply(np.zeros((1, HOURS, 3)), home(), ENERGY, np.array([300]), habit(1))
    np.testing.assert_array_equal([bands.value, bands.low, bands.high], list(vars(habit(1)).values()))


def test_the_recipe_survives_json():
    assert NetworkInputs.from_json(RECIPE.to_json()) == RECIPE


@pytest.mark.parametrize(
    "damage",
    [
        {"layout": 99},
        {"typical_error": 0},
        {"typical_error": float("nan")},
        {"typical_error": 10**400},
        {"features": [FEATURE | {"name": 3}]},
        {"features": [FEATURE | {"encoding": "number"}]},
        {"features": [FEATURE | {"spread": "1"}]},
        {"features": [FEATURE] * 65},
        {"features": [{}]},
        {"features": 7},
    ],
)
def test_a_damaged_recipe_is_refused(damage):
    with pytest.raises((ValueError, TypeError, KeyError)):
        NetworkInputs.from_json(RECIPE.to_json() | damage)
