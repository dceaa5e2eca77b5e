"""The demo's dashboard."""

from typing import Any

from .instance import Client

PATH = "hearthwise-demo"


def add_dashboard(client: Client, views: list[dict[str, Any]], path: str = PATH) -> None:
    client.command("lovelace/dashboards/create", url_path=path, title="Hearthwise", icon="mdi:fireplace")
    client.command("lovelace/config/save", url_path=path, config={"views": views})


def demo_views(client: Client) -> list[dict[str, Any]]:
    """Return a view of our cards, and one of the simulated devices, to play the household with."""
    areas = client.command("config/area_registry/list")
    entities = client.command("config/entity_registry/list")
    home = [{"type": "custom:hearthwise-home-card"}]
    home += map(_tile, ("weather.outdoors", "sensor.electricity_price", "person.resident_1"))
    home.append(_tile("alarm_control_panel.alarm"))
    rooms = [
        [{"type": "custom:hearthwise-room-card", "entity": f"climate.{one['area_id']}"}] for one in areas
    ]
    devices = [
        [{"type": "heading", "heading": area["name"]}]
        + [_tile(entity["entity_id"]) for entity in entities if entity["area_id"] == area["area_id"]]
        for area in areas
    ]
    return [view("Hearthwise", home, *rooms), view("Simulated devices", *devices)]


def view(title: str, *columns: list[dict[str, Any]]) -> dict[str, Any]:
    sections = [{"type": "grid", "cards": cards} for cards in columns]
    return {"title": title, "type": "sections", "max_columns": 3, "sections": sections}


def _tile(entity_id: str) -> dict[str, Any]:
    tile: dict[str, Any] = {"type": "tile", "entity": entity_id}
    if entity_id.startswith("climate."):
        tile |= {"features": [{"type": "target-temperature"}], "grid_options": {"columns": "full"}}
    return tile
