"""A custom component whose entities are a simulated home. It carries on where the history ended."""

import asyncio
import json
import time
from collections import defaultdict
from datetime import datetime, timedelta
from pathlib import Path

from homeassistant.core import HomeAssistant
from homeassistant.helpers import area_registry, config_validation, entity_registry
from homeassistant.helpers.entity_component import DATA_INSTANCES
from homeassistant.helpers.event import async_track_time_interval
from homeassistant.helpers.typing import ConfigType

from .house import House, Room
from .inventory import entities_of

DOMAIN = "simulated_home"
SNAPSHOT = "simulated_home.json"
CONFIG_SCHEMA = config_validation.empty_config_schema(DOMAIN)


async def async_setup(hass: HomeAssistant, config: ConfigType) -> bool:
    snapshot = json.loads(await hass.async_add_executor_job(Path(hass.config.path(SNAPSHOT)).read_text))
    house = House(**{**snapshot, "rooms": [Room(**room) for room in snapshot["rooms"]]})
    entities = list(entities_of(house))

    by_domain = defaultdict(list)
    for entity in entities:
        by_domain[entity.entity_id.partition(".")[0]].append(entity)
    for domain, members in by_domain.items():
        await hass.data[DATA_INSTANCES][domain].async_add_entities(members)
    for entity in entities:
        if entity.area:
            area = area_registry.async_get(hass).async_get_or_create(entity.area)
            entity_registry.async_get(hass).async_update_entity(entity.entity_id, area_id=area.id)

    async def advance(_: datetime) -> None:
        while (behind := time.time() - house.time) > 1:
            house.advance(house.time + min(behind, 300), by_hand=False)
        for entity in entities:
            entity.async_write_ha_state()
            await asyncio.sleep(0)  # real devices report one by one

    async_track_time_interval(hass, advance, timedelta(seconds=30), cancel_on_shutdown=True)
    return True
