"""The humidity wish, its bounds, the moisture model and the plan."""

import numpy as np
import pytest

from hearthwise.core.control.humidity import moisture
from hearthwise.core.control.humidity.air import dew_point, relative_humidity
from hearthwise.core.control.humidity.band import band
from hearthwise.core.control.humidity.coasting import fit_coasting
from hearthwise.core.control.humidity.limits import safe_limit
from hearthwise.core.control.humidity.plan import Planner, plan_edges
from hearthwise.core.control.humidity.ways import Way
from hearthwise.core.control.humidity.wish import Wish
from hearthwise.core.control.outlook import Curve, Outlook
from hearthwise.core.history.clock import DAY, HOUR, local_time
from hearthwise.core.history.log import STEP, Channel, Past

MIDNIGHT = 20_830 * DAY
GAIN = 24.0


def humidified_room(days=7, seed=0, step=0.1, aired_at=None):
    """A hygrostat keeps 42 to 48 in a room that tends toward 30, with a shower at 07:00 on most days."""
    rng, air, store, on, rows = np.random.default_rng(seed), 45.0, 45.0, False, []
    showers = rng.random(days) < 0.7
    for index in range(days * DAY // STEP):
        shower = 20 * (index % 288 // 12 == 7 and showers[index // 288])
        on, before = air < (48 if on else 42), air
        window = index % 288 // 12 == aired_at
        air += ((0.6 + 4 * window) * (30 - air) + store - air + GAIN * on + shower) / 12
        store += (air - store) / 18
        rows.append((step * round(((before + air) / 2 + rng.normal(0, 0.1)) / step), on, window))
    channels = (Channel.HUMIDITY, Way.HUMIDIFY.running_channel, Channel.WINDOW)
    return Past(MIDNIGHT, len(rows), dict(zip(channels, np.array(rows, np.float32).T, strict=True)))


def plan(past, prices):
    edges = past.end + HOUR * np.arange(len(prices) + 1.0)
    wanted = {Way.HUMIDIFY: np.full(len(plan_edges(past.end)) - 1, 45.0)}
    outlook = Outlook(price=Curve(edges, np.array(prices)))
    return Planner("UTC", "double").plan(past.end, Way.HUMIDIFY, wanted, 45.0, True, past, outlook)


def sources_by_hour(model):
    return model.sources.at(MIDNIGHT + np.arange(0.0, DAY, HOUR / 4)).reshape(24, 4, -1).mean(axis=1)


def test_the_dew_point_matches_tables_and_inverts():
    assert dew_point(20, 50) == pytest.approx(9.3, abs=0.05)
    temperature, humidity = np.random.default_rng(0).uniform([-30, 5], [45, 100], (200, 2)).T
    assert relative_humidity(temperature, dew_point(temperature, humidity)) == pytest.approx(humidity)


def test_no_band_lets_a_humidifier_near_the_limit_or_the_dehumidifier():
    rng = np.random.default_rng(0)
    limit = safe_limit(rng.uniform(10, 28, 2000), rng.uniform(-30, 35, 2000), "double")
    wanted = {way: rng.uniform(20, 80, 2000) for way in Way}
    humid, dry = (band(way, wanted, limit) for way in Way)
    assert ((humid.leanest <= humid.wish) & (humid.wish <= humid.richest) & (humid.richest < limit)).all()
    assert ((dry.richest <= dry.wish) & (dry.wish <= dry.leanest) & (dry.leanest <= np.fmax(limit, 35))).all()
    assert (humid.richest <= dry.wish - 8 + 1e-9).all()
    assert (dry.richest >= humid.wish + 8 - 1e-9).all()


@pytest.mark.parametrize("step", [0.1, 1.0])
def test_the_model_finds_the_devices_gain_and_the_hour_of_the_shower(step):
    model = moisture.fit(humidified_room(step=step), "UTC")
    assert model.gains[Way.HUMIDIFY] == pytest.approx(GAIN, rel=0.25)
    assert sources_by_hour(model).mean(axis=1).argmax() == 7


def test_airing_with_the_window_open_stays_out_of_the_model():
    model = moisture.fit(humidified_room(aired_at=12), "UTC")
    sources = sources_by_hour(model).mean(axis=1)
    assert np.abs(sources[11:14] - np.median(sources)).max() < 1.5


@pytest.mark.parametrize("running", [0.0, np.nan])
def test_there_is_no_plan_until_the_device_has_been_seen_at_work(running):
    past = humidified_room()
    idle = {Way.HUMIDIFY.running_channel: np.full(past.steps, running, np.float32)}
    assert plan(Past(past.start, past.steps, past.columns | idle), [0.2] * 12) is None


def test_the_plan_prefers_the_most_negative_price_and_stays_in_the_band():
    targets = plan(humidified_room(), [0.10, -0.05, -0.20, 0.15] * 3).targets.values
    by_hour = targets[:8].reshape(4, 2).mean(axis=1)
    assert by_hour[2] == by_hour.max() > by_hour[0] + 3
    assert targets.max() <= 52


def test_a_flat_price_stores_nothing():
    assert plan(humidified_room(), [0.2] * 12).targets.values[:6].max() < 46.5


def damp_room(days=14):
    """A dehumidifier keeps 52 to 58, except against a shower at 07:00 on weekdays."""
    air, on, rows = 55.0, False, []
    clock = local_time(MIDNIGHT + STEP * np.arange(days * DAY // STEP), "UTC")
    for shower in ~clock.weekend & (clock.hour >= 7) & (clock.hour < 7.5):
        on, before = air > (52 if on else 58), air
        air += (0.5 * (68 - air) - 20 * on * (air - 25) / 30 + 28 * shower) / 12
        rows.append((round((before + air) / 2, 1), on))
    channels = (Channel.HUMIDITY, Way.DRY.running_channel)
    return Past(MIDNIGHT, len(rows), dict(zip(channels, np.array(rows, np.float32).T, strict=True)))


@pytest.mark.parametrize(("weekday", "dries_ahead"), [(2, True), (6, False)])
def test_the_plan_dries_ahead_of_a_shower_only_on_the_days_that_have_one(weekday, dries_ahead):
    days = 14 + (weekday - int(local_time(np.array([MIDNIGHT]), "UTC").weekday[0])) % 7
    past = damp_room(days)
    wanted = {Way.DRY: np.full(len(plan_edges(past.end)) - 1, 55.0)}
    planned = Planner("UTC", "triple").plan(past.end, Way.DRY, wanted, 55.0, True, past, Outlook())
    assert planned.target(past.end + 2 * HOUR) == pytest.approx(55, abs=1)
    assert (planned.target(past.end + 6.75 * HOUR) < 53.5) == dries_ahead


def test_coasting_foresees_a_resting_room_better_than_its_trend_does():
    past = humidified_room(days=9, step=1.0)
    humidity, running = past[Channel.HUMIDITY], past[Way.HUMIDIFY.running_channel]

    def until(step):
        return Past(past.start, step, {name: values[:step] for name, values in past.columns.items()})

    coasting = fit_coasting(Way.HUMIDIFY, until(first := 7 * DAY // STEP))
    steps = first + np.flatnonzero(running[first:-2] + running[first + 1 : -1] == 0)
    foreseen = np.array([coasting.heading(until(step)) for step in steps])
    by_trend = 2 * humidity[steps - 1] - humidity[steps - 3]
    ours, trends = (np.median(np.abs(one - humidity[steps + 1])) for one in (foreseen, by_trend))
    assert ours < 0.7 * trends
    assert fit_coasting(Way.HUMIDIFY, until(20)) is None


def test_a_correction_changes_only_its_part_of_a_routine_that_three_days_have_taught():
    wish = Wish(Way.HUMIDIFY, "UTC", {})
    for day in range(3):
        wish.teach(40, MIDNIGHT + day * DAY + 7 * HOUR)
        wish.teach(50, MIDNIGHT + day * DAY + 22 * HOUR)
    hours = MIDNIGHT + HOUR * np.array([3.0, 12, 23])
    assert wish.at(hours).tolist() == [50, 40, 50]
    wish.teach(55, MIDNIGHT + 4 * DAY + 3 * HOUR)
    assert Wish(Way.HUMIDIFY, "UTC", wish.stored()).at(hours).tolist() == [55, 40, 55]
