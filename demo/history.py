"""Fast-forward the simulated home, and keep what a recorder would have kept."""

import time
from collections import defaultdict
from dataclasses import dataclass
from types import SimpleNamespace
from typing import Any

import numpy as np
from homeassistant.util.unit_system import METRIC_SYSTEM

from .instance.database import STEP, Recorded, Statistic
from .simulated_home.house import House
from .simulated_home.inventory import entities_of
from .simulated_home.outdoors import DAY, HOUR
from .simulated_home.readings import Sensor


@dataclass(frozen=True)
class Lived:
    """The house as it stands at `end`, and how it got there."""

    house: House
    end: int
    states: dict[str, list[Recorded]]
    statistics: dict[str, Statistic]


def live_until_now(rooms: int, days: int, state_days: int) -> Lived:
    """Simulate `days` of statistics, with states for the last `state_days` of them."""
    end = int(time.time() // STEP * STEP)
    start = (end - days * DAY) // HOUR * HOUR
    house = House.build(start, rooms)
    entities = list(entities_of(house))
    # All that an entity asks of Home Assistant to work out its state.
    hass: Any = SimpleNamespace(config=SimpleNamespace(units=METRIC_SYSTEM))
    for entity in entities:
        entity.hass = hass
    sensors = [entity for entity in entities if isinstance(entity, Sensor)]
    fixed = {sensor.entity_id: sensor.recorded_attributes() for sensor in sensors}

    readings = []
    states: dict[str, list[Recorded]] = defaultdict(list)
    for moment in range(start + STEP, end + 1, STEP):
        house.advance(moment, by_hand=True)
        readings.append([sensor.read() for sensor in sensors])
        if moment < end - state_days * DAY:
            continue
        for entity in entities:
            if isinstance(entity, Sensor):
                now = Recorded(moment - 1, str(entity.read()), fixed[entity.entity_id])
            else:
                now = Recorded(moment - 1, str(entity.state), entity.recorded_attributes())
            changes = states[entity.entity_id]
            if not changes or changes[-1][1:] != now[1:]:
                changes.append(now)

    statistics = {
        sensor.entity_id: Statistic(start, values, sensor.native_unit_of_measurement or "", sensor.is_meter)
        for sensor, values in zip(sensors, np.array(readings, float).T, strict=True)
    }
    return Lived(house, end, states, statistics)
