"""The little that a scope remembers besides the journal: modes, holds, pins and sent commands."""

from collections.abc import Callable, Mapping
from typing import Any

from homeassistant.core import HomeAssistant, callback
from homeassistant.helpers.storage import Store

from ..const import DOMAIN

_VERSION = 1
_DELAY_SECONDS = 2


class StateStore(Store[dict[str, Any]]):
    """One file for each scope, so that saving costs the same in a large home as in a small one."""

    def __init__(self, hass: HomeAssistant, scope_id: str) -> None:
        super().__init__(hass, _VERSION, f"{DOMAIN}.{scope_id}", private=True, atomic_writes=True)

    @callback
    def save_soon(self, data: Callable[[], dict[str, Any]]) -> None:
        self.async_delay_save(data, _DELAY_SECONDS)


def with_renames(data: Any, renames: Mapping[str, str]) -> Any:
    """Return JSON-like data with entity ids replaced, in keys and in values."""
    if isinstance(data, Mapping):
        return {with_renames(key, renames): with_renames(value, renames) for key, value in data.items()}
    if isinstance(data, list | tuple):
        return [with_renames(item, renames) for item in data]
    return renames.get(data, data) if isinstance(data, str) else data
