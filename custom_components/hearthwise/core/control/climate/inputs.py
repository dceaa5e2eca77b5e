"""What the advisor is told: the owner's settings, and how the room stands now. Temperatures are in °C."""

from dataclasses import dataclass
from enum import IntEnum, StrEnum

from ...history.log import Channel, Past
from ..outlook import Outlook

FROST_PROTECTION = 5.0


class HeatSource(StrEnum):
    """What makes the heat. Cooling is always a heat pump's."""

    ELECTRIC = "electric"
    HEAT_PUMP = "heat_pump"
    GAS = "gas"


class Direction(IntEnum):
    """Which way a device moves the temperature. Times this sign, a cooling problem is a heating one."""

    HEAT = 1
    COOL = -1

    @property
    def setpoint(self) -> Channel:
        return Channel.HEAT_SETPOINT if self > 0 else Channel.COOL_SETPOINT

    @property
    def correction(self) -> Channel:
        return Channel.HEAT_CORRECTION if self > 0 else Channel.COOL_CORRECTION

    @property
    def programme(self) -> Channel:
        return Channel.HEAT_PROGRAMME if self > 0 else Channel.COOL_PROGRAMME


@dataclass(frozen=True)
class Settings:
    """The owner's choices."""

    source: HeatSource = HeatSource.ELECTRIC
    lowest: float = 7.0  # no setpoint or wish leaves these limits, nor goes under FROST_PROTECTION
    highest: float = 30.0
    thrift: float = 0.5  # from 0 (comfort first) to 1 (savings first)
    rated_power: float | None = None  # kW drawn at full load, for a device without a meter

    # Stages that the benchmarks switch off, to measure their worth.
    prediction: bool = True
    fuzzy: bool = True
    boost: bool = True


@dataclass(frozen=True)
class Reading:
    """The room and its thermostat at present. None is unknown."""

    # A setpoint is given just where the device's mode can work that way: both for heat_cool, none for off.
    heat_setpoint: float | None = None
    cool_setpoint: float | None = None
    temperature: float | None = None
    outdoor_temperature: float | None = None
    someone_home: bool | None = None
    motion: bool | None = None
    in_control: bool = True  # False in Watch mode
    held_until: float | None = None  # a person's setpoint stands until then, and the plan works around it

    # The device takes setpoints `origin + n × step`. In whole °F, that is a step of 5/9 from −160/9.
    step: float = 0.5
    origin: float = 0.0
    lowest: float = 7.0
    highest: float = 35.0

    def setpoint(self, direction: Direction) -> float | None:
        return self.heat_setpoint if direction > 0 else self.cool_setpoint


@dataclass(frozen=True)
class Moment:
    """All that is known when advice is asked for."""

    now: float
    past: Past
    reading: Reading
    outlook: Outlook
