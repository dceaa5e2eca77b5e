"""A room with a learned model and prices, and what it must not learn."""

import json
import random
from datetime import datetime, timedelta

import numpy as np
import pytest
from homeassistant.exceptions import ServiceValidationError
from homeassistant.util import dt as dt_util

from custom_components.hearthwise.core.history.log import Author, Channel
from tests.integration.heated_room import (
    DEN,
    SENSOR,
    at,
    call,
    lessons,
    live_before,
    logged,
    measure,
    mirrored,
    open_den,
    pin,
    show,
    status,
    steps_before,
    turn,
    wait_until,
    wish,
    write_past,
)
from tests.integration.household import reload, set_mode, wait
from tests.integration.recordings import record_hours

MOTION = "binary_sensor.motion"


async def publish(hass, start, price_at, minutes=60):
    """Show prices for two days from midnight, given by the local hour."""
    first, step = dt_util.as_utc(start.replace(hour=0, minute=0, second=0)), timedelta(minutes=minutes)
    times = [first + n * step for n in range(49 * 60 // minutes)]
    rows = [{"start": one, "end": one + step, "value": price_at(dt_util.as_local(one).hour)} for one in times]
    await show(hass, "sensor.price", price_at(start.hour), unit_of_measurement="EUR/kWh", raw_today=rows)


async def open_learned_den(
    hass, freezer, start, price_at, control=True, metered=False, cooling=False, day=20.5, night=17
):
    temperature, heater_kwh = live_before(hass, start, cooling=cooling, day=day, night=night)
    freezer.move_to(start - timedelta(minutes=1))
    await publish(hass, start, price_at)
    await measure(hass, temperature)
    await show(hass, "sensor.outside", mirrored(2) if cooling else 2, unit_of_measurement="°C")
    await show(hass, "person.ada", "home")
    await show(hass, MOTION, "on" if 7 <= start.hour < 22 else "off")
    home = {
        "price_entities": ["sensor.price"],
        "outdoor_temperature": "sensor.outside",
        "people": ["person.ada"],
    }
    options = {"temperature_sensor": SENSOR, "motion_sensors": [MOTION], "rated_power": 4}
    if metered:
        await record_hours(
            hass, "sensor.meter", "kWh", np.cumsum(0.5 + heater_kwh), until=start.replace(second=0)
        )
        await show(hass, "sensor.heater", 0, unit_of_measurement="kW")
        home["grid_import"], options["power_sensor"] = ["sensor.meter"], "sensor.heater"
    setpoint = day if 6 <= start.hour < 23 else night
    return await open_den(
        hass,
        freezer,
        start=start,
        control=control,
        home=home,
        options=options,
        setpoint=mirrored(setpoint) if cooling else setpoint,
        mode="cool" if cooling else "heat",
        room=temperature,
    )


async def plan_of(hass):
    periods = (await call(hass, "get_plan"))["plan"]
    return [one | {key: datetime.fromisoformat(one[key]) for key in ("start", "end")} for one in periods]


def energy_in(plan, start, end):
    def share(one):
        return max(min(one["end"], end) - max(one["start"], start), timedelta()) / (one["end"] - one["start"])

    return sum(one["energy"] * share(one) for one in plan)


def nearly_free_at_night(hour):
    return 0.001 if 1 <= hour < 4 else 0.4


async def test_when_the_sensor_dies_preheating_gives_way_to_the_plain_wish(hass, freezer):
    device, _ = await open_learned_den(
        hass, freezer, at(1, 55), lambda hour: -0.5 if 1 <= hour < 4 else 0.4, day=23, night=20
    )
    assert device.setpoint >= 23
    assert status(hass) == "preheating_cheap"
    explanation = hass.states.get("sensor.den_climate_status").attributes["explanation"]
    assert explanation.startswith("Preheating for 0")
    await wait_until(hass, freezer, at(2))
    await show(hass, SENSOR, "unavailable")
    await wait_until(hass, freezer, at(2, 5))
    known = len(logged(hass, Channel.TEMPERATURE))
    await wait_until(hass, freezer, at(2, 15))
    assert (device.setpoint, status(hass)) == (20, "no_sensor")
    assert len(logged(hass, Channel.TEMPERATURE)) == known


async def test_free_power_never_takes_a_bedroom_above_21_while_people_sleep(hass, freezer):
    device, _ = await open_learned_den(hass, freezer, at(1), nearly_free_at_night)
    night = [one for one in await plan_of(hass) if one["end"] <= at(6, 30)]
    assert 19 <= max(one["setpoint"] for one in night) <= 21
    assert max(one["temperature"] for one in night) <= 21.1
    for minute in range(20, 181, 20):
        await wait_until(hass, freezer, at(1 + minute // 60, minute % 60), jump=True)
    assert max(device.sent) <= 21


async def test_the_most_negative_price_is_preferred_within_comfort(hass, freezer):
    prices = (0.10, -0.05, -0.20, 0.15)
    await open_learned_den(hass, freezer, at(12), lambda hour: prices[hour % 4])
    plan = await plan_of(hass)
    used = [energy_in(plan, at(hour), at(hour + 1)) for hour in range(12, 20)]
    assert np.argmax(used[:4]) == np.argmax(used[4:]) == 2
    for one in plan:
        assert one["setpoint"] <= 22.5
        assert one["comfort_low"] - 0.2 <= one["temperature"] <= one["comfort_high"] + 0.2


async def test_six_hours_of_noise_bring_at_most_two_writes_an_hour(hass, freezer):
    device, _ = await open_learned_den(hass, freezer, at(12), lambda hour: 0.2 + hour % 2 / 10)
    rng, temperature = random.Random(0), device.current_temperature
    for _ in range(6 * 12):
        temperature += 0.15 * (device.setpoint - temperature)
        await measure(hass, round(temperature + rng.choice([-0.1, 0, 0.1]), 1))
        await wait(hass, freezer, minutes=5)
    assert status(hass) != "learning"
    times = np.array([time for time, _ in device.calls])
    assert len(times) > 2
    assert round((times[2:] - times[:-2]).min() / 60) >= 60
    for wanted in (21, 21.5, 22, 22.5):
        await call(hass, "climate.set_temperature", temperature=wanted)
        assert device.setpoint == wanted


async def test_hourly_and_quarter_hourly_prices_give_the_same_plan(hass, freezer):
    def price_at(hour):
        return 0.25 + 0.15 * np.sin(hour)

    _, entry = await open_learned_den(hass, freezer, at(12), price_at, control=False)
    plans = []
    for minutes in (60, 15):
        await publish(hass, at(12), price_at, minutes)
        await reload(hass, entry)
        plans.append(await plan_of(hass))
    hourly, quarterly = ([one["temperature"] for one in plan] for plan in plans)
    assert hourly == pytest.approx(quarterly, abs=0.1 + 1e-9)
    hourly, quarterly = (sum(one["energy"] * one["price"] for one in plan) for plan in plans)
    assert hourly == pytest.approx(quarterly, rel=0.01)


@pytest.mark.parametrize(("month", "day", "quarter_hours"), [(3, 28, 92), (10, 31, 100)])
async def test_a_habit_keeps_its_hour_across_a_clock_change(hass, freezer, month, day, quarter_hours):
    midnight = at(0, day=day, month=month)
    times, clock = steps_before(midnight, days=21)
    write_past(
        hass, times, {Channel.HEAT_SETPOINT: np.where((clock.hour >= 7) & (clock.hour < 22), 21.0, 17)}
    )
    device, _ = await open_den(hass, freezer, start=midnight, setpoint=17)
    plan = await plan_of(hass)
    rise = next(one["start"] for one in plan if one["wish"] == 21)
    assert (rise.hour, rise.minute) == (7, 0)
    assert round((rise - plan[0]["start"]) / timedelta(minutes=15)) == quarter_hours - 17 * 4
    await wait_until(hass, freezer, at(5, 30, day, month), jump=True)
    assert device.calls == []
    await wait_until(hass, freezer, at(7, 0, day, month), jump=True)
    assert device.sent == [21]


@pytest.mark.parametrize("person", ["home", "not_home"])
async def test_every_setpoint_for_cooling_is_safe_to_leave_however_cheap_the_power(hass, freezer, person):
    device, _ = await open_learned_den(
        hass, freezer, at(12), lambda hour: -0.5 if hour < 15 else 0.6, control=False, cooling=True
    )
    await show(hass, "person.ada", person)
    await measure(hass, 26.5)
    await set_mode(hass, "den", "control")
    await wait(hass, freezer, hours=1)
    assert 24 <= min(device.sent) < 26


async def test_a_month_of_our_own_preheating_leaves_the_wish_alone(hass, freezer):
    times, clock = steps_before(at(4, 30), days=37)
    ours = times >= times[-1] - 30 * 86400
    setpoint = np.where(ours & (clock.hour >= 4) & (clock.hour < 6), 22.0, 20)
    author = np.where(ours, Author.US, np.nan)
    # Gaps that were filled in from the recorder have no author.
    author[ours & (clock.hour >= 4.25) & (clock.hour < 5.75)] = np.nan
    write_past(hass, times, {Channel.HEAT_SETPOINT: setpoint, Channel.SETPOINT_AUTHOR: author})
    await open_den(hass, freezer, start=at(4, 30))
    week = (await call(hass, "get_wishes"))["week"]
    assert {value for day in week.values() for value in day["wish"]} == {20}


async def test_days_off_leave_the_week_alone_but_three_like_corrections_move_it(hass, freezer):
    times, clock = steps_before(at(9, day=18), days=32)
    working = (clock.hour >= 8) & (clock.hour < 17) & ~clock.weekend
    days_off = (times > at(0, day=13).timestamp()) & (times < at(0, day=15).timestamp())
    write_past(hass, times, {Channel.HEAT_SETPOINT: np.where(working & ~days_off, 17.0, 21)})
    device, _ = await open_den(hass, freezer, start=at(9, day=18), setpoint=17)

    async def wednesday_at_eleven():
        return (await call(hass, "get_wishes"))["week"]["wed"]["wish"][22]

    for day, minute in ((18, 10), (19, 25), (20, 40)):
        assert await wednesday_at_eleven() == 17
        await wait_until(hass, freezer, at(10, minute, day), jump=True)
        await turn(hass, device, 20)
        await wait(hass, freezer, minutes=15)
        await wait(hass, freezer, hours=2, jump=True)
    assert lessons(hass) == [20] * 3
    assert await wednesday_at_eleven() == 20


async def test_wishes_can_be_seen_pinned_and_released(hass, freezer):
    device, entry = await open_den(hass, freezer, setpoint=22)
    await pin(hass, 19)
    await reload(hass, entry)
    assert (await call(hass, "get_wishes"))["wishes"]["awake"] == {"temperature": 19, "pinned": True}
    await call(hass, "forget_wish", state="awake")
    assert (device.sent, wish(hass)) == ([19, 22], 22)
    with pytest.raises(ServiceValidationError, match="between 7 and 30"):
        await pin(hass, 45)


async def test_a_learned_week_can_be_forgotten_for_good(hass, freezer):
    times, clock = steps_before(at(12), days=7)
    write_past(hass, times, {Channel.HEAT_SETPOINT: np.where(clock.hour >= 7, 22.0, 15)})
    _, entry = await open_den(hass, freezer, control=False, setpoint=22)
    assert set((await call(hass, "get_wishes"))["week"]["mon"]["wish"]) == {15, 22}
    await call(hass, "forget_wish")
    await reload(hass, entry)
    assert 15 not in (await call(hass, "get_wishes"))["week"]["mon"]["wish"]


async def test_our_own_load_is_forecast_from_the_plan_and_not_as_a_habit(hass, freezer):
    await open_learned_den(hass, freezer, at(0), nearly_free_at_night, metered=True)
    await wait(hass, freezer, minutes=5)
    plan = await plan_of(hass)
    answer = await hass.services.async_call("hearthwise", "get_forecast", blocking=True, return_response=True)
    planned = [0.5 + energy_in(plan, at(hour), at(hour + 1)) for hour in range(1, 9)]
    assert max(planned[:3]) > 2
    assert [row["value"] for row in answer["forecast"][1:9]] == pytest.approx(planned, abs=0.3)


async def test_the_saving_is_shown_beside_comfort_and_no_state_is_bulky(hass, freezer):
    _, entry = await open_learned_den(hass, freezer, at(12), lambda hour: 0.1 + hour % 3 / 10)
    await call(hass, "number.set_value", "number.den_savings_over_comfort", value=80)
    await wait(hass, freezer, hours=3.2, jump=True)
    await reload(hass, entry)
    assert hass.states.get("number.den_savings_over_comfort").state == "80"
    saving = hass.states.get("sensor.den_estimated_saving")
    assert -100 < float(saving.state) < 100
    assert saving.attributes["baseline"] == "own_schedule"
    assert 0 <= float(hass.states.get("sensor.den_time_outside_comfort").state) <= 3.2
    ours = [state for state in hass.states.async_all() if "den" in state.entity_id]
    assert DEN in [state.entity_id for state in ours]
    assert max(len(json.dumps(dict(state.attributes), default=str)) for state in ours) < 1000
