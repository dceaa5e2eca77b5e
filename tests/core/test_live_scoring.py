from dataclasses import replace

import numpy as np
import pytest

from hearthwise.core.forecast.forecaster import Forecaster, Standing
from hearthwise.core.forecast.network_inputs import HOURS, Encoding, Feature
from hearthwise.core.forecast.scoring import judge
from hearthwise.core.history.clock import DAY, HOUR
from hearthwise.core.history.series import ENERGY, Kind, Series
from tests.core.graphs import energy_model
from tests.core.homes import ZONE, blinded, calendar, energy_home, holding

TRAINED_DAYS = 10
SKY = Feature("condition", Encoding.CATEGORY, 0.0, 1.0)
SNOWY = 10


def day(history, number, hour=0):
    return history.start + number * DAY + hour * HOUR


def snowy_home(days, heeds_snow):
    """Return a home that uses more in snow on the days `heeds_snow`, and a network that expects it to."""
    history, _ = energy_home(days)
    snow = np.random.default_rng(1).random(24 * days) < 0.3
    energy = history.series[ENERGY].values + 0.6 * snow * np.isin(np.arange(24 * days) // 24, heeds_snow)
    history = holding(
        history,
        **{ENERGY: Series(Kind.ENERGY, energy)},
        condition=Series(Kind.WEATHER, SNOWY * snow.astype(float)),
    )
    return history, energy_model(ZONE, day(history, TRAINED_DAYS), (SKY,), bias=-0.5, last_column=1.6)


def same(one, other, hours=slice(None)):
    return all(
        np.allclose(getattr(one, name)[hours], getattr(other, name)[hours], atol=1e-5)
        for name in ("value", "low", "high")
    )


def test_a_new_network_serves_its_hours_and_the_habit_model_the_rest():
    history, model = snowy_home(13, range(13))
    question = history, ENERGY, day(history, TRAINED_DAYS, 5)
    assert Forecaster(model).standing(*question) == Standing(network_serves=True)
    ours, habit = Forecaster(model).forecast(*question, 48), Forecaster().forecast(*question, 48)
    assert not same(ours, habit, slice(HOURS))
    assert same(ours, habit, slice(HOURS, None))


def test_a_network_serves_only_while_it_wins():
    history, model = snowy_home(50, range(20))
    forecaster = Forecaster(model)
    winning, losing = (forecaster.standing(history, ENERGY, day(history, number)) for number in (18, 48))
    assert (winning.serving, losing.serving) == ("network", "habit")
    assert winning.network_error < winning.habit_error
    assert losing.network_error > losing.habit_error
    origins = [day(history, 18, 7), day(history, 48, 7)]
    pairs = zip(
        forecaster.forecasts(history, ENERGY, origins),
        Forecaster().forecasts(history, ENERGY, origins),
        strict=True,
    )
    assert [same(*pair) for pair in pairs] == [False, True]


def test_a_benched_network_comes_back_when_it_wins_again():
    history, model = snowy_home(40, range(16, 40))
    forecaster = Forecaster(model)
    assert [forecaster.standing(history, ENERGY, day(history, n)).serving for n in (15, 39)] == [
        "habit",
        "network",
    ]


@pytest.mark.parametrize(("kind", "serves"), [(Kind.ENERGY, "habit"), (Kind.LIGHT, "network")])
def test_the_first_hours_count_most_for_all_but_energy(kind, serves):
    history = holding(calendar(9)[0], y=Series(kind, np.zeros(24 * 9)))
    rows = np.arange(0, 24 * 8, 5)
    habit = np.full((len(rows), HOURS), 0.3)
    right_at_first = np.where(np.arange(HOURS) < 3, 0, habit + 0.05)
    assert judge(history, "y", rows, habit, right_at_first).serving == serves


def test_the_hours_that_it_was_trained_on_are_no_evidence():
    history, model = snowy_home(16, range(TRAINED_DAYS))
    standing = Forecaster(model).standing(history, ENERGY, day(history, 15))
    assert standing.serving == "habit"
    assert standing.scored_hours <= 5 * 24


def test_the_verdict_sees_nothing_of_the_day_and_no_earlier_question():
    history, model = snowy_home(20, range(20))
    used, row = Forecaster(model), 24 * 17 + 9
    origin = history.start + HOUR * row
    used.forecasts(snowy_home(20, [])[0], ENERGY, [origin - DAY, origin])
    fresh = Forecaster(model)
    padded = blinded(history, row).rows(-500, row + 48)
    assert same(used.forecast(history, ENERGY, origin), fresh.forecast(padded, ENERGY, origin))
    at_midnight = Forecaster(model).standing(history.rows(0, 24 * 17), ENERGY, day(history, 17))
    assert used.standing(history, ENERGY, origin).network_error == pytest.approx(at_midnight.network_error)


def test_a_network_whose_output_overflows_changes_nothing():
    history, _ = snowy_home(12, [])
    history = holding(history, condition=Series(Kind.WEATHER, np.full(len(history), float(SNOWY))))
    model = energy_model(ZONE, day(history, 11), (SKY,), bias=3e38, last_column=3e38)
    question = history, ENERGY, day(history, 11)
    assert same(Forecaster(model).forecast(*question), Forecaster().forecast(*question))


def test_a_network_for_another_kind_of_series_does_not_serve():
    history, model = snowy_home(12, [])
    model = replace(model, targets={ENERGY: replace(model.targets[ENERGY], kind=Kind.LIGHT)})
    assert Forecaster(model).standing(history, ENERGY, day(history, 11)).serving == "habit"


def test_a_new_model_gets_its_own_verdict():
    history, model = snowy_home(20, range(20))
    question, before = (history, ENERGY, day(history, 18)), Forecaster()
    assert before.standing(*question).serving == "habit"
    after = before.with_model(model)
    assert after.standing(*question).serving == "network"
    assert same(after.forecast(*question), Forecaster(model).forecast(*question))


def test_without_a_network_energy_is_still_scored():
    history, expected = energy_home(20)
    early, late = (Forecaster().standing(history, ENERGY, day(history, number)) for number in (2, 20))
    assert (early.serving, early.habit_error) == ("habit", None)
    assert late.network_error is None
    lit = holding(history, lamp=Series(Kind.LIGHT, np.zeros(len(history))))
    assert Forecaster().standing(lit, "lamp", day(history, 20)) == Standing(network_serves=False)
    assert 1 < late.habit_error / np.std(history.series[ENERGY].values - expected) < 1.6
