"""The swarm and the fuzzy controller, which every planner shares."""

import numpy as np
import pytest

from hearthwise.core.control.fuzzy import Action, FuzzyController, Quantity
from hearthwise.core.control.swarm import Search, minimise

LOW, HIGH = np.full(12, -5.0), np.full(12, 5.0)


def bowl(positions):
    return ((positions - 1.5) ** 2).sum(axis=1)


def egg_box(positions):
    return (positions**2 + 10 * (1 - np.cos(2 * np.pi * positions))).sum(axis=1)


@pytest.mark.parametrize("schedule", [True, False])
def test_the_swarm_finds_the_bottom_of_a_bowl(schedule):
    best = minimise(bowl, LOW, HIGH, search=Search(iterations=200, schedule=schedule))
    assert best.position == pytest.approx(1.5, abs=0.05)
    assert (np.diff(best.progress) <= 0).all()


def test_the_same_seed_gives_the_same_answer():
    first, again, other = (minimise(egg_box, LOW, HIGH, seed=seed).cost for seed in (1, 1, 2))
    assert first == again != other


def test_a_warm_start_is_never_lost():
    assert minimise(egg_box, LOW, HIGH, np.zeros(12), Search(iterations=60)).cost == 0


def test_no_particle_leaves_the_bounds_even_where_they_meet():
    high = np.append(-5.0, np.ones(11))

    def cost(positions):
        assert ((positions >= LOW) & (positions <= high)).all()
        return bowl(positions)

    assert minimise(cost, LOW, high, np.full(12, 9.0)).position == pytest.approx(high)


def test_an_unknown_cost_is_never_the_best():
    best = minimise(lambda positions: np.where(positions[:, 0] > 0, np.nan, bowl(positions)), LOW, HIGH)
    assert best.position[0] <= 0
    assert np.isfinite(best.cost)


def test_boosting_escapes_minima_that_hold_plain_pso():
    boosted, plain = (
        np.mean([minimise(egg_box, LOW, HIGH, None, Search(16, 400, boost), seed).cost for seed in range(4)])
        for boost in (True, False)
    )
    assert boosted < 0.7 * plain


@pytest.mark.parametrize(
    ("quantity", "below", "above"),
    [
        (Quantity.TEMPERATURE, Action.HEAT, Action.CHILL),
        (Quantity.HUMIDITY, Action.HUMIDIFY, Action.DEHUMIDIFY),
        (Quantity.LIGHT, Action.BRIGHTEN, Action.DARKEN),
    ],
)
def test_each_quantity_has_its_two_actions(quantity, below, above):
    actions = [FuzzyController(quantity, 1).decide(now, 40, 45, 50).action for now in (38, 45, 52, np.nan)]
    assert actions == [below, None, above, None]


def test_strength_grows_with_the_gap_and_with_a_widening_trend():
    def strength(current, trend=0.0):
        return FuzzyController(Quantity.TEMPERATURE, 0.3).decide(current, 20, 20.5, 21, trend).strength

    by_gap = [strength(current) for current in (19.95, 19.7, 19.4, 18)]
    assert by_gap == sorted(set(by_gap))
    assert by_gap[-1] == pytest.approx(1)
    assert strength(19.8, trend=0.3) < strength(19.8) < strength(19.8, trend=-0.3)


def test_an_action_lasts_until_the_optimum_and_noise_does_not_restart_it():
    controller = FuzzyController(Quantity.TEMPERATURE, 0.3)
    actions = [controller.decide(now, 20, 20.5, 21).action for now in (20.1, 19.9, 20.1, 20.4, 20.5, 20.1)]
    assert actions == [None, Action.HEAT, Action.HEAT, Action.HEAT, None, None]
