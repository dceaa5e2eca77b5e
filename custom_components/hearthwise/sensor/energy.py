"""The energy that the home is predicted to use from now on."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import override

import numpy as np
from homeassistant.components.sensor import SensorDeviceClass, SensorEntity, SensorEntityDescription
from homeassistant.const import UnitOfEnergy
from homeassistant.util import dt as dt_util

from ..const import CONF_GRID_IMPORT
from ..core.history.clock import DAY, HOUR
from ..core.history.log import Channel
from ..entity import HearthwiseEntity
from ..runtime.home import Home


@dataclass(frozen=True, kw_only=True)
class EnergyDescription(SensorEntityDescription):
    until: Callable[[datetime], float]
    device_class: SensorDeviceClass = SensorDeviceClass.ENERGY
    native_unit_of_measurement: str = UnitOfEnergy.KILO_WATT_HOUR
    suggested_display_precision: int = 2


_DESCRIPTIONS = (
    EnergyDescription(
        key="energy_next_hour", translation_key="energy_next_hour", until=lambda now: now.timestamp() + HOUR
    ),
    EnergyDescription(
        key="energy_rest_of_today",
        translation_key="energy_rest_of_today",
        until=lambda now: dt_util.start_of_local_day(now.date() + timedelta(days=1)).timestamp(),
    ),
    EnergyDescription(
        key="energy_next_24_hours",
        translation_key="energy_next_24_hours",
        until=lambda now: now.timestamp() + DAY,
    ),
)


def sensors(home: Home) -> Iterable[SensorEntity]:
    return [EnergySensor(home, one) for one in _DESCRIPTIONS if home.options.get(CONF_GRID_IMPORT)]


class EnergySensor(HearthwiseEntity[Home], SensorEntity):
    """Part of an hour counts in proportion."""

    entity_description: EnergyDescription

    @property
    @override
    def native_value(self) -> float | None:
        if (forecast := self.scope.forecasts.get(self.scope, Channel.ENERGY)) is None:
            return None
        now, starts = dt_util.now(), forecast.times
        seconds = np.minimum(starts + HOUR, self.entity_description.until(now)) - np.maximum(
            starts, now.timestamp()
        )
        return round(float(forecast.value @ seconds.clip(0)) / HOUR, 3)
