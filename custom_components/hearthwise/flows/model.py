"""The options dialog: download the history, and upload a model trained on it."""

from datetime import timedelta
from typing import Any

import probatio
from homeassistant.components.file_upload import process_uploaded_file
from homeassistant.components.http.auth import async_sign_path
from homeassistant.config_entries import ConfigEntryState, ConfigFlowResult, OptionsFlow
from homeassistant.exceptions import HomeAssistantError
from homeassistant.helpers import selector

from ..api import HISTORY_URL
from ..runtime.home import HearthwiseConfigEntry
from ..runtime.issues import for_code_spans
from ..runtime.model_slot import read_model_bytes

_FILE = "model_file"
_SCHEMA = probatio.Schema({probatio.Required(_FILE): selector.selector({"file": {"accept": "*"}})})
_LINK_LIFETIME = timedelta(minutes=15)


class ModelFlow(OptionsFlow):
    """A refused model leaves the last good one in place."""

    async def async_step_init(self, user_input: dict[str, Any] | None = None) -> ConfigFlowResult:
        entry: HearthwiseConfigEntry = self.config_entry
        if entry.state is not ConfigEntryState.LOADED:
            return self.async_abort(reason="not_loaded")
        errors, placeholders = {}, {}
        if user_input is not None:
            data = await self.hass.async_add_executor_job(self._read_upload, user_input[_FILE])
            try:
                installed = await entry.runtime_data.model.async_install(data)
            except HomeAssistantError as error:
                errors, placeholders = (
                    {"base": str(error.translation_key)},
                    error.translation_placeholders or {},
                )
            else:
                targets = ", ".join(installed.summary()["targets"])
                return self.async_abort(
                    reason="model_installed", description_placeholders={"targets": targets}
                )
        placeholders = for_code_spans(placeholders)
        link = async_sign_path(self.hass, HISTORY_URL, _LINK_LIFETIME)
        placeholders |= {"link_start": f'<a href="{link}" target="_blank" download>', "link_end": "</a>"}
        return self.async_show_form(
            step_id="init", data_schema=_SCHEMA, errors=errors, description_placeholders=placeholders
        )

    def _read_upload(self, file_id: str) -> bytes:
        with process_uploaded_file(self.hass, file_id) as path:
            return read_model_bytes(path)
