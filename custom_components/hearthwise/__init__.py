"""Hearthwise learns what a household uses and wants, and gets there at the lowest cost."""

import shutil
from functools import partial

from homeassistant.const import EVENT_CORE_CONFIG_UPDATE, Platform
from homeassistant.core import Event, HomeAssistant, callback
from homeassistant.helpers import config_validation as cv
from homeassistant.helpers.typing import ConfigType
from homeassistant.util.hass_dict import HassKey

from .actions import register_actions
from .api import register_views
from .cards import async_remove_cards, async_setup_cards
from .cards.track_record import TrackRecord
from .const import DOMAIN
from .core.history.log import HOME
from .runtime.home import HearthwiseConfigEntry, Home, place_of
from .runtime.issues import clear_issues
from .runtime.journal_keeper import data_folder
from .runtime.model_slot import STORE_ID
from .runtime.room import Room
from .runtime.state_store import StateStore
from .runtime.task import Task
from .tasks.alarm import AlarmTask
from .tasks.climate import ClimateTask
from .tasks.humidity import HumidityTask
from .tasks.lights import LightsTask
from .tasks.presence import PresenceTask

CONFIG_SCHEMA = cv.config_entry_only_config_schema(DOMAIN)
PLATFORMS = [
    Platform.BUTTON,
    Platform.CLIMATE,
    Platform.HUMIDIFIER,
    Platform.LIGHT,
    Platform.NUMBER,
    Platform.SELECT,
    Platform.SENSOR,
]
HOME_TASKS: list[type[Task[Home]]] = [AlarmTask, TrackRecord]
ROOM_TASKS: list[type[Task[Room]]] = [PresenceTask, ClimateTask, HumidityTask, LightsTask]

# Removal follows unloading, and still needs the rooms in order to hand their devices back.
_UNLOADED: HassKey[Home] = HassKey(f"{DOMAIN}_unloaded")


async def async_setup(hass: HomeAssistant, config: ConfigType) -> bool:
    register_actions(hass)
    register_views(hass)
    return True


async def async_setup_entry(hass: HomeAssistant, entry: HearthwiseConfigEntry) -> bool:
    hass.data.pop(_UNLOADED, None)
    home = entry.runtime_data = Home(hass, entry)

    async def on_settings_changed(*_: object) -> None:
        home.reload()

    @callback
    def on_core_config_changed(_: Event) -> None:
        if place_of(hass) != home.place:
            home.reload()

    entry.async_on_unload(entry.add_update_listener(on_settings_changed))
    entry.async_on_unload(hass.bus.async_listen(EVENT_CORE_CONFIG_UPDATE, on_core_config_changed))
    await home.async_load(HOME_TASKS, ROOM_TASKS)
    # One by one, so that their shares of the event loop don't add up.
    for platform in PLATFORMS:
        await hass.config_entries.async_forward_entry_setups(entry, [platform])
    await async_setup_cards(hass)
    home.begin()
    return True


async def async_unload_entry(hass: HomeAssistant, entry: HearthwiseConfigEntry) -> bool:
    home = hass.data[_UNLOADED] = entry.runtime_data
    await home.async_stop()
    clear_issues(hass, undismissed_too=False)
    return await hass.config_entries.async_unload_platforms(entry, PLATFORMS)


async def async_remove_entry(hass: HomeAssistant, entry: HearthwiseConfigEntry) -> None:
    stores = [StateStore(hass, store_id) for store_id in (HOME, STORE_ID, *entry.subentries)]
    if home := hass.data.pop(_UNLOADED, None):
        if not entry.disabled_by:
            await home.async_hand_back_after_stop()
        # Removing through these also cancels the saves that handing back asked for.
        stores += [scope.store for scope in home.scopes]
    for store in stores:
        await store.async_remove()
    await hass.async_add_executor_job(partial(shutil.rmtree, data_folder(hass), ignore_errors=True))
    await async_remove_cards(hass)
    clear_issues(hass, undismissed_too=True)
