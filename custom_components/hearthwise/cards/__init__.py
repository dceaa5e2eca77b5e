"""The back end of the dashboard cards in `frontend`."""

from homeassistant.core import HomeAssistant

from .commands import register_commands
from .resource import async_add_resource, async_remove_resource


async def async_setup_cards(hass: HomeAssistant) -> None:
    register_commands(hass)
    await async_add_resource(hass)


async def async_remove_cards(hass: HomeAssistant) -> None:
    await async_remove_resource(hass)
