"""Weigh what was seen at one time of day for use at another."""

import numpy as np

from ...arrays import Floats


def nearness(hours: Floats, hour: float, width: float, floor: float = 0.0) -> Floats:
    """Return a bell around `hour` that wraps at midnight. With a floor, any hour counts a little."""
    distance = (hours - hour + 12) % 24 - 12
    weights: Floats = floor + np.exp(-((distance / width) ** 2) / 2)
    return weights
