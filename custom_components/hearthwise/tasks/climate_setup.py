"""A room's climate options, as the controller and the scheduler take them."""

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

from homeassistant.helpers import entity_registry as er

from .. import const
from ..core.control.climate.inputs import HeatSource, Settings
from ..core.control.commands import Quota, Rules
from ..core.control.thermostat.driver import CALLS_PER_HOUR
from ..core.history.clock import MINUTE

if TYPE_CHECKING:
    from ..runtime.room import Room

_LEAST_RANGE = 1.0


def settings_of(options: Mapping[str, Any], thrift: float | None) -> Settings:
    usual = Settings()
    lowest, highest = options.get(const.CONF_MIN_TEMPERATURE), options.get(const.CONF_MAX_TEMPERATURE)
    if lowest is None:
        lowest = usual.lowest if highest is None else min(usual.lowest, highest - _LEAST_RANGE)
    return Settings(
        source=HeatSource(options.get(const.CONF_HEAT_SOURCE, usual.source)),
        lowest=lowest,
        highest=max(usual.highest, lowest + _LEAST_RANGE) if highest is None else highest,
        thrift=usual.thrift if thrift is None else thrift,
        rated_power=options.get(const.CONF_RATED_POWER),
    )


def rules_of(room: "Room", thermostat: str) -> Rules:
    """A quota that one room states binds the same integration's thermostats in all rooms."""
    registry = er.async_get(room.hass)

    def integration(entity_id: str) -> str:
        return entry.platform if (entry := registry.async_get(entity_id)) else entity_id

    pool = integration(thermostat)
    quotas = [
        int(calls)
        for other in room.home.rooms.values()
        if (calls := other.options.get(const.CONF_DAILY_CALLS))
        and pool in map(integration, other.options.get(const.CONF_THERMOSTATS, ()))
    ]
    return Rules(
        calls_per_hour=CALLS_PER_HOUR,
        min_run=room.options.get(const.CONF_MIN_RUN, 0) * MINUTE,
        min_rest=room.options.get(const.CONF_MIN_REST, 0) * MINUTE,
        quota=Quota(pool, min(quotas)) if quotas else None,
    )
