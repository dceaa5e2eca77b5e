"""The home that the weight benchmark measures."""

import time
from pathlib import Path

import numpy as np

from custom_components.hearthwise.core.history.clock import WEEK
from custom_components.hearthwise.core.history.journal import Journal, Run
from custom_components.hearthwise.core.history.log import HOME, STEP
from demo.home import furnish
from demo.instance import Instance
from demo.set_up import add_home, add_rooms, wait_until_running

_WEEKS = 53


def prepare(folder: Path, rooms: int) -> tuple[Instance, list[str]]:
    """Return a stopped Home Assistant, with Hearthwise disabled on a year of journal, and its areas."""
    instance = furnish(folder, rooms=rooms, days=8, state_days=8, more_configuration={"weight_probe": {}})
    instance.link_component()
    instance.link_component(Path(__file__).with_name("weight_probe"))
    with instance:
        client = instance.client
        entry_id = add_home(client)

        def set_enabled(enabled: bool) -> None:
            client.command(
                "config_entries/disable", entry_id=entry_id, disabled_by=None if enabled else "user"
            )

        set_enabled(False)  # or it would reload for each room
        areas = add_rooms(client, entry_id)
        set_enabled(True)
        wait_until_running(client, areas)
        scopes = [
            one["subentry_id"] for one in client.command("config_entries/subentries/list", entry_id=entry_id)
        ]
        set_enabled(False)
    (path,) = (folder / "hearthwise").glob("journal*")
    _repeat_last_week(Journal(path), [HOME, *scopes])
    return instance, areas


def _repeat_last_week(journal: Journal, scopes: list[str]) -> None:
    end = int(time.time() // STEP) * STEP - 3 * STEP
    for week in list(journal.read(dict.fromkeys(scopes), end - WEEK, end)):
        year = {channel: np.tile(values, _WEEKS) for channel, values in week.channels.items()}
        journal.append([Run(week.scope, end - _WEEKS * WEEK, year)])
        journal.tidy(end, scopes)
