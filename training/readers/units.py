"""Units, as people write them, and how to convert them to ours."""

import re
from dataclasses import dataclass

from hearthwise.core.arrays import Floats


@dataclass(frozen=True)
class Unit:
    symbol: str
    quantity: str
    scale: float = 1.0
    zero: float = 0.0
    also: str = ""  # other spellings, in lower case and without punctuation

    @property
    def is_flow(self) -> bool:
        return self.quantity in ("energy", "power")

    def convert(self, values: Floats) -> Floats:
        return (values - self.zero) * self.scale


UNITS = {
    unit.symbol: unit
    for unit in (
        Unit("kWh", "energy", also="kilowatthours kilowatthour"),
        Unit("Wh", "energy", 0.001, also="watthours"),
        Unit("MWh", "energy", 1000),
        Unit("kW", "power", also="kilowatt kilowatts"),
        Unit("W", "power", 0.001, also="watt watts"),
        Unit("°C", "temperature", also="degc celsius"),
        Unit("°F", "temperature", 5 / 9, 32, also="degf fahrenheit"),
        Unit("K", "temperature", 1, 273.15, also="kelvin"),
        Unit("%", "percentage", also="pct percent"),
        Unit("fraction", "percentage", 100),
        Unit("okta", "percentage", 12.5, also="oktas"),
        Unit("mm", "depth", also="mmh"),
        Unit("in", "depth", 25.4, also="inch inches inh"),
        Unit("hPa", "pressure", also="mbar mb"),
        Unit("kPa", "pressure", 10),
        Unit("Pa", "pressure", 0.01),
        Unit("inHg", "pressure", 33.8639),
        Unit("mmHg", "pressure", 1.33322),
        Unit("km/h", "speed", also="kph"),
        Unit("m/s", "speed", 3.6, also="mps"),
        Unit("mph", "speed", 1.609344),
        Unit("kn", "speed", 1.852, also="kt knots"),
        Unit("°", "angle", also="deg degrees"),
        Unit("km", "distance"),
        Unit("m³", "volume", also="m3 therms ccf"),
        Unit("W/m²", "irradiance", also="wm2"),
        Unit("kvarh", "reactive", also="kvar var va kva kvah"),
    )
}


def squash(text: str) -> str:
    """Keep only letters and digits, in lower case."""
    return re.sub(r"[\W_]+", "", text.lower())


_SPELLINGS = {
    spelling: unit
    for unit in UNITS.values()
    for spelling in (squash(unit.symbol) or unit.symbol, *unit.also.split())
}


def find_unit(text: str) -> Unit | None:
    """Return the unit that the whole text spells."""
    return _SPELLINGS.get(squash(text) or text.strip("()[] "))
