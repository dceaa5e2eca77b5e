"""States as numbers in the core's units. Whatever is unknown reads as NaN."""

import math

from homeassistant.const import (
    ATTR_UNIT_OF_MEASUREMENT,
    STATE_HOME,
    STATE_OFF,
    STATE_ON,
    STATE_UNAVAILABLE,
    STATE_UNKNOWN,
    UnitOfEnergy,
    UnitOfPower,
    UnitOfTemperature,
)
from homeassistant.core import State
from homeassistant.util.unit_conversion import (
    BaseUnitConverter,
    EnergyConverter,
    PowerConverter,
    TemperatureConverter,
)

from .values import as_number

CORE_UNITS: dict[type[BaseUnitConverter], str] = {
    EnergyConverter: UnitOfEnergy.KILO_WATT_HOUR,
    PowerConverter: UnitOfPower.KILO_WATT,
    TemperatureConverter: UnitOfTemperature.CELSIUS,
}
_COLDEST_ROOM, _HOTTEST_ROOM = -30.0, 60.0
_CONVERSIONS = {
    unit: converter.converter_factory(unit, core_unit)
    for converter, core_unit in CORE_UNITS.items()
    for unit in converter.VALID_UNITS
}


def measurement(state: State | None) -> float:
    """Return a sensor's value. Temperature is in °C, power in kW and energy in kWh."""
    if state is None:
        return math.nan
    value = as_number(state.state)
    convert = _CONVERSIONS.get(state.attributes.get(ATTR_UNIT_OF_MEASUREMENT))
    return convert(value) if convert else value


def indoors(celsius: float) -> float:
    """Thermometers report a fault as 85, -127 or the like."""
    return celsius if _COLDEST_ROOM <= celsius <= _HOTTEST_ROOM else math.nan


def room_temperature(state: State | None) -> float:
    return indoors(measurement(state))


def is_on(state: State | None) -> float:
    return math.nan if state is None else {STATE_ON: 1.0, STATE_OFF: 0.0}.get(state.state, math.nan)


def is_home(state: State | None) -> float:
    """Read a person, a tracker or a binary sensor."""
    if state is None or state.state in (STATE_UNAVAILABLE, STATE_UNKNOWN):
        return math.nan
    return float(state.state in (STATE_HOME, STATE_ON))
