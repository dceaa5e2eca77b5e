"""What the advisor answers. Temperatures are in °C, and times in seconds since the epoch."""

from dataclasses import dataclass
from enum import StrEnum

from ...arrays import Floats, Integers
from ..states import State
from .inputs import Direction


class Why(StrEnum):
    """Translation keys for what a room is doing. Some come with a time."""

    OFF = "off"  # the device's mode neither heats nor cools
    NO_SENSOR = "no_sensor"  # following the wish: the room's temperature is unknown
    LEARNING = "learning"  # following the wish until the room model predicts well enough
    COMFORT = "comfort"  # keeping the wished temperature
    ASLEEP = "asleep"
    AWAY = "away"
    PREHEATING = "preheating"  # for the time
    PREHEATING_CHEAP = "preheating_cheap"  # for the time, while power is cheap
    PRECOOLING = "precooling"
    PRECOOLING_CHEAP = "precooling_cheap"
    COASTING = "coasting"  # resting, since the room stays comfortable until the time
    COASTING_DEAR = "coasting_dear"  # likewise, while power is dear
    CATCHING_UP = "catching_up"  # someone is home and the room is short of the wish


@dataclass(frozen=True)
class Reason:
    """What the room is doing, and for or until when."""

    why: Why
    time: float | None = None


@dataclass(frozen=True)
class Plan:
    """The next 24 hours, in periods of growing length. There is one more edge than there are values."""

    direction: Direction  # in heat_cool, the side that is planned; the other stays at its wish
    edges: Floats
    setpoint: Floats
    wish: Floats  # of the likeliest state
    low: Floats  # the comfort band of the likeliest state; NaN where that is away
    high: Floats
    presence: Floats  # the probability that someone is home
    asleep: Floats
    price: Floats  # of a kWh of the device's fuel; NaN if no price is known
    temperature: Floats  # expected; NaN without a trusted room model
    effort: Floats  # share of full power; likewise
    kwh: Floats  # likewise, and NaN without a meter or a rated power


@dataclass(frozen=True)
class Saving:
    """An estimate for all the time spent in Control, against a baseline.

    The baseline is the household's own learned week of setpoints. Both run through the room model,
    under the weather, prices and presence that really came.
    """

    since: float
    share: float  # of the baseline's cost
    money: float | None  # None without a price, or without a meter or a rated power
    kwh: float | None
    hours_outside_comfort: float  # measured, while someone was home
    baseline_hours_outside_comfort: float


@dataclass(frozen=True)
class Week:
    """The learned week in local time, as arrays (7 days from Monday, 48 half-hours)."""

    direction: Direction
    wish: Floats  # of the likeliest state
    spread: Floats  # how unsure the wish is, in K
    state: Integers  # the likeliest State
    presence: Floats  # the probability that someone is home
    asleep: Floats
    levels: dict[State, float]  # each state's usual wish
    pinned: frozenset[State]


@dataclass(frozen=True)
class Setpoints:
    """A temperature for each way that the device's mode can work."""

    heat: float | None = None
    cool: float | None = None


@dataclass(frozen=True)
class Advice:
    """Every setpoint here is on the device's step, and inside its limits and the owner's."""

    setpoints: Setpoints  # to send now; with both, they keep a gap
    wish: Setpoints  # for the present state
    awake_wish: Setpoints  # for handing back
    reason: Reason
    urgent: bool = False  # the setpoint serves comfort now, rather than savings
    plan: Plan | None = None  # None while off. The same object until the next replan.
    saving: Saving | None = None
