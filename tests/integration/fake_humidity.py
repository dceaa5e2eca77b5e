"""Real humidifier and switch entities that can echo late, round, fail and vanish."""

from homeassistant.components.humidifier import HumidifierAction, HumidifierEntity
from homeassistant.components.switch import SwitchEntity

from tests.integration.fake_device import FakeDevice


class FakePlug(FakeDevice, SwitchEntity):
    def __init__(self, name="plug", *, on=False):
        super().__init__(f"switch.{name}", on)


class FakeHygrostat(FakeDevice, HumidifierEntity):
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
        self.touch(target_humidity=target)

    async def async_set_humidity(self, humidity):
        self._receive(humidity, target_humidity=self.rounds_to * round(humidity / self.rounds_to))
