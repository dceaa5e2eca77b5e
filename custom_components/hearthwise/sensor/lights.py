"""A room's predicted light demand, and the reason for what its lamps do."""

import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import override

import numpy as np
from homeassistant.components.sensor import SensorDeviceClass, SensorEntity, SensorEntityDescription
from homeassistant.const import LIGHT_LUX, PERCENTAGE

from ..const import CONF_ILLUMINANCE_SENSOR, CONF_LIGHTS
from ..core.control.lights.reasons import Reason
from ..entity import HearthwiseEntity
from ..runtime.room import Room
from ..tasks.lights import LIGHT, LightsTask
from ..tasks.presence import PresenceTask


def _demand(task: LightsTask) -> int | None:
    """Return the share of the next hour that the light is expected to be wanted."""
    room, now = task.scope, time.time()
    if task.is_steered:
        # The lamps' hours are ours now, so they say nothing of the household's.
        presence = room.task(PresenceTask)
        if presence is None or presence.chance is None:
            return None
        return round(100 * presence.chance * task.senses.learner.chance(now, arriving=True))
    if (forecast := task.home.forecasts.get(room, LIGHT)) is None:
        return None
    return round(100 * float(np.interp(now, forecast.times, forecast.value)))


def _wanted_illuminance(task: LightsTask) -> int | None:
    wish = task.senses.controller.wish
    return round(wish.lux) if wish and wish.lux >= 0 and task.senses.learner.is_measuring else None


@dataclass(frozen=True, kw_only=True)
class LightSensorDescription(SensorEntityDescription):
    value: Callable[[LightsTask], str | int | None]
    needs: str = CONF_LIGHTS


_DESCRIPTIONS = (
    LightSensorDescription(
        key="predicted_light_demand",
        translation_key="predicted_light_demand",
        native_unit_of_measurement=PERCENTAGE,
        value=_demand,
    ),
    # No device class, or Home Assistant would offer it wherever a measurement is asked for.
    LightSensorDescription(
        key="wanted_illuminance",
        translation_key="wanted_illuminance",
        native_unit_of_measurement=LIGHT_LUX,
        value=_wanted_illuminance,
        needs=CONF_ILLUMINANCE_SENSOR,
    ),
    LightSensorDescription(
        key="light_status",
        translation_key="light_status",
        device_class=SensorDeviceClass.ENUM,
        options=[reason.value for reason in Reason],
        value=lambda task: task.reason,
    ),
)


def sensors(room: Room) -> Iterator[SensorEntity]:
    if task := room.task(LightsTask):
        yield from (LightSensor(task, one) for one in _DESCRIPTIONS if room.options.get(one.needs))


class LightSensor(HearthwiseEntity[Room], SensorEntity):
    entity_description: LightSensorDescription

    def __init__(self, task: LightsTask, description: LightSensorDescription) -> None:
        super().__init__(task.scope, description)
        self._task = task

    @property
    @override
    def native_value(self) -> str | int | None:
        return self.entity_description.value(self._task)
