"""Return a forecast with its 80% interval."""

import probatio
from homeassistant.const import UnitOfTemperature
from homeassistant.core import HomeAssistant, ServiceCall, ServiceResponse, SupportsResponse, callback
from homeassistant.exceptions import ServiceValidationError
from homeassistant.helpers import config_validation as cv
from homeassistant.util import dt as dt_util

from ..const import DOMAIN
from ..core.history.series import ENERGY, Kind
from ..runtime.forecasts import HOURS
from ..runtime.home import Home, running_home
from ..runtime.scope import Scope
from ..runtime.task import Target

_SCHEMA = probatio.Schema(
    {
        probatio.Optional("target", default=ENERGY): cv.string,
        probatio.Optional("hours", default=24): probatio.All(probatio.Coerce(int), probatio.Range(1, HOURS)),
    }
)
_UNITS = {Kind.ENERGY: "kWh", Kind.WANTED_HUMIDITY: "%"}


@callback
def register(hass: HomeAssistant) -> None:
    hass.services.async_register(DOMAIN, "get_forecast", _get_forecast, _SCHEMA, SupportsResponse.ONLY)


async def _get_forecast(call: ServiceCall) -> ServiceResponse:
    home, name = running_home(call.hass), call.data["target"]
    scope, target = _find(home, name)
    # An automation that runs on the hour must not get the last hour's forecast.
    await home.async_catch_up()
    forecast, standing = (
        home.forecasts.get(scope, target.channel),
        home.forecasts.standing(scope, target.channel),
    )
    if forecast is None or standing is None:
        raise ServiceValidationError(
            translation_domain=DOMAIN, translation_key="no_history", translation_placeholders={"target": name}
        )
    units, is_temperature = call.hass.config.units, target.kind is Kind.WANTED_TEMPERATURE

    def shown(value: float) -> float:
        return round(units.temperature(value, UnitOfTemperature.CELSIUS) if is_temperature else value, 4)

    columns = (forecast.times, forecast.value, forecast.low, forecast.high)
    rows = zip(*(column[: call.data["hours"]].tolist() for column in columns), strict=True)
    return {
        "target": name,
        "unit": units.temperature_unit if is_temperature else _UNITS.get(target.kind),
        "model": standing.serving,
        "forecast": [
            {
                "time": dt_util.as_local(dt_util.utc_from_timestamp(time)).isoformat(),
                "value": shown(value),
                "low": shown(low),
                "high": shown(high),
            }
            for time, value, low, high in rows
        ],
    }


def _find(home: Home, name: str) -> tuple[Scope, Target]:
    targets = {
        one: (scope, target) for scope in home.scopes for target in scope.targets for one in target.names
    }
    if name not in targets:
        raise ServiceValidationError(
            translation_domain=DOMAIN,
            translation_key="unknown_target",
            translation_placeholders={"target": name, "targets": ", ".join(list(targets)[:20]) or "–"},
        )
    return targets[name]
