"""The heater or cooler: what its load costs in power, and how its thermostat chooses that load.

Load is the share of the full heat output. Temperatures are times the direction's sign, except outdoors.
"""

from dataclasses import dataclass

import numpy as np

from ...arrays import Floats
from ...history.clock import HOUR
from ...history.log import STEP
from .inputs import Direction

# Rules of thumb for air-source heat pumps.
_EFFICIENCY_PER_KELVIN = 0.025
_FULL_LOAD_PENALTY = 0.25
_RATED_OUTDOORS = {Direction.HEAT: 7.0, Direction.COOL: 35.0}

_CORRECTION = 0.3  # of the integral term, by each step's error in the load


@dataclass(frozen=True)
class Device:
    """Power at a load is `peak × hardship(outdoor) × (load + curve × load²) / (1 + curve)`."""

    direction: Direction
    heat_pump: bool
    modulates: bool  # rather than switching on and off
    peak: float | None = None  # kW, if measured or stated
    metered: bool = False

    @property
    def curve(self) -> float:
        return _FULL_LOAD_PENALTY * (self.heat_pump and self.modulates)

    def hardship(self, outdoor: Floats) -> Floats:
        """Return the power that a given output takes, against the same in rated weather."""
        harsher = self.direction * (_RATED_OUTDOORS[self.direction] - outdoor)
        return np.asarray(np.exp(self.heat_pump * _EFFICIENCY_PER_KELVIN * harsher.clip(-15, 35)))

    def load(self, power: Floats, outdoor: Floats) -> Floats:
        share = (power / self.hardship(outdoor) / (self.peak or np.nan)).clip(0, 1) * (1 + self.curve)
        return np.asarray(2 * share / (1 + np.sqrt(1 + 4 * self.curve * share)))


@dataclass(frozen=True)
class Thermostat:
    """Load is `integral + gain × (setpoint + offset − temperature)`, between 0 and 1.

    One that switches is modelled by its average: a steep gain, a fixed integral, and a ripple.
    """

    gain: float  # per K
    offset: float  # K by which the room's sensor reads over the thermostat's own
    reset: float = 0.0  # per hour: how fast the integral follows the load, while that isn't at a limit
    ripple: float = 0.0  # K, as a standard deviation

    def track(self, gaps: Floats, least: Floats, most: Floats, integral: float) -> tuple[Floats, float]:
        """Follow logged gaps (setpoint − temperature), knowing that each load lay from `least` to `most`.

        Return the load that the thermostat was expected to choose in each step, and its final integral.
        """
        expected, rate = [], self.reset * STEP / HOUR
        pushes = self.gain * (gaps + self.offset)
        for push, low, high in zip(pushes.tolist(), least.tolist(), most.tolist(), strict=True):
            load = integral + push
            if load <= 0:
                load = 0.0
            elif load < 1:
                integral += rate * push
            else:
                load = 1.0
            expected.append(load)
            if load < low:
                integral += _CORRECTION * (low - load)
            elif load > high:
                integral += _CORRECTION * (high - load)
            if not 0 <= integral <= 1:
                integral = float(integral > 1)
        return np.array(expected), integral
