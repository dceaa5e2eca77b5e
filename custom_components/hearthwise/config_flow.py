"""Set-up of the home. Rooms are its subentries, and a model is uploaded in its options."""

from collections.abc import Mapping
from typing import Any, override

from homeassistant.config_entries import (
    SOURCE_USER,
    ConfigEntry,
    ConfigFlow,
    ConfigFlowResult,
    ConfigSubentryFlow,
    FlowType,
    OptionsFlow,
)
from homeassistant.core import callback

from .const import DOMAIN, ROOM
from .flows.fields import flattened, form
from .flows.home import OPENED, async_home_error, home_sections
from .flows.model import ModelFlow
from .flows.room import RoomFlow
from .flows.suggestions import async_suggest_home


class HomeFlow(ConfigFlow, domain=DOMAIN):
    """One form, in which anything may be left out."""

    VERSION = 1

    @classmethod
    @callback
    @override
    def async_get_supported_subentry_types(
        cls, config_entry: ConfigEntry
    ) -> dict[str, type[ConfigSubentryFlow]]:
        return {ROOM: RoomFlow}

    @staticmethod
    @callback
    @override
    def async_get_options_flow(config_entry: ConfigEntry) -> OptionsFlow:
        return ModelFlow()

    @override
    async def async_step_user(self, user_input: dict[str, Any] | None = None) -> ConfigFlowResult:
        if user_input is None:
            return self._show(await async_suggest_home(self.hass))
        options = flattened(home_sections(self.hass), user_input)
        if error := await async_home_error(self.hass, options):
            return self._show(options, error)
        if self.source == SOURCE_USER:
            return self.async_create_entry(title="Hearthwise", data=options)
        return self.async_update_and_abort(self._get_reconfigure_entry(), data=options)

    @override
    async def async_on_create_entry(self, result: ConfigFlowResult) -> ConfigFlowResult:
        """Go straight on to the first room."""
        room = await self.hass.config_entries.subentries.async_init(
            (result["result"].entry_id, ROOM), context={"source": SOURCE_USER}
        )
        result["next_flow"] = (FlowType.CONFIG_SUBENTRIES_FLOW, room["flow_id"])
        return result

    async def async_step_reconfigure(self, user_input: None = None) -> ConfigFlowResult:
        return self._show(self._get_reconfigure_entry().data)

    def _show(self, values: Mapping[str, Any], error: tuple[str, str] | None = None) -> ConfigFlowResult:
        return self.async_show_form(
            step_id="user",
            data_schema=form(home_sections(self.hass), values, opened=OPENED),
            errors={"base": error[0]} if error else None,
            description_placeholders={"subject": error[1] if error else ""},
        )
