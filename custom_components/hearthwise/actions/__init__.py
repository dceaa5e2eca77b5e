"""The actions: one to a file."""

from homeassistant.core import HomeAssistant, callback

from . import get_forecast, load_model

_ACTIONS = (
    get_forecast,
    load_model,
)


@callback
def register_actions(hass: HomeAssistant) -> None:
    for action in _ACTIONS:
        action.register(hass)
