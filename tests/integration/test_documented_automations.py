"""The examples in the docs run as they are written."""

import json
import re
from pathlib import Path

import numpy as np
import pytest
import yaml
from homeassistant.setup import async_setup_component
from pytest_homeassistant_custom_component.common import async_mock_service

from tests.integration.household import set_up
from tests.integration.recordings import record_hours

PAGE = (Path(__file__).parents[2] / "docs/automations.md").read_text()
EMHASS, HEAVY_DAY, GUESTS = map(yaml.safe_load, re.findall(r"```yaml\n(.*?)```", PAGE, re.DOTALL))


async def test_emhass_gets_watts_by_timestamp(hass, aioclient_mock):
    aioclient_mock.post(EMHASS["rest_command"]["emhass_dayahead"]["url"])
    await record_hours(hass, "sensor.grid", "kW", np.full(72, 1.5))
    await set_up(hass, {"grid_import": ["sensor.grid"]})
    for domain in EMHASS:
        assert await async_setup_component(hass, domain, EMHASS)

    target = {"entity_id": "automation.plan_the_day_in_emhass"}
    await hass.services.async_call("automation", "trigger", target, blocking=True)

    watts = json.loads(aioclient_mock.mock_calls[0][2])["load_power_forecast"]
    assert list(watts.values()) == pytest.approx([1500] * 26, abs=20)
    await hass.services.async_call("automation", "turn_off", target, blocking=True)


async def test_a_heavy_day_is_announced(hass):
    await record_hours(hass, "sensor.grid", "kW", np.full(72, 1.5))
    assert await async_setup_component(hass, "automation", HEAVY_DAY)
    notices = async_mock_service(hass, "persistent_notification", "create")

    await set_up(hass, {"grid_import": ["sensor.grid"]})

    assert notices[0].data["message"].startswith("About 36 kWh")


async def test_guests_switch_the_room_to_watch(hass):
    await set_up(hass, rooms={"Guest room": {"lights": ["light.guest"]}})
    hass.states.async_set("input_boolean.guests", "on")
    assert await async_setup_component(hass, "automation", GUESTS)

    for guests, mode in (("off", "control"), ("on", "watch")):
        hass.states.async_set("input_boolean.guests", guests)
        await hass.async_block_till_done()
        assert hass.states.get("select.guest_room_mode").state == mode
