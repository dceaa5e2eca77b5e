"""Diagnostics for a bug report. They leave out where the home is, and who was there when."""

from typing import Any

import numpy as np
from homeassistant.components.diagnostics import async_redact_data
from homeassistant.core import HomeAssistant

from .const import CONF_AREA, CONF_PEOPLE, CONF_WEATHER
from .core.history.clock import DAY
from .core.history.log import STEP
from .runtime.home import HearthwiseConfigEntry, Home
from .runtime.scope import Scope

# Weather entities are often named for their town.
_PRIVATE = {CONF_AREA, CONF_PEOPLE, CONF_WEATHER}


async def async_get_config_entry_diagnostics(
    hass: HomeAssistant, entry: HearthwiseConfigEntry
) -> dict[str, Any]:
    home = entry.runtime_data
    installed = home.model.installed
    return {
        "home": _describe(home, home),
        "rooms": [_describe(home, room) for room in home.rooms.values()],
        "in_control": [room.in_control for room in home.rooms.values()],
        "model": [f"{one.kind}: {one.description}" for one in installed.model.targets.values()]
        if installed
        else None,
    }


def _describe(home: Home, scope: Scope) -> dict[str, Any]:
    past = scope.past()
    standings = {target.channel: home.forecasts.standing(scope, target.channel) for target in scope.targets}
    return {
        "settings": async_redact_data(dict(scope.options), _PRIVATE),
        "days_logged": {
            probe.channel: round(np.count_nonzero(np.isfinite(past[probe.channel])) * STEP / DAY)
            for probe in scope.probes
        },
        "serving": {
            channel: standing.serving if standing else None for channel, standing in standings.items()
        },
        "tasks": {task.key: task.diagnostics() for task in scope.tasks},
    }
