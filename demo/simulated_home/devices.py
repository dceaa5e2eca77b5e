"""The simulated devices that take commands."""

from typing import Any

from homeassistant.components.alarm_control_panel import AlarmControlPanelEntity
from homeassistant.components.alarm_control_panel.const import (
    AlarmControlPanelEntityFeature,
    AlarmControlPanelState,
)
from homeassistant.components.climate import ClimateEntity
from homeassistant.components.climate.const import ClimateEntityFeature, HVACAction, HVACMode
from homeassistant.components.humidifier import HumidifierDeviceClass, HumidifierEntity
from homeassistant.components.humidifier.const import HumidifierAction
from homeassistant.components.light import LightEntity
from homeassistant.components.light.const import ColorMode
from homeassistant.const import UnitOfTemperature

from .entity import SimulatedEntity
from .house import House, Room


class RoomDevice(SimulatedEntity):
    def __init__(self, domain: str, name: str, room: Room) -> None:
        super().__init__(domain, name, room)
        self.room = room

    def _set(self, **settings: Any) -> None:
        vars(self.room).update(settings)
        self.room.regulate()
        self.async_write_ha_state()


class Thermostat(RoomDevice, ClimateEntity):
    _attr_supported_features = (
        ClimateEntityFeature.TARGET_TEMPERATURE | ClimateEntityFeature.TURN_ON | ClimateEntityFeature.TURN_OFF
    )
    _attr_temperature_unit = UnitOfTemperature.CELSIUS
    _attr_target_temperature_step = 0.5

    def __init__(self, room: Room) -> None:
        super().__init__("climate", "thermostat", room)
        self._attr_hvac_modes = [HVACMode.HEAT, HVACMode.OFF]

    @property
    def hvac_mode(self) -> HVACMode:
        return HVACMode.HEAT if self.room.heating_on else HVACMode.OFF

    @property
    def hvac_action(self) -> HVACAction:
        if not self.room.heating_on:
            return HVACAction.OFF
        return HVACAction.HEATING if self.room.heating else HVACAction.IDLE

    @property
    def current_temperature(self) -> float:
        return self.room.temperature

    @property
    def target_temperature(self) -> float:
        return self.room.setpoint

    async def async_set_temperature(self, **kwargs: Any) -> None:
        self._set(setpoint=kwargs["temperature"])

    async def async_set_hvac_mode(self, hvac_mode: HVACMode) -> None:
        self._set(heating_on=hvac_mode == HVACMode.HEAT)


class Lamp(RoomDevice, LightEntity):
    def __init__(self, room: Room) -> None:
        super().__init__("light", "lamp", room)
        self._attr_color_mode = ColorMode.BRIGHTNESS if room.kind.dimmable else ColorMode.ONOFF
        self._attr_supported_color_modes = {self._attr_color_mode}

    @property
    def is_on(self) -> bool:
        return self.room.light_on

    @property
    def brightness(self) -> int:
        return self.room.brightness

    async def async_turn_on(self, **kwargs: Any) -> None:
        self._set(light_on=True, brightness=kwargs.get("brightness", self.room.brightness))

    async def async_turn_off(self, **kwargs: Any) -> None:
        self._set(light_on=False)


class Hygrostat(RoomDevice, HumidifierEntity):
    def __init__(self, room: Room, kind: str) -> None:
        super().__init__("humidifier", f"portable {kind}", room)
        self._attr_device_class = HumidifierDeviceClass(kind)
        self._working = HumidifierAction.HUMIDIFYING if kind == "humidifier" else HumidifierAction.DRYING

    @property
    def is_on(self) -> bool:
        return self.room.moisture_on

    @property
    def action(self) -> HumidifierAction:
        return self._working if self.room.moisture_running else HumidifierAction.IDLE

    @property
    def current_humidity(self) -> int:
        return round(self.room.humidity)

    @property
    def target_humidity(self) -> float:
        return self.room.wanted_humidity

    async def async_set_humidity(self, humidity: int) -> None:
        self._set(wanted_humidity=humidity)

    async def async_turn_on(self, **kwargs: Any) -> None:
        self._set(moisture_on=True)

    async def async_turn_off(self, **kwargs: Any) -> None:
        self._set(moisture_on=False)


class AlarmPanel(SimulatedEntity, AlarmControlPanelEntity):
    _attr_code_arm_required = False
    _attr_supported_features = (
        AlarmControlPanelEntityFeature.ARM_AWAY | AlarmControlPanelEntityFeature.ARM_NIGHT
    )

    def __init__(self, house: House) -> None:
        super().__init__("alarm_control_panel", "Alarm")
        self._house = house

    @property
    def alarm_state(self) -> AlarmControlPanelState:
        return AlarmControlPanelState(self._house.alarm)

    async def async_alarm_disarm(self, code: str | None = None) -> None:
        self._set(AlarmControlPanelState.DISARMED)

    async def async_alarm_arm_away(self, code: str | None = None) -> None:
        self._set(AlarmControlPanelState.ARMED_AWAY)

    async def async_alarm_arm_night(self, code: str | None = None) -> None:
        self._set(AlarmControlPanelState.ARMED_NIGHT)

    def _set(self, state: AlarmControlPanelState) -> None:
        self._house.alarm = state
        self.async_write_ha_state()
