"""A room's forms: pick an area, then check what was found in it."""

from collections.abc import Mapping
from typing import Any

import probatio
from homeassistant.config_entries import SOURCE_USER, ConfigSubentryFlow, SubentryFlowResult
from homeassistant.const import CONF_NAME, UnitOfTemperature
from homeassistant.core import HomeAssistant
from homeassistant.helpers import area_registry as ar
from homeassistant.helpers import selector
from homeassistant.util.unit_conversion import TemperatureConverter

from .. import const
from .fields import Sections, choice, entities, flattened, form, number
from .suggestions import own_entities, suggest_room

_HUMIDITY_DEVICES = (const.CONF_HUMIDIFIERS, const.CONF_DEHUMIDIFIERS)
_TEMPERATURES = (const.CONF_MIN_TEMPERATURE, const.CONF_MAX_TEMPERATURE)
_CELSIUS = UnitOfTemperature.CELSIUS


class RoomFlow(ConfigSubentryFlow):
    """Adds or changes a room."""

    _values: dict[str, Any]

    async def async_step_user(self, user_input: dict[str, Any] | None = None) -> SubentryFlowResult:
        if user_input is None:
            schema = probatio.Schema({probatio.Optional(const.CONF_AREA): selector.AreaSelector()})
            return self.async_show_form(step_id="user", data_schema=schema, last_step=False)
        self._values = {}
        if area := ar.async_get(self.hass).async_get_area(user_input.get(const.CONF_AREA, "")):
            self._values = suggest_room(self.hass, area, self._taken())
            self._values |= {const.CONF_AREA: area.id, CONF_NAME: area.name}
        return await self.async_step_devices()

    async def async_step_reconfigure(self, user_input: dict[str, Any] | None = None) -> SubentryFlowResult:
        room = self._get_reconfigure_subentry()
        shown = _converted(room.data, _CELSIUS, self.hass.config.units.temperature_unit, digits=1)
        self._values = shown | {CONF_NAME: room.title}
        return await self.async_step_devices()

    async def async_step_devices(self, user_input: dict[str, Any] | None = None) -> SubentryFlowResult:
        sections, error = _sections(self.hass), None
        if user_input is not None:
            area = {key: value for key, value in self._values.items() if key == const.CONF_AREA}
            options, name = flattened(sections, user_input) | area, user_input[CONF_NAME].strip()
            self._values = options | {CONF_NAME: name}
            if not (error := _error(name, options, self._taken())):
                return self._finish(
                    name, _converted(options, self.hass.config.units.temperature_unit, _CELSIUS)
                )
        name_field = probatio.Required(
            CONF_NAME, description={"suggested_value": self._values.get(CONF_NAME)}
        )
        rest = form(sections, self._values, opened=("devices", "sensors")).schema
        return self.async_show_form(
            step_id="devices",
            data_schema=probatio.Schema({name_field: selector.TextSelector(), **rest}),
            errors={"base": error[0]} if error else None,
            description_placeholders={"subject": error[1] if error else ""},
        )

    def _finish(self, name: str, options: dict[str, Any]) -> SubentryFlowResult:
        if self.source == SOURCE_USER:
            return self.async_create_entry(title=name, data=options)
        return self.async_update_and_abort(
            self._get_entry(), self._get_reconfigure_subentry(), title=name, data=options
        )

    def _taken(self) -> set[str]:
        return {
            device
            for room_id, room in self._get_entry().subentries.items()
            if room_id != self.context.get("subentry_id")
            for key in const.DEVICE_OPTIONS
            for device in room.data.get(key, ())
        }


def _sections(hass: HomeAssistant) -> Sections:
    ours, unit = own_entities(hass), hass.config.units.temperature_unit
    lowest, highest = (round(TemperatureConverter.convert(limit, _CELSIUS, unit)) for limit in (5, 35))
    motion = ("binary_sensor.motion", "binary_sensor.occupancy", "binary_sensor.presence")
    openings = ("binary_sensor.window", "binary_sensor.door", "binary_sensor.opening")
    return {
        "devices": {
            const.CONF_THERMOSTATS: entities("climate", multiple=True, exclude=ours),
            const.CONF_LIGHTS: entities("light", "switch", "group", multiple=True, exclude=ours),
            const.CONF_HUMIDIFIERS: entities("humidifier", "switch", multiple=True, exclude=ours),
            const.CONF_DEHUMIDIFIERS: entities("humidifier", "switch", multiple=True, exclude=ours),
        },
        "sensors": {
            const.CONF_TEMPERATURE_SENSOR: entities("sensor.temperature", exclude=ours),
            const.CONF_HUMIDITY_SENSOR: entities("sensor.humidity", exclude=ours),
            const.CONF_ILLUMINANCE_SENSOR: entities("sensor.illuminance", exclude=ours),
            const.CONF_MOTION_SENSORS: entities(*motion, multiple=True, exclude=ours),
            const.CONF_WINDOWS: entities(*openings, multiple=True, exclude=ours),
        },
        "heating": {
            const.CONF_HEAT_SOURCE: choice(const.CONF_HEAT_SOURCE, "electric", "heat_pump", "gas"),
            const.CONF_POWER_SENSOR: entities("sensor.power", exclude=ours),
            const.CONF_RATED_POWER: number(0.05, 100, "kW"),
        },
        "limits": {
            const.CONF_MIN_TEMPERATURE: number(lowest, highest, unit),
            const.CONF_MAX_TEMPERATURE: number(lowest, highest, unit),
            const.CONF_MIN_RUN: number(0, 120, "min", 1),
            const.CONF_MIN_REST: number(0, 120, "min", 1),
            const.CONF_DAILY_CALLS: number(10, 10_000, "/d", 1),
            const.CONF_GLAZING: choice(const.CONF_GLAZING, "single", "double", "triple"),
        },
    }


def _converted(options: Mapping[str, Any], unit: str, into: str, digits: int = 6) -> dict[str, Any]:
    return {
        key: round(TemperatureConverter.convert(value, unit, into), digits) if key in _TEMPERATURES else value
        for key, value in options.items()
    }


def _error(name: str, options: Mapping[str, Any], taken: set[str]) -> tuple[str, str] | None:
    """Return the key of what is wrong, and what it is wrong about."""
    if not name:
        return "no_name", ""
    devices = [device for key in const.DEVICE_OPTIONS for device in options.get(key, ())]
    for device in devices:
        if device in taken or devices.count(device) > 1:
            return "device_twice", device
    if not devices and const.CONF_MOTION_SENSORS not in options:
        return "empty_room", ""
    switched = [one for key in _HUMIDITY_DEVICES for one in options.get(key, ()) if one.startswith("switch.")]
    if switched and const.CONF_HUMIDITY_SENSOR not in options:
        return "no_humidity_sensor", switched[0]
    if (
        all(key in options for key in _TEMPERATURES)
        and options[_TEMPERATURES[0]] >= options[_TEMPERATURES[1]]
    ):
        return "limits_crossed", ""
    return None
