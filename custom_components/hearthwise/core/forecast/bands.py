"""Forecasts from many origins at once."""

from dataclasses import dataclass

import numpy as np

from ..arrays import Floats
from ..history.series import Kind


@dataclass(frozen=True)
class Bands:
    """The expected value and the bounds of an 80% interval, each of the shape (origins, hours)."""

    value: Floats
    low: Floats
    high: Floats

    def first(self, hours: int) -> "Bands":
        return Bands(self.value[:, :hours], self.low[:, :hours], self.high[:, :hours])

    def within(self, kind: Kind) -> "Bands":
        """Return what is possible for the kind, with the value inside its interval."""
        least = -np.inf if kind is Kind.WANTED_TEMPERATURE else 0
        most = 1 if kind.is_share else 100 if kind is Kind.WANTED_HUMIDITY else np.inf
        value = self.value.clip(least, most)
        return Bands(value, self.low.clip(least, value), self.high.clip(value, most))
