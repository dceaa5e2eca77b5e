"""The setpoints that may be sent: on the device's step, inside its limits and the owner's."""

from dataclasses import dataclass

import numpy as np

from ...arrays import Floats
from .inputs import FROST_PROTECTION, Direction, Reading, Settings

_SLACK = 1e-3  # of a step, for rounding errors


@dataclass(frozen=True)
class Dial:
    """Temperatures are times the direction's sign."""

    step: float
    origin: float
    lowest: float
    highest: float

    @classmethod
    def of(cls, reading: Reading, settings: Settings, direction: Direction) -> "Dial":
        limits = np.clip(owner_limits(settings), reading.lowest, reading.highest)
        lowest, highest = sorted((direction * limits).tolist())
        free = cls(reading.step, direction * reading.origin, -np.inf, np.inf)
        lowest, highest = float(free.above(lowest)), float(free.below(highest))
        return cls(free.step, free.origin, min(lowest, highest), highest)

    def nearest(self, temperature: Floats | float) -> Floats:
        """A tie goes to comfort."""
        return self.below(temperature + self.step / 2)

    def below(self, temperature: Floats | float) -> Floats:
        return self._at(np.floor((temperature - self.origin) / self.step + _SLACK))

    def above(self, temperature: Floats | float) -> Floats:
        return self._at(np.ceil((temperature - self.origin) / self.step - _SLACK))

    def _at(self, steps: Floats) -> Floats:
        return np.asarray(np.minimum(np.maximum(self.origin + steps * self.step, self.lowest), self.highest))


def owner_limits(settings: Settings) -> tuple[float, float]:
    return max(settings.lowest, FROST_PROTECTION), max(settings.highest, settings.lowest, FROST_PROTECTION)
