"""Load a model file from Home Assistant's own disk."""

from pathlib import Path

import probatio
from homeassistant.core import HomeAssistant, ServiceCall, ServiceResponse, SupportsResponse, callback
from homeassistant.exceptions import ServiceValidationError
from homeassistant.helpers import config_validation as cv
from homeassistant.helpers.service import async_register_admin_service

from ..const import DOMAIN
from ..runtime.home import running_home
from ..runtime.model_slot import read_model_bytes

_SCHEMA = probatio.Schema({probatio.Required("path"): cv.string})


@callback
def register(hass: HomeAssistant) -> None:
    async_register_admin_service(hass, DOMAIN, "load_model", _load_model, _SCHEMA, SupportsResponse.OPTIONAL)


async def _load_model(call: ServiceCall) -> ServiceResponse:
    home = running_home(call.hass)
    data = await call.hass.async_add_executor_job(_read, call.hass, call.data["path"])
    return (await home.model.async_install(data)).summary()


def _read(hass: HomeAssistant, given: str) -> bytes:
    def refusal(key: str) -> ServiceValidationError:
        return ServiceValidationError(
            translation_domain=DOMAIN, translation_key=key, translation_placeholders={"path": given}
        )

    try:
        folder = Path(hass.config.config_dir).resolve()
        path = (folder / given).resolve()
        if not (path.is_relative_to(folder) or hass.config.is_allowed_path(str(path))):
            raise refusal("path_not_allowed")
        if not path.is_file():
            raise refusal("path_unreadable")
        return read_model_bytes(path)
    except (OSError, ValueError) as error:
        raise refusal("path_unreadable") from error
