"""When the present absence will end, going by those that began at about the same time of day.

Someone who left for work at eight is not back at one just because errands often end then.
"""

from dataclasses import dataclass

import numpy as np
from scipy.special import ndtr

from ..arrays import Booleans, Floats, Integers, runs
from ..history.clock import DAY, MINUTE
from ..history.log import STEP

_SLOTS = DAY // STEP
_SAME_DEPARTURE = 90 * MINUTE / STEP
_RETURN_BLUR = 15 * MINUTE / STEP
_DOUBT = 0.2  # absences' worth of belief in the household's general comings and goings


@dataclass(frozen=True)
class Absences:
    """The finished absences of a log, in steps."""

    weekday: Integers
    left: Integers  # the step of the local day
    lasted: Integers
    weight: Floats

    @classmethod
    def of(cls, away: Booleans, weekday: Integers, slot: Integers, weight: Floats) -> "Absences":
        spans = runs(away)
        left, back = spans[(spans[:, 0] > 0) & (spans[:, 1] < len(away))].T
        return cls(weekday[left], slot[left], back - left, weight[left])

    def returns(self, alike: Floats, left: int, gone: int, general: Floats) -> Floats:
        """Return the chance of coming back in each coming step, if not before.

        `alike` weighs each weekday, `gone` counts the steps since `left`, and `general` is that chance for
        an absence of which nothing is known.
        """
        later = (self.left - left + _SLOTS // 2) % _SLOTS - _SLOTS // 2
        weight = self.weight * alike[self.weekday] * np.exp(-0.5 * (later / _SAME_DEPARTURE) ** 2)
        blur = _RETURN_BLUR + np.abs(later) / 2
        overdue = gone + np.arange(len(general) + 1) - (later + self.lasted)[:, None]
        still_out = weight @ ndtr(-overdue / blur[:, None])
        return np.asarray((_DOUBT * general - np.diff(still_out)) / (_DOUBT + still_out[:-1]))
