"""These tests talk to real processes, so they undo what the Home Assistant plugin sets up for its mock."""

import logging

import pytest
import pytest_socket
from playwright.sync_api import expect

from demo.instance.browser import CHROMIUM, chromium

PATIENCE_MS = 60_000

# The plugin logs every SQL statement, which would bury a failure.
logging.getLogger("sqlalchemy.engine").setLevel(logging.WARNING)


@pytest.fixture(autouse=True, scope="module")
def loopback_for_modules():
    pytest_socket.enable_socket()


@pytest.fixture(autouse=True)
def loopback(socket_enabled):
    """Let each test connect to 127.0.0.1."""


@pytest.fixture
def configure_event_loop():
    """Playwright runs an event loop of its own."""


@pytest.fixture
def enable_event_loop_debug():
    """Playwright runs an event loop of its own."""


@pytest.fixture
def verify_cleanup():
    """Connections that the tests of a module share outlive each of them."""


@pytest.fixture(scope="module")
def browser():
    if not CHROMIUM:
        pytest.skip("Neither Chromium nor Google Chrome is on the PATH")
    expect.set_options(timeout=PATIENCE_MS)
    with chromium() as browser:
        yield browser


@pytest.fixture(scope="module")
def page(browser):
    """One page for a module, since loading Home Assistant's frontend takes longer than most tests."""
    page = browser.new_page(viewport={"width": 1400, "height": 1100}, reduced_motion="reduce")
    page.set_default_timeout(PATIENCE_MS)
    return page
