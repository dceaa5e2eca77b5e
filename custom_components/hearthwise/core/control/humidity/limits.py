"""The most humidity that a room's cold surfaces can take."""

import numpy as np

from ...arrays import Floats
from .air import relative_humidity

# How far a surface's temperature lies from the outdoor toward the room's.
_GLASS = {"single": 0.3, "double": 0.58, "triple": 0.75}
_COLD_CORNER = 0.75
_MOULD_AT_SURFACE = 0.8
_MOULD_ANYWHERE = 70.0


def condensation_limit(room: Floats | float, outdoor: Floats | float, glazing: str) -> Floats:
    """Return the humidity, in %, at which the windows fog. NaN where a temperature is unknown."""
    return relative_humidity(room, outdoor + _GLASS[glazing] * (room - outdoor))


def mould_limit(room: Floats | float, outdoor: Floats | float) -> Floats:
    """Return the humidity, in %, above which mould can grow in a corner of an outside wall."""
    in_corner = _MOULD_AT_SURFACE * relative_humidity(room, outdoor + _COLD_CORNER * (room - outdoor))
    return np.asarray(np.fmin(in_corner, _MOULD_ANYWHERE))


def safe_limit(room: Floats | float, outdoor: Floats | float, glazing: str) -> Floats:
    lower = np.fmin(condensation_limit(room, outdoor, glazing), mould_limit(room, outdoor))
    return np.asarray(np.floor(lower))
