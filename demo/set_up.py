"""Set Hearthwise up as its owner would: through the config flow, accepting what each form suggests."""

from collections.abc import Mapping
from typing import Any

from .home import PRICE
from .instance import ApiError, Client, wait_for

_HOME_FLOW = "config/config_entries/flow"
_ROOM_FLOW = "config/config_entries/subentries/flow"


def set_up_hearthwise(client: Client, **answers: Any) -> str:
    """Add the home, and a room for each area. Return the entry's id once every room is running."""
    form = client.rest("POST", _HOME_FLOW, json={"handler": "hearthwise"})
    entry_id: str = _submit(client, _HOME_FLOW, form, price_entities=[PRICE], **answers)["result"]["entry_id"]
    areas = client.command("config/area_registry/list")
    for area in areas:
        form = client.rest("POST", _ROOM_FLOW, json={"handler": [entry_id, "room"]})
        form = _submit(client, _ROOM_FLOW, form, area=area["area_id"])
        _submit(client, _ROOM_FLOW, form, power_sensor=f"sensor.{area['area_id']}_heater_power")
    wait_until_running(client, [area["area_id"] for area in areas])
    return entry_id


def wait_until_running(client: Client, rooms: list[str]) -> None:
    """Wait for the energy forecast, and for a plan in each room."""

    def shows(command: str, part: str, **fields: str) -> bool:
        try:
            return bool(client.command(command, **fields).get(part))
        except ApiError:
            return False  # it reloads whenever a room is added

    for room in reversed(rooms):
        wait_for(
            lambda room=room: shows("hearthwise/room_card", "week", entity_id=f"climate.{room}"),  # type: ignore[misc]
            f"a plan for {room}",
            timeout=600,
        )
    wait_for(lambda: shows("hearthwise/home_card", "forecast"), "the energy forecast", timeout=600)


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
