"""The outdoor temperature as a building feels it: late, and only beyond the range that needs no energy."""

from dataclasses import dataclass

import numpy as np

from ...arrays import Floats, Integers
from .days import LEAD, TINY, USUAL, days_before

LAG_DAYS = 3
"""How much further back than the target the temperature is read."""

_DAYS = 28
_KELVIN = 4  # the unit of a departure, and how much two days may differ to count as alike


@dataclass(frozen=True)
class Weather:
    """Departures from what is usual for each hour ahead, (origins, 24), and zero where they are unknown."""

    cooling: Floats
    heating: Floats
    slow_cooling: Floats
    slow_heating: Floats
    past_cooling: Floats  # (origins, days, 24)
    likeness: Floats  # (origins, DAYS): 1 for a past day as warm as the coming one

    days = _DAYS


class Temperatures:
    """One stretch of temperatures, on the wall clock."""

    def __init__(self, temperature: Floats) -> None:
        self._felt, slow = _lagged(temperature, 4), _lagged(temperature, 24)
        self._degrees = [
            _beyond(self._felt - 20),
            _beyond(14 - self._felt),
            _beyond(slow - 18),
            _beyond(14 - slow),
        ]

    def around(self, origins: Integers, known: Floats) -> Weather:
        """`known` marks the past hours in which the target is known, and which thus made its profile."""
        ahead = origins[:, None] + LEAD
        counted = np.isfinite(days_before(self._felt, origins, _DAYS)) & (known[:, -_DAYS:] > 0)
        weight = USUAL[-_DAYS:] @ counted
        weight[weight == 0] = np.nan
        pasts = [np.where(counted, days_before(degrees, origins, _DAYS), 0) for degrees in self._degrees]
        usuals = [USUAL[-_DAYS:] @ past / weight for past in pasts]
        departures = np.stack([degrees[ahead] for degrees in self._degrees]) - usuals
        departures[np.isnan(departures)] = 0
        # Every third hour tells two days apart well enough.
        apart = days_before(self._felt, origins)[:, :, 1::3] - self._felt[ahead][:, None, 1::3]
        compared = np.isfinite(apart)
        distance = np.where(compared, apart, 0) ** 2 @ np.ones(8) / (compared @ np.ones(8) + TINY)
        return Weather(
            *departures / _KELVIN,
            past_cooling=np.where(counted, pasts[0] - usuals[0][:, None], 0) / _KELVIN,
            likeness=np.exp(-0.5 * distance / _KELVIN**2),
        )


def _lagged(temperature: Floats, hours: float) -> Floats:
    """Return a fading mean of the hours so far, where the latest is known."""
    weights, known = np.exp(-np.arange(min(5 * hours, 24 * LAG_DAYS)) / hours), np.isfinite(temperature)
    total, weight = (
        np.convolve(one, weights)[: len(known)] for one in (np.where(known, temperature, 0), known)
    )
    return total / np.where(known, weight, np.nan)


def _beyond(degrees: Floats) -> Floats:
    """Like `max(degrees, 0)`, with the corner rounded, as no two homes have it in the same place."""
    rounded: Floats = (degrees + np.sqrt(degrees**2 + 8)) / 2
    return rounded
