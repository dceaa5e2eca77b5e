"""Fix the temperature for being awake, asleep or away, whatever is learned."""

import probatio
from homeassistant.const import ATTR_TEMPERATURE
from homeassistant.core import HomeAssistant, ServiceCall, callback

from ..climate import RoomClimate
from ..home.temperatures import given_temperature
from .room_climate import MODE, STATE, register_for_rooms, way_of

_SCHEMA = {
    probatio.Required("state"): STATE,
    probatio.Required(ATTR_TEMPERATURE): probatio.Coerce(float),
    **MODE,
}


@callback
def register(hass: HomeAssistant) -> None:
    register_for_rooms(hass, "pin_wish", _pin_wish, _SCHEMA)


async def _pin_wish(room: RoomClimate, call: ServiceCall) -> None:
    shown, way = call.data[ATTR_TEMPERATURE], way_of(room, call)
    if not room.min_temp <= shown <= room.max_temp:
        raise room.refusal("wish_out_of_range", lowest=f"{room.min_temp:g}", highest=f"{room.max_temp:g}")
    celsius = given_temperature(call.hass, shown)
    await room.task.async_teach(lambda advisor: advisor.pin(way, call.data["state"], celsius))
