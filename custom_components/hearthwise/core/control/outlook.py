"""What is known about the coming hours, as every planner receives it."""

from collections.abc import Mapping
from dataclasses import dataclass, field

import numpy as np

from ..arrays import Floats, Integers
from ..history.series import Kind


@dataclass(frozen=True)
class Place:
    """Where the home is."""

    time_zone: str
    latitude: float
    longitude: float


@dataclass(frozen=True)
class Curve:
    """Values for adjoining periods of any length. There is one more edge than there are values."""

    edges: Floats
    values: Floats

    def at(self, times: Floats | Integers) -> Floats:
        """Return the value of the period that holds each time, and NaN outside them."""
        padded = np.concatenate([[np.nan], self.values, [np.nan]])
        values: Floats = padded[np.searchsorted(self.edges, times, side="right")]
        return values


@dataclass(frozen=True)
class Outlook:
    """Any curve may be missing, hold NaN, or end before the planner's horizon does."""

    price: Curve | None = None  # of a kWh of electricity
    gas_price: float | None = None  # of a kWh of gas
    temperature: Curve | None = None
    humidity: Curve | None = None
    cloud_coverage: Curve | None = None
    # A room's hourly forecasts, for just those targets where a trained network now beats the habit model.
    trained: Mapping[Kind, Curve] = field(default_factory=dict)
