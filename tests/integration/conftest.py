"""Every integration test gets a real recorder and a configuration folder of its own."""

import logging

import pytest

# The test plugin logs every SQL statement, which takes longer than running it.
for name in ("sqlalchemy.engine", "homeassistant.components.recorder"):
    logging.getLogger(name).setLevel(logging.WARNING)


@pytest.fixture
def hass_config_dir(tmp_path):
    return str(tmp_path)


@pytest.fixture(autouse=True)
async def home_assistant(recorder_mock, enable_custom_integrations, hass, caplog):
    # Debug mode takes a stack trace for every callback, which doubles the time of simulated days.
    hass.loop.set_debug(False)
    await hass.config.async_update(time_zone="Europe/Berlin", latitude=52.5, longitude=13.4)
    yield
    crashes = [
        record.getMessage()
        for record in caplog.get_records("call")
        if record.exc_info and record.msg.startswith(("The %s task", "The %s job"))
    ]
    assert not crashes
