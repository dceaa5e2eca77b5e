"""The sun, prices and presence over the coming hours."""

import numpy as np
import pytest

from hearthwise.core.control.outlook import Curve, Outlook
from hearthwise.core.control.presence import PresenceModel
from hearthwise.core.control.prices import prices, usual_price
from hearthwise.core.control.states import State, states
from hearthwise.core.control.sun import elevation, irradiance
from hearthwise.core.history.clock import DAY, HOUR, local_time
from hearthwise.core.history.log import Channel, Past
from hearthwise.core.history.series import Kind
from tests.core.homes import ZONE, instant
from tests.core.rooms import MONDAY, PLACE, between, changed, hourly, household, until, without

NOTHING = Past(0, 0, {})


def test_the_noon_sun_stands_where_geometry_puts_it():
    noons = np.array([instant("2027-06-21T13:08"), instant("2027-12-21T12:04")])
    assert elevation(PLACE, noons) == pytest.approx([90 - 52.5 + 23.44, 90 - 52.5 - 23.44], abs=0.1)


def test_cloud_dims_the_sun_and_night_has_none():
    times = np.array([instant("2027-06-21T13:00")] * 3 + [instant("2027-06-21T01:00")])
    clear, unknown, overcast, night = irradiance(PLACE, times, np.array([0, np.nan, 100, 0]))
    assert 1000 > clear > unknown > overcast > night == 0
    assert overcast == pytest.approx(clear / 4)


def test_published_prices_are_averaged_over_each_period():
    quarters = Curve(MONDAY + 900.0 * np.arange(5), np.array([0.10, -0.05, -0.20, 0.15]))
    outlook = Outlook(price=quarters)
    assert prices(outlook, NOTHING, MONDAY + 1800.0 * np.arange(3), ZONE) == pytest.approx([0.025, -0.025])
    assert usual_price(outlook, NOTHING) == pytest.approx(0.125)


def test_unpublished_prices_repeat_the_usual_day_across_a_clock_change():
    past = household(6.9, start=instant("2027-03-21"))
    hour = local_time(past.times, ZONE).hour
    past = changed(past, price=np.where((hour >= 17) & (hour < 20), 0.4, 0.1))
    edges = instant("2027-03-28T16:00") + HOUR * np.arange(6)
    assert prices(Outlook(), past, edges, ZONE) == pytest.approx([0.1, 0.4, 0.4, 0.4, 0.1], abs=0.01)


def test_a_spike_fades_after_the_last_published_price():
    past = household(7)
    filled = prices(Outlook(price=hourly(past.end, [2.0])), past, past.end + HOUR * np.arange(21), ZONE)
    assert (np.diff(filled) < 0).all()
    assert filled[-1] < 0.35


def test_without_any_price_every_hour_is_alike():
    assert prices(Outlook(), NOTHING, MONDAY + HOUR * np.arange(4), ZONE).tolist() == [1, 1, 1]
    assert usual_price(Outlook(), NOTHING) is None


def likeliest(past, hours, **present):
    times = past.end + HOUR * np.array(hours)
    presence = PresenceModel(ZONE).forecast(past.end, past, times, **present)
    assert presence.states.sum(axis=0) == pytest.approx(1)
    return [State(state).name.lower() for state in presence.states.argmax(axis=0)]


@pytest.mark.parametrize(
    ("missing", "at_noon"),
    [
        ((), "away"),
        ((Channel.MOTION,), "away"),
        ((Channel.SOMEONE_HOME,), "away"),
        ((Channel.MOTION, Channel.SOMEONE_HOME), "awake"),
    ],
)
def test_the_working_day_is_foreseen_from_whatever_sensors_there_are(missing, at_noon):
    past = without(household(21), *missing)
    assert likeliest(past, [3, 7.75, 12, 20]) == ["asleep", "awake", at_noon, "awake"]


def test_weeks_that_no_sensor_saw_are_not_taken_for_weeks_at_home():
    past = household(56)
    unseen = past.times < past.end - 10 * DAY
    sensors = {name: np.where(unseen, np.nan, past[name]) for name in (Channel.SOMEONE_HOME, Channel.MOTION)}
    assert likeliest(changed(past, **sensors), [12, 20]) == ["away", "awake"]


def test_the_weekend_is_foreseen_at_home():
    assert likeliest(household(19), [12]) == ["awake"]


def test_with_no_history_sleep_follows_the_clock():
    assert likeliest(Past(MONDAY, 0, {}), [3, 12]) == ["asleep", "awake"]


def test_a_trip_to_the_bathroom_does_not_end_the_night():
    past = household(7)
    past = changed(past, motion=np.where(between(past, 3, 2, 2.15), 1, past[Channel.MOTION]))
    assert (states(past, local_time(past.times, ZONE))[between(past, 3, 0, 6)] == State.ASLEEP).all()


def test_a_holiday_is_expected_to_go_on_and_is_not_learned():
    past = household(28)
    gone = between(past, 16, 0, 7 * 24)
    past = changed(past, someone_home=past[Channel.SOMEONE_HOME] * ~gone, motion=past[Channel.MOTION] * ~gone)
    assert likeliest(until(past, MONDAY + 19 * DAY), [8, 20], someone_home=False) == ["away", "away"]
    assert likeliest(until(past, MONDAY + 26 * DAY), [12, 20], someone_home=True) == ["awake", "awake"]


def test_a_day_at_work_is_told_from_an_errand():
    past = household(22)
    errands = np.any([between(past, day, 11, 13) for day in (1, 3, 7, 9, 15, 17)], axis=0)
    at_home = np.any([between(past, day, 0, 24) for day in (1, 3, 7, 9, 15, 17)], axis=0)
    home = np.where(at_home, ~errands, past[Channel.SOMEONE_HOME])

    def back_by_two(home):
        noon = until(changed(without(past, Channel.MOTION), someone_home=home), MONDAY + 21.5 * DAY)
        return 1 - PresenceModel(ZONE).forecast(noon.end, noon, [noon.end + 2 * HOUR], False).away[0]

    assert back_by_two(home) < 0.1
    assert back_by_two(np.where(between(past, 21, 0, 11), 1, home)) > 0.7


def test_an_early_return_counts_at_once():
    past = until(household(22), MONDAY + 21 * DAY + 13 * HOUR)
    assert likeliest(past, [0, 1], someone_home=True, motion=True) == ["awake", "awake"]


@pytest.mark.parametrize(("pet", "state"), [(False, "awake"), (True, "away")])
def test_motion_in_an_empty_home_is_a_guest_unless_it_is_usual(pet, state):
    past = until(household(22), MONDAY + 21 * DAY + 13 * HOUR)
    roaming = pet * (np.random.default_rng(0).random(past.steps) < 0.1)
    past = changed(past, motion=(past[Channel.MOTION] > 0) | roaming | between(past, 21, 12.5, 13))
    assert likeliest(past, [0], someone_home=False, motion=True) == [state]


def test_a_serving_network_decides_the_rooms_occupancy():
    past = household(14)
    outlook = Outlook(trained={Kind.PRESENCE: hourly(past.end + 12 * HOUR, [0.9])})
    presence = PresenceModel(ZONE).forecast(
        past.end, past, past.end + HOUR * np.array([11, 12]), outlook=outlook
    )
    assert presence.occupied == pytest.approx([0, 0.9], abs=0.1)
    assert presence.away == pytest.approx([1, 0.1], abs=0.1)
