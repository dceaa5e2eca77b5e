"""What `hearthwise train URL` talks to. Both endpoints are for administrators only."""

from http import HTTPStatus

from aiohttp import hdrs, web
from homeassistant.components.http.decorators import require_admin
from homeassistant.core import HomeAssistant, callback
from homeassistant.exceptions import HomeAssistantError, ServiceValidationError
from homeassistant.helpers.http import KEY_HASS, HomeAssistantView
from homeassistant.util import dt as dt_util

from .core.forecast.model_file import MAX_FILE_BYTES
from .core.history.archive import SUFFIX, dump_history
from .core.history.journal import JournalError
from .runtime.forecasts import with_weather
from .runtime.home import running_home
from .runtime.hours import async_whole_history

HISTORY_URL = "/api/hearthwise/history"
MODEL_URL = "/api/hearthwise/model"


@callback
def register_views(hass: HomeAssistant) -> None:
    hass.http.register_view(HistoryView())
    hass.http.register_view(ModelView())


class HistoryView(HomeAssistantView):
    """The journal, by the hour."""

    url = HISTORY_URL
    name = "api:hearthwise:history"

    @require_admin
    async def get(self, request: web.Request) -> web.Response:
        hass = request.app[KEY_HASS]
        try:
            home = running_home(hass)
        except ServiceValidationError as error:
            return self.json_message(str(error), HTTPStatus.CONFLICT)
        await home.async_catch_up()
        try:
            history = await async_whole_history(home, dt_util.utcnow().timestamp())
        except JournalError as error:
            return self.json_message(f"The journal can't be read: {error}", HTTPStatus.SERVICE_UNAVAILABLE)

        def dump() -> bytes:
            # With the weather ahead, `hearthwise forecast` gives what we do.
            return dump_history(with_weather(history, home.weather) if home.weather else history)

        return web.Response(
            body=await hass.async_add_executor_job(dump),
            content_type="application/octet-stream",
            headers={
                hdrs.CONTENT_DISPOSITION: f'attachment; filename="home{SUFFIX}"',
                hdrs.CACHE_CONTROL: "no-store",
            },
        )


class ModelView(HomeAssistantView):
    """Takes a model file as the request's body."""

    url = MODEL_URL
    name = "api:hearthwise:model"

    @require_admin
    async def post(self, request: web.Request) -> web.Response:
        data = bytearray()
        async for chunk in request.content.iter_any():
            data += chunk
            if len(data) > MAX_FILE_BYTES:
                break
        try:
            installed = await running_home(request.app[KEY_HASS]).model.async_install(bytes(data))
        except HomeAssistantError as error:
            refused = isinstance(error, ServiceValidationError)
            return self.json_message(
                str(error), HTTPStatus.BAD_REQUEST if refused else HTTPStatus.INSUFFICIENT_STORAGE
            )
        return self.json(installed.summary())
