"""A real climate entity with the bad habits of real ones: it can echo late, round, fail and vanish."""

import asyncio
import time
from datetime import timedelta

from homeassistant.components.climate import ClimateEntity, ClimateEntityFeature, HVACAction, HVACMode
from homeassistant.components.climate.const import DATA_COMPONENT
from homeassistant.const import UnitOfTemperature
from homeassistant.core import Context, HassJob, callback
from homeassistant.exceptions import HomeAssistantError
from homeassistant.helpers.event import async_call_later, async_track_time_interval
from homeassistant.setup import async_setup_component

SETPOINTS = {
    "temperature": "_attr_target_temperature",
    "target_temp_low": "_attr_target_temperature_low",
    "target_temp_high": "_attr_target_temperature_high",
}


class FakeThermostat(ClimateEntity):
    """Temperatures are in its own unit. `calls` holds the (time, data) of every call, refused or not."""

    _attr_should_poll = False

    def __init__(
        self,
        name="radiator",
        *,
        setpoint=20.0,
        room=20.0,
        mode="heat",
        modes=("off", "heat", "cool", "heat_cool"),
        step=0.5,
        limits=(7.0, 30.0),
        unit=UnitOfTemperature.CELSIUS,
    ):
        self.entity_id = f"climate.{name}"
        self._attr_unique_id = self._attr_name = name
        self._attr_temperature_unit = unit
        self._attr_hvac_modes = [HVACMode(one) for one in modes]
        self._attr_hvac_mode = HVACMode(mode)
        self._attr_target_temperature_step = step
        self._attr_min_temp, self._attr_max_temp = limits
        self._attr_current_temperature = room
        self._attr_target_temperature = self._attr_target_temperature_low = None
        self._attr_target_temperature_high = None
        self._attr_supported_features = (
            ClimateEntityFeature.TARGET_TEMPERATURE
            | ClimateEntityFeature.TARGET_TEMPERATURE_RANGE
            | ClimateEntityFeature.TURN_ON
            | ClimateEntityFeature.TURN_OFF
        )
        self._store(_as_data(setpoint))
        self.calls = []
        self.echo_delay = 0  # seconds until a call shows, in a new context
        self.optimistic = False  # with a delay: it also shows the value at once, as asked
        self.rounds_to = None  # its true step, whatever it claims
        self.overshoot = 0  # how far past its setpoint it goes on heating
        self.failing = False
        self.hanging = False
        self.deaf = False  # it accepts calls and does nothing
        self.polled = True  # it repeats its state every hour
        self._dial_turns = 0

    async def add_to(self, hass):
        assert await async_setup_component(hass, "climate", {})
        await hass.data[DATA_COMPONENT].async_add_entities([self])
        self.async_on_remove(
            async_track_time_interval(hass, self._poll, timedelta(hours=1), cancel_on_shutdown=True)
        )
        return self

    @property
    def setpoint(self):
        if self.target_temperature is None:
            return self.target_temperature_low, self.target_temperature_high
        return self.target_temperature

    @property
    def sent(self):
        """Each setpoint that it was sent: a number, or (low, high)."""
        return [
            data.get("temperature") or (data["target_temp_low"], data["target_temp_high"])
            for _, data in self.calls
            if SETPOINTS.keys() & data.keys()
        ]

    @property
    def hvac_action(self):
        if self.hvac_mode == HVACMode.OFF:
            return HVACAction.OFF
        low, high = self.setpoint if self.target_temperature is None else (self.setpoint, self.setpoint)
        if None in (self.current_temperature, low, high):
            return HVACAction.IDLE
        if self.hvac_mode != HVACMode.COOL and self.current_temperature < low + self.overshoot:
            return HVACAction.HEATING
        if self.hvac_mode in (HVACMode.COOL, HVACMode.HEAT_COOL) and self.current_temperature > high:
            return HVACAction.COOLING
        return HVACAction.IDLE

    def turn_dial(self, setpoint):
        """Change the setpoint as a hand or the device's schedule does. Unanswered calls are lost."""
        self._dial_turns += 1
        self.report(setpoint)

    def report(self, setpoint=None, *, room=None, mode=None, available=None):
        """Show a new state, in a new context."""
        if setpoint is not None:
            self._store(_as_data(setpoint))
        if room is not None:
            self._attr_current_temperature = room
        if mode is not None:
            self._attr_hvac_mode = HVACMode(mode)
        if available is not None:
            self._attr_available = available
        self.async_set_context(Context())
        self.async_write_ha_state()

    async def async_set_temperature(self, **kwargs):
        data = {key: value for key, value in kwargs.items() if key in SETPOINTS}
        await self._receive(data)
        if self.deaf:
            return
        step = self.rounds_to
        kept = {key: value // step * step if step else value for key, value in data.items()}
        if self.optimistic or not self.echo_delay:
            self._store(data if self.echo_delay else kept)
            self.async_write_ha_state()
        if self.echo_delay:
            dial_turns = self._dial_turns

            @callback
            def echo(_now):
                if dial_turns == self._dial_turns:
                    self._store(kept)
                    self.report()

            async_call_later(self.hass, self.echo_delay, HassJob(echo, cancel_on_shutdown=True))

    async def async_set_hvac_mode(self, hvac_mode):
        await self._receive({"hvac_mode": hvac_mode})
        self._attr_hvac_mode = hvac_mode
        self.async_write_ha_state()

    async def _receive(self, data):
        self.calls.append((time.time(), data))
        if self.hanging:
            await asyncio.Event().wait()
        if self.failing:
            raise HomeAssistantError("The cloud is down")

    def _store(self, data):
        for key, attribute in SETPOINTS.items():
            setattr(self, attribute, data.get(key))

    @callback
    def _poll(self, _now):
        if self.polled:
            self.report()


def _as_data(setpoint):
    if isinstance(setpoint, tuple):
        return {"target_temp_low": setpoint[0], "target_temp_high": setpoint[1]}
    return {"temperature": setpoint}
