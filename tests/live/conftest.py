"""These tests talk to real processes, so they undo what the Home Assistant plugin sets up for its mock."""

import pytest
import pytest_socket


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
