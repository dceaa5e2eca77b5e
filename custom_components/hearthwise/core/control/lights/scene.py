"""How a room's lamps stand."""

import math
from collections.abc import Mapping

type Scene = Mapping[str, float]
"""The lamps that are on, each with its share of full brightness: 1 if it can't dim, NaN if unknown."""


def is_known(scene: Scene) -> bool:
    return not any(map(math.isnan, scene.values()))


def storable(level: float) -> float | None:
    """JSON has no NaN."""
    return None if math.isnan(level) else level


def loaded(level: float | None) -> float:
    return math.nan if level is None else level
