"""Other people's calls, which Home Assistant has validated but passes on as they were written."""

from collections.abc import Collection, Mapping
from typing import Any

from homeassistant.const import ATTR_ENTITY_ID, ENTITY_MATCH_ALL
from homeassistant.core import HomeAssistant
from homeassistant.helpers import config_validation as cv
from homeassistant.helpers.target import TargetSelection, async_extract_referenced_entity_ids


def called_entities(hass: HomeAssistant, data: Mapping[str, Any], everything: Collection[str]) -> set[str]:
    """Return what a call names, also by area, device, label or group. "all" stands for `everything`."""
    target = dict(data)
    if ATTR_ENTITY_ID in target:
        target[ATTR_ENTITY_ID] = cv.comp_entity_ids(target[ATTR_ENTITY_ID])
    if target.get(ATTR_ENTITY_ID) == ENTITY_MATCH_ALL:
        return set(everything)
    selected = async_extract_referenced_entity_ids(hass, TargetSelection(target))
    return selected.referenced | selected.indirectly_referenced
