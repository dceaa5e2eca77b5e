"""The humidity wish, its bounds, the moisture model and the plan."""

import numpy as np
import pytest

from hearthwise.core.control.humidity import moisture
from hearthwise.core.control.humidity.air import dew_point, relative_humidity
from hearthwise.core.control.humidity.band import band
from hearthwise.core.control.humidity.limits import safe_limit
from hearthwise.core.control.humidity.plan import Planner, plan_edges
from hearthwise.core.control.humidity.ways import Way
from hearthwise.core.control.humidity.wish import Wish
from hearthwise.core.control.outlook import Curve, Outlook
from hearthwise.core.history.clock import DAY, HOUR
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
    assert model.sources.argmax() == model.surprises[Way.DRY].argmax() == 7


def test_airing_with_the_window_open_stays_out_of_the_model():
    model = moisture.fit(humidified_room(aired_at=12), "UTC")
    assert np.abs(model.sources[11:14] - np.median(model.sources)).max() < 1.5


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


def test_a_correction_changes_only_its_part_of_a_routine_that_three_days_have_taught():
    wish = Wish(Way.HUMIDIFY, "UTC", {})
    for day in range(3):
        wish.teach(40, MIDNIGHT + day * DAY + 7 * HOUR)
        wish.teach(50, MIDNIGHT + day * DAY + 22 * HOUR)
    hours = MIDNIGHT + HOUR * np.array([3.0, 12, 23])
    assert wish.at(hours).tolist() == [50, 40, 50]
    wish.teach(55, MIDNIGHT + 4 * DAY + 3 * HOUR)
    assert Wish(Way.HUMIDIFY, "UTC", wish.stored()).at(hours).tolist() == [55, 40, 55]
