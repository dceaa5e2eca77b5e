"""A real light entity that can fade, echo late, round, fail and vanish."""

import time

from homeassistant.components.light import ColorMode, LightEntity, LightEntityFeature
from homeassistant.core import Context, HassJob, callback
from homeassistant.exceptions import HomeAssistantError
from homeassistant.helpers.event import async_call_later
from homeassistant.setup import async_setup_component


class FakeLamp(LightEntity):
    """`calls` holds the (time, what) of every call, refused or not: "on", "off" or a brightness."""

    _attr_should_poll = False
    _attr_supported_features = LightEntityFeature.TRANSITION

    def __init__(self, name="lamp", *, on=False, brightness=255, dimmable=True):
        self.entity_id = f"light.{name}"
        self._attr_unique_id = self._attr_name = name
        self._attr_is_on, self._attr_brightness = on, brightness
        self._attr_color_mode = ColorMode.BRIGHTNESS if dimmable else ColorMode.ONOFF
        self._attr_supported_color_modes = {self._attr_color_mode}
        self.calls = []
        self.last_data, self.last_was_on = {}, on
        self.echo_delay = 0  # seconds until a call shows, in a new context
        self.shows_fades = False  # a call shows only once its transition is over
        self.whole_percents = False
        self.failing = False
        self._touches = 0

    async def add_to(self, hass):
        assert await async_setup_component(hass, "light", {})
        await hass.data["light"].async_add_entities([self])
        return self

    @property
    def sent(self):
        return [what for _, what in self.calls]

    def press(self, on, brightness=None):
        """Switch or dim it as a hand does. Unanswered calls are lost."""
        self._touches += 1
        self.report(is_on=on, brightness=brightness or self.brightness)

    def report(self, *, keep_context=False, **values):
        """Show new values (is_on, brightness, available), in a new context."""
        for name, value in values.items():
            setattr(self, f"_attr_{name}", value)
        if not keep_context:
            self.async_set_context(Context())
        self.async_write_ha_state()

    async def async_turn_on(self, **data):
        brightness = data.get("brightness", self.brightness)
        if self.whole_percents:
            brightness = round(max(round(brightness / 2.55), 1) * 2.55)
        self._receive(data.get("brightness", "on"), data, is_on=True, brightness=brightness)

    async def async_turn_off(self, **data):
        self._receive("off", data, is_on=False)

    def _receive(self, what, data, **values):
        self.calls.append((time.time(), what))
        self.last_data, self.last_was_on = data, self.is_on
        if self.failing:
            raise HomeAssistantError("The bridge is down")
        delay = self.echo_delay + self.shows_fades * data.get("transition", 0)
        if not delay:
            self._touches += 1
            self.report(keep_context=True, **values)
            return
        touches = self._touches

        @callback
        def echo(_now):
            if touches == self._touches:
                self.report(**values)

        async_call_later(self.hass, delay, HassJob(echo, cancel_on_shutdown=True))
