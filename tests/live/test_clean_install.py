"""What a stranger does: install from HACS into the newest Home Assistant, and set up in the browser."""

import json
import re
import subprocess
from contextlib import suppress
from pathlib import Path

import pytest
from playwright.sync_api import expect

from demo.dashboard import add_dashboard, view
from demo.home import furnish
from demo.instance import ApiError, wait_for
from demo.training import run_hearthwise
from tests.live.clean_environment import CHECKOUT, RELEASE, build, copy_as_hacs_does
from tests.live.pages import visit

pytestmark = pytest.mark.xdist_group("clean_install")


@pytest.fixture(scope="module")
def python(pytestconfig):
    return build(pytestconfig.cache.mkdir(f"home-assistant-{RELEASE}"))


@pytest.fixture(scope="module")
def home(tmp_path_factory, python):
    instance = furnish(tmp_path_factory.mktemp("home"), rooms=2, days=14, state_days=2, python=python)
    copy_as_hacs_does(instance.folder / "custom_components" / "hearthwise")
    return instance


def test_the_marketplace_accepts_it_and_no_training_package_is_there(python, home):
    installed = home.folder / "custom_components" / "hearthwise"
    check = [
        python,
        "-P",
        Path(__file__).with_name("marketplace_check.py"),
        CHECKOUT / "hacs.json",
        installed,
    ]

    assert json.loads(subprocess.check_output(check)) == []
    assert (installed / "brand" / "icon.png").is_file()


def test_it_is_set_up_used_and_removed_in_the_browser(home, page):
    with home:
        assert home.client.command("get_config")["version"] == RELEASE
        add_the_home(home, page)
        add_a_room(page, "Living room")
        wait_for(lambda: home.client.state("climate.living_room"), "the room's climate entity")
        open_the_integration(home, page)
        page.get_by_role("button", name="Add room").click()
        add_a_room(page, "Bedroom")
        wait_for(lambda: home.client.state("climate.bedroom"), "the second room's climate entity")
        open_the_integration(home, page)
        set_a_fixed_price(home, page)
        upload_a_model(home, page)
        see_the_cards(home, page)
        remove_it(home, page)
    assert home.complaints() == []


def dialog_of(page):
    return page.locator("dialog-data-entry-flow")


def open_the_integration(home, page):
    """On a busy machine the page has been seen without its buttons, so load it until they are there."""

    def opened():
        visit(page, f"{home.url}/config/integrations/integration/hearthwise")
        with suppress(AssertionError):
            expect(page.get_by_role("button", name="Add room")).to_be_visible(timeout=15_000)
            return True

    wait_for(opened, "the integration's page")


def choose_from_the_menu(page, item):
    entry = page.locator("ha-config-entry-row")
    entry.get_by_role("button", name="Menu").first.click()
    page.get_by_role("menuitem", name=item).first.click()


def add_the_home(home, page):
    page.goto(home.address("config/integrations/dashboard"))
    page.get_by_role("button", name="Add integration").click()
    page.locator("dialog-add-integration input").first.fill("Hearthwise")
    page.locator("dialog-add-integration").get_by_text("Hearthwise", exact=True).click()
    dialog = dialog_of(page)
    for suggested in ("Energy meter", "Outdoors", "Resident 1"):
        expect(dialog.get_by_text(suggested, exact=True)).to_be_visible()
    dialog.get_by_role("button", name="Submit").click()


def add_a_room(page, area):
    dialog = dialog_of(page)
    expect(dialog.get_by_text("Pick an area")).to_be_visible()
    dialog.get_by_role("button", name="Area").click()
    page.locator("ha-picker-combo-box").get_by_text(area, exact=True).click()
    dialog.get_by_role("button", name="Next").click()
    for suggested in ("thermostat", "lamp", "temperature", "motion"):
        expect(
            dialog.get_by_text(re.compile(f"^({area} )?{suggested}$", re.IGNORECASE)).first
        ).to_be_visible()
    dialog.get_by_role("button", name="Submit").click()
    dialog.get_by_role("button", name="Finish").click()


def set_a_fixed_price(home, page):
    choose_from_the_menu(page, "Reconfigure")
    dialog = dialog_of(page)
    dialog.get_by_text("Prices", exact=True).click()
    dialog.get_by_role("spinbutton", name="Fixed price").fill("0.31")
    dialog.get_by_role("button", name="Submit").click()
    dialog.get_by_role("button", name="Close").last.click()

    def prices():
        with suppress(ApiError):  # while it reloads
            return home.client.command("hearthwise/home_card")["price"]

    assert 0.31 in wait_for(prices, "the fixed price")["values"]


def upload_a_model(home, page):
    model = home.folder / "home.hearthwise"
    page.get_by_role("button", name="Configure").click()
    dialog = dialog_of(page)
    with page.expect_download() as download:
        dialog.get_by_role("link", name="download").click()
    history = home.folder / download.value.suggested_filename
    download.value.save_as(history)
    run_hearthwise(home, "train", history, "--effort", "none", "--target", "energy", "--out", model)

    def upload(name, content):
        with page.expect_response("**/api/file_upload"):
            file = {"name": name, "mimeType": "application/octet-stream", "buffer": content}
            dialog.locator("input[type=file]").set_input_files(file)
        expect(dialog.get_by_text(name)).to_be_visible()
        dialog.get_by_role("button", name="Submit").click()

    upload("cut-short.hearthwise", model.read_bytes()[:100])
    expect(dialog.get_by_text("The model file is damaged")).to_be_visible()
    upload("whole.hearthwise", model.read_bytes())
    expect(dialog.get_by_text("The model is installed for energy")).to_be_visible()


def see_the_cards(home, page):
    cards = [
        {"type": "custom:hearthwise-home-card"},
        {"type": "custom:hearthwise-room-card", "entity": "climate.bedroom"},
    ]
    add_dashboard(home.client, [view("Cards", cards)], "our-cards")
    visit(page, f"{home.url}/our-cards")
    for card in ("home", "room"):
        expect(page.locator(f"hearthwise-{card}-card .chart")).to_be_visible()


def remove_it(home, page):
    open_the_integration(home, page)
    choose_from_the_menu(page, "Delete")
    page.locator("dialog-box").get_by_role("button", name="Delete").click()
    wait_for(lambda: not home.client.command("lovelace/resources"), "the cards' resource to go")
    assert home.client.state("climate.living_room") is None
    assert not (home.folder / "hearthwise").exists()
