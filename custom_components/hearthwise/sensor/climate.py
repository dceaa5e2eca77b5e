"""What a room wants, what its heating or cooling is doing and why, and what that has saved."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from datetime import datetime
from typing import Any, override

import numpy as np
from homeassistant.components.sensor import SensorEntity, SensorEntityDescription
from homeassistant.components.sensor.const import SensorDeviceClass, SensorStateClass
from homeassistant.const import PERCENTAGE, UnitOfTemperature, UnitOfTime
from homeassistant.helpers.translation import async_get_cached_translations
from homeassistant.util import dt as dt_util

from ..const import DOMAIN
from ..core.control.climate.advice import Saving, Why
from ..core.control.outlook import Curve
from ..core.control.thermostat.goal import Status
from ..core.history.clock import HOUR
from ..entity import HearthwiseEntity
from ..runtime.room import Room
from ..tasks.climate import ClimateTask


@dataclass(frozen=True, kw_only=True)
class ClimateSensorDescription(SensorEntityDescription):
    value: Callable[[ClimateTask], str | float | datetime | None]
    attributes: Callable[[ClimateTask], dict[str, Any] | None] = lambda _: None


def _moment(time: float | None) -> datetime | None:
    return None if time is None else dt_util.utc_from_timestamp(round(time))


def _rounded(value: float | None, digits: int) -> float | None:
    return None if value is None else round(float(value), digits)


def _wish_in_an_hour(task: ClimateTask) -> float | None:
    if (plan := task.controller.plan) is None:
        return None
    wish = Curve(plan.edges, plan.wish).at(np.array(dt_util.utcnow().timestamp() + HOUR))
    return _rounded(float(wish), 2) if np.isfinite(wish) else None


def _explanation(task: ClimateTask) -> dict[str, Any]:
    """A state's translation can't hold a time, so the whole sentence is an attribute."""
    goal, hass = task.controller.goal, task.hass
    moment = _moment(goal.time)
    key = f"common.timed_{goal.why}" if moment else f"entity.sensor.climate_status.state.{goal.why}"
    words = async_get_cached_translations(hass, hass.config.language, key.partition(".")[0], DOMAIN)
    sentence = words.get(f"component.{DOMAIN}.{key}")
    if sentence and moment:
        sentence = sentence.format(time=f"{dt_util.as_local(moment):%H:%M}")
    return {"time": moment, "explanation": sentence}


def _saving(task: ClimateTask) -> Saving | None:
    return task.controller.advice.saving if task.controller.advice else None


def _saving_details(task: ClimateTask) -> dict[str, Any] | None:
    if (saving := _saving(task)) is None:
        return None
    return {
        "baseline": "own_schedule",
        "since": _moment(saving.since),
        "money": _rounded(saving.money, 2),
        "currency": task.hass.config.currency,
        "energy": _rounded(saving.kwh, 1),
    }


_DESCRIPTIONS = (
    ClimateSensorDescription(
        key="predicted_wanted_temperature",
        translation_key="predicted_wanted_temperature",
        device_class=SensorDeviceClass.TEMPERATURE,
        native_unit_of_measurement=UnitOfTemperature.CELSIUS,
        suggested_display_precision=1,
        value=_wish_in_an_hour,
    ),
    ClimateSensorDescription(
        key="climate_status",
        translation_key="climate_status",
        device_class=SensorDeviceClass.ENUM,
        options=[one.value for one in (*Why, *Status)],
        value=lambda task: task.controller.goal.why.value,
        attributes=_explanation,
    ),
    ClimateSensorDescription(
        key="hold_end",
        translation_key="hold_end",
        device_class=SensorDeviceClass.TIMESTAMP,
        value=lambda task: _moment(hold.until) if (hold := task.controller.room.household.hold) else None,
    ),
    ClimateSensorDescription(
        key="estimated_saving",
        translation_key="estimated_saving",
        native_unit_of_measurement=PERCENTAGE,
        state_class=SensorStateClass.MEASUREMENT,
        value=lambda task: _rounded(100 * saving.share, 1) if (saving := _saving(task)) else None,
        attributes=_saving_details,
    ),
    ClimateSensorDescription(
        key="time_outside_comfort",
        translation_key="time_outside_comfort",
        device_class=SensorDeviceClass.DURATION,
        native_unit_of_measurement=UnitOfTime.HOURS,
        state_class=SensorStateClass.TOTAL,
        suggested_display_precision=1,
        value=lambda task: _rounded(saving.hours_outside_comfort, 1) if (saving := _saving(task)) else None,
        attributes=lambda task: (
            {"baseline_hours": _rounded(saving.baseline_hours_outside_comfort, 1)}
            if (saving := _saving(task))
            else None
        ),
    ),
)


def sensors(room: Room) -> Iterator[SensorEntity]:
    if task := room.task(ClimateTask):
        yield from (ClimateSensor(task, description) for description in _DESCRIPTIONS)


class ClimateSensor(HearthwiseEntity[Room], SensorEntity):
    entity_description: ClimateSensorDescription
    _unrecorded_attributes = frozenset({"explanation", "baseline", "since", "currency"})

    def __init__(self, task: ClimateTask, description: ClimateSensorDescription) -> None:
        super().__init__(task.scope, description)
        self._task = task

    @property
    @override
    def native_value(self) -> str | float | datetime | None:
        return self.entity_description.value(self._task)

    @property
    @override
    def extra_state_attributes(self) -> dict[str, Any] | None:
        return self.entity_description.attributes(self._task)
