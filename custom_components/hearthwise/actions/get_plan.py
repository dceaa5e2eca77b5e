"""Return a room's plan for the next 24 hours."""

import math
from functools import partial
from typing import Any

from homeassistant.core import HomeAssistant, ServiceCall, SupportsResponse, callback
from homeassistant.util import dt as dt_util

from ..climate import RoomClimate
from ..home.temperatures import shown_temperature
from .room_climate import register_for_rooms


@callback
def register(hass: HomeAssistant) -> None:
    register_for_rooms(hass, "get_plan", _get_plan, response=SupportsResponse.ONLY)


async def _get_plan(room: RoomClimate, call: ServiceCall) -> dict[str, Any]:
    controller, temperature = room.task.controller, partial(shown_temperature, call.hass)
    goal, plan, periods = controller.goal, controller.plan, []
    if plan is not None:
        columns = {
            "start": map(_local, plan.edges[:-1]),
            "end": map(_local, plan.edges[1:]),
            "setpoint": map(temperature, plan.setpoint),
            "wish": map(temperature, plan.wish),
            "comfort_low": map(temperature, plan.low),
            "comfort_high": map(temperature, plan.high),
            "temperature": map(temperature, plan.temperature),
            "presence": map(_number, plan.presence),
            "asleep": map(_number, plan.asleep),
            "price": map(_number, plan.price),
            "effort": map(_number, plan.effort),
            "energy": map(_number, plan.kwh),
        }
        periods = [dict(zip(columns, row, strict=True)) for row in zip(*columns.values(), strict=True)]
    return {
        "mode": plan.direction.name.lower() if plan else None,
        "unit": call.hass.config.units.temperature_unit,
        "status": goal.why.value,
        "time": None if goal.time is None else _local(goal.time),
        "plan": periods,
    }


def _local(time: float) -> str:
    return dt_util.as_local(dt_util.utc_from_timestamp(round(time))).isoformat()


def _number(value: float) -> float | None:
    return None if math.isnan(value) else round(float(value), 4)
