"""The alarm suggestion, and the blueprint that asks the owner about it."""

import asyncio
import shutil
from datetime import timedelta
from pathlib import Path

import pytest
from homeassistant.const import EVENT_CALL_SERVICE
from homeassistant.helpers import device_registry as dr
from homeassistant.setup import async_setup_component
from pytest_homeassistant_custom_component.common import (
    MockConfigEntry,
    async_capture_events,
    async_mock_service,
)

from tests.integration.household import reload, set_up, wait
from tests.integration.humid_home import show

pytestmark = pytest.mark.freeze_time("2027-01-04 06:00:00+00:00")

PANEL = "alarm_control_panel.house"
EVENT = "hearthwise_alarm_suggestion"
HOME = {"alarm": PANEL, "people": ["person.sam"]}
BLUEPRINT = "hearthwise/ask_about_the_alarm.yaml"


@pytest.fixture
async def entry(hass, freezer):
    """It is 07:00, after 17 days of rising at 07:00, being out from 09:00 to 15:00 and bed at 23:00."""
    for _ in range(17):
        for mode, hours in (("disarmed", 2), ("armed_away", 6), ("disarmed", 8), ("armed_night", 8)):
            hass.states.async_set(PANEL, mode)
            hass.states.async_set("person.sam", "not_home" if mode == "armed_away" else "home")
            freezer.tick(timedelta(hours=hours))
    hass.states.async_set(PANEL, "disarmed")
    return await set_up(hass, HOME)


def suggestion(hass):
    state = hass.states.get("sensor.hearthwise_suggested_alarm_mode")
    return state.state, state.attributes["probability"]


async def test_a_forgotten_night_mode_is_pointed_out_once(hass, freezer, entry):
    events = async_capture_events(hass, EVENT)
    await wait(hass, freezer, hours=15, jump=True)
    assert suggestion(hass)[0] == "disarmed"
    await wait(hass, freezer, hours=1, jump=True)
    await wait(hass, freezer, hours=1)
    mode, probability = suggestion(hass)
    assert (mode, probability >= 85) == ("armed_night", True)
    await reload(hass, entry)
    await wait(hass, freezer, minutes=30)
    [event] = events
    expected = {"entity_id": PANEL, "current_mode": "disarmed", "suggested_mode": "armed_night"}
    assert event.data == expected | {"probability": pytest.approx(90, abs=6)}


async def test_an_empty_house_is_pointed_out_at_an_hour_when_it_never_was_empty(hass, freezer, entry):
    events = async_capture_events(hass, EVENT)
    await wait(hass, freezer, hours=12, jump=True)
    await show(hass, "person.sam", "not_home")
    await wait(hass, freezer, minutes=20)
    assert [event.data["suggested_mode"] for event in events] == ["armed_away"]


async def test_staying_home_or_a_short_difference_fires_nothing(hass, freezer, entry):
    events = async_capture_events(hass, EVENT)
    await wait(hass, freezer, hours=4, jump=True)
    await wait(hass, freezer, minutes=20)
    await show(hass, "person.sam", "not_home")
    await wait(hass, freezer, minutes=5)
    await show(hass, PANEL, "arming")
    await wait(hass, freezer, minutes=20)
    assert (events, suggestion(hass)[0]) == ([], "armed_away")


async def test_the_panel_is_never_called_however_sure_we_are(hass, freezer, entry):
    calls, events = async_capture_events(hass, EVENT_CALL_SERVICE), async_capture_events(hass, EVENT)
    await wait(hass, freezer, hours=11, jump=True)
    await show(hass, PANEL, "armed_away")
    await wait(hass, freezer, minutes=30)
    assert [event.data["suggested_mode"] for event in events] == ["disarmed"]
    assert (calls, hass.states.get(PANEL).state) == ([], "armed_away")


async def test_without_a_past_nothing_is_suggested(hass):
    hass.states.async_set(PANEL, "disarmed")
    await set_up(hass, HOME)
    assert suggestion(hass) == ("unknown", None)


@pytest.fixture
async def notifications(hass, tmp_path):
    """Make an automation from the blueprint."""
    shutil.copytree(Path(__file__).parents[2] / "blueprints", tmp_path / "blueprints")
    (app := MockConfigEntry(domain="mobile_app")).add_to_hass(hass)
    phone = dr.async_get(hass).async_get_or_create(
        config_entry_id=app.entry_id, identifiers={("mobile_app", "1")}, name="Sam's phone"
    )
    blueprint = {"path": BLUEPRINT, "input": {"phone": phone.id, "mention_disarming": True}}
    assert await async_setup_component(hass, "automation", {"automation": {"use_blueprint": blueprint}})
    yield async_mock_service(hass, "notify", "mobile_app_sam_s_phone")
    await hass.services.async_call("automation", "turn_off", {"entity_id": "all"}, blocking=True)


async def suggest(hass, current, suggested):
    """Fire the event, and return once the automation waits for an answer or is done."""
    hass.states.async_set(PANEL, current)
    data = {"entity_id": PANEL, "current_mode": current, "suggested_mode": suggested, "probability": 93}
    hass.bus.async_fire(EVENT, data)
    await settle()


async def answer(hass, action):
    hass.bus.async_fire("mobile_app_notification_action", {"action": action})
    await settle()


async def settle():
    for _ in range(20):
        await asyncio.sleep(0)


async def test_the_blueprint_arms_only_on_the_owners_answer(hass, notifications):
    armed = async_mock_service(hass, "alarm_control_panel", "alarm_arm_night")
    await suggest(hass, "disarmed", "armed_night")
    [asked] = notifications
    assert asked.data["message"] == "It is disarmed, but usually armed night at times like this (93%)."
    await answer(hass, "HEARTHWISE_ARM_of_last_week")
    assert armed == []
    await answer(hass, asked.data["data"]["actions"][0]["action"])
    assert [call.data["entity_id"] for call in armed] == [[PANEL]]


async def test_the_blueprint_ignores_an_answer_once_the_panel_has_changed(hass, notifications):
    armed = async_mock_service(hass, "alarm_control_panel", "alarm_arm_night")
    await suggest(hass, "disarmed", "armed_night")
    hass.states.async_set(PANEL, "armed_away")
    await answer(hass, notifications[0].data["data"]["actions"][0]["action"])
    assert armed == []


@pytest.mark.parametrize("suggested", ["disarmed", "armed_home"])
async def test_the_blueprint_offers_no_way_to_lower_the_guard(hass, notifications, suggested):
    calls = async_capture_events(hass, EVENT_CALL_SERVICE)
    await suggest(hass, "armed_away", suggested)
    assert notifications[0].data["data"]["actions"] == []
    assert [call.data["domain"] for call in calls] == ["notify"]
