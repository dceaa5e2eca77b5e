"""A custom component that measures from inside Home Assistant, and can run its clock fast."""

import asyncio
import time
from collections.abc import Awaitable
from typing import Any
from unittest.mock import patch

import probatio
import psutil
import time_machine
from aiohttp.web import WebSocketResponse
from homeassistant.components.websocket_api import async_register_command
from homeassistant.components.websocket_api.connection import ActiveConnection
from homeassistant.components.websocket_api.decorators import async_response, websocket_command
from homeassistant.core import HomeAssistant
from homeassistant.helpers import config_validation
from homeassistant.helpers.recorder import get_instance
from homeassistant.helpers.typing import ConfigType
from homeassistant.loader import async_get_integration

from .callbacks import CallbackTimer

CONFIG_SCHEMA = config_validation.empty_config_schema("weight_probe")
_JUMP = 10  # seconds


class Probe:
    """Each public method is a phase that the benchmark can ask for."""

    def __init__(self, hass: HomeAssistant) -> None:
        self._hass = hass
        self._timer = CallbackTimer()
        self._timer.install()
        self._skipped = 0.0
        self._clock = time_machine.travel(time.time()).start()
        hass.loop.time = lambda: time.monotonic() + self._skipped  # type: ignore[method-assign]
        # No client could answer a ping in time on that clock.
        WebSocketResponse._pong_not_received = lambda _: None  # type: ignore[method-assign, assignment]

    async def measure(self, phase: Awaitable[None]) -> dict[str, Any]:
        cpu, wall = time.process_time(), time.perf_counter()
        await phase
        times = {"cpu": time.process_time() - cpu, "wall": time.perf_counter() - wall}
        return times | self._timer.take() | {"memory": psutil.Process().memory_info().rss}

    async def imports(self) -> None:
        integration = await async_get_integration(self._hass, "hearthwise")
        await integration.async_get_platforms((await integration.async_get_component()).PLATFORMS)  # type: ignore[attr-defined]

    async def enable(self) -> None:
        """Enable the entry, its devices and its entities, which is Home Assistant's work, but no more."""
        entries = self._hass.config_entries
        with patch.object(entries, "async_reload"):
            await entries.async_set_disabled_by(entries.async_entries("hearthwise")[0].entry_id, None)

    async def set_up(self) -> None:
        entries = self._hass.config_entries
        await entries.async_setup(entries.async_entries("hearthwise")[0].entry_id)

    async def settle(self) -> None:
        await self._hass.async_block_till_done()
        await get_instance(self._hass).async_block_till_done()

    async def hour(self) -> None:
        """Let an hour pass: every timer fires and all its work is done, but nothing waits in between."""
        for _ in range(3600 // _JUMP):
            self._skipped += _JUMP
            self._clock.shift(_JUMP)
            await asyncio.sleep(0.001)
            await self.settle()


async def async_setup(hass: HomeAssistant, config: ConfigType) -> bool:
    probe = Probe(hass)

    @websocket_command({"type": "weight_probe", probatio.Required("phase"): str})
    @async_response
    async def run_phase(hass: HomeAssistant, connection: ActiveConnection, message: dict[str, Any]) -> None:
        connection.send_result(message["id"], await probe.measure(getattr(probe, message["phase"])()))

    async_register_command(hass, run_phase)
    return True
