"""Real humidifier and switch entities that can echo late, round, fail and vanish."""

import time

from homeassistant.components.humidifier import HumidifierAction, HumidifierEntity
from homeassistant.components.switch import SwitchEntity
from homeassistant.core import Context, HassJob, callback
from homeassistant.exceptions import HomeAssistantError
from homeassistant.helpers.event import async_call_later
from homeassistant.setup import async_setup_component


class _FakeDevice:
    """`calls` holds the (time, what) of every call, refused or not: "on", "off" or a target."""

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
        """Switch it as a hand does. Unanswered calls are lost."""
        self._touches += 1
        self.report(is_on=on)

    def report(self, **values):
        """Show new values (is_on, available, target_humidity, current_humidity), in a new context."""
        self._store(values)
        self.async_set_context(Context())
        self.async_write_ha_state()

    async def async_turn_on(self, **_):
        self._receive("on", is_on=True)

    async def async_turn_off(self, **_):
        self._receive("off", is_on=False)

    def _receive(self, what, **values):
        self.calls.append((time.time(), what))
        if self.failing:
            raise HomeAssistantError("The cloud is down")
        if not self.echo_delay:
            self._store(values)
            self.async_write_ha_state()
            return
        touches = self._touches

        @callback
        def echo(_now):
            if touches == self._touches:
                self.report(**values)

        async_call_later(self.hass, self.echo_delay, HassJob(echo, cancel_on_shutdown=True))

    def _store(self, values):
        for name, value in values.items():
            setattr(self, f"_attr_{name}", value)


class FakePlug(_FakeDevice, SwitchEntity):
    def __init__(self, name="plug", *, on=False):
        super().__init__(f"switch.{name}", on)


class FakeHygrostat(_FakeDevice, HumidifierEntity):
    def __init__(self, name="mist", *, target=50, room=45, dries=False, on=True, limits=(30, 80), step=None):
        super().__init__(f"humidifier.{name}", on)
        self._attr_target_humidity, self._attr_current_humidity = target, room
        self._attr_min_humidity, self._attr_max_humidity = limits
        self._attr_target_humidity_step = step
        self._dries = dries
        self.rounds_to = 1  # its true step, whatever it claims

    @property
    def action(self):
        if self.current_humidity is None:
            return None
        if self._dries and self.current_humidity > self.target_humidity:
            return HumidifierAction.DRYING
        if not self._dries and self.current_humidity < self.target_humidity:
            return HumidifierAction.HUMIDIFYING
        return HumidifierAction.IDLE

    def turn_dial(self, target):
        self._touches += 1
        self.report(target_humidity=target)

    async def async_set_humidity(self, humidity):
        self._receive(humidity, target_humidity=self.rounds_to * round(humidity / self.rounds_to))
