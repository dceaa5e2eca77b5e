"""The chance that someone is up and about in a room over the next hour."""

from collections.abc import Iterable
from typing import override

from homeassistant.components.sensor import SensorEntity, SensorEntityDescription
from homeassistant.const import PERCENTAGE

from ..entity import HearthwiseEntity
from ..runtime.room import Room
from ..tasks.presence import PresenceTask

_DESCRIPTION = SensorEntityDescription(
    key="predicted_presence", translation_key="predicted_presence", native_unit_of_measurement=PERCENTAGE
)


def sensors(room: Room) -> Iterable[SensorEntity]:
    return [PresenceSensor(room, task)] if (task := room.task(PresenceTask)) else []


class PresenceSensor(HearthwiseEntity[Room], SensorEntity):
    def __init__(self, room: Room, task: PresenceTask) -> None:
        super().__init__(room, _DESCRIPTION)
        self._task = task

    @property
    @override
    def native_value(self) -> int | None:
        return None if self._task.chance is None else round(100 * self._task.chance)
