"""The suggested alarm mode."""

from collections.abc import Iterator
from typing import override

from homeassistant.components.sensor import SensorDeviceClass, SensorEntity, SensorEntityDescription

from ..core.control.alarm import MODES
from ..entity import HearthwiseEntity
from ..runtime.home import Home
from ..tasks.alarm import AlarmTask

_DESCRIPTION = SensorEntityDescription(
    key="suggested_alarm_mode",
    translation_key="suggested_alarm_mode",
    device_class=SensorDeviceClass.ENUM,
    options=list(MODES),
)


def sensors(home: Home) -> Iterator[SensorEntity]:
    if task := home.task(AlarmTask):
        yield SuggestedAlarmMode(task)


class SuggestedAlarmMode(HearthwiseEntity[Home], SensorEntity):
    """Its `probability` is in percent."""

    def __init__(self, task: AlarmTask) -> None:
        super().__init__(task.scope, _DESCRIPTION)
        self._task = task

    @property
    @override
    def native_value(self) -> str | None:
        return self._task.suggestion.mode if self._task.suggestion else None

    @property
    @override
    def extra_state_attributes(self) -> dict[str, int | None]:
        return {
            "probability": round(100 * self._task.suggestion.probability) if self._task.suggestion else None
        }
