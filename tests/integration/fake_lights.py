"""A real light entity that can fade, echo late, round, fail and vanish."""

from homeassistant.components.light import ColorMode, LightEntity, LightEntityFeature

from tests.integration.fake_device import FakeDevice


class FakeLamp(FakeDevice, LightEntity):
    _attr_supported_features = LightEntityFeature.TRANSITION

    def __init__(self, name="lamp", *, on=False, brightness=255, dimmable=True):
        super().__init__(f"light.{name}", on)
        self._attr_brightness = brightness
        self._attr_color_mode = ColorMode.BRIGHTNESS if dimmable else ColorMode.ONOFF
        self._attr_supported_color_modes = {self._attr_color_mode}
        self.last_data, self.last_was_on = {}, on
        self.shows_fades = False  # a call shows only once its transition is over
        self.whole_percents = False

    def press(self, on, brightness=None):
        self.touch(is_on=on, brightness=brightness or self.brightness)

    async def async_turn_on(self, **data):
        brightness = data.get("brightness", self.brightness)
        if self.whole_percents:
            brightness = round(max(round(brightness / 2.55), 1) * 2.55)
        self._fade(data.get("brightness", "on"), data, is_on=True, brightness=brightness)

    async def async_turn_off(self, **data):
        self._fade("off", data, is_on=False)

    def _fade(self, what, data, **values):
        self.last_data, self.last_was_on = data, self.is_on
        self._receive(what, takes=self.shows_fades * data.get("transition", 0), **values)
