"""The room model, the planner and the saving, as the advisor's callers see them."""

from copy import deepcopy
from dataclasses import replace
from functools import cache

import numpy as np
import pytest

from hearthwise.core.control.climate.advice import Setpoints, Why
from hearthwise.core.control.climate.advisor import Advisor
from hearthwise.core.control.climate.fitting import fit_room
from hearthwise.core.control.climate.inputs import Direction, HeatSource, Reading, Settings
from hearthwise.core.control.outlook import Curve, Outlook
from hearthwise.core.control.states import State
from hearthwise.core.history.clock import DAY, HOUR, local_time
from hearthwise.core.history.log import STEP, Author, Channel, Past
from tests.core.homes import ZONE
from tests.core.rooms import (
    MONDAY,
    PLACE,
    Room,
    between,
    changed,
    hourly,
    household,
    lived_in,
    outdoors,
    reading,
    until,
    watched,
    without,
)

HEAT, COOL = Direction
TUESDAY = MONDAY + 8 * DAY
FLAT = Outlook(price=hourly(TUESDAY, [0.25] * 72))


@cache
def _prepared(way, modulates):
    advisor, past = Advisor(PLACE, Settings()), until(watched(9, way, modulates)[0], TUESDAY)
    advisor.advise(past.end, past, reading(past, way, in_control=False), FLAT)
    return advisor


def advise(hour, outlook=FLAT, way=HEAT, modulates=False, settings=None, **present):
    """Ask an advisor that has watched the room, at some hour of the second Tuesday."""
    advisor, past = (
        deepcopy(_prepared(way, modulates)),
        until(watched(9, way, modulates)[0], TUESDAY + hour * HOUR),
    )
    advisor.settings = settings or advisor.settings
    return advisor.advise(past.end, past, reading(past, way, **present), outlook)


def priced(usual=0.25, **hours):
    """Return an Outlook in which, for example, `h3=0.1` is Tuesday's price from 03:00 to 04:00."""
    return Outlook(price=hourly(TUESDAY, [hours.get(f"h{hour}", usual) for hour in range(48)]))


def during(plan, first_hour, last_hour):
    hours = (plan.edges[:-1] - TUESDAY) / HOUR
    return (hours >= first_hour) & (hours < last_hour)


@pytest.mark.parametrize("modulates", [False, True])
@pytest.mark.parametrize("missing", [(), (Channel.POWER,), (Channel.POWER, Channel.RUNNING)])
def test_the_room_is_learned_with_or_without_a_meter(modulates, missing):
    model = fit_room(without(watched(9, HEAT, modulates)[0], *missing), PLACE, HEAT, Settings()).model
    assert model.trusted
    assert model.error < 0.3 * model.unchanged_error
    if Channel.RUNNING not in missing:
        assert model.device.modulates == modulates
        assert model.fabric.by_load.sum() == pytest.approx(3 / (0.04 + 1 / (1 / 0.6 + 1 / 0.03)), rel=0.3)


def test_a_sensors_glitches_stay_out_of_the_room_model():
    past = watched()[0]
    glitchy = changed(
        past, temperature=np.where(np.arange(past.steps) % 500 == 9, 85, past[Channel.TEMPERATURE])
    )
    assert fit_room(glitchy, PLACE, HEAT, Settings()).model.error < 0.1


def test_airing_stays_out_of_the_room_model():
    past = household(9)
    hour = local_time(past.times, ZONE).hour
    aired = lived_in(changed(past, window=(hour >= 8) & (hour < 8.33)), Room())
    model, clean = (fit_room(one, PLACE, HEAT, Settings()).model for one in (aired, watched()[0]))
    assert model.fabric.by_load.sum() == pytest.approx(clean.fabric.by_load.sum(), rel=0.15)
    assert model.error < 0.1


@pytest.mark.parametrize("temperature", [np.nan, 20.0, "noise"])
def test_a_room_that_cannot_be_predicted_follows_the_wish_a_little_early(temperature):
    past = until(watched()[0], TUESDAY + 6.25 * HOUR)
    noise = np.random.default_rng(0).normal(20, 2, past.steps)
    past = changed(past, temperature=noise if temperature == "noise" else temperature)
    advice = Advisor(PLACE, Settings()).advise(past.end, past, reading(past, temperature=19.0), FLAT)
    assert (advice.reason.why, advice.wish.heat, advice.setpoints.heat) == (Why.LEARNING, 17, 20.5)
    assert np.isnan(advice.plan.temperature).all()


def test_a_dead_sensor_brings_back_the_plain_wish():
    advice = advise(3, priced(h3=0.01), temperature=None)
    assert (advice.setpoints.heat, advice.reason.why, advice.urgent) == (17, Why.NO_SENSOR, True)


def test_a_device_that_is_off_gets_no_setpoint():
    advice = advise(12, heat_setpoint=None)
    assert (advice.setpoints, advice.reason.why, advice.plan) == (Setpoints(), Why.OFF, None)


@pytest.mark.parametrize("modulates", [False, True])
def test_the_plan_sets_back_and_is_warm_in_time(modulates):
    plan = advise(1, modulates=modulates).plan
    assert plan.edges[-1] - plan.edges[0] >= DAY
    assert plan.temperature[during(plan, 7, 8) | during(plan, 17, 22)].min() > 19.9
    assert plan.temperature[during(plan, 10, 14)].max() < 19.5
    assert 10 < plan.kwh.sum() < 40


def test_preheating_in_cheap_hours_is_explained():
    advice = advise(5, priced(0.4, h5=0.1))
    assert advice.plan.effort[during(advice.plan, 5, 6)].min() > 0.9
    assert advice.reason.why is Why.PREHEATING_CHEAP
    assert advice.reason.time == pytest.approx(TUESDAY + 7 * HOUR, abs=HOUR / 2)


def test_precooling_mirrors_preheating():
    advice = advise(15, priced(0.5, h15=0.1), way=COOL)
    assert 21 <= advice.setpoints.cool <= 24
    assert advice.reason.why is Why.PRECOOLING_CHEAP


@pytest.mark.parametrize("modulates", [False, True])
def test_free_power_never_overheats_sleepers(modulates):
    plan = advise(2, priced(h2=0.001, h3=0.001, h4=0.001), modulates=modulates).plan
    night = during(plan, 2, 6)
    assert 20 <= plan.setpoint[night].max() <= 21
    assert plan.temperature[night].max() < 21.05


def test_negative_prices_draw_the_heat_but_within_the_band():
    quarters = Curve(TUESDAY + 900.0 * np.arange(4 * 48 + 1), np.tile([0.10, -0.05, -0.20, 0.15], 48))
    plan = advise(19, Outlook(price=quarters)).plan
    by_quarter = plan.kwh[:8].reshape(2, 4).sum(axis=0)
    assert by_quarter[2] == pytest.approx(by_quarter.max())
    assert by_quarter[2] > by_quarter[0] + by_quarter[3]
    assert max(plan.temperature[:8].max(), plan.setpoint[:8].max()) <= 22.5


def test_the_length_of_the_prices_steps_changes_nothing():
    hours = priced(h5=0.1, h6=0.1, h17=0.5, h18=0.5).price
    quarters = Curve(TUESDAY + 900.0 * np.arange(4 * 48 + 1), hours.values.repeat(4))
    first, second = (advise(2, Outlook(price=curve)).plan for curve in (hours, quarters))
    assert first.temperature == pytest.approx(second.temperature, abs=0.1)
    assert first.kwh @ first.price == pytest.approx(second.kwh @ second.price, rel=0.01)


def test_the_currency_changes_nothing():
    past = until(watched()[0], TUESDAY + 5 * HOUR)
    plans = [
        Advisor(PLACE, Settings())
        .advise(past.end, changed(past, price=unit / 4), reading(past), priced(unit / 4, h5=unit / 8))
        .plan
        for unit in (1, 128)
    ]
    assert plans[0].setpoint.tolist() == plans[1].setpoint.tolist()


def test_gas_heating_ignores_the_price_of_power_and_the_pumps_meter():
    outlook = replace(priced(0.4, h2=0.01), gas_price=0.1)
    advice = advise(2, outlook, settings=Settings(HeatSource.GAS))
    assert advice.setpoints.heat <= 17
    assert (advice.plan.price == 0.1).all()
    assert np.isnan(advice.plan.kwh).all()
    assert advice.plan.effort.max() > 0.5


def test_thrift_trades_comfort_for_cost():
    cosy, thrifty = (advise(1, settings=Settings(thrift=thrift)).plan for thrift in (0, 1))
    assert thrifty.kwh.sum() < cosy.kwh.sum()
    assert thrifty.temperature.mean() < cosy.temperature.mean()


def test_an_early_return_to_a_cold_room_is_urgent():
    advice = advise(13, someone_home=True, motion=True)
    assert advice.setpoints.heat >= 20.5
    assert (advice.reason.why, advice.urgent) == (Why.CATCHING_UP, True)


def test_the_plan_works_around_a_hold():
    plan = advise(19, heat_setpoint=23.0, held_until=TUESDAY + 21 * HOUR).plan
    assert (plan.setpoint[during(plan, 19, 21)] == 23).all()
    assert plan.setpoint[during(plan, 21, 22)].max() < 21


def test_a_setback_coasts_and_never_cools():
    advice = advise(23, cool_setpoint=24.0, temperature=21.0, outdoor_temperature=10.0)
    assert advice.plan.direction is HEAT
    assert advice.setpoints.heat <= 18
    assert advice.setpoints.cool == 24


def test_two_setpoints_keep_a_gap_however_cheap_the_power():
    advice = advise(19, priced(h19=-1), cool_setpoint=23.0)
    assert 20.5 <= advice.setpoints.heat <= advice.setpoints.cool - 2


def test_heat_cool_plans_the_cooling_in_summer():
    advice = advise(19, way=COOL, heat_setpoint=19.0)
    assert (advice.plan.direction, advice.setpoints.heat) == (COOL, 19)


def test_a_warm_room_is_not_forced_with_a_setpoint_that_could_not_be_left():
    advice = advise(3, way=COOL, temperature=27.5)
    assert advice.wish.cool == 26
    assert 24 <= advice.setpoints.cool <= 26


@pytest.mark.parametrize("seed", range(12))
def test_every_setpoint_is_on_the_devices_step_and_inside_all_limits(seed):
    rng = np.random.default_rng(seed)
    step, origin = [(0.1, 0), (0.5, 0), (1, 0), (5 / 9, -160 / 9)][seed % 4]
    lowest, highest, device_highest = rng.uniform(5, 19), rng.uniform(20.5, 30), rng.uniform(20.5, 30)
    outlook = Outlook(price=hourly(TUESDAY, rng.normal(0.1, 0.3, 48)))
    settings = Settings(lowest=lowest, highest=highest, thrift=rng.random())
    present = {"temperature": rng.uniform(10, 30), "step": step, "origin": origin, "highest": device_highest}
    advice = advise(rng.integers(24), outlook, modulates=seed % 3 == 0, settings=settings, **present)
    sent = np.array([advice.setpoints.heat, advice.wish.heat, advice.awake_wish.heat, *advice.plan.setpoint])
    assert ((sent >= lowest - 0.01) & (sent <= min(highest, device_highest) + 0.01)).all()
    assert (sent - origin) / step == pytest.approx(((sent - origin) / step).round(), abs=1e-4)


def test_it_replans_only_when_something_has_changed():
    advisor, whole = deepcopy(_prepared(HEAT, False)), watched()[0]

    def plan(minutes, outlook=FLAT):
        past = until(whole, TUESDAY + 2 * HOUR + 60 * minutes)
        return advisor.advise(past.end, past, reading(past), outlook).plan

    first = plan(0)
    assert plan(5, deepcopy(FLAT)) is first
    assert plan(10, priced(h4=0.1)) is not first


def test_two_days_in_control_save_money_keep_comfort_and_say_so():
    before, start = watched()
    future = household(11)
    hour = local_time(future.times, ZONE).hour
    price = np.where((hour >= 17) & (hour < 21), 0.6, 0.2)
    usual = lived_in(future, untouched := Room())
    ours = changed(
        usual, price=price, **{name: usual[name] for name in usual.columns if name != Channel.PRICE}
    )
    outlook = Outlook(price=Curve(np.append(future.times, future.end), price))
    advisor, room = Advisor(PLACE, Settings()), replace(start)
    for step in range(before.steps, future.steps):
        if step % 3 == 0:
            past = until(ours, future.times[step])
            present = {name: bool(ours[name][step]) for name in ("someone_home", "motion")}
            advice = advisor.advise(past.end, past, reading(past, temperature=room.air, **present), outlook)
        air = room.air
        room.step(advice.setpoints.heat, float(outdoors(future.times[step])))
        logged = {
            Channel.TEMPERATURE: (air + room.air) / 2,
            Channel.HEAT_SETPOINT: advice.setpoints.heat,
            Channel.SETPOINT_AUTHOR: Author.US,
            Channel.RUNNING: room.load,
            Channel.POWER: room.kw * room.load,
        }
        for channel, value in logged.items():
            ours[channel][step] = value

    bill, usual_bill = (
        (one[Channel.POWER] * price)[before.steps :].sum() * STEP / HOUR for one in (ours, usual)
    )
    assert bill < 0.9 * usual_bill
    bill -= 0.2 * (5 * (room.walls - untouched.walls) + 0.8 * (room.air - untouched.air))  # heat left stored
    assert advice.saving.share == pytest.approx(1 - bill / usual_bill, abs=0.06)
    assert advice.saving.money == pytest.approx(usual_bill - bill, rel=0.4)
    assert advice.saving.hours_outside_comfort < 2
    assert ours[Channel.TEMPERATURE][between(ours, 10, 17.5, 22)].min() > 19.5
    assert advisor.week(HEAT).levels[State.AWAKE] == 20.5
    restarted = Advisor(PLACE, Settings(), advisor.stored())
    assert restarted.advise(ours.end, Past(0, 0, {}), Reading(), outlook).saving == advice.saving
