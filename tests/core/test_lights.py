"""What a room learns about its lamps, from generated evidence whose truth is known."""

import json
import math

import numpy as np
import pytest

from hearthwise.core.control.authorship import Origin
from hearthwise.core.control.lights.lamp import Change, Lamp
from hearthwise.core.control.lights.lamp_share import Jump, LampShare
from hearthwise.core.control.lights.learner import LightLearner
from hearthwise.core.control.lights.planner import LightPlan, plan_lights
from hearthwise.core.control.lights.stillness import Ending, Spell
from hearthwise.core.control.lights.switch_on import Occasion, SwitchOnHabit
from hearthwise.core.control.lights.top_up import top_up
from hearthwise.core.control.outlook import Place
from hearthwise.core.history.clock import DAY, HOUR, MINUTE

BERLIN = Place("Europe/Berlin", 52.5, 13.4)
EVENING = 1_799_690_400  # 19:00 on 11 January 2027


def occasion(hour, daylight, day=0):
    return Occasion(day * DAY + hour * HOUR, hour, False, daylight)


def evening_habit(seed):
    """People switch on below 40 lx, except between midnight and six."""
    rng, habit = np.random.default_rng(seed), SwitchOnHabit()
    for day in range(10):
        for hour in np.sort(rng.uniform(0, 24, 40)):
            daylight = 10 ** rng.uniform(0, 3) * (8 < hour < 18)
            habit.learn(occasion(hour, daylight, day), wanted=bool(daylight < 40 and hour > 6))
    return habit


@pytest.mark.parametrize("seed", range(3))
def test_the_habit_finds_both_the_darkness_and_the_hours_that_people_switch_on_in(seed):
    habit = SwitchOnHabit(json.loads(json.dumps(evening_habit(seed).stored())))
    assert habit.chance(occasion(20, 0)) > 0.9
    assert habit.chance(occasion(12, 8)) > 0.6
    assert habit.chance(occasion(12, 400)) < 0.1
    assert habit.chance(occasion(3, 0)) == 0


def test_a_habit_that_we_have_taken_over_does_not_fade():
    habit = evening_habit(0)
    for day in range(10, 375):
        habit = SwitchOnHabit(habit.stored())
        for hour, daylight in ((3, 0), (10, 300), (14, 600)):
            habit.learn(occasion(hour, daylight, day), wanted=False)
    assert habit.chance(occasion(20, 0)) > 0.7


def test_a_few_refusals_overturn_a_firm_habit_at_their_hour_only():
    habit = evening_habit(0)
    for day in range(10, 14):
        habit.learn(occasion(22.5, 0, day), wanted=False, correction=True)
    assert habit.chance(occasion(22.5, 0)) < 0.25
    assert habit.chance(occasion(18.5, 0)) > 0.8


def spells(rng, hour, still_minutes, count=150):
    """Half are someone keeping still. The others left, and switched off."""
    still = [Spell(hour, 60 + rng.exponential(still_minutes * MINUTE), Ending.UNTOLD) for _ in range(count)]
    return still + [Spell(hour, 60 + rng.exponential(HOUR), Ending.LEFT) for _ in range(count)]


@pytest.mark.parametrize("seed", range(3))
def test_the_delay_outlasts_the_stillness_of_its_time_of_day(seed):
    rng = np.random.default_rng(seed)
    seen = spells(rng, 8, 0.4) + spells(rng, 21, 4)
    seen = [seen[index] for index in rng.permutation(len(seen))]
    morning, evening, dear = (
        plan_lights(seen, hour, price, LightPlan()).off_delay for hour, price in ((8, 1), (21, 1), (21, 3))
    )
    assert evening > 10 * MINUTE > morning > 2 * MINUTE
    assert dear < evening


def test_a_passage_gets_a_short_delay_and_an_unknown_room_a_long_one():
    passage = [Spell(19, 100 + 20 * number, Ending.ABSENT) for number in range(200)]
    assert plan_lights(passage, 19, 1, LightPlan()).off_delay < 4 * MINUTE
    assert plan_lights([], 19, 1, LightPlan()).off_delay >= 10 * MINUTE


@pytest.mark.parametrize(("price", "level"), [(-2, 1), (1, 1), (2, 0.95), (50, 0.9)])
def test_dear_power_takes_at_most_a_tenth_of_the_light(price, level):
    assert plan_lights([], 19, price, LightPlan()).level == pytest.approx(level, abs=0.01)


@pytest.mark.parametrize("seed", range(6))
def test_each_lamps_share_and_curve_are_found_despite_a_drawn_blind(seed):
    rng, share = np.random.default_rng(seed), LampShare(["ceiling", "desk"])
    gains, curve = {"ceiling": rng.uniform(100, 400), "desk": rng.uniform(20, 60)}, rng.choice([1.0, 2.0])

    def lux(scene):
        return sum(gains[lamp] * level**curve for lamp, level in scene.items())

    for number in range(16):
        scene = {("ceiling", "desk")[number % 2]: rng.uniform(0.3, 1)}
        daylight = rng.uniform(0, 60) + 300 * (number == 5)
        share.learn(Jump({}, scene, daylight, daylight + lux(scene) + rng.normal(0, 1) - 250 * (number == 5)))
    usual = {"ceiling": 0.8, "desk": 0.8}
    assert share.lux({"desk": 1}) == pytest.approx(gains["desk"], rel=0.15)
    lacking = lux(usual) * rng.uniform(0.3, 1.2)
    assert lux(top_up(usual, lacking, share, usual, measured=True)) == pytest.approx(lacking, rel=0.08)


def test_a_sensor_that_cannot_see_the_lamp_is_not_dimmed_by():
    share = LampShare(["lamp"])
    share.learn(Jump({}, {"lamp": 0.8}, 30, 31))
    assert top_up({"lamp": 0.8}, -50, share, ["lamp"], measured=True) == {"lamp": 0.8}


def test_a_fade_is_passed_over_unless_it_stops_halfway():
    lamp = Lamp({"level": 0.2})
    lamp.report(0, 0.2, Origin.DEVICE)
    lamp.expect(100, 0.8, fade=10)
    assert lamp.report(104, 0.5, Origin.DEVICE) is None
    assert lamp.check(110) is None
    assert (lamp.check(lamp.check_at()), lamp.level) == (Change.UNEXPLAINED, 0.5)
    assert (
        Lamp(json.loads(json.dumps(lamp.stored(), allow_nan=False))).report(200, 0.8, Origin.DEVICE) == "ours"
    )


def test_going_dark_long_after_a_lost_call_of_ours_holds_but_teaches_nothing():
    lamp = Lamp({"level": 1.0})
    lamp.report(0, 1.0, Origin.DEVICE)
    lamp.expect(100, 0.0, fade=3)
    assert lamp.report(400, 0.0, Origin.DEVICE) is Change.UNEXPLAINED


@pytest.mark.parametrize(("stays", "is_refusal"), [(True, True), (False, False)])
def test_switching_our_light_off_counts_against_it_only_for_someone_who_stays(stays, is_refusal):
    learner = LightLearner(["lamp"], BERLIN)
    learner.by_sky = evening_habit(0)
    before = learner.chance(EVENING)
    learner.see_motion(EVENING - 1, False)
    learner.see_motion(EVENING, True)
    learner.note_our_switch_on()
    learner.see_lamps(EVENING, {"lamp": math.nan}, Change.OURS)
    learner.see_lamps(EVENING + 40, {}, Change.SWITCHED)
    learner.see_motion(EVENING + 120, stays)
    learner.advance(EVENING + 10 * MINUTE)
    assert (learner.chance(EVENING, arriving=True) < before) == is_refusal


def test_a_switch_that_is_quicker_than_the_sensor_still_teaches():
    learner = LightLearner(["lamp"], BERLIN)
    learner.see_motion(EVENING - 1, False)
    learner.see_lamps(EVENING, {"lamp": 1.0}, Change.SWITCHED)
    learner.see_motion(EVENING + 2, True)
    assert learner.by_sky.switch_ons == 1
