"""Sunshine from position and cloud, since weather entities forecast no irradiance."""

import numpy as np

from ..arrays import Floats, Integers
from ..history.clock import DAY
from .outlook import Place

_J2000 = 946_728_000
_USUAL_CLOUD = 50.0


def elevation(place: Place, times: Floats | Integers) -> Floats:
    """Return the sun's height over the horizon in degrees, without refraction."""
    days = (np.asarray(times, float) - _J2000) / DAY
    anomaly = np.radians(357.529 + 0.98560028 * days)
    ecliptic = np.radians(280.459 + 0.98564736 * days + 1.915 * np.sin(anomaly) + 0.02 * np.sin(2 * anomaly))
    tilt, latitude = np.radians(23.436), np.radians(place.latitude)
    declination = np.arcsin(np.sin(tilt) * np.sin(ecliptic))
    ascension = np.arctan2(np.cos(tilt) * np.sin(ecliptic), np.cos(ecliptic))
    hour_angle = np.radians(280.4606 + 360.98564737 * days + place.longitude) - ascension
    sine = np.sin(latitude) * np.sin(declination) + np.cos(latitude) * np.cos(declination) * np.cos(
        hour_angle
    )
    degrees: Floats = np.degrees(np.arcsin(sine.clip(-1, 1)))
    return degrees


def irradiance(place: Place, times: Floats | Integers, cloud_coverage: Floats | float = np.nan) -> Floats:
    """Return W/m² on level ground: Haurwitz's clear sky, dimmed by Kasten and Czeplak's cloud law.

    Cloud is in %. Where it is unknown, the sky is taken as half covered.
    """
    sine = np.maximum(np.sin(np.radians(elevation(place, times))), 1e-6)
    cloud = np.nan_to_num(cloud_coverage, nan=_USUAL_CLOUD).clip(0, 100) / 100
    watts: Floats = 1098 * sine * np.exp(-0.057 / sine) * (1 - 0.75 * cloud**3.4)
    return watts
