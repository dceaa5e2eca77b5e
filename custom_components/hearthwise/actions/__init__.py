"""The actions: one to a file."""

from homeassistant.core import HomeAssistant, callback

from . import forget_wish, get_forecast, get_plan, get_wishes, load_model, pin_wish, resume

_ACTIONS = (
    forget_wish,
    get_forecast,
    get_plan,
    get_wishes,
    load_model,
    pin_wish,
    resume,
)


@callback
def register_actions(hass: HomeAssistant) -> None:
    for action in _ACTIONS:
        action.register(hass)
