"""What the advisor learns that a household wants, and what it must not learn."""

import json

import numpy as np
import pytest

from hearthwise.core.control.climate.advice import Why
from hearthwise.core.control.climate.advisor import Advisor
from hearthwise.core.control.climate.inputs import Direction, Reading, Settings
from hearthwise.core.control.outlook import Outlook
from hearthwise.core.control.states import State
from hearthwise.core.history.clock import DAY, HOUR, WEEK, local_time
from hearthwise.core.history.log import Author, Channel, Past
from hearthwise.core.history.series import Kind
from tests.core.homes import ZONE, instant
from tests.core.rooms import MONDAY, PLACE, between, changed, hourly, household, reading, until, without

HEAT = Direction.HEAT
WEDNESDAY = 2
SENSORS = Channel.MOTION, Channel.SOMEONE_HOME


def taught(past, advisor=None, **settings):
    advisor = advisor or Advisor(PLACE, Settings(**settings))
    advisor.advise(past.end, past, reading(past), Outlook())
    return advisor


def wish(advisor, weekday, hour):
    return advisor.week(HEAT).wish[weekday, int(2 * hour)]


def levels(advisor):
    return [advisor.week(HEAT).levels[state] for state in (State.AWAKE, State.ASLEEP, State.AWAY)]


def in_control(past, first_day, setpoint=22.0):
    ours = past.times >= past.start + first_day * DAY
    return changed(
        past,
        heat_setpoint=np.where(ours, setpoint, past[Channel.HEAT_SETPOINT]),
        setpoint_author=np.where(ours, Author.US, past[Channel.SETPOINT_AUTHOR]),
    )


def corrected(past, days, hour, to, hours=2):
    for day in days:
        held = between(past, day, hour, hour + hours)
        past = changed(
            past,
            heat_setpoint=np.where(held, to, past[Channel.HEAT_SETPOINT]),
            setpoint_author=np.where(held, Author.PERSON, past[Channel.SETPOINT_AUTHOR]),
            heat_correction=np.where(
                between(past, day, hour, hour + 0.05), to, past[Channel.HEAT_CORRECTION]
            ),
        )
    return past


def test_each_state_gets_the_temperature_that_was_set_for_it():
    advisor = taught(household(21))
    assert levels(advisor) == [20.5, 17, 17]
    assert [wish(advisor, WEDNESDAY, hour) for hour in (3, 6.25, 7.5, 12, 20)] == [17, 17, 20.5, 17, 20.5]


def test_without_sensors_the_wish_is_the_households_programme():
    advisor = taught(without(household(21), *SENSORS))
    assert [wish(advisor, WEDNESDAY, hour) for hour in (3, 6.25, 12, 20)] == [17, 20.5, 17, 20.5]
    assert wish(advisor, 5, 12) == 20.5


def test_a_home_that_never_sets_back_is_set_back_only_while_empty():
    assert levels(taught(household(14, asleep=20.5))) == [20.5, 20.5, 17.5]


def test_a_wish_grows_surer_with_evidence():
    new, old = (taught(household(days)).week(HEAT).spread[5, 24] for days in (2, 28))
    assert new > 2 * old


def test_with_no_history_the_standing_setpoint_is_the_wish():
    advice = Advisor(PLACE, Settings()).advise(
        MONDAY, Past(0, 0, {}), Reading(19.5, temperature=19), Outlook()
    )
    assert advice.setpoints.heat == advice.wish.heat == advice.awake_wish.heat == 19.5
    assert advice.reason.why is Why.LEARNING


def test_our_own_preheating_is_never_learned():
    assert levels(taught(in_control(household(44), first_day=14))) == [20.5, 17, 17]


def test_wishes_outlive_the_log_and_a_restart_and_stay_small():
    advisor = taught(household(28))
    for weeks in range(1, 30, 4):
        later = in_control(household(56, MONDAY + weeks * WEEK), first_day=max(28 - 7 * weeks, 0))
        stored = json.dumps(
            taught(corrected(later, [54], 19, 24 if weeks % 8 == 1 else 19), advisor).stored(),
            allow_nan=False,
        )
        advisor = Advisor(PLACE, Settings(), json.loads(stored))
    assert levels(advisor) == [20.5, 17, 17]
    assert len(stored) < 8000


@pytest.mark.parametrize("missing", [(), SENSORS])
@pytest.mark.parametrize("first_day_in_control", [28, 99])
def test_two_days_off_do_not_move_the_wish(missing, first_day_in_control):
    past = in_control(household(35), first_day_in_control, 17)
    for hour in (9, 12, 15):
        past = corrected(past, [30, 31], hour, 21)
    off = between(past, 30, 8, 17) | between(past, 31, 8, 17)
    past = changed(past, **{name: np.where(off, 1, past[name]) for name in SENSORS})
    assert wish(taught(without(past, *missing)), WEDNESDAY, 12) == 17


@pytest.mark.parametrize("missing", [(), SENSORS])
def test_three_like_corrections_move_the_wish_for_that_time_of_day(missing):
    past = without(in_control(household(35), first_day=21), *missing)
    assert wish(taught(corrected(past, [28, 29], 19, 22)), 4, 20) == 20.5
    advisor = taught(corrected(past, [28, 29, 31], 19, 22))
    assert [wish(advisor, 4, hour) for hour in (3, 7.5, 20)] == [17, 20.5, 22]


def test_like_corrections_at_all_hours_move_the_whole_state():
    past = in_control(household(35), first_day=21)
    for day, hour in ((26, 10), (27, 15), (28, 7.5), (29, 21)):
        past = corrected(past, [day], hour, 21.5, hours=0.5)
    assert levels(taught(past))[:2] == [21.5, 17]


def test_corrections_that_disagree_move_nothing():
    past = corrected(corrected(in_control(household(35), first_day=21), [28, 31], 19, 22), [29], 19, 19)
    assert wish(taught(past), 4, 20) == 20.5


def test_a_programme_that_we_undo_still_teaches():
    past = in_control(household(42), first_day=7)
    intended = household(42, awake=21.5)[Channel.HEAT_SETPOINT]
    changes = (np.diff(intended, prepend=17) != 0) & (past[Channel.SETPOINT_AUTHOR] == Author.US)
    assert levels(taught(changed(past, heat_programme=np.where(changes, intended, np.nan)))) == [21.5, 17, 17]


def test_a_lone_nightly_drop_is_not_taken_for_the_whole_day():
    past = in_control(household(49), first_day=7)
    drops = np.where(local_time(past.times, ZONE).hour == 22.5, 17, np.nan)
    advisor = taught(changed(past, heat_programme=drops))
    assert levels(advisor)[0] == wish(advisor, WEDNESDAY, 20) == 20.5


def test_a_pin_wins_until_it_is_lifted_and_survives_forgetting():
    past = household(14, awake=22)
    advisor = taught(past)
    advisor.pin(HEAT, State.ASLEEP, 16)
    assert levels(advisor)[:2] == [22, 16]
    assert advisor.week(HEAT).pinned == {State.ASLEEP}
    advisor.forget(past.end)
    advisor = Advisor(PLACE, Settings(), advisor.stored())
    assert levels(advisor)[:2] == [20, 16]
    advisor.pin(HEAT, State.ASLEEP, None)
    assert advisor.week(HEAT).pinned == set()


def test_forgetting_starts_again_from_the_standing_setpoint():
    past = household(14.8, awake=22)
    advisor = taught(past)
    advisor.forget(past.end)
    advisor.advise(past.end, past, reading(past, heat_setpoint=19.0), Outlook())
    assert levels(advisor) == [19, 19, 19]


def test_wishes_keep_inside_the_owners_limits_and_clear_of_frost():
    assert levels(taught(household(14, awake=26), lowest=18, highest=23)) == [23, 18, 18]
    assert levels(taught(household(14, asleep=2), lowest=0))[1] == 5


@pytest.mark.parametrize("change", ["2027-03-28", "2027-10-31"])
def test_a_morning_habit_keeps_its_hour_across_a_clock_change(change):
    evening = instant(change) - 2 * HOUR
    past = until(without(household(22, instant(change) - 3 * WEEK), *SENSORS), evening)
    plan = Advisor(PLACE, Settings()).advise(evening, past, reading(past), Outlook()).plan
    rises = plan.edges[1:-1][np.diff(plan.wish) > 0]
    assert rises.tolist() == [instant(f"{change}T06:00")]


def test_a_serving_network_moves_the_wish_unless_it_is_pinned():
    past = household(14.8)
    outlook = Outlook(trained={Kind.WANTED_TEMPERATURE: hourly(past.end - HOUR, [21.5] * 3)})
    advisor, present = Advisor(PLACE, Settings()), reading(past, motion=True)
    assert advisor.advise(past.end, past, present, outlook).wish.heat == 21.5
    advisor.pin(HEAT, State.AWAKE, 20)
    assert advisor.advise(past.end, past, present, outlook).wish.heat == 20


def test_a_network_that_expects_a_lie_in_does_not_lower_the_awake_wish():
    past = household(14.8)
    outlook = Outlook(trained={Kind.WANTED_TEMPERATURE: hourly(past.end - HOUR, [17.0] * 3)})
    advice = Advisor(PLACE, Settings()).advise(past.end, past, reading(past, motion=True), outlook)
    assert advice.wish.heat == 20.5


def test_past_wishes_follow_the_states_that_the_household_was_in():
    past = household(14)
    wishes = taught(past).wishes_over(past, HEAT)
    assert [wishes[between(past, 9, hour, hour + 1)].mean() for hour in (2, 12, 19)] == [17, 17, 20.5]
