"""Keep the journal consistent in Home Assistant's backups."""

from homeassistant.core import HomeAssistant

from .runtime.journal_keeper import async_pause_writes


async def async_pre_backup(hass: HomeAssistant) -> None:
    await async_pause_writes(hass, True)


async def async_post_backup(hass: HomeAssistant) -> None:
    await async_pause_writes(hass, False)
