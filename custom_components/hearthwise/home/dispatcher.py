"""The only code that calls a device's actions."""

import asyncio
import time
from datetime import datetime
from typing import Any

from homeassistant.config_entries import ConfigEntry
from homeassistant.const import ATTR_ENTITY_ID, STATE_UNAVAILABLE
from homeassistant.core import CALLBACK_TYPE, Context, HassJob, HomeAssistant, callback
from homeassistant.exceptions import HomeAssistantError
from homeassistant.helpers.event import async_call_later

from ..const import CONF_POWER_CAP, DOMAIN, LOGGER
from ..core.control.authorship import Origin
from ..core.control.commands import Command
from ..core.control.scheduler import Scheduler
from ..runtime.issues import set_issue
from .origins import Origins

_CALL_TIMEOUT = 60
_STOP_TIMEOUT = 10
_FAILURES_TO_REPORT = 3


class Dispatcher:
    """Runs the scheduler against Home Assistant. Each device has its own task, so none delays another."""

    def __init__(self, hass: HomeAssistant, entry: ConfigEntry, stored: dict[str, Any] | None) -> None:
        self._hass = hass
        self.scheduler = Scheduler({**entry.data, **entry.options}.get(CONF_POWER_CAP), stored)
        self._origins = Origins(hass)
        self._calls: dict[str, asyncio.Task[None]] = {}
        self._errors: dict[str, str] = {}
        self._wake_job = HassJob(self._wake, "hearthwise dispatcher", cancel_on_shutdown=True)
        self._cancel_wake: CALLBACK_TYPE | None = None
        self._stopped = False

    async def async_load(self) -> None:
        await self._origins.async_load()

    def stored(self) -> dict[str, Any]:
        return self.scheduler.stored()

    def origin(self, context: Context) -> Origin:
        return self._origins.of(context)

    @callback
    def submit(self, *commands: Command) -> None:
        """Queue commands. Any that may go now have been called by the time this returns."""
        now = time.time()
        for command in commands:
            self.scheduler.submit(command, now)
        self.send_due()

    async def async_request(self, *commands: Command) -> None:
        """Send what a person asked for, and raise if a device refuses it."""
        self.submit(*commands)
        devices = [command.device for command in commands]
        while calls := [self._calls[device] for device in devices if device in self._calls]:
            await asyncio.wait(calls)
        for device in devices:
            if device in self._errors:
                raise HomeAssistantError(
                    translation_domain=DOMAIN,
                    translation_key="device_failed",
                    translation_placeholders={"entity_id": device, "error": self._errors[device]},
                )

    @callback
    def send_due(self) -> None:
        """Make the calls that the scheduler allows now, and wake when it will allow the next."""
        if self._stopped:
            return
        for command in self.scheduler.take(time.time()):
            call = self._hass.async_create_background_task(
                self._call(command), f"hearthwise {command.device}"
            )
            if not call.done():
                self._calls[command.device] = call
        self._sleep()
        if (due := self.scheduler.next_due(now := time.time())) is not None:
            self._cancel_wake = async_call_later(self._hass, due - now, self._wake_job)

    async def async_stop(self) -> None:
        """Let the calls under way finish, a room's handing back among them, and drop the rest."""
        try:
            async with asyncio.timeout(_STOP_TIMEOUT):
                while self._calls:
                    await asyncio.wait(self._calls.values())
        except TimeoutError:
            LOGGER.debug("Not waiting any longer for %s", ", ".join(self._calls))
        self._stopped = True
        self._sleep()
        self._origins.stop()
        for call in self._calls.values():
            call.cancel()

    def _sleep(self) -> None:
        if self._cancel_wake:
            self._cancel_wake()
            self._cancel_wake = None

    @callback
    def _wake(self, _now: datetime) -> None:
        self._cancel_wake = None
        self.send_due()

    async def _call(self, command: Command) -> None:
        error = await self._attempt(command)
        if self._calls.get(command.device) is asyncio.current_task():
            del self._calls[command.device]
        self.scheduler.finish(command, error is None, time.time())
        self._report(command.device, error)
        self.send_due()

    async def _attempt(self, command: Command) -> str | None:
        """Make one call. Return what went wrong, if anything."""
        state = self._hass.states.get(command.device)
        if state is None or state.state == STATE_UNAVAILABLE:
            # Home Assistant would skip the entity and report success.
            return STATE_UNAVAILABLE
        domain, action = command.action.split(".")
        data = {**command.data, ATTR_ENTITY_ID: command.device}
        try:
            async with asyncio.timeout(_CALL_TIMEOUT):
                await self._hass.services.async_call(
                    domain, action, data, blocking=True, context=self._origins.new_context()
                )
        except Exception as error:  # another integration's code may raise anything
            return str(error) or type(error).__name__
        return None

    def _report(self, device: str, error: str | None) -> None:
        failures = self.scheduler.failures(device)
        if error is None:
            if self._errors.pop(device, None):
                LOGGER.info("%s takes commands again", device)
            set_issue(self._hass, "failing_device", None, subject=device)
            return
        self._errors[device] = error
        if failures == _FAILURES_TO_REPORT:
            LOGGER.warning("%s keeps refusing commands, and will be tried less often: %s", device, error)
        if failures >= _FAILURES_TO_REPORT:
            set_issue(self._hass, "failing_device", {"entity_id": device, "error": error}, subject=device)
