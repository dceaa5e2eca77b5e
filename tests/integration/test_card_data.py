"""What the cards are sent, and how dashboards come to load them."""

import numpy as np
import pytest
from homeassistant.components.frontend import DATA_EXTRA_MODULE_URL
from homeassistant.components.lovelace.const import LOVELACE_DATA
from homeassistant.setup import async_setup_component
from homeassistant.util.unit_system import US_CUSTOMARY_SYSTEM

from tests.integration.fake_lights import FakeLamp
from tests.integration.heated_room import DEN, at, live_before, open_den, pin
from tests.integration.household import reload, set_up, wait
from tests.integration.recordings import daily_use, record_hours

pytestmark = pytest.mark.freeze_time("2027-01-13 11:30:00+00:00")

GRID = {"grid_import": ["sensor.grid"], "flat_price": 0.3}


@pytest.fixture
def ask(hass, hass_ws_client, hass_admin_user):
    async def ask(card, user=hass_admin_user, **fields):
        # A new token each time, since the clock jumps past the life of one.
        token = hass.auth.async_create_access_token(
            await hass.auth.async_create_refresh_token(user, "https://a.test/")
        )
        client = await hass_ws_client(hass, token)
        await client.send_json_auto_id({"type": f"hearthwise/{card}_card", **fields})
        answer = await client.receive_json()
        await client.close()
        return answer["result"] if answer["success"] else answer["error"]["code"]

    return ask


def value_at(curve, moment):
    return curve["values"][np.searchsorted(curve["edges"], moment.timestamp(), side="right") - 1]


async def test_the_home_card_has_a_past_from_the_first_minute(hass, ask):
    noise = np.random.default_rng(0).uniform(0, 0.4, 30 * 24)
    used = daily_use(30) + noise
    await record_hours(hass, "sensor.grid", "kWh", used.cumsum())
    await set_up(hass, GRID)

    card = await ask("home")

    assert card["used"]["values"] == pytest.approx(used[-24:], abs=1e-3)
    for evening in (at(18, day=12), at(18)):
        low, expected, high = (value_at(card[band], evening) for band in ("low", "forecast", "high"))
        assert low < expected < high
        assert expected == pytest.approx(2.2, abs=0.25)
    assert card["accuracy"]["yesterday"] == pytest.approx(
        np.abs(used[-168:] - used[-192:-24]).mean(), abs=1e-3
    )
    assert card["accuracy"]["error"] < card["accuracy"]["yesterday"]
    assert value_at(card["price"], at(18)) == 0.3


async def test_a_forecast_is_shown_later_as_it_was_given(hass, freezer, ask):
    await record_hours(hass, "sensor.grid", "kWh", daily_use(10).cumsum())
    entry = await set_up(hass, GRID)
    await wait(hass, freezer, minutes=5)
    given = value_at((await ask("home"))["high"], at(11, day=14))

    # Late statistics triple the past, so that a forecast made again would differ.
    await record_hours(hass, "sensor.grid", "kWh", 3 * daily_use(10).cumsum())
    await reload(hass, entry)
    await wait(hass, freezer, jump=True, hours=25)

    assert value_at((await ask("home"))["high"], at(11, day=14)) == given


@pytest.mark.parametrize("home", [{}, GRID])
async def test_a_home_without_energy_history_gets_an_empty_card(hass, ask, home):
    await set_up(hass, home)

    card = await ask("home")

    assert (card["ready"], card["has_meter"], card.get("forecast")) == (True, bool(home), None)


async def test_accuracy_waits_for_enough_history(hass, ask):
    await record_hours(hass, "sensor.grid", "kWh", daily_use(1).cumsum())
    await set_up(hass, GRID)

    card = await ask("home")

    assert card["forecast"]
    assert card["accuracy"] is None


async def test_the_room_card_has_the_past_the_plan_and_the_week(hass, freezer, ask):
    live_before(hass, at(12))
    await open_den(hass, freezer, home={"flat_price": 0.3})
    await pin(hass, 21)

    card = await ask("room", entity_id=DEN)

    curves = card["curves"]
    assert [value_at(curves["setpoint"], at(hour)) for hour in (3, 9)] == [17, 20.5]
    assert value_at(curves["measured"], at(11)) == pytest.approx(20.5, abs=1)
    assert value_at(curves["wish"], at(18)) == 21
    assert curves["wish"]["edges"][-1] - curves["wish"]["edges"][0] == pytest.approx(48 * 3600, abs=3600)
    assert card["week"]["levels"][0] == {"state": "awake", "temperature": 21, "pinned": True}
    for day in card["week"]["days"]:
        assert [day[0]["state"], day[0]["start"], day[-1]["end"]] == ["asleep", 0, 24]
    assert set(card["entities"]) == {"climate", "mode", "status", "saving"}


async def test_a_room_with_only_lights_has_a_card_with_its_mode_and_status(hass, ask):
    await FakeLamp().add_to(hass)
    await set_up(hass, rooms={"Hall": {"lights": ["light.lamp"]}})

    card = await ask("room", entity_id="select.hall_mode")

    assert (card["name"], set(card["entities"])) == ("Hall", {"mode", "lights", "lights_status"})


async def test_the_room_card_is_in_the_homes_unit(hass, freezer, ask):
    hass.config.units = US_CUSTOMARY_SYSTEM
    live_before(hass, at(12))
    await open_den(hass, freezer, control=False)

    card = await ask("room", entity_id=DEN)

    assert value_at(card["curves"]["setpoint"], at(3)) == 62.6
    assert card["curves"]["price"] is None


@pytest.mark.parametrize("prices", [{"flat_price": 0.3}, {}])
async def test_the_home_card_adds_up_the_rooms_savings(hass, freezer, ask, prices):
    live_before(hass, at(12))
    await open_den(hass, freezer, home=prices, options={"rated_power": 4})
    assert (await ask("home"))["saving"] is None

    await wait(hass, freezer, hours=3.5)

    home, room = (await ask("home"))["saving"], (await ask("room", entity_id=DEN))["saving"]
    assert (home["money"], home["share"]) == ((room["money"], None) if prices else (None, room["share"]))


async def test_a_card_is_told_why_it_gets_nothing(hass, freezer, ask, hass_read_only_user):
    device, entry = await open_den(hass, freezer, control=False)

    assert await ask("room", entity_id=device.entity_id) == "not_a_room"
    assert (await ask("room", hass_read_only_user, entity_id=DEN))["name"] == "Den"
    hass_read_only_user.mock_policy({"entities": {"entity_ids": {DEN: True}}})
    assert await ask("room", hass_read_only_user, entity_id=DEN) == "unauthorized"
    await hass.config_entries.async_unload(entry.entry_id)
    assert await ask("room", entity_id=DEN) == await ask("home") == "not_loaded"


async def test_the_resource_is_added_once_kept_current_and_removed(hass, hass_client):
    await async_setup_component(hass, "frontend", {})
    resources = hass.data[LOVELACE_DATA].resources
    theirs = await resources.async_create_item({"res_type": "module", "url": "/local/other.js"})
    entry = await set_up(hass)
    _, ours = resources.async_items()
    response = await (await hass_client()).get(ours["url"])
    assert "hearthwise-" in await response.text()

    await resources.async_update_item(ours["id"], {"url": "/hearthwise_cards/older/cards.js"})
    await reload(hass, entry)
    assert resources.async_items() == [theirs, ours]

    await hass.config_entries.async_remove(entry.entry_id)
    assert resources.async_items() == [theirs]


async def test_the_cards_load_where_resources_are_kept_in_yaml(hass):
    await async_setup_component(hass, "frontend", {"lovelace": {"resource_mode": "yaml"}})
    entry = await set_up(hass)
    (url,) = hass.data[DATA_EXTRA_MODULE_URL].urls
    assert url.endswith("/cards.js")

    await hass.config_entries.async_remove(entry.entry_id)
    assert not hass.data[DATA_EXTRA_MODULE_URL].urls
