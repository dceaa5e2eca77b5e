"""End a hold, and return to the plan."""

from homeassistant.core import HomeAssistant, ServiceCall, callback

from ..climate import RoomClimate
from .room_climate import register_for_rooms


@callback
def register(hass: HomeAssistant) -> None:
    register_for_rooms(hass, "resume", _resume)


async def _resume(room: RoomClimate, call: ServiceCall) -> None:
    await room.task.async_resume()
