"""Temperatures between the core's °C and the unit that the household uses."""

import math

from homeassistant.const import UnitOfTemperature
from homeassistant.core import HomeAssistant
from homeassistant.util.unit_conversion import TemperatureConverter


def shown_temperature(hass: HomeAssistant, celsius: float | None) -> float | None:
    if celsius is None or math.isnan(celsius):
        return None
    return round(hass.config.units.temperature(float(celsius), UnitOfTemperature.CELSIUS), 1)


def given_temperature(hass: HomeAssistant, shown: float) -> float:
    return TemperatureConverter.convert(shown, hass.config.units.temperature_unit, UnitOfTemperature.CELSIUS)
