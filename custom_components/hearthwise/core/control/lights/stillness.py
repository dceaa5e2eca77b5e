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
_ROUNDS = 30
_RUN = 60

SHORTEST_DELAY = MINUTE
"""Shorter spells are never cut off, so they needn't be kept."""

PROTEST_SECONDS = 30
"""Someone left in the dark moves, or reaches for the switch, within this time."""


class Ending(IntEnum):
    """What a quiet spell gave away."""

    UNTOLD = 0  # motion resumed with the light still on
    ABSENT = 1  # we switched off and nobody minded
    PROTEST = 2  # the light went out on someone; the spell's length is when it did
    LEFT = 3  # the household switched off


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
    absent = np.isin(endings, (Ending.ABSENT, Ending.LEFT))
    fit = 1e-300 + np.select([absent, endings == Ending.PROTEST], [density * ~_STILL, protest], density)

    # Where people switch off as they leave, a light left on means that they haven't. That thrift comes and
    # goes, not least once we do the switching, so it is fitted for each run of spells.
    has_left, run = endings[:, 0] == Ending.LEFT, np.arange(len(spells))[::-1] // _RUN
    thrift = np.full(len(spells), 0.5)
    weights = nearness(hours[:, 0], hour, width=2.5, floor=0.1)
    shares = _PRIOR_SPELLS / _PRIOR_SPELLS.sum()
    for _ in range(_ROUNDS):
        kinds = fit * shares * np.where(_STILL, 1, np.where(has_left, thrift, 1 - thrift)[:, None])
        kinds /= kinds.sum(axis=1, keepdims=True)
        thrift = ((np.bincount(run, has_left) + 0.5) / (np.bincount(run, kinds @ ~_STILL) + 1))[run]
        counts = _PRIOR_SPELLS + weights @ kinds
        shares = counts / counts.sum()
    return Stillness(shares)


def _survival(seconds: Floats) -> Floats:
    survival: Floats = np.exp((SHORTEST_DELAY - seconds) / _MEAN_SECONDS)
    return survival
