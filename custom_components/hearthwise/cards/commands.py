"""The websocket commands that feed the cards. Nothing is computed until a card asks."""

from typing import Any

import probatio
from homeassistant.auth.permissions.const import POLICY_READ
from homeassistant.components.websocket_api import async_register_command
from homeassistant.components.websocket_api.connection import ActiveConnection
from homeassistant.components.websocket_api.decorators import async_response, websocket_command
from homeassistant.core import HomeAssistant, callback
from homeassistant.exceptions import Unauthorized
from homeassistant.helpers import entity_registry as er
from homeassistant.util import dt as dt_util

from ..const import DEVICE_OPTIONS, DOMAIN
from ..runtime.home import Home
from ..tasks.climate import ClimateTask
from .home_card import async_home_card
from .room_card import async_room_card, unheated_room_card


@callback
def register_commands(hass: HomeAssistant) -> None:
    async_register_command(hass, _home_card)
    async_register_command(hass, _room_card)


@websocket_command({probatio.Required("type"): f"{DOMAIN}/home_card"})
@async_response
async def _home_card(hass: HomeAssistant, connection: ActiveConnection, message: dict[str, Any]) -> None:
    if home := _home(hass, connection, message):
        connection.send_result(message["id"], await async_home_card(home, dt_util.utcnow().timestamp()))


@websocket_command({probatio.Required("type"): f"{DOMAIN}/room_card", probatio.Required("entity_id"): str})
@async_response
async def _room_card(hass: HomeAssistant, connection: ActiveConnection, message: dict[str, Any]) -> None:
    if not (home := _home(hass, connection, message)):
        return
    entity = er.async_get(hass).async_get(message["entity_id"])
    room = home.rooms.get(entity.config_subentry_id or "") if entity else None
    now = dt_util.utcnow().timestamp()
    if room and (task := room.task(ClimateTask)):
        connection.send_result(message["id"], await async_room_card(task, now))
    elif room and any(map(room.options.get, DEVICE_OPTIONS)):
        connection.send_result(message["id"], unheated_room_card(room))
    else:
        connection.send_error(message["id"], "not_a_room", "This is no entity of a room with devices")


def _home(hass: HomeAssistant, connection: ActiveConnection, message: dict[str, Any]) -> Home | None:
    # A card shows what many entities have done, such as when people were at home.
    if not connection.user.permissions.access_all_entities(POLICY_READ):
        raise Unauthorized
    for entry in hass.config_entries.async_loaded_entries(DOMAIN):
        home: Home = entry.runtime_data
        return home
    # Not an exception, which would be logged whenever a card asks during a reload.
    connection.send_error(message["id"], "not_loaded", "Hearthwise isn't running")
    return None
