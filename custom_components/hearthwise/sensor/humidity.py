"""A room's predicted humidity demand, and the reason for what its devices do."""

import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import override

from homeassistant.components.sensor import SensorDeviceClass, SensorEntity, SensorEntityDescription
from homeassistant.const import PERCENTAGE

from ..core.control.humidity.controller import Reason
from ..core.history.clock import HOUR
from ..entity import HearthwiseEntity
from ..runtime.room import Room
from ..tasks.humidity import HumidityTask


@dataclass(frozen=True, kw_only=True)
class HumiditySensorDescription(SensorEntityDescription):
    value: Callable[[HumidityTask], str | float | None]


_DESCRIPTIONS = (
    HumiditySensorDescription(
        key="predicted_wanted_humidity",
        translation_key="predicted_wanted_humidity",
        native_unit_of_measurement=PERCENTAGE,
        value=lambda task: round(task.wish(time.time() + HOUR)) if task.advice else None,
    ),
    HumiditySensorDescription(
        key="humidity_status",
        translation_key="humidity_status",
        device_class=SensorDeviceClass.ENUM,
        options=[reason.value for reason in Reason],
        value=lambda task: task.reason,
    ),
)


def sensors(room: Room) -> Iterator[SensorEntity]:
    if task := room.task(HumidityTask):
        yield from (HumiditySensor(task, description) for description in _DESCRIPTIONS)


class HumiditySensor(HearthwiseEntity[Room], SensorEntity):
    entity_description: HumiditySensorDescription

    def __init__(self, task: HumidityTask, description: HumiditySensorDescription) -> None:
        super().__init__(task.scope, description)
        self._task = task

    @property
    @override
    def native_value(self) -> str | float | None:
        return self.entity_description.value(self._task)
