"""Water in air, by the Magnus formula. Temperatures are in °C and vapour pressures in hPa."""

import numpy as np

from ...arrays import Floats

_AT_FREEZING, _SLOPE, _OFFSET = 6.112, 17.62, 243.12


def saturation_pressure(temperature: Floats | float) -> Floats:
    pressure: Floats = _AT_FREEZING * np.exp(_SLOPE * np.asarray(temperature) / (_OFFSET + temperature))
    return pressure


def vapour_pressure(temperature: Floats | float, humidity: Floats | float) -> Floats:
    return saturation_pressure(temperature) * humidity / 100


def relative_humidity(temperature: Floats | float, dew_point: Floats | float) -> Floats:
    """Return the humidity, in %, of air that would fog a surface at `dew_point`."""
    return np.minimum(100 * saturation_pressure(dew_point) / saturation_pressure(temperature), 100)


def dew_point(temperature: Floats | float, humidity: Floats | float) -> Floats:
    excess = np.log(vapour_pressure(temperature, np.maximum(humidity, 1)) / _AT_FREEZING)
    point: Floats = _OFFSET * excess / (_SLOPE - excess)
    return point
