"""All that the habit model knows about the 24 hours after each of some origins."""

from dataclasses import dataclass

import numpy as np

from ...arrays import Floats, Integers
from .clues import daily_profile, gather_clues
from .days import AGE, Days, days_before
from .spread import bound_clues, spread_of
from .wall import Wall
from .weather import Climate


@dataclass(frozen=True)
class Evidence:
    """A forecast is linear in it. The first axis is the origin, and the second the hour ahead."""

    profile: Floats  # NaN where nothing is known
    scale: Floats  # how large errors have been of late
    clues: Floats
    prior: Floats  # a weight for each clue
    bound_clues: Floats
    bound_shares: Floats

    def expected(self, weights: Floats) -> Floats:
        return self.profile + (self.clues @ weights[..., None])[..., 0]

    def margins(self, expected: Floats) -> Floats:
        """Return the clues to how far each bound lies from the expected value."""
        return self.bound_clues - expected[..., None] * self.bound_shares


def gather_evidence(wall: Wall, climate: Climate, origins: Integers, guessed: list[Floats]) -> Evidence:
    """Origins index the wall. `guessed` holds the expected values of the days between them and the forecast."""
    ahead = origins + 24 * len(guessed)
    values, closing = days_before(wall.values, ahead), wall.closing[ahead[:, None] - 24 * (AGE - 1) - 1]
    if guessed:
        values[:, -len(guessed) :] = np.stack(guessed, axis=1)
        closing[:, -len(guessed) :] = np.nan
    days = Days(wall.kind, 24 * wall.first_day + ahead, values, closing)
    profile, spread = daily_profile(days), spread_of(days)
    clues = gather_clues(days, profile, spread, climate.around(ahead, days.known))
    columns = np.empty((len(origins), 24, len(clues)))
    for index, clue in enumerate(clues):
        columns[:, :, index] = clue.values
    profile[~days.day_known.any(axis=1)] = np.nan
    prior = np.array([clue.prior(wall.kind) for clue in clues])
    return Evidence(profile, spread.lately, columns, prior, *bound_clues(days, spread))
