"""The entities behind a card."""

from homeassistant.helpers import entity_registry as er

from ..const import DOMAIN
from ..runtime.scope import Scope


def entity_ids(scope: Scope, keys: dict[str, str]) -> dict[str, str]:
    """Turn each "platform.key" into the id that the owner knows the entity by, if it is enabled."""
    registry, found = er.async_get(scope.hass), {}
    for name, key in keys.items():
        platform, _, suffix = key.partition(".")
        entity_id = registry.async_get_entity_id(platform, DOMAIN, f"{scope.id}_{suffix}")
        if entity_id and scope.hass.states.get(entity_id):
            found[name] = entity_id
    return found
