"""Return the week that a room has learned."""

from typing import Any

from homeassistant.const import WEEKDAYS
from homeassistant.core import HomeAssistant, ServiceCall, SupportsResponse, callback

from ..climate import RoomClimate
from ..core.control.states import State
from ..home.temperatures import shown_temperature
from .room_climate import MODE, register_for_rooms, way_of


@callback
def register(hass: HomeAssistant) -> None:
    register_for_rooms(hass, "get_wishes", _get_wishes, MODE, SupportsResponse.ONLY)


async def _get_wishes(room: RoomClimate, call: ServiceCall) -> dict[str, Any]:
    hass, way = call.hass, way_of(room, call)
    week = await room.task.async_consult(lambda advisor: advisor.week(way))
    degrees_per_kelvin = hass.config.units.temperature(1, "°C") - hass.config.units.temperature(0, "°C")
    return {
        "mode": way.name.lower(),
        "unit": hass.config.units.temperature_unit,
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
