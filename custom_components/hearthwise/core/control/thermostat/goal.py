"""What a room's thermostats should be set to now, once real life has had its say about the plan."""

import math
from dataclasses import dataclass, field
from enum import StrEnum

from ..climate.advice import Advice, Why
from ..climate.inputs import FROST_PROTECTION, Direction, Settings
from ..commands import Priority
from .report import SAME, Setting, from_advice, shifted
from .room import RoomState


class Status(StrEnum):
    """Translation keys for what a room is doing when that isn't the plan."""

    STARTING = "starting"
    UNAVAILABLE = "unavailable_device"
    HOLDING = "holding"
    WINDOW_OPEN = "window_open"
    POWER_CAP = "power_cap"
    QUOTA = "quota"
    NO_PLAN = "no_plan"


@dataclass(frozen=True)
class Goal:
    """A setting in dial numbers, and its reason. An empty one leaves the thermostats alone."""

    why: Why | Status
    setting: Setting = field(default_factory=dict)
    priority: Priority = Priority.COMFORT
    time: float | None = None  # that the reason speaks of


def limits(settings: Settings) -> tuple[float, float]:
    return max(settings.lowest, FROST_PROTECTION), settings.highest


def choose_goal(room: RoomState, advice: Advice | None, settings: Settings, now: float) -> Goal:
    """People come first, then open windows and dead sensors, then the plan."""
    ways = room.setting.keys()
    if not ways:
        return Goal(Why.OFF if any(one.report for one in room.thermostats.values()) else Status.UNAVAILABLE)
    if hold := room.household.hold:
        return Goal(Status.HOLDING, time=hold.until)
    if room.window.is_airing(now):
        ends = dict(zip((Direction.HEAT, Direction.COOL), limits(settings), strict=True))
        return Goal(Status.WINDOW_OPEN, {way: ends[way] for way in ways})
    waiting_for_sensor = math.isnan(room.thermometer.temperature) and not room.thermometer.dead
    if advice is None or waiting_for_sensor or from_advice(advice.setpoints).keys() != ways:
        return Goal(Status.STARTING)
    if room.thermometer.dead:
        return Goal(Why.NO_SENSOR, shifted(from_advice(advice.wish), room.offset))
    priority = Priority.COMFORT if advice.urgent else Priority.SAVINGS
    if Direction.HEAT in ways and room.thermometer.temperature < FROST_PROTECTION:
        priority = Priority.SAFETY
    setting = shifted(_before_rounding(advice, room.dial.step_kelvin, now), room.offset)
    return Goal(advice.reason.why, setting, priority, advice.reason.time)


def _before_rounding(advice: Advice, step: float, now: float) -> Setting:
    """Where the advice is just the wish on the dial's step, return the wish, so that its wavering shows."""
    setting = from_advice(advice.setpoints)
    if plan := advice.plan:
        wish = float(plan.wish[plan.edges[1:-1].searchsorted(now, side="right")])
        if abs(wish - setting[plan.direction]) < step / 2 - SAME:
            setting[plan.direction] = wish
    return setting
