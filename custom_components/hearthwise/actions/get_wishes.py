"""Return the week that a room has learned."""

from typing import Any

from homeassistant.const import WEEKDAYS, UnitOfTemperature
from homeassistant.core import HomeAssistant, ServiceCall, SupportsResponse, callback
from homeassistant.util.unit_conversion import TemperatureDeltaConverter

from ..climate import RoomClimate
from ..core.control.states import State
from ..home.temperatures import shown_temperature
from .room_climate import MODE, register_for_rooms, way_of


@callback
def register(hass: HomeAssistant) -> None:
    register_for_rooms(hass, "get_wishes", _get_wishes, MODE, SupportsResponse.ONLY)


async def _get_wishes(room: RoomClimate, call: ServiceCall) -> dict[str, Any]:
    hass, way, unit = call.hass, way_of(room, call), call.hass.config.units.temperature_unit
    week = await room.task.async_consult(lambda advisor: advisor.week(way))
    degrees_per_kelvin = TemperatureDeltaConverter.convert(1, UnitOfTemperature.KELVIN, unit)
    return {
        "mode": way.name.lower(),
        "unit": unit,
        "wishes": {
            state.name.lower(): {
                "temperature": shown_temperature(hass, level),
                "pinned": state in week.pinned,
            }
            for state, level in week.levels.items()
        },
        # Each list has a value for each half-hour from local midnight.
        "week": {
            name: {
                "wish": [shown_temperature(hass, wish) for wish in week.wish[day].tolist()],
                "uncertainty": (degrees_per_kelvin * week.spread[day]).round(1).tolist(),
                "state": [State(state).name.lower() for state in week.state[day].tolist()],
                "presence": week.presence[day].round(2).tolist(),
            }
            for day, name in enumerate(WEEKDAYS)
        },
    }
