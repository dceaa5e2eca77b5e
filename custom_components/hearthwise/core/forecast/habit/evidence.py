"""All that the habit model knows about the 24 hours after each of some origins."""

from dataclasses import dataclass, replace

import numpy as np

from ...arrays import Floats, Integers
from .analogues import resemblance
from .bounds import gather_bound_clues
from .clues import Clue, daily_profile, gather_clues
from .days import AGE, Days, believable, days_before
from .heating import heating_of
from .likeness import unlikeness_of
from .spread import spread_of
from .wall import Wall
from .weather import Temperatures


@dataclass(frozen=True)
class Weights:
    """How far to follow each clue. There may be one set for all origins, or a leading axis of origins."""

    value: Floats  # (clues,)
    bounds: Floats  # (2, bound clues)


@dataclass(frozen=True)
class Evidence:
    """A forecast is linear in it."""

    profile: Floats  # (origins, 24); NaN where nothing is known
    scale: Floats  # (origins, 1): how large errors have been of late
    clues: Floats  # (origins, clues, 24)
    bound_clues: Floats  # (origins, 2, bound clues, 24)
    bound_shares: Floats  # (bound clues, 24)
    prior: Weights

    def expected(self, weights: Floats) -> Floats:
        return self.profile + (weights[..., None, :] @ self.clues)[:, 0]

    def margins(self, expected: Floats, weights: Floats) -> Floats:
        """Return what to add to the expected value for the low and the high, (origins, 2, 24)."""
        proposed = (weights[..., None, :] @ self.bound_clues)[:, :, 0]
        return proposed - weights @ self.bound_shares * expected[:, None]

    def raised(self, amount: Floats) -> "Evidence":
        """Return the evidence for a value and bounds that are higher by `amount`, (origins, 24)."""
        bound_clues = self.bound_clues + self.bound_shares * amount[:, None, None]
        return replace(self, profile=self.profile + amount, bound_clues=bound_clues)


class Witness:
    """Gathers evidence from one stretch of history."""

    def __init__(self, wall: Wall) -> None:
        self._wall = wall
        self._temperatures = None if wall.temperature is None else Temperatures(wall.temperature)

    def evidence(self, slots: Integers, guessed: list[Floats]) -> Evidence:
        """Look at the 24 hours from each origin, or from the end of the days `guessed` after it."""
        wall, slots = self._wall, slots + 24 * len(guessed)
        origins = slots - 24 * wall.first_day
        values, closing = days_before(wall.values, origins), wall.closing[origins[:, None] - 24 * AGE + 23]
        if guessed:
            values[:, -len(guessed) :] = np.stack(guessed, axis=1)
            closing[:, -len(guessed) :] = np.nan
        heating = None
        if self._temperatures:  # only energy has them, even if none is known
            # Habits show best in the days as they would have been in the usual cold.
            values = believable(values)
            heating = heating_of(values, self._temperatures.cold(origins))
            values -= heating.past
            closing = values[:, :, -1]
        days = Days(wall.kind, slots, values, closing, len(guessed))
        profile, spread, unlikeness = daily_profile(days), spread_of(days), unlikeness_of(days)
        weather = self._temperatures.around(origins, days.known) if self._temperatures else None
        alike = resemblance(days, unlikeness, weather)
        clues = gather_clues(days, profile, spread, unlikeness, alike, weather)
        bound_clues = gather_bound_clues(days, spread, alike)
        if heating:
            clues.append(Clue(heating.ahead))
        evidence = Evidence(
            profile=np.where(days.day_known.any(axis=1, keepdims=True), profile, np.nan),
            scale=spread.lately,
            clues=_stacked([clue.values for clue in clues], (len(slots), 24)).swapaxes(0, 1),
            bound_clues=_stacked([clue.values for clue in bound_clues], (2, len(slots), 24)).swapaxes(0, 2),
            bound_shares=_stacked([clue.share for clue in bound_clues], (24,)),
            prior=Weights(
                np.array([clue.prior(wall.kind) for clue in clues]),
                np.array([(clue.low, clue.high) for clue in bound_clues]).T,
            ),
        )
        return evidence.raised(heating.ahead) if heating else evidence


def _stacked(arrays: list[Floats] | list[Floats | float], shape: tuple[int, ...]) -> Floats:
    stack = np.empty((len(arrays), *shape))
    for index, array in enumerate(arrays):
        stack[index] = array
    return stack
