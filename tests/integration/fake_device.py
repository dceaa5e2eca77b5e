"""What the fake lamps, plugs and humidifiers share: they can echo late, fail and vanish."""

import time

from homeassistant.core import Context, HassJob, callback
from homeassistant.exceptions import HomeAssistantError
from homeassistant.helpers.event import async_call_later
from homeassistant.setup import async_setup_component


class FakeDevice:
    """`calls` holds the (time, what) of every call, refused or not: "on", "off" or a number."""

    _attr_should_poll = False

    def __init__(self, entity_id, on):
        self.entity_id = entity_id
        self._attr_unique_id = self._attr_name = entity_id.split(".")[1]
        self._attr_is_on = on
        self.calls = []
        self.echo_delay = 0  # seconds until a call shows, in a new context
        self.failing = False
        self._touches = 0

    async def add_to(self, hass):
        domain = self.entity_id.split(".")[0]
        assert await async_setup_component(hass, domain, {})
        await hass.data[domain].async_add_entities([self])
        return self

    @property
    def sent(self):
        return [what for _, what in self.calls]

    def press(self, on):
        self.touch(is_on=on)

    def touch(self, **values):
        """Change it as a hand does. Unanswered calls are lost."""
        self._touches += 1
        self.report(**values)

    def report(self, *, keep_context=False, **values):
        """Show new values, such as `is_on` or `available`, in a new context."""
        for name, value in values.items():
            setattr(self, f"_attr_{name}", value)
        if not keep_context:
            self.async_set_context(Context())
        self.async_write_ha_state()

    async def async_turn_on(self, **_):
        self._receive("on", is_on=True)

    async def async_turn_off(self, **_):
        self._receive("off", is_on=False)

    def _receive(self, what, *, takes=0, **values):
        self.calls.append((time.time(), what))
        if self.failing:
            raise HomeAssistantError("The bridge is down")
        if not (delay := self.echo_delay + takes):
            self.touch(keep_context=True, **values)
            return
        touches = self._touches

        @callback
        def echo(_now):
            if touches == self._touches:
                self.report(**values)

        async_call_later(self.hass, delay, HassJob(echo, cancel_on_shutdown=True))
