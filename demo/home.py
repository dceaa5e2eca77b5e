"""A Home Assistant that has lived in the simulated home for some weeks."""

import json
from collections.abc import Mapping
from dataclasses import asdict
from pathlib import Path
from typing import Any

from . import simulated_home
from .history import live_until_now
from .instance import Instance
from .instance.database import Statistic, write_database
from .instance.folder import write_store
from .simulated_home.outdoors import PLACE, TIME_ZONE

METER = "sensor.energy_meter"
PRICE = "sensor.electricity_price"


def furnish(
    folder: Path,
    *,
    rooms: int = 4,
    days: int = 56,
    state_days: int = 10,
    more_statistics: Mapping[str, Statistic] | None = None,
    more_configuration: Mapping[str, Any] | None = None,
    **instance_options: Any,
) -> Instance:
    """Return a Home Assistant with the simulated home and its history, ready to start."""
    place = {"latitude": PLACE.latitude, "longitude": PLACE.longitude, "time_zone": TIME_ZONE.key}
    configuration = {
        "homeassistant": {"name": "Simulated home", "country": "NL", "currency": "EUR", **place},
        "recorder": {"purge_keep_days": state_days},
        simulated_home.DOMAIN: {},
        **(more_configuration or {}),
    }
    instance = Instance(folder, configuration, **instance_options)
    instance.link_component(Path(simulated_home.__file__).parent)

    lived = live_until_now(rooms, days, state_days)
    write_database(folder, lived.states, {**lived.statistics, **(more_statistics or {})}, lived.end)
    (folder / simulated_home.SNAPSHOT).write_text(json.dumps(asdict(lived.house)))

    grid = {
        "type": "grid",
        "flow_from": [{"stat_energy_from": METER}],
        "flow_to": [],
        "cost_adjustment_day": 0,
    }
    write_store(folder, "energy", {"energy_sources": [grid], "device_consumption": []})
    return instance
