"""Set Hearthwise up as its owner would: through the config flow, accepting what each form suggests."""

from collections.abc import Mapping
from functools import partial
from typing import Any

from .home import PRICE
from .instance import ApiError, Client, wait_for

_HOME_FLOW = "config/config_entries/flow"
_ROOM_FLOW = "config/config_entries/subentries/flow"


def set_up_hearthwise(client: Client, **answers: Any) -> str:
    """Add the home, and a room for each area. Return the entry's id once every room is running."""
    entry_id = add_home(client, **answers)
    wait_until_running(client, add_rooms(client, entry_id))
    return entry_id


def add_home(client: Client, **answers: Any) -> str:
    form = client.rest("POST", _HOME_FLOW, json={"handler": "hearthwise"})
    return str(_submit(client, _HOME_FLOW, form, price_entities=[PRICE], **answers)["result"]["entry_id"])


def add_rooms(client: Client, entry_id: str) -> list[str]:
    """Add a room for each area, and return the areas' ids."""
    areas = [area["area_id"] for area in client.command("config/area_registry/list")]
    for area in areas:
        form = client.rest("POST", _ROOM_FLOW, json={"handler": [entry_id, "room"]})
        form = _submit(client, _ROOM_FLOW, form, area=area)
        _submit(client, _ROOM_FLOW, form, power_sensor=f"sensor.{area}_heater_power")
    return areas


def wait_until_running(client: Client, rooms: list[str]) -> None:
    """Wait for the energy forecast, and for a plan in each room."""

    def shows(command: str, part: str, **fields: str) -> bool:
        try:
            return bool(client.command(command, **fields).get(part))
        except ApiError:
            return False  # it reloads whenever a room is added

    for room in reversed(rooms):
        has_plan = partial(shows, "hearthwise/room_card", "week", entity_id=f"climate.{room}")
        wait_for(has_plan, f"a plan for {room}", timeout=600)
    wait_for(partial(shows, "hearthwise/home_card", "forecast"), "the energy forecast", timeout=600)


def _submit(client: Client, flow: str, form: Mapping[str, Any], **answers: Any) -> Any:
    result = client.rest("POST", f"{flow}/{form['flow_id']}", json=_filled(form["data_schema"], answers))
    if result.get("errors") or result["type"] == "abort":
        raise ApiError(f"The form was refused: {result.get('errors') or result['reason']}")
    return result


def _filled(fields: list[dict[str, Any]], answers: Mapping[str, Any]) -> dict[str, Any]:
    values = {
        field["name"]: _filled(field["schema"], answers)
        if "schema" in field
        else answers.get(field["name"], field.get("description", {}).get("suggested_value"))
        for field in fields
    }
    return {name: value for name, value in values.items() if value is not None}
