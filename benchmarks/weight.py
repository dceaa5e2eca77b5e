"""What Hearthwise costs a real Home Assistant, in a simulated home with a year of journal.

python -m benchmarks.weight [ROOMS ...]
"""

import argparse
import sqlite3
import statistics
import tempfile
import time
from collections.abc import Callable
from contextlib import closing
from functools import partial
from pathlib import Path
from typing import Any

from rich import box
from rich.console import Console
from rich.table import Table

from benchmarks.weight_home import prepare
from demo.dashboard import add_dashboard, view
from demo.instance import Client, Instance
from demo.instance.browser import CHROMIUM, chromium
from demo.training import run_hearthwise

type Figures = dict[str, float]

ROOM = {"entity_id": "climate.living_room"}
_QUICK_ENERGY = ("--target", "energy", "--effort", "quick")
CARDS = {
    "home": {"type": "custom:hearthwise-home-card"},
    "room": {"type": "custom:hearthwise-room-card", "entity": ROOM["entity_id"]},
}
# From adding the element to a dashboard until its chart is painted, so with the request for its data.
DRAW_A_CARD = """async (config) => {
  const card = document.createElement(config.type.replace("custom:", ""));
  const frame = () => new Promise(requestAnimationFrame);
  const start = performance.now();
  card.style.width = "400px";
  card.setConfig(config);
  card.hass = document.querySelector("home-assistant").hass;
  document.body.prepend(card);
  while (!card.shadowRoot.querySelector(".chart")) await frame();
  await frame();
  const spent = performance.now() - start;
  card.remove();
  return spent;
}"""


def measure(folder: Path, rooms: int) -> Figures:
    instance, areas = prepare(folder, rooms)
    with instance:
        client = instance.client
        phases: dict[str, Any] = {}

        def phase(label: str, name: str) -> Any:
            phases[label] = client.command("weight_probe", phase=name)
            return phases[label]

        idle, imports = phase("idle", "hour"), phase("imports", "imports")
        phase("enabling", "enable")
        set_up, first = phase("set-up", "set_up"), phase("first plans", "settle")
        modes = [f"select.{area}_mode" for area in areas]
        client.act("select.select_option", entity_id=modes, option="control")
        phase("taking control", "settle")
        rows = recorded_rows(instance)
        hour = phase("hour", "hour")
        figures = {
            "Imports, s": imports["wall"],
            "Set-up after imports, s": set_up["wall"],
            "Set-up after imports, s of CPU": set_up["cpu"],
            "Then until every forecast and plan is there, s": first["wall"],
            "Then until every forecast and plan is there, s of CPU": first["cpu"],
            "Memory for imports, MB": (imports["memory"] - idle["memory"]) / 1e6,
            "Memory in all, after an hour, MB": (hour["memory"] - idle["memory"]) / 1e6,
            "Average CPU in Control, % of a core": (hour["cpu"] - idle["cpu"]) / 36,
            "Recorder rows in that hour": recorded_rows(instance) - rows,
            "Largest recorded attributes, bytes": largest_attributes(instance),
            "Journal, MB": sum(one.stat().st_size for one in (folder / "hearthwise").iterdir()) / 1e6,
        }
        figures |= time_cards(instance) | time_commands(instance) | time_actions(client, folder)
        phase("cards and actions", "settle")
        callbacks = [
            (seconds, label, name) for label, one in phases.items() for name, seconds in one["callbacks"]
        ]
        for seconds, label, name in sorted(callbacks, reverse=True)[:8]:
            print(f"{rooms} rooms, {label}: {1000 * seconds:.1f} ms in {name}")
        figures["Longest callback in set-up, ms of CPU"] = 1000 * max(
            s for s, at, _ in callbacks if at == "set-up"
        )
        figures["Longest callback afterwards, ms of CPU"] = 1000 * max(
            s for s, at, _ in callbacks if at != "set-up"
        )
        figures["Longest callback in the hour, ms by the clock"] = 1000 * hour["longest_wait"]
    for complaint in instance.complaints():
        print(complaint)
    return figures


def _of_our_states(instance: Instance, selected: str) -> int:
    entities = instance.client.command("config/entity_registry/list")
    ours = {entity["entity_id"] for entity in entities if entity["platform"] == "hearthwise"}
    with closing(sqlite3.connect(instance.folder / "home-assistant_v2.db")) as database:
        database.create_function("is_ours", 1, ours.__contains__)
        query = f"""SELECT {selected} FROM states JOIN states_meta USING (metadata_id)
            JOIN state_attributes USING (attributes_id) WHERE is_ours(states_meta.entity_id)"""
        return int(database.execute(query).fetchone()[0])


recorded_rows = partial(_of_our_states, selected="count(*)")
largest_attributes = partial(_of_our_states, selected="max(length(shared_attrs))")


def timed(call: Callable[[], object], repeats: int = 1) -> float:
    """Return the median of the seconds that it takes."""
    spent = []
    for _ in range(repeats):
        start = time.perf_counter()
        call()
        spent.append(time.perf_counter() - start)
    return statistics.median(spent)


def time_cards(instance: Instance) -> Figures:
    if not CHROMIUM:
        print("No Chromium on the PATH, so the cards aren't timed")
        return {}
    add_dashboard(instance.client, [view("Empty")], "empty-dashboard")
    with chromium() as browser:
        page = browser.new_page()
        page.goto(instance.address("empty-dashboard"))
        page.wait_for_function("!!customElements.get('hearthwise-room-card')", timeout=120_000)
        page.wait_for_timeout(2000)  # for the rest of the dashboard
        draws = {name: [page.evaluate(DRAW_A_CARD, card) for _ in range(5)] for name, card in CARDS.items()}
    return {
        f"{name.title()} card, {when}, ms": value
        for name, times in draws.items()
        for when, value in (("first draw", times[0]), ("later draws", statistics.median(times[1:])))
    }


def time_commands(instance: Instance) -> Figures:
    model = instance.folder / "www" / "home.model"
    commands = {
        "inspect URL": ("inspect", instance.url),
        "train URL --target energy --effort quick": ("train", instance.url, *_QUICK_ENERGY, "--out", model),
        "forecast MODEL URL": ("forecast", model, instance.url),
    }
    return {
        f"`hearthwise {name}`, s": timed(partial(run_hearthwise, instance, *arguments, capture=True))
        for name, arguments in commands.items()
    }


def time_actions(client: Client, folder: Path) -> Figures:
    actions = [
        ("hearthwise.get_forecast", client.ask, {"hours": 48}),
        ("hearthwise.get_plan", client.ask, ROOM),
        ("hearthwise.get_wishes", client.ask, ROOM),
        ("climate.set_temperature", client.act, {**ROOM, "temperature": 22}),
        ("hearthwise.resume", client.act, ROOM),
        ("hearthwise.pin_wish", client.act, {**ROOM, "state": "away", "temperature": 16}),
        ("hearthwise.forget_wish", client.act, ROOM),
        ("hearthwise.load_model", client.act, {"path": str(folder / "www" / "home.model")}),
    ]
    offered = {f"hearthwise.{name}" for name in client.command("get_services")["hearthwise"]}
    if untimed := offered - {name for name, _, _ in actions}:
        print(f"Not timed: {', '.join(untimed)}")
    return {f"`{name}`, ms": 1000 * timed(partial(call, name, **data), 3) for name, call, data in actions}


def show(columns: dict[int, Figures]) -> None:
    table = Table("", *(f"{rooms} rooms" for rooms in columns), box=box.MARKDOWN)
    for name in next(iter(columns.values())):
        values = [figures[name] for figures in columns.values()]
        table.add_row(name, *(f"{value:.0f}" if value >= 10 else f"{value:.2f}" for value in values))
    Console(width=120).print(table)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("rooms", type=int, nargs="*", default=[10, 100])
    columns: dict[int, Figures] = {}
    for rooms in parser.parse_args().rooms:
        with tempfile.TemporaryDirectory() as folder:
            columns[rooms] = measure(Path(folder), rooms)
        show(columns)


if __name__ == "__main__":
    main()
