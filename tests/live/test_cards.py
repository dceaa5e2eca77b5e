"""The cards and their editors, in Chromium against a real Home Assistant."""

import re

import pytest
from playwright.sync_api import expect

from demo.dashboard import add_dashboard, view
from demo.home import furnish
from demo.instance import wait_for
from demo.set_up import set_up_hearthwise
from tests.live.pages import visit

pytestmark = pytest.mark.xdist_group("cards")

ROOM = "climate.living_room"
MARKUP = "<img src=x onerror=alert(1)>"
CARDS = [
    [{"type": "custom:hearthwise-home-card"}],
    [{"type": "custom:hearthwise-room-card", "entity": ROOM}],
    [
        {"type": "custom:hearthwise-room-card", "entity": ROOM, "name": MARKUP, "hide_week": True},
        {"type": "custom:hearthwise-room-card", "entity": "climate.living_room_thermostat"},
    ],
]


@pytest.fixture(scope="module")
def requests(page):
    urls = []
    page.on("request", lambda request: urls.append(request.url))
    return urls


@pytest.fixture(scope="module")
def home(tmp_path_factory, page, requests):
    instance = furnish(tmp_path_factory.mktemp("home"), rooms=1, days=21, state_days=15)
    instance.link_component()
    with instance:
        set_up_hearthwise(instance.client)
        add_dashboard(instance.client, [view("Cards", *CARDS)], "our-cards")
        faults = []
        page.on("pageerror", lambda error: faults.append(f"{error.message} {error.stack}"))
        page.goto(instance.address("our-cards"))
        yield instance
    assert [fault for fault in faults if "hearthwise" in fault] == []
    assert instance.complaints() == []


@pytest.fixture
def home_card(home, page):
    return page.locator("hui-view hearthwise-home-card")


@pytest.fixture
def room_card(home, page):
    return page.locator("hui-view hearthwise-room-card").first


def attribute(home, entity_id, name):
    return home.client.state(entity_id)["attributes"][name]


def set_profile(home, **choices):
    value = {"language": "en", "number_format": "language", "time_format": "24", "time_zone": "server"}
    home.client.command("frontend/set_user_data", key="language", value=value | choices)


def test_the_home_card_holds_the_forecast_against_what_was_used(home, home_card):
    predicted = float(home.client.state("sensor.hearthwise_energy_next_24_hours")["state"])

    shown = home_card.get_by_role("button", name="Next 24 hours").locator("b").inner_text()

    assert float(shown.split()[0]) == pytest.approx(predicted, rel=0.05)
    expect(home_card.get_by_role("listitem")).to_have_text(["Forecast", "Used", "80% range", "Price"])
    expect(home_card).to_contain_text(re.compile(r"\d+% lower than “same as yesterday”"))


def test_the_chart_can_be_read_with_the_keyboard(home_card):
    chart = home_card.get_by_role("group", name="Energy use and its forecast")
    reading = chart.get_by_role("status")

    for _ in range(3):
        chart.press("ArrowLeft")
    expect(reading).to_contain_text(re.compile(r"Forecast[\d.]+\skWh.*Used[\d.]+\skWh"))
    for _ in range(5):
        chart.press("ArrowRight")
    expect(reading).to_contain_text(re.compile(r"Price€[\d.]+/kWh"))
    expect(reading).not_to_contain_text("Used")


def test_nothing_is_loaded_from_outside(home, home_card, room_card, requests):
    for card in (home_card, room_card):
        expect(card.locator(".chart")).to_be_visible()

    assert [url for url in requests if not url.startswith((home.url, "data:", "blob:"))] == []


def test_the_room_card_shows_the_plan_and_the_learned_week(room_card):
    expect(room_card.get_by_role("listitem")).to_contain_text(
        ["Measured", "Setpoint", "Wish", "Price", "At home"]
    )
    expect(
        room_card.get_by_role("img", name=re.compile(r"^Thu: .*Asleep.*Awake.*Away.*Awake"))
    ).to_be_visible()
    expect(room_card).to_contain_text("Only watching")


def test_warmer_reaches_the_thermostat_and_resume_ends_the_hold(home, room_card):
    room_card.get_by_role("button", name="Control").click()
    expect(room_card.get_by_role("button", name="Control")).to_have_attribute("aria-pressed", "true")
    wanted = attribute(home, ROOM, "temperature") + 1

    for way in ("Warmer", "Warmer", "Warmer", "Cooler"):
        room_card.get_by_role("button", name=way).click()

    expect(room_card).to_contain_text(re.compile(r"Keeping your setting until \d\d:\d\d"))
    wait_for(
        lambda: attribute(home, "climate.living_room_thermostat", "temperature") == wanted, "the setpoint"
    )
    room_card.get_by_role("button", name="Resume").click()
    expect(room_card).not_to_contain_text("Keeping your setting")
    room_card.get_by_role("button", name="Watch").click()
    wait_for(lambda: home.client.state("select.living_room_mode")["state"] == "watch", "Watch mode")


def test_a_wish_is_pinned_and_released(home, room_card):
    def wish():
        return home.client.ask("hearthwise.get_wishes", entity_id=ROOM)[ROOM]["wishes"]["asleep"]

    learned = wish()["temperature"]
    chip, choice = (
        room_card.get_by_role("button", name="Asleep"),
        room_card.get_by_role("group", name="Asleep"),
    )
    chip.click()
    choice.get_by_role("button", name="Warmer").click()
    choice.get_by_role("button", name="Pin").click()
    expect(chip).to_have_accessible_name(re.compile("Pinned"))
    assert wish() == {"temperature": round(2 * learned) / 2 + 0.5, "pinned": True}

    chip.click()
    choice.get_by_role("button", name="Unpin").click()
    expect(chip).not_to_have_accessible_name(re.compile("Pinned"))
    assert not wish()["pinned"]


def test_forgetting_asks_first(home, room_card):
    calls = "window.actions.filter((action) => action == 'forget_wish').length"
    room_card.evaluate(
        """async (card) => {
          window.actions = [];
          const note = ({ data }) => actions.push(data.service);
          await card.hass.connection.subscribeEvents(note, "call_service");
        }"""
    )
    room_card.get_by_role("button", name="Forget").click()
    room_card.get_by_role("button", name="Cancel").click()
    room_card.get_by_role("button", name="Forget").click()
    expect(room_card.get_by_role("alert")).to_be_visible()
    assert room_card.page.evaluate(calls) == 0

    room_card.get_by_role("button", name="Forget").click()
    room_card.page.wait_for_function(f"{calls} == 1")


def test_every_language_has_every_text(home, page):
    (resource,) = home.client.command("lovelace/resources")

    def placeholders(language):
        module = resource["url"].replace("cards.js", f"languages/{language}.js")
        texts = page.evaluate("async (url) => (await import(url)).default", module)
        return {key: sorted(re.findall(r"{\w+}", text)) for key, text in texts.items()}

    assert placeholders("de") == placeholders("fr") == placeholders("nl") == placeholders("en")


def test_a_title_stays_text_and_a_wrong_entity_is_explained(home, page):
    cards = page.locator("hui-view hearthwise-room-card")

    expect(cards.nth(1).get_by_role("heading")).to_have_text([MARKUP])
    expect(cards.nth(2)).to_contain_text("choose an entity of a Hearthwise room")


@pytest.mark.parametrize(
    ("language", "heading"), [("de", "Gelernte Woche"), ("fr", "Semaine apprise"), ("nl", "Geleerde week")]
)
def test_a_phone_fits_each_language(home, page, room_card, language, heading):
    page.set_viewport_size({"width": 360, "height": 740})
    set_profile(home, language=language)
    try:
        expect(room_card).to_contain_text(heading)
        expect(room_card).to_contain_text(re.compile(r"\d\d,\d\s°C"))
        fits = "(contents) => contents.every((one) => one.scrollWidth <= one.clientWidth)"
        contents = page.locator("hui-view :is(hearthwise-home-card, hearthwise-room-card)").locator(
            ".content"
        )
        wait_for(lambda: contents.evaluate_all(fits), "the cards to fit", timeout=20)
    finally:
        set_profile(home)
        page.set_viewport_size({"width": 1400, "height": 1100})
        expect(room_card).to_contain_text("Learned week")


def test_the_cards_follow_the_clock_and_units(home, room_card):
    set_profile(home, time_format="12")
    home.client.command("config/core/update", unit_system="us_customary")
    try:
        expect(room_card.locator(".week")).to_contain_text(re.compile(r"6\sPM"))
        expect(room_card.get_by_role("button", name="Awake")).to_contain_text(re.compile(r"[67]\d\.\d\s°F"))
    finally:
        set_profile(home)
        home.client.command("config/core/update", unit_system="metric")


@pytest.mark.parametrize(("card", "saved"), [("home", {}), ("room", {"entity": ROOM})])
def test_a_card_is_added_with_its_visual_editor(home, page, card, saved):
    path = f"new-{card}"
    add_dashboard(home.client, [view("New", [])], path)
    visit(page, f"{home.url}/{path}?edit=1")
    page.get_by_role("button", name="Add card").click()
    page.get_by_role("tab", name="By card").click()
    page.locator("hui-card-picker input").fill("Hearthwise")
    page.locator("hui-card-picker .card", has_text=f"Hearthwise {card}").locator(".overlay").click()

    editor = page.locator("hui-dialog-edit-card")
    editor.get_by_role("textbox", name="Title").fill("Upstairs")
    expect(editor.locator(f"hearthwise-{card}-card").get_by_role("heading", name="Upstairs")).to_be_visible()
    editor.get_by_role("button", name="Save").click()
    expect(editor.get_by_role("button", name="Save")).to_be_hidden()

    def cards():
        return home.client.command("lovelace/config", url_path=path)["views"][0]["sections"][0]["cards"]

    assert wait_for(cards, "the card") == [
        {"type": f"custom:hearthwise-{card}-card", "name": "Upstairs", **saved}
    ]
    visit(page, f"{home.url}/our-cards")


def test_a_room_without_a_thermostat_shows_its_mode_and_its_lights(home, page):
    client, flow = home.client, "config/config_entries/subentries/flow"
    entry_id = client.command("config_entries/get", domain="hearthwise")[0]["entry_id"]
    (room,) = client.command("config_entries/subentries/list", entry_id=entry_id)
    form = client.rest("POST", flow, json={"handler": [entry_id, "room"], "subentry_id": room["subentry_id"]})
    (devices,) = (section["schema"] for section in form["data_schema"] if section["name"] == "devices")
    kept = {one["name"]: one["description"]["suggested_value"] or [] for one in devices} | {"thermostats": []}
    client.rest("POST", f"{flow}/{form['flow_id']}", json={"name": "Living room", "devices": kept})
    card = {"type": "custom:hearthwise-room-card", "entity": "select.living_room_mode"}
    add_dashboard(home.client, [view("Unheated", [card])], "no-thermostat")
    visit(page, f"{home.url}/no-thermostat")
    shown = page.locator("hui-view hearthwise-room-card")

    expect(shown).to_contain_text("Only watching")
    shown.get_by_role("button", name="Control").click()
    expect(shown).not_to_contain_text("Only watching")
    shown.get_by_role("button", name="Lights").click()
    expect(page.get_by_role("button", name="Close")).to_be_visible()
