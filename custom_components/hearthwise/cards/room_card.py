"""What the room card shows, besides the states of the room's entities."""

from dataclasses import asdict
from itertools import groupby
from typing import Any

import numpy as np
from homeassistant.const import UnitOfTemperature
from homeassistant.core import HomeAssistant
from homeassistant.util import dt as dt_util
from homeassistant.util.unit_conversion import TemperatureConverter

from ..core.arrays import Floats
from ..core.control.climate.advice import Week
from ..core.control.climate.advisor import Advisor
from ..core.control.climate.inputs import Direction, HeatSource
from ..core.control.outlook import Curve
from ..core.control.states import State
from ..core.control.thermostat.hindsight import in_room_terms
from ..core.history.log import Channel
from ..home.temperatures import shown_temperature
from ..runtime.room import Room
from ..tasks.climate import ClimateTask
from .curves import drawn, joined, known_price, logged
from .entities import entity_ids

_ENTITIES = {
    "climate": "climate.climate",
    "mode": "select.mode",
    "status": "sensor.climate_status",
    "saving": "sensor.estimated_saving",
}
_UNHEATED_ENTITIES = {
    "mode": "select.mode",
    "lights": "light.lights",
    "lights_status": "sensor.light_status",
    "humidity": "humidifier.humidity",
    "humidity_status": "sensor.humidity_status",
}
_SLOTS_AN_HOUR = 2


def unheated_room_card(room: Room) -> dict[str, Any]:
    return {"ready": True, "name": room.name, "entities": entity_ids(room, _UNHEATED_ENTITIES)}


async def async_room_card(task: ClimateTask, now: float) -> dict[str, Any]:
    room, controller = task.scope, task.controller
    way, advice, plan = controller.way, controller.advice, controller.plan
    past, outlook, offset = room.past(), room.outlook, controller.room.offset
    price = known_price(room.home)
    burns_gas = controller.settings.source is HeatSource.GAS and way is Direction.HEAT
    to_shown = TemperatureConverter.converter_factory(
        UnitOfTemperature.CELSIUS, task.hass.config.units.temperature_unit
    )

    def planned(name: str) -> Curve | None:
        return Curve(plan.edges, getattr(plan, name)) if plan else None

    def degrees(curve: Curve | None) -> Any:
        return curve and drawn(Curve(curve.edges, np.vectorize(to_shown)(curve.values)), now, digits=1)

    def study(advisor: Advisor) -> dict[str, Any]:
        seen, _ = in_room_terms(past, outlook, offset)
        wishes: Floats = advisor.wishes_over(seen, way)
        week = advisor.week(way)
        curves = {
            "measured": degrees(logged(seen, seen[Channel.TEMPERATURE])),
            "expected": degrees(planned("temperature")),
            "wish": degrees(joined(logged(seen, wishes), planned("wish"))),
            "setpoint": degrees(joined(logged(seen, seen[way.setpoint]), planned("setpoint"))),
            "presence": drawn(
                joined(logged(seen, seen[Channel.SOMEONE_HOME]), planned("presence")), now, digits=1
            ),
            "price": drawn(joined(planned("price"), None if burns_gas else price), now, digits=4),
        }
        return {"curves": curves, "week": week and _week(task.hass, week)}

    return (await task.async_consult(study) if advice else {}) | {
        "now": now,
        "ready": advice is not None,
        "name": room.name,
        "entities": entity_ids(room, _ENTITIES),
        "cooling": way is Direction.COOL,
        "reason": {"why": controller.goal.why, "time": controller.goal.time},
        "saving": asdict(advice.saving) if advice and advice.saving else None,
    }


def _week(hass: HomeAssistant, week: Week) -> dict[str, Any]:
    return {
        "today": dt_util.now().weekday(),
        "days": [_day(hass, *day) for day in zip(week.state.tolist(), week.wish, strict=True)],
        "levels": [
            {
                "state": state.name.lower(),
                "temperature": shown_temperature(hass, week.levels[state]),
                "pinned": state in week.pinned,
            }
            for state in (State.AWAKE, State.ASLEEP, State.AWAY)
        ],
    }


def _day(hass: HomeAssistant, states: list[int], wishes: Floats) -> list[dict[str, Any]]:
    """Join neighbouring half-hours that are alike to half a degree."""
    alike = list(zip(states, np.round(2 * wishes).tolist(), strict=True))
    runs = (list(slots) for _, slots in groupby(range(len(states)), alike.__getitem__))
    return [
        {
            "start": run[0] / _SLOTS_AN_HOUR,
            "end": (run[-1] + 1) / _SLOTS_AN_HOUR,
            "state": State(states[run[0]]).name.lower(),
            "wish": shown_temperature(hass, float(wishes[run].mean())),
        }
        for run in runs
    ]
