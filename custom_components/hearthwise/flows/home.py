"""The home's form."""

from collections.abc import Mapping
from typing import Any

from homeassistant.core import HomeAssistant
from homeassistant.helpers import selector
from homeassistant.helpers.recorder import get_instance

from .. import const
from ..home.consumption import SIGNS, UNITS, unit_of
from .fields import Sections, entities, number
from .suggestions import own_entities

OPENED = ("energy", "household")
_PEAK = {const.CONF_PEAK_PRICE, const.CONF_PEAK_START, const.CONF_PEAK_END}
_HIGHEST_PRICE = 100_000


def home_sections(hass: HomeAssistant) -> Sections:
    ours, per_kwh = own_entities(hass), f"{hass.config.currency}/kWh"
    meters = selector.selector({"statistic": {"multiple": True}})
    price = number(0, _HIGHEST_PRICE, per_kwh)
    return {
        "energy": {const.CONF_GRID_IMPORT: meters},
        "generation": {key: meters for key in SIGNS if key != const.CONF_GRID_IMPORT},
        "household": {
            const.CONF_WEATHER: entities("weather", exclude=ours),
            const.CONF_OUTDOOR_TEMPERATURE: entities("sensor.temperature", exclude=ours),
            const.CONF_PEOPLE: entities(
                "person", "device_tracker", "binary_sensor", multiple=True, exclude=ours
            ),
            const.CONF_ALARM: entities("alarm_control_panel", exclude=ours),
        },
        "prices": {
            const.CONF_PRICE_ENTITIES: entities(
                "sensor", "event", "input_number", multiple=True, exclude=ours
            ),
            const.CONF_PRICE_SURCHARGE: number(-_HIGHEST_PRICE, _HIGHEST_PRICE, per_kwh),
            const.CONF_FLAT_PRICE: price,
            const.CONF_GAS_PRICE: price,
        },
        "peak": {
            const.CONF_PEAK_PRICE: price,
            const.CONF_PEAK_START: selector.TimeSelector(),
            const.CONF_PEAK_END: selector.TimeSelector(),
            const.CONF_PEAK_WEEKDAYS_ONLY: selector.BooleanSelector(),
        },
        "limits": {const.CONF_POWER_CAP: number(0.5, 1000, "kW")},
    }


async def async_home_error(hass: HomeAssistant, options: Mapping[str, Any]) -> tuple[str, str] | None:
    """Return the key of what is wrong, and what it is wrong about."""
    meters = [source for key in SIGNS for source in options.get(key, ())]
    for source in meters:
        if meters.count(source) > 1:
            return "meter_twice", source
        if await get_instance(hass).async_add_executor_job(unit_of, hass, source) not in UNITS:
            return "not_a_meter", source
    if meters and const.CONF_GRID_IMPORT not in options:
        return "no_grid_import", ""
    if _PEAK & options.keys() and not _PEAK | {const.CONF_FLAT_PRICE} <= options.keys():
        return "incomplete_peak", ""
    return None
