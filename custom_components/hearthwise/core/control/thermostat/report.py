"""A thermostat as it shows itself."""

import math
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field

from ..climate.advice import Setpoints
from ..climate.inputs import Direction

type Setting = Mapping[Direction, float]
"""A setpoint for each way that a thermostat's mode can work."""

SAME = 1e-3
OFF_BY_DIAL = 8.0  # on many valves, "off" is the lowest setpoint


@dataclass(frozen=True)
class Dial:
    """The values that a thermostat takes, in the unit that it is called in."""

    step: float = 0.5
    lowest: float = 7.0
    highest: float = 35.0
    fahrenheit: bool = False

    @property
    def step_kelvin(self) -> float:
        return self.step / 1.8 if self.fahrenheit else self.step

    def shown(self, celsius: float) -> float:
        return round(celsius * 1.8 + 32 if self.fahrenheit else celsius, 2)

    def celsius(self, shown: float) -> float:
        return (shown - 32) / 1.8 if self.fahrenheit else shown

    def takes(self, celsius: float) -> bool:
        """Home Assistant refuses a value outside the limits, which it shows rounded."""
        return self.lowest - 1 <= self.shown(celsius) <= self.highest + 1

    def nearest(self, celsius: float, lowest: float, highest: float) -> float:
        """Return the closest step within both the given limits and its own, which win. All in °C."""
        notch = round(self.shown(celsius) / self.step)
        for low, high in ((self.shown(lowest), self.shown(highest)), (self.lowest, self.highest)):
            notch = min(max(notch, math.ceil(low / self.step - 1e-6)), math.floor(high / self.step + 1e-6))
        return self.celsius(round(notch * self.step, 2))


@dataclass(frozen=True)
class Report:
    """One state of an available thermostat, in °C."""

    setting: Setting  # empty while it is off, or in a mode that we leave alone
    temperature: float = math.nan  # by its own sensor
    running: bool | None = None
    dial: Dial = field(default_factory=Dial)
    unused: Setting = field(
        default_factory=dict
    )  # the end of its range that the mode ignores, but a call needs
    preset: str | None = None  # one that takes it out of its routine, such as for a holiday
    scheduled: bool = False  # it says that it follows its own schedule


def from_json(stored: Mapping[str, float] | None) -> dict[Direction, float]:
    return {Direction[name]: value for name, value in (stored or {}).items()}


def to_json(setting: Setting) -> dict[str, float]:
    return {way.name: float(value) for way, value in setting.items()}


def same(one: Setting, other: Setting) -> bool:
    return one.keys() == other.keys() and all(abs(value - other[way]) < SAME for way, value in one.items())


def shifted(setting: Setting, kelvin: float) -> dict[Direction, float]:
    return {way: value + kelvin for way, value in setting.items()}


def strongest(settings: Iterable[Setting]) -> dict[Direction, float]:
    """Return the setting of a whole room: each way, that of the thermostat which asks for most."""
    room: dict[Direction, float] = {}
    for setting in settings:
        for way, value in setting.items():
            room[way] = way * max(way * value, way * room.get(way, value))
    return room


def from_advice(setpoints: Setpoints) -> dict[Direction, float]:
    pairs = ((Direction.HEAT, setpoints.heat), (Direction.COOL, setpoints.cool))
    return {way: value for way, value in pairs if value is not None}


def leading(setting: Setting) -> float:
    """Return one number for a setting: the heating setpoint where there is one. NaN if it is empty."""
    return setting.get(Direction.HEAT, setting.get(Direction.COOL, math.nan))
