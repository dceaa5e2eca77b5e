"""Every price source gives the same curve: the main currency unit per kWh."""

import math
import random
from datetime import UTC, date, datetime, timedelta
from zoneinfo import ZoneInfo

import numpy as np
import pytest
from homeassistant.config_entries import ConfigEntryState
from homeassistant.core import SupportsResponse
from homeassistant.exceptions import ServiceValidationError
from homeassistant.helpers import device_registry as dr
from homeassistant.helpers import entity_registry as er
from pytest_homeassistant_custom_component.common import MockConfigEntry

from custom_components.hearthwise.home.prices import PriceSource
from custom_components.hearthwise.home.prices.rows import curve_from_rows

BERLIN = ZoneInfo("Europe/Berlin")
TODAY, TOMORROW = date(2027, 1, 13), date(2027, 1, 14)
SENSOR = {"price_entities": ["sensor.price"]}
PEAK = {"flat_price": 0.1, "peak_price": 0.3, "peak_start": "07:00:00", "peak_end": "21:30:00"}


@pytest.fixture(autouse=True)
async def home_assistant(hass):
    """These tests need no recorder."""
    await hass.config.async_set_time_zone("Europe/Berlin")


def at(day, hour=0, minute=0):
    return datetime(day.year, day.month, day.day, hour, minute, tzinfo=BERLIN).timestamp()


def price_at(time):
    return (0.10, -0.05, -0.20, 0.15, 0.31)[int(time // 900) % 5]


def periods(day, minutes=15):
    """Yield a local day's (start, end, price per kWh)."""
    for start in np.arange(at(day), at(day + timedelta(days=1)), 60 * minutes):
        end = start + 60 * minutes
        yield datetime.fromtimestamp(start, BERLIN), datetime.fromtimestamp(end, BERLIN), price_at(start)


def assert_covers(curve, days, minutes=15):
    starts = np.array([start.timestamp() for day in days for start, _, _ in periods(day, minutes)])
    assert curve.edges.tolist() == [*starts, starts[-1] + 60 * minutes]
    assert curve.values == pytest.approx([price_at(start) for start in starts])


def value(curve, time):
    return curve.at(np.array([time]))[0]


def utc(time):
    return time.astimezone(UTC).isoformat()


def raw(row, **attributes):
    return lambda today, tomorrow: {
        "raw_today": [row(*period) for period in today],
        "raw_tomorrow": [row(*period) for period in tomorrow],
        **attributes,
    }


def listed(name, row, **attributes):
    return lambda today, tomorrow: {name: [row(*period) for period in (*today, *tomorrow)], **attributes}


def custom_nord_pool(factor, unit, **attributes):
    return raw(
        lambda s, e, p: {"start": s, "end": e, "value": p * factor}, unit_of_measurement=unit, **attributes
    )


def entso_e(factor, unit):
    return listed("prices", lambda s, e, p: {"time": str(s), "price": p * factor}, unit_of_measurement=unit)


SHAPES = {
    "nord_pool_kwh": custom_nord_pool(1, "SEK/kWh"),
    "nord_pool_mwh": custom_nord_pool(1000, "EUR/MWh"),
    "nord_pool_wh": custom_nord_pool(1e-3, "NOK/Wh"),
    "nord_pool_ore": custom_nord_pool(100, "Öre/kWh", price_in_cents=True),
    "nord_pool_cents_in_name_only": custom_nord_pool(100, "c/kWh"),
    "nord_pool_cents_in_flag_only": custom_nord_pool(100, "PLN/kWh", price_in_cents=True),
    "entso_e_kwh": entso_e(1, "€/kWh"),
    "entso_e_mwh": entso_e(1000, "EUR/MWh"),
    "epex_spot": listed(
        "data",
        lambda s, e, p: {"start_time": s.isoformat(), "end_time": e.isoformat(), "price_per_kwh": p},
        unit_of_measurement="€/kWh",
    ),
    "amber": listed(
        "forecasts",
        lambda s, e, p: {"start_time": utc(s.replace(second=1)), "end_time": utc(e), "per_kwh": p},
        unit_of_measurement="$/kWh",
    ),
    "energi_data_service": raw(
        lambda s, e, p: {"hour": s, "price": p * 100}, unit_of_measurement="Øre/kWh", use_cent=True
    ),
}


@pytest.mark.parametrize("shape", SHAPES)
async def test_attributes_give_prices_per_kwh_at_any_step(hass, shape):
    for minutes in (15, 30, 60):
        hass.states.async_set(
            "sensor.price", 9, SHAPES[shape](periods(TODAY, minutes), periods(TOMORROW, minutes))
        )
        assert_covers(await PriceSource(hass, SENSOR).async_curve(at(TODAY, 14)), [TODAY, TOMORROW], minutes)


@pytest.mark.parametrize(("day", "quarters"), [(date(2027, 3, 28), 92), (date(2027, 10, 31), 100)])
async def test_a_day_with_a_clock_change_has_its_own_length(hass, day, quarters):
    for shape in SHAPES.values():
        hass.states.async_set("sensor.price", 9, shape(periods(day), []))
        curve = await PriceSource(hass, SENSOR).async_curve(at(day, 9))
        assert len(curve.values) == quarters
        assert_covers(curve, [day])


async def test_an_unpublished_tomorrow_is_left_out(hass):
    today = SHAPES["energi_data_service"](periods(TODAY), [])
    for tomorrow in (None, [], [{"hour": start, "price": None} for start, _, _ in periods(TOMORROW)]):
        hass.states.async_set("sensor.price", 9, today | {"raw_tomorrow": tomorrow})
        assert_covers(await PriceSource(hass, SENSOR).async_curve(at(TODAY, 9)), [TODAY])


async def test_octopus_brings_its_next_day_entity_along(hass):
    for name, day in (("current", TODAY), ("next", TOMORROW)):
        rates = [{"start": s, "end": e, "value_inc_vat": p} for s, e, p in periods(day, 30)]
        hass.states.async_set(
            f"event.octopus_{name}_day_rates", "2027-01-13T12:00:00+00:00", {"rates": rates}
        )
    source = PriceSource(hass, {"price_entities": ["event.octopus_current_day_rates"]})
    assert_covers(await source.async_curve(at(TODAY, 17)), [TODAY, TOMORROW], 30)


async def test_the_surcharge_is_added_once(hass):
    hass.states.async_set("sensor.price", 9, SHAPES["nord_pool_mwh"](periods(TODAY), []))
    source = PriceSource(hass, SENSOR | {"price_surcharge": 0.12})
    await source.async_curve(at(TODAY, 9))
    hass.states.async_set("sensor.price", "unavailable")
    curve = await source.async_curve(at(TODAY, 10))
    assert value(curve, at(TODAY, 10)) == pytest.approx(price_at(at(TODAY, 10)) + 0.12)


async def test_a_plain_sensor_gives_what_it_showed_today_and_no_future(hass, freezer):
    source = PriceSource(hass, SENSOR)
    for minute, pence in ((0, 24.5), (15, 24.5), (20, -3)):
        freezer.move_to(datetime.fromtimestamp(at(TODAY, 9, minute), UTC))
        hass.states.async_set("sensor.price", pence, {"unit_of_measurement": "p/kWh"})
        curve = await source.async_curve(at(TODAY, 9, minute))
    assert curve.edges.tolist() == [at(TODAY, 9, minute) for minute in (0, 15, 20, 30)]
    assert curve.values == pytest.approx([0.245, 0.245, -0.03])


@pytest.mark.parametrize(
    ("unit", "price"), [("€", 0.2), ("EUR", 0.2), ("ct", 0.002), ("W", None), ("€/m³", None)]
)
async def test_only_a_price_of_electricity_is_taken_for_one(hass, unit, price):
    hass.states.async_set("sensor.price", 0.2, {"unit_of_measurement": unit})
    curve = await PriceSource(hass, SENSOR).async_curve(at(TODAY, 9))
    assert (curve and curve.values[0]) == pytest.approx(price)


async def test_a_dead_source_keeps_its_prices_then_falls_back_and_is_reported(hass):
    hass.states.async_set("sensor.price", 9, SHAPES["epex_spot"](periods(TODAY), []))
    source = PriceSource(hass, SENSOR | {"flat_price": 0.25})
    await source.async_curve(at(TODAY, 9))
    hass.states.async_remove("sensor.price")
    assert_covers(await source.async_curve(at(TODAY, 23)), [TODAY])

    assert (await source.async_curve(at(TOMORROW, 0))).values.tolist() == [0.25]
    assert source.problem is None
    await source.async_curve(at(TOMORROW, 1))
    assert source.problem == "sensor.price"

    hass.states.async_set("sensor.price", 9, SHAPES["epex_spot"](periods(TOMORROW), []))
    assert_covers(await source.async_curve(at(TOMORROW, 2)), [TOMORROW])
    assert source.problem is None


async def test_a_home_without_prices_has_no_curve_and_no_problem(hass):
    source = PriceSource(hass, {})
    assert [await source.async_curve(at(TODAY, hour)) for hour in (1, 9)] == [None, None]
    assert source.problem is None


@pytest.mark.parametrize("day", [TODAY, date(2027, 3, 27), date(2027, 10, 30)])
async def test_peak_hours_follow_the_wall_clock(hass, day):
    curve = await PriceSource(hass, PEAK).async_curve(at(day, 12))
    after = day + timedelta(days=1)
    assert curve.edges[:5].tolist() == [at(day), at(day, 7), at(day, 21, 30), at(after, 7), at(after, 21, 30)]
    assert curve.values[:4].tolist() == [0.1, 0.3, 0.1, 0.3]


async def test_a_peak_may_span_midnight_and_spare_the_weekend(hass):
    options = PEAK | {"peak_start": "22:00:00", "peak_end": "06:00:00", "peak_weekdays_only": True}
    friday, saturday = date(2027, 1, 15), date(2027, 1, 16)
    curve = await PriceSource(hass, options).async_curve(at(friday, 12))
    times = np.array([at(friday, 5), at(friday, 12), at(friday, 23), at(saturday, 23)])
    assert curve.at(times).tolist() == [0.3, 0.1, 0.3, 0.1]


class FakeMarket:
    """An integration with a price sensor and an action, shaped like Home Assistant's own."""

    def __init__(self, hass, domain, action, unique_id, device_name, answer):
        self.calls, self.published, self.down = [], {TODAY}, False
        self.entry = MockConfigEntry(domain=domain, state=ConfigEntryState.LOADED)
        self.entry.add_to_hass(hass)
        device = dr.async_get(hass).async_get_or_create(
            config_entry_id=self.entry.entry_id, identifiers={(domain, unique_id)}, name=device_name
        )
        er.async_get(hass).async_get_or_create(
            "sensor",
            domain,
            unique_id,
            config_entry=self.entry,
            device_id=device.id,
            suggested_object_id="price",
        )
        hass.states.async_set("sensor.price", 9, {"unit_of_measurement": "SEK/kWh"})

        async def handle(call):
            self.calls.append(call.data)
            if self.down:
                raise ServiceValidationError("connection_error")
            return answer(self, call.data)

        hass.services.async_register(domain, action, handle, supports_response=SupportsResponse.ONLY)

    def periods(self, day):
        return periods(day) if day in self.published else []


@pytest.fixture
def nord_pool(hass):
    def answer(market, data):
        assert data["config_entry"] == market.entry.entry_id
        day = market.periods(date.fromisoformat(data["date"]))
        return {data["areas"][0]: [{"start": utc(s), "end": utc(e), "price": p * 1000} for s, e, p in day]}

    market = FakeMarket(hass, "nordpool", "get_prices_for_date", "SE3-current_price", "Nord Pool SE3", answer)
    yield market
    market.entry.mock_state(hass, ConfigEntryState.NOT_LOADED)


@pytest.fixture
def tibber(hass):
    def answer(market, data):
        start, end = (datetime.fromisoformat(data[key]) for key in ("start", "end"))
        known = [period for day in sorted(market.published) for period in periods(day)]
        rows = [{"start_time": s.isoformat(), "price": p} for s, _, p in known if start <= s < end]
        return {"prices": {"Cabin": [row | {"price": 7} for row in rows], "Home": rows}}

    market = FakeMarket(hass, "tibber", "get_prices", "96a14971-525a", "Home", answer)
    yield market
    market.entry.mock_state(hass, ConfigEntryState.NOT_LOADED)


@pytest.fixture(params=["nord_pool", "tibber"])
def market(request, hass):
    return request.getfixturevalue(request.param)


async def test_an_action_is_called_only_for_days_that_are_due_and_missing(hass, market):
    source = PriceSource(hass, SENSOR)
    for now in np.arange(at(TODAY), at(TODAY, 13, 10), 300):
        curve = await source.async_curve(now)
    assert_covers(curve, [TODAY])
    market.published.add(TOMORROW)
    for now in np.arange(at(TODAY, 13, 10), at(TOMORROW), 300):
        curve = await source.async_curve(now)
    assert_covers(curve, [TODAY, TOMORROW])
    assert_covers(await source.async_curve(at(TOMORROW, 1)), [TOMORROW])
    assert len(market.calls) == 4


async def test_a_failing_action_is_tried_again(hass, market):
    source = PriceSource(hass, SENSOR)
    market.down = True
    assert await source.async_curve(at(TODAY, 9)) is None
    market.down = False
    assert_covers(await source.async_curve(at(TODAY, 9, 15)), [TODAY])


async def test_an_integration_that_starts_after_us_is_asked_at_once(hass, market):
    source = PriceSource(hass, SENSOR)
    market.entry.mock_state(hass, ConfigEntryState.SETUP_IN_PROGRESS)
    assert await source.async_curve(at(TODAY, 9)) is None
    market.entry.mock_state(hass, ConfigEntryState.LOADED)
    assert_covers(await source.async_curve(at(TODAY, 9, 1)), [TODAY])


async def test_a_finnish_day_begins_in_the_markets_yesterday(hass, nord_pool):
    await hass.config.async_set_time_zone("Europe/Helsinki")
    nord_pool.published.add(TOMORROW)
    curve = await PriceSource(hass, SENSOR).async_curve(at(TOMORROW, 3))
    assert (curve.edges[0], curve.edges[-1]) == (at(TODAY, 23), at(TOMORROW) + 86400)
    assert np.isfinite(curve.values).all()
    assert nord_pool.calls[0]["areas"] == ["SE3"]


def test_a_missing_row_is_a_gap():
    rows = [{"start": s, "end": e, "value": p} for s, e, p in periods(TODAY, 60) if s.hour != 5]
    assert np.flatnonzero(np.isnan(curve_from_rows(rows[::-1], 1).values)).tolist() == [5]


def test_odd_rows_give_a_well_formed_curve_or_none():
    choose = random.Random(0).choice
    times = [moment for start, _, _ in periods(TODAY, 240) for moment in (start, str(start))]
    odd = [None, math.inf, math.nan, "", "soon", [], -1, 0.2, "0.3", "0001-01-01T00:00:00"]
    made = 0
    for count in list(range(8)) * 40:
        rows = [
            {"start": choose(times + odd), "end": choose(times + odd), "value": choose(odd)}
            for _ in range(count)
        ]
        if (curve := curve_from_rows([*rows, choose(odd)], 1)) is not None:
            made += 1
            assert len(curve.edges) == len(curve.values) + 1
            assert (np.diff(curve.edges) > 0).all()
            assert not np.isinf(curve.values).any()
    assert made > 100


@pytest.mark.parametrize(
    ("current", "listing", "attribute"),
    [
        (
            "sensor.octopus_energy_electricity_1_current_rate",
            "event.octopus_energy_electricity_1_current_day_rates",
            "rates",
        ),
        ("sensor.home_current_electricity_market_price", "sensor.home_average_electricity_price", "prices"),
        ("sensor.home_general_price", "sensor.home_general_forecast", "forecasts"),
    ],
)
async def test_the_energy_dashboards_price_sensor_leads_to_its_list(
    hass, freezer, current, listing, attribute
):
    freezer.move_to(datetime.fromtimestamp(now := at(TODAY, 12), UTC))
    rows = [{"start": start, "end": end, "price": price} for start, end, price in periods(TODAY)]
    hass.states.async_set(current, price_at(now))
    hass.states.async_set(listing, "0.5", {attribute: rows})
    assert_covers(await PriceSource(hass, {"price_entities": [current]}).async_curve(now), [TODAY])


async def test_a_list_in_an_unknown_shape_leaves_the_current_price(hass, freezer):
    freezer.move_to(datetime.fromtimestamp(now := at(TODAY, 12), UTC))
    hass.states.async_set("sensor.price", "0.3", {"prices": [{"when": "noon", "cost": 0.3}]})
    assert value(await PriceSource(hass, SENSOR).async_curve(now), now) == 0.3
