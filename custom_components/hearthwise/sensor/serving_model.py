"""For each kind of target: whether the habit model or a network serves, and the errors of both."""

from collections.abc import Iterable
from typing import Any, override

from homeassistant.components.sensor import SensorDeviceClass, SensorEntity, SensorEntityDescription
from homeassistant.const import EntityCategory

from ..core.forecast.forecaster import Standing
from ..entity import HearthwiseEntity
from ..runtime.home import Home
from ..runtime.scope import Scope
from ..runtime.task import Target


def sensors(home: Home, scope: Scope) -> Iterable[SensorEntity]:
    first_of_each_kind = {target.kind: target for target in reversed(scope.targets)}
    return [ServingModelSensor(home, scope, target) for target in first_of_each_kind.values()]


class ServingModelSensor(HearthwiseEntity[Scope], SensorEntity):
    """The errors are root mean squares over the last days, in kWh, °C, % or shares of an hour."""

    def __init__(self, home: Home, scope: Scope, target: Target) -> None:
        description = SensorEntityDescription(
            key=f"{target.kind}_model",
            translation_key=f"{target.kind}_model",
            device_class=SensorDeviceClass.ENUM,
            options=["habit", "network"],
            entity_category=EntityCategory.DIAGNOSTIC,
        )
        super().__init__(scope, description)
        self._home = home
        self._channel = target.channel

    @property
    def _standing(self) -> Standing | None:
        return self._home.forecasts.standing(self.scope, self._channel)

    @property
    @override
    def native_value(self) -> str | None:
        return standing.serving if (standing := self._standing) else None

    @property
    @override
    def extra_state_attributes(self) -> dict[str, Any] | None:
        if (standing := self._standing) is None:
            return None
        errors = {"habit_error": standing.habit_error, "network_error": standing.network_error}
        rounded = {name: None if error is None else round(error, 4) for name, error in errors.items()}
        return rounded | {"scored_hours": standing.scored_hours}
