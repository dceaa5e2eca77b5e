"""Climate entities as plain values. Their attributes are in Home Assistant's unit, not the device's."""

import math
from collections.abc import Iterator, Mapping, Sequence
from functools import partial
from typing import Any

from homeassistant.components.climate.const import (
    ATTR_CURRENT_TEMPERATURE,
    ATTR_HVAC_ACTION,
    ATTR_HVAC_MODES,
    ATTR_MAX_TEMP,
    ATTR_MIN_TEMP,
    ATTR_PRESET_MODE,
    ATTR_TARGET_TEMP_HIGH,
    ATTR_TARGET_TEMP_LOW,
    ATTR_TARGET_TEMP_STEP,
    ClimateEntityFeature,
    HVACAction,
    HVACMode,
)
from homeassistant.const import (
    ATTR_SUPPORTED_FEATURES,
    ATTR_TEMPERATURE,
    STATE_UNAVAILABLE,
    STATE_UNKNOWN,
    UnitOfTemperature,
)
from homeassistant.core import HomeAssistant, State

from ..core.control.climate.inputs import Direction
from ..core.control.thermostat.hindsight import OWN_TEMPERATURE, WANTED_TEMPERATURE
from ..core.control.thermostat.report import Dial, Report, Setting, leading
from ..core.history.log import Channel
from .probes import Probe
from .readings import indoors
from .values import as_number

# Someone chose these to take the thermostat out of its routine.
_PRESETS_LEFT_ALONE = ("antifreeze", "away", "boost", "frost", "holiday", "vacation")
_SCHEDULE_PRESETS = ("program", "run schedule", "schedule")
_RANGE_KEYS = {Direction.HEAT: ATTR_TARGET_TEMP_LOW, Direction.COOL: ATTR_TARGET_TEMP_HIGH}
_RUNNING = {
    HVACAction.HEATING: 1.0,
    HVACAction.PREHEATING: 1.0,
    HVACAction.DEFROSTING: 1.0,
    HVACAction.COOLING: -1.0,
}


def is_available(state: State | None) -> bool:
    return state is not None and state.state not in (STATE_UNAVAILABLE, STATE_UNKNOWN)


def read_thermostat(hass: HomeAssistant, state: State | None) -> Report | None:
    """Return None while it is unavailable, or hasn't yet said what it is set to."""
    if state is None or not is_available(state):
        return None
    dial = _dial(state, hass.config.units.temperature_unit == UnitOfTemperature.FAHRENHEIT)
    preset, ways = str(state.attributes.get(ATTR_PRESET_MODE)).lower(), _ways(state)
    left_alone = preset.startswith(_PRESETS_LEFT_ALONE)
    if len(setting := setting_in(state.attributes, ways, dial)) < len(ways) and not left_alone:
        return None
    running = _running(state)
    temperature = indoors(dial.celsius(as_number(state.attributes.get(ATTR_CURRENT_TEMPERATURE))))
    return Report(
        setting,
        temperature,
        None if math.isnan(running) else bool(running),
        dial,
        unused=_unused_end(state, ways, dial),
        preset=preset if left_alone else None,
        scheduled=state.state == HVACMode.AUTO or preset in _SCHEDULE_PRESETS,
    )


def takes_mode(state: State | None, mode: str | None) -> bool:
    """Tell whether a thermostat can change to a mode or, given None, switch itself on."""
    if state is None or not is_available(state):
        return False
    if mode is None:
        return bool(state.attributes.get(ATTR_SUPPORTED_FEATURES, 0) & ClimateEntityFeature.TURN_ON)
    return state.state != mode and mode in state.attributes.get(ATTR_HVAC_MODES, ())


def setting_in(data: Mapping[str, Any], ways: Sequence[Direction], dial: Dial) -> Setting:
    """Read the setpoints from a state's attributes, or from the data of a call."""
    as_range = len(ways) > 1 or ATTR_TEMPERATURE not in data
    keys = {way: _RANGE_KEYS[way] if as_range else ATTR_TEMPERATURE for way in ways}
    numbers = {way: as_number(data.get(key)) for way, key in keys.items()}
    return {way: dial.celsius(value) for way, value in numbers.items() if not math.isnan(value)}


def thermostat_probes(hass: HomeAssistant, entity_ids: Sequence[str], *, has_sensor: bool) -> Iterator[Probe]:
    def setpoint(way: Direction | None, state: State) -> float:
        setting = report.setting if (report := read_thermostat(hass, state)) and not report.preset else {}
        return leading(setting) if way is None else setting.get(way, math.nan)

    def temperature(state: State) -> float:
        return report.temperature if (report := read_thermostat(hass, state)) else math.nan

    yield Probe(Channel.HEAT_SETPOINT, entity_ids, partial(setpoint, Direction.HEAT), max, closing=True)
    yield Probe(Channel.COOL_SETPOINT, entity_ids, partial(setpoint, Direction.COOL), min, closing=True)
    yield Probe(WANTED_TEMPERATURE, entity_ids, partial(setpoint, None), max, closing=True)
    yield Probe(Channel.RUNNING, entity_ids, _running)
    yield Probe(OWN_TEMPERATURE if has_sensor else Channel.TEMPERATURE, entity_ids, temperature)


def _ways(state: State) -> list[Direction]:
    """Return the ways in which the mode works, leaving out modes in which a lower setpoint might cool."""
    attributes = state.attributes
    if state.state in (HVACMode.HEAT, HVACMode.COOL):
        return [Direction.HEAT if state.state == HVACMode.HEAT else Direction.COOL]
    if state.state not in (HVACMode.HEAT_COOL, HVACMode.AUTO):
        return []
    if attributes.get(ATTR_TARGET_TEMP_LOW) is not None or attributes.get(ATTR_TEMPERATURE) is None:
        return list(Direction) if ATTR_TARGET_TEMP_LOW in attributes else []
    modes = attributes.get(ATTR_HVAC_MODES) or ()
    only_heats = HVACMode.COOL not in modes and HVACMode.HEAT_COOL not in modes
    return [Direction.HEAT] if only_heats else []


def _unused_end(state: State, ways: Sequence[Direction], dial: Dial) -> Setting:
    """Some thermostats take only a range, even while they only heat or only cool."""
    if len(ways) != 1 or ATTR_TEMPERATURE in state.attributes:
        return {}
    return setting_in(state.attributes, [Direction(-ways[0])], dial)


def _dial(state: State, fahrenheit: bool) -> Dial:
    step, lowest, highest = (
        as_number(state.attributes.get(key)) for key in (ATTR_TARGET_TEMP_STEP, ATTR_MIN_TEMP, ATTR_MAX_TEMP)
    )
    usual = Dial(1.0, 45.0, 95.0, True) if fahrenheit else Dial()
    if not lowest < highest:
        lowest, highest = usual.lowest, usual.highest
    if fahrenheit:
        # The step is in the device's own unit. Limits are rounded: 32 °C shows as 90 °F, which it refuses.
        return Dial(step if step > 1 else 1.0, lowest + 0.5, highest - 0.5, True)
    return Dial(step if step > 0 else usual.step, lowest, highest)


def _running(state: State) -> float:
    if not is_available(state):
        return math.nan
    if (action := state.attributes.get(ATTR_HVAC_ACTION)) is None:
        return 0.0 if state.state == HVACMode.OFF else math.nan
    return _RUNNING.get(action, 0.0)
