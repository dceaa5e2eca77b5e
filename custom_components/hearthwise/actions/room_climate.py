"""What the actions on a room's climate entity share."""

from collections.abc import Awaitable, Callable
from typing import Any

import probatio
from homeassistant.const import Platform
from homeassistant.core import HomeAssistant, ServiceCall, ServiceResponse, SupportsResponse
from homeassistant.helpers.service import async_register_platform_entity_service

from ..climate import RoomClimate
from ..const import DOMAIN
from ..core.control.climate.inputs import Direction
from ..core.control.states import State

MODE: dict[Any, Any] = {probatio.Optional("mode"): probatio.In([way.name.lower() for way in Direction])}
STATE = probatio.All(probatio.In([state.name.lower() for state in State]), lambda name: State[name.upper()])


def register_for_rooms(
    hass: HomeAssistant,
    name: str,
    action: Callable[[RoomClimate, ServiceCall], Awaitable[ServiceResponse]],
    schema: dict[Any, Any] | None = None,
    response: SupportsResponse = SupportsResponse.NONE,
) -> None:
    async_register_platform_entity_service(
        hass,
        DOMAIN,
        name,
        entity_domain=Platform.CLIMATE,
        func=action,
        schema=schema,
        supports_response=response,
    )


def way_of(room: RoomClimate, call: ServiceCall) -> Direction:
    """Return the way that the call names, or else the one that the room works in."""
    return Direction[call.data["mode"].upper()] if "mode" in call.data else room.task.controller.way
