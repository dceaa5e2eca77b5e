"""Follow the entities that the settings name: carry on after a rename, and say when one is gone."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

from homeassistant.const import STATE_UNAVAILABLE
from homeassistant.core import CALLBACK_TYPE, Event, callback, valid_entity_id
from homeassistant.helpers import entity_registry as er
from homeassistant.helpers.event import async_track_entity_registry_updated_event

from ..const import LOGGER
from .issues import set_issue
from .scope import Scope
from .state_store import with_renames

if TYPE_CHECKING:
    from .home import Home


def configured_entities(scope: Scope) -> Iterator[str]:
    for value in scope.options.values():
        for item in value if isinstance(value, list) else [value]:
            if isinstance(item, str) and valid_entity_id(item):
                yield item


@callback
def report_missing_entities(scope: Scope) -> None:
    registry = er.async_get(scope.hass)
    missing = [
        entity_id
        for entity_id in configured_entities(scope)
        if scope.hass.states.get(entity_id) is None
        and ((entry := registry.async_get(entity_id)) is None or entry.disabled)
    ]
    placeholders = {"name": scope.name, "entities": ", ".join(missing)} if missing else None
    set_issue(scope.hass, "missing_entities", placeholders, subject=scope.id)


@callback
def log_outages(scope: Scope, unavailable: set[str]) -> None:
    """Log once when an entity becomes unavailable, and once when it is back. This updates `unavailable`."""
    for entity_id in configured_entities(scope):
        if scope.hass.states.is_state(entity_id, STATE_UNAVAILABLE) == (entity_id in unavailable):
            continue
        unavailable ^= {entity_id}
        LOGGER.info("%s is %s", entity_id, "unavailable" if entity_id in unavailable else "back")


@callback
def follow_renames(home: "Home") -> CALLBACK_TYPE:
    @callback
    def on_change(event: Event[er.EventEntityRegistryUpdatedData]) -> None:
        if event.data["action"] != "update" or "old_entity_id" not in event.data:
            return
        rename = {event.data["old_entity_id"]: event.data["entity_id"]}
        home.renames |= rename
        entries, entry = home.hass.config_entries, home.entry
        entries.async_update_entry(entry, data=with_renames(entry.data, rename))
        for subentry in list(entry.subentries.values()):
            entries.async_update_subentry(entry, subentry, data=with_renames(subentry.data, rename))

    entity_ids = {entity_id for scope in home.scopes for entity_id in configured_entities(scope)}
    return async_track_entity_registry_updated_event(home.hass, entity_ids, on_change)
