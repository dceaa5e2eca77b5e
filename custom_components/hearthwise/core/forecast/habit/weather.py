"""The outdoor temperature as a building feels it: late, and only beyond the range that needs no energy."""

from dataclasses import dataclass

import numpy as np

from ...arrays import Booleans, Floats, Integers
from .days import LEAD, TINY, USUAL, days_before

LAG_DAYS = 3
"""How much further back than the target the temperature is read."""

_DAYS = 28
_KELVIN = 4  # the unit of a departure, and how much two days may differ to count as alike


@dataclass(frozen=True)
class Weather:
    """Departures from what is usual for each hour ahead, (origins, 24), and zero where they are unknown."""

    cooling: Floats
    slow_cooling: Floats
    past_cooling: Floats  # (origins, days, 24)
    likeness: Floats  # (origins, DAYS): 1 for a past day as warm as the coming one

    days = _DAYS


@dataclass(frozen=True)
class Cold:
    """How much there is to heat: by the last two hours, and by the last day. Zero where it is unknown."""

    past: Floats  # (2, origins, DAYS, 24)
    ahead: Floats  # (2, origins, 24)
    known: Booleans
    known_ahead: Booleans


class Temperatures:
    """One stretch of temperatures, on the wall clock."""

    def __init__(self, temperature: Floats) -> None:
        now, *means = _trailing_means(temperature, (2, 3, 9, 24, 60))
        self._felt, slow = (means[0] + means[1]) / 2, (means[2] + means[3]) / 2
        beyond = np.stack([self._felt - 20, slow - 18, 15 - now, 15 - means[2]])
        self._known = np.isfinite(temperature)
        degrees = np.where(self._known, _beyond(beyond) / _KELVIN, 0)
        # A heat pump loses efficiency in the cold.
        self._degrees, self._cold = degrees[:2], degrees[2:] * (1 + degrees[2:] / 12)

    def cold(self, origins: Integers) -> Cold:
        ahead = origins[:, None] + LEAD
        past, known = days_before(self._cold, origins), days_before(self._known, origins)
        return Cold(past, self._cold[:, ahead], known, self._known[ahead])

    def around(self, origins: Integers, known: Floats) -> Weather:
        """`known` marks the past hours in which the target is known, and which thus made its profile."""
        ahead, felt = origins[:, None] + LEAD, days_before(self._felt, origins)
        counted = np.isfinite(felt[:, -_DAYS:]) * known[:, -_DAYS:]
        past, weight = days_before(self._degrees, origins, _DAYS) * counted, USUAL[-_DAYS:] @ counted
        usual = USUAL[-_DAYS:] @ past / (weight + TINY)
        cooling, slow_cooling = (self._degrees[:, ahead] - usual) * (self._known[ahead] & (weight > 0))
        # Every third hour tells two days apart well enough.
        apart = (felt[:, :, 1::3] - self._felt[ahead][:, None, 1::3]) / _KELVIN
        compared = np.isfinite(apart)
        distance = np.where(compared, apart, 0) ** 2 @ np.ones(8) / (compared @ np.ones(8) + TINY)
        past_cooling = past[0] - usual[0, :, None] * counted
        return Weather(cooling, slow_cooling, past_cooling, np.exp(-distance / 2))


def _trailing_means(values: Floats, spans: tuple[int, ...]) -> list[Floats]:
    """Return the mean of each span of hours so far, where the latest is known."""
    known = np.isfinite(values)
    sums = np.zeros((2, max(spans) + len(values)))
    np.cumsum([np.where(known, values, 0), known], axis=1, out=sums[:, max(spans) :])
    windows = [sums[:, max(spans) :] - sums[:, max(spans) - span : -span] for span in spans]
    return [total / np.where(known, count, np.nan) for total, count in windows]


def _beyond(degrees: Floats) -> Floats:
    """Like `max(degrees, 0)`, with the corner rounded, as no two homes have it in the same place."""
    rounded: Floats = (degrees + np.sqrt(degrees**2 + 8)) / 2
    return rounded
