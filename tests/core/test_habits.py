from dataclasses import replace

import numpy as np
import pytest

from hearthwise.core.forecast.forecaster import HISTORY_DAYS, Forecaster, NoHistoryError
from hearthwise.core.history.clock import HOUR, local_time
from hearthwise.core.history.series import ENERGY, Kind, Series
from tests.core.homes import ZONE, blinded, calendar, energy_home, holding, instant, rmse

TARGET_KINDS = [kind for kind in Kind if kind.is_target]


def bands(history, rows, hours=24, target=ENERGY, forecaster=None):
    """Return the value, low and high: (3, origins, hours)."""
    origins = [history.start + HOUR * row for row in rows]
    forecasts = (forecaster or Forecaster()).forecasts(history, target, origins, hours)
    return np.array([[one.value, one.low, one.high] for one in forecasts]).swapaxes(0, 1)


def ahead(values, rows, hours=24):
    return values[np.asarray(rows)[:, None] + np.arange(hours)]


def with_energy(history, values):
    return holding(history, **{ENERGY: Series(Kind.ENERGY, values)})


def test_energy_is_forecast_almost_as_well_as_by_knowing_the_habits():
    history, expected = energy_home(70)
    rows = range(24 * 56, 24 * 68, 7)
    value, low, high = bands(history, rows, 48)
    truth = ahead(history.series[ENERGY].values, rows, 48)
    assert rmse(value, truth) < 1.12 * rmse(ahead(expected, rows, 48), truth)
    inside = (low <= truth) & (truth <= high)
    assert [inside[:, :24].mean(), inside[:, 24:].mean()] == pytest.approx([0.8, 0.8], abs=0.06)


def test_the_weather_forecast_tells_how_much_cooling_is_coming():
    history, expected = energy_home(50, cooling=0.2)
    rows = range(24 * 40, 24 * 49, 11)
    without = replace(history, series={ENERGY: history.series[ENERGY]})
    informed, uninformed = (rmse(bands(one, rows)[0], ahead(expected, rows)) for one in (history, without))
    assert informed < 0.6 * uninformed


def test_a_heat_pump_s_use_follows_the_forecast_cold():
    history, expected = energy_home(40)
    outdoors = history.series["temperature"].values - 20
    heating = 0.1 * (16 - outdoors).clip(0)
    history = with_energy(history, history.series[ENERGY].values + heating)
    history = holding(history, temperature=Series(Kind.WEATHER, outdoors))
    rows = range(24 * 30, 24 * 39, 7)
    value, low, high = bands(history, rows)
    truth = ahead(history.series[ENERGY].values, rows)
    assert rmse(value, truth) < 1.15 * rmse(ahead(expected + heating, rows), truth)
    assert ((low <= truth) & (truth <= high)).mean() == pytest.approx(0.8, abs=0.07)


def test_a_car_that_charges_every_other_night_is_expected_on_its_nights():
    history, _ = energy_home(40)
    hours = np.arange(len(history))
    charging = 3.0 * (hours % 48 < 4)
    rows = range(24 * 32 + 12, 24 * 39, 24)
    value = bands(with_energy(history, history.series[ENERGY].values + charging), rows)[0]
    assert value[:, 12:16] == pytest.approx(0.3 + ahead(charging, rows)[:, 12:16], abs=0.5)


def test_a_weather_forecast_that_ends_early_is_used_as_far_as_it_goes():
    history, _ = energy_home(30, cooling=0.2)
    row = 24 * 28
    whole, short = bands(history, [row])[0, 0], bands(history.rows(0, row + 12), [row])[0, 0]
    assert short[:12] == pytest.approx(whole[:12], rel=0.25)
    assert np.isfinite(short).all()


def test_an_empty_house_is_noticed_within_two_days():
    history, _ = energy_home(40)
    values = history.series[ENERGY].values.copy()
    values[24 * 37 :] = 0.15
    assert bands(with_energy(history, values), [24 * 39])[0].mean() < 0.3


@pytest.mark.parametrize(("glitch", "echo"), [(50, 0.3), (14_000, 0.05)])
def test_a_meter_glitch_does_not_echo(glitch, echo):
    history, _ = energy_home(30)
    values = history.series[ENERGY].values.copy()
    values[24 * 22 + 3] = glitch
    clean, glitched = (bands(one, [24 * 29]) for one in (history, with_energy(history, values)))
    assert glitched.sum() == pytest.approx(clean.sum(), rel=echo)


def test_a_thermometer_s_error_code_counts_as_a_gap():
    history, _ = energy_home(12, cooling=0.2)

    def with_reading(reading):
        values = np.where(np.arange(len(history)) % 50 == 0, reading, history.series["temperature"].values)
        return holding(history, temperature=Series(Kind.WEATHER, values))

    assert bands(with_reading(-127), [245]) == pytest.approx(bands(with_reading(np.nan), [245]))


def programme(clock):
    awake = (clock.hour >= np.where(clock.weekend, 9, 7)) & (clock.hour < 22)
    return np.where(awake, 21.0, 17.0)


def thermostat(history, values, closing=None):
    return holding(
        history, wish=Series(Kind.WANTED_TEMPERATURE, values, values if closing is None else closing)
    )


def test_a_weekly_programme_is_learned():
    history, clock = calendar(36)
    rows = range(24 * 28, 24 * 35, 13)
    value, low, high = bands(thermostat(history, programme(clock)), rows, target="wish")
    assert rmse(value, ahead(programme(clock), rows)) < 0.2
    assert np.median(high - low) < 0.5


def test_two_days_off_barely_move_next_wednesday():
    history, clock = calendar(38)
    values = np.where((clock.hour >= 8) & (clock.hour < 17), 17.0, 21.0)
    values[24 * 30 : 24 * 32] = 21
    chance_of_another = (bands(thermostat(history, values), [24 * 37], target="wish")[0, 0, 8:17] - 17) / 4
    assert chance_of_another.max() < 0.15


def test_a_setting_that_was_just_changed_is_expected_to_hold():
    history, _ = calendar(30)
    rng = np.random.default_rng(0)
    closing = np.repeat(rng.choice([18.0, 20.0, 22.0], 40), 18)
    closing[-2:] = 18, 22
    values = np.append(closing[0], closing[:-1])  # always changed in the hour's last moment
    assert bands(thermostat(history, values, closing), [720], 1, "wish")[0].item() > 21


@pytest.mark.parametrize(("kind", "off", "span"), [(Kind.LIGHT, 0, 1), (Kind.WANTED_TEMPERATURE, 17, 4)])
def test_what_was_turned_up_stays_so_until_its_usual_time(kind, off, span):
    history, clock = calendar(31)
    evenings = np.append(np.random.default_rng(0).random(30) < 0.4, True).repeat(24)
    values = off + span * (evenings & (clock.hour >= 18) & (clock.hour < 22)).astype(float)
    history = holding(history, y=Series(kind, values, values))
    shares = (bands(history, [24 * 30 + 21], 2, "y")[0, 0] - off) / span
    assert shares == pytest.approx([1, 0], abs=0.25)


@pytest.mark.parametrize(("start", "day"), [("2027-03-08", "2027-03-27"), ("2027-10-11", "2027-10-30")])
def test_a_seven_o_clock_habit_stays_at_seven_across_a_clock_change(start, day):
    history, clock = calendar(24, start)
    history = holding(history, lamp=Series(Kind.LIGHT, (clock.hour == 7).astype(float)))
    for origin in instant(day) + HOUR * np.array([12, 26, 27, 60]):
        forecast = Forecaster().forecast(history, "lamp", origin, 48)
        assert np.array_equal(forecast.value > 0.5, local_time(forecast.times, ZONE).hour == 7)


@pytest.mark.parametrize("kind", TARGET_KINDS)
@pytest.mark.parametrize("seed", range(4))
def test_any_history_gives_a_possible_forecast(kind, seed):
    rng = np.random.default_rng(seed)
    history, _ = calendar(12, zone=["UTC", "Asia/Kolkata", "Pacific/Kiritimati", "America/Adak"][seed])
    most = 1 if kind.is_share else 100
    values = [np.zeros(288), np.full(288, most), rng.random(288) * most, (rng.random(288) < 0.05) * most][
        seed
    ]
    values = np.where(rng.random(288) < 0.3 * seed, rng.choice([np.nan, np.inf, -1e300], 288), values)
    values[0] = most / 2
    weather = np.where(rng.random(288) < 0.5, np.nan, rng.uniform(-40, 50, 288))
    history = holding(history, y=Series(kind, values), temperature=Series(Kind.WEATHER, weather))
    with np.errstate(all="raise", under="ignore"):
        value, low, high = bands(history, [1, 2, 25, 100, 288, 900], 168, "y")
    assert np.isfinite([value, low, high]).all()
    assert ((low <= value) & (value <= high)).all()
    assert value.min() > -0.5 * most
    assert value.max() < 1.5 * most
    if kind is not Kind.WANTED_TEMPERATURE:
        assert low.min() >= 0
    if kind.is_share:
        assert high.max() <= 1


def test_the_first_hour_of_history_gives_a_forecast_with_a_wide_interval():
    history, _ = calendar(1)
    value, low, high = bands(with_energy(history, np.array([0.8])), [1])
    assert value == pytest.approx(0.8)
    assert (high - low).min() > 0.4


@pytest.mark.parametrize("row", [-5000, 0, 24 * 200])
def test_without_recent_history_there_is_no_forecast(row):
    history, _ = energy_home(3)
    with pytest.raises(NoHistoryError, match="no recent history of energy before 202"):
        bands(history, [24, row])


@pytest.mark.parametrize("series", [{}, {ENERGY: Series(Kind.ENERGY, np.zeros(0))}])
def test_an_empty_history_gives_no_forecast(series):
    with pytest.raises(NoHistoryError):
        bands(holding(calendar(1)[0], **series), [0])


def test_impossible_questions_are_refused():
    history, _ = energy_home(3)
    with pytest.raises(ValueError, match="edge"):
        Forecaster().forecast(history, ENERGY, history.start + 24.5 * HOUR)
    with pytest.raises(ValueError, match="1 to 168 hours"):
        bands(history, [24], 169)
    assert Forecaster().forecasts(history, ENERGY, []) == []


@pytest.mark.parametrize("start", ["2027-03-20", "2027-10-23"])
def test_nothing_from_the_origin_on_is_seen_even_at_a_clock_change(start):
    history = replace(energy_home(11, cooling=0.1)[0], start=instant(start))
    rows = [24 * 7 + 3, *range(24 * 8 - 1, 24 * 8 + 5), 24 * 9 + 1]
    forecaster = Forecaster()
    blind = [bands(blinded(history, row), [row], 48, forecaster=forecaster)[:, 0] for row in rows]
    assert np.stack(blind, axis=1) == pytest.approx(bands(history, rows, 48), abs=1e-6)


def test_only_energy_reads_the_weather():
    history, _ = energy_home(9, cooling=0.1)
    history = thermostat(history, history.series["temperature"].values)
    assert bands(history, [180], target="wish") == pytest.approx(
        bands(history.rows(0, 180), [180], target="wish")
    )


def test_a_forecast_is_the_same_however_the_history_is_cut_and_however_far_it_reaches():
    history, _ = energy_home(HISTORY_DAYS + 9, cooling=0.1)
    row = len(history) - 61
    whole = bands(history, [row], 49)
    for first, stop, hours in [(-100, len(history) + 99, 49), (row - 24 * HISTORY_DAYS, row + 49, 5)]:
        assert bands(history.rows(first, stop), [row - first], hours) == pytest.approx(
            whole[..., :hours], abs=1e-6
        )


def test_a_forecaster_notices_when_old_history_is_filled_in():
    history, _ = energy_home(20)
    forecaster, values = Forecaster(), history.series[ENERGY].values
    gappy = with_energy(history, np.where(np.arange(480) < 200, np.nan, values))
    before = bands(gappy, [470], forecaster=forecaster)
    after = bands(history, [470], forecaster=forecaster)
    assert after == pytest.approx(bands(history, [470]))
    assert after != pytest.approx(before)
