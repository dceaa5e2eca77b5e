"""How long people keep still in a lit room, told apart from how long they stay away.

A motion sensor is equally quiet for both. So the lengths of quiet spells are fitted as a mixture of
exponentials, some for stillness and some for absence, with whatever each spell gave away about its kind.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import IntEnum
from typing import NamedTuple

import numpy as np

from ...arrays import Floats
from ...history.clock import MINUTE
from .time_of_day import nearness

_MEAN_SECONDS = MINUTE * np.array([0.5, 1.5, 4, 9, 3, 15, 60, 300])
_STILL = np.arange(len(_MEAN_SECONDS)) < 4
# Spells that we imagine before seeing any: enough long stillness that an unknown room gets a long delay.
_PRIOR_SPELLS = np.array([0.3, 0.3, 0.15, 0.05, 0.3, 0.3, 0.5, 0.5])
_ROUNDS = 40

SHORTEST_DELAY = MINUTE
"""Shorter spells are never cut off, so they needn't be kept."""

PROTEST_SECONDS = 30
"""Someone left in the dark moves, or reaches for the switch, within this time."""


class Ending(IntEnum):
    """What a quiet spell gave away."""

    UNTOLD = 0  # motion resumed with the light still on
    ABSENT = 1  # the light went out and nobody minded
    PROTEST = 2  # we switched off on someone; the spell's length is when we did


class Spell(NamedTuple):
    """A stretch without motion that began with the room lit."""

    hour: float
    seconds: float
    ending: int


@dataclass(frozen=True)
class Stillness:
    """What a quiet spell that starts at a certain time of day will turn out to be."""

    shares: Floats

    def risk(self, delay: Floats) -> Floats:
        """Return the chance that someone is still there after each delay."""
        risk: Floats = _survival(delay[..., None]) @ (self.shares * _STILL)
        return risk

    def burning(self, delay: Floats) -> Floats:
        """Return the expected seconds that the light burns in an empty room with each delay."""
        lasting = (1 - _survival(delay[..., None])) * _MEAN_SECONDS
        burning: Floats = lasting @ (self.shares * ~_STILL)
        return burning


def fit_stillness(spells: Sequence[Spell], hour: float) -> Stillness:
    """Fit the mixture by expectation-maximisation, minding most the spells from about this time of day."""
    hours, seconds, endings = np.array(spells, float).reshape(-1, 3).T[..., None]
    survival = _survival(seconds)
    density = survival / _MEAN_SECONDS
    # What looks like a protest may be someone coming back just then.
    protest = survival * np.where(_STILL, 1, -np.expm1(-PROTEST_SECONDS / _MEAN_SECONDS))
    likelihood = 1e-300 + np.select(
        [endings == Ending.ABSENT, endings == Ending.PROTEST], [density * ~_STILL, protest], density
    )
    weights = nearness(hours[:, 0], hour, width=2.5, floor=0.1)
    shares = _PRIOR_SPELLS / _PRIOR_SPELLS.sum()
    for _ in range(_ROUNDS):
        counts = _PRIOR_SPELLS + shares * (weights / (likelihood @ shares) @ likelihood)
        shares = counts / counts.sum()
    return Stillness(shares)


def _survival(seconds: Floats) -> Floats:
    survival: Floats = np.exp((SHORTEST_DELAY - seconds) / _MEAN_SECONDS)
    return survival
