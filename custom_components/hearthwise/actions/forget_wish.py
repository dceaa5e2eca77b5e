"""Release one pinned wish, or forget the wishes that a room has learned."""

import time

import probatio
from homeassistant.core import HomeAssistant, ServiceCall, callback

from ..climate import RoomClimate
from .room_climate import MODE, STATE, register_for_rooms, way_of

_SCHEMA = {probatio.Optional("state"): STATE, **MODE}


@callback
def register(hass: HomeAssistant) -> None:
    register_for_rooms(hass, "forget_wish", _forget_wish, _SCHEMA)


async def _forget_wish(room: RoomClimate, call: ServiceCall) -> None:
    if (state := call.data.get("state")) is None:
        await room.task.async_teach(lambda advisor: advisor.forget(time.time()))
    else:
        way = way_of(room, call)
        await room.task.async_teach(lambda advisor: advisor.pin(way, state, None))
