"""Feature learning, on generated homes whose causes are known."""

import numpy as np
import pytest

from benchmarks.known_causes import CAUSES, LATE_CAUSE, history
from hearthwise.core.history.series import Kind, Series
from hearthwise.training.learning.candidates import candidate_features
from hearthwise.training.learning.effort import BUDGETS, Effort
from hearthwise.training.learning.features import Change, learn_features
from hearthwise.training.learning.relevance import BONUS, WEEK_SHAPE, Entry, newest
from hearthwise.training.learning.relevance_network import LAYERS, expected_relevance
from hearthwise.training.networks.examples import Hindcast
from hearthwise.training.networks.laboratory import Laboratory
from tests.core.homes import calendar, holding


def learn(days, earlier=()):
    hindcast = Hindcast.of(history(days, draughty_from=56), "energy")
    lab = Laboratory(hindcast.examples(candidate_features(hindcast, 12)))
    return learn_features(lab, BUDGETS[Effort.NORMAL], earlier)


@pytest.fixture(scope="module")
def first_run():
    return learn(56)


def test_it_keeps_the_causes_and_drops_the_noise(first_run):
    assert set(first_run.kept) == CAUSES


def test_a_feature_whose_removal_raises_the_error_is_re_added_with_a_bonus(first_run):
    cycle = next(one for one in first_run.cycles if one.change is Change.DROP and not one.accepted)
    name = cycle.changed[-1]
    assert name in first_run.kept
    assert first_run.log[-1].relevance[name].mean() == pytest.approx(cycle.relevance[name] + BONUS)


def test_retraining_continues_the_history_and_re_adds_a_feature_that_has_come_to_matter(first_run):
    stored = [Entry.from_json(entry.to_json()) for entry in first_run.log]
    second_run = learn(120, stored)
    assert set(second_run.kept) == CAUSES | {LATE_CAUSE}
    assert len(second_run.log) > len(stored)
    assert second_run.log[0] is stored[0]


def test_a_feature_that_matters_only_outside_the_validation_season_is_restored():
    random, (empty, clock) = np.random.default_rng(0), calendar(155)
    at_home = (random.random(24 * 155 // 4) < 0.5).repeat(4).astype(float)
    # In the dark months the lamp follows an hour behind whoever comes home. Later it is on a timer.
    lamp = np.where(np.arange(24 * 155) < 24 * 85, np.roll(at_home, 1), clock.hour == 21)
    home = holding(empty, lamp=Series(Kind.LIGHT, lamp), person=Series(Kind.PRESENCE, at_home))
    hindcast = Hindcast.of(home, "lamp")
    lab = Laboratory(hindcast.examples(candidate_features(hindcast, 12)))
    learned = learn_features(lab, BUDGETS[Effort.NORMAL])
    assert learned.kept == ("person",)
    assert [one.change for one in learned.cycles if one.accepted][-1] is Change.RESTORE


def test_the_periods_follow_each_other_and_share_no_truth():
    examples = Hindcast.of(history(30), "energy").examples(())
    training, validation, test = (
        period.hours[np.isfinite(period.truth)]
        for period in (examples.training, examples.validation, examples.test)
    )
    assert training.max() < validation.min() <= validation.max() < test.min()


def test_the_relevance_network_learns_at_which_hours_a_feature_matters():
    random, evening = np.random.default_rng(0), np.arange(24) >= 18
    log = [
        Entry(
            time,
            {
                "cloud": 0.05 * evening + random.normal(0, 0.01, WEEK_SHAPE),
                "noise": random.normal(0, 0.01, WEEK_SHAPE),
            },
        )
        for time in range(6)
    ]
    expected = expected_relevance(log, ["cloud", "noise"], seed=0)
    assert len(LAYERS) == 6
    # Weighing its summaries evenly, as it does untrained, would give the evening only 0.027.
    assert expected["cloud"][:, evening].mean() > 0.04
    assert abs(expected["cloud"][:, ~evening].mean()) < 0.005
    assert abs(expected["noise"].mean()) < 0.002


def test_the_stored_history_keeps_the_newest_entries_that_fit():
    log = [Entry(time, dict.fromkeys("abc", np.zeros(WEEK_SHAPE))) for time in range(5)]
    assert [entry.time for entry in newest(log, 7)] == [3, 4]
    assert not newest(log, 2)
