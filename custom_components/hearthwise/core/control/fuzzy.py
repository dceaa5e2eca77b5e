"""The fuzzy controller: from a reading, its trend and the planned range, to an action and a strength."""

from dataclasses import dataclass
from enum import Enum, StrEnum

import numpy as np
from skfuzzy import defuzz, interp_membership, trapmf, trimf


class Action(StrEnum):
    """The six actions of the first paper's Table 5."""

    HEAT = "heat"
    CHILL = "chill"
    HUMIDIFY = "humidify"
    DEHUMIDIFY = "dehumidify"
    BRIGHTEN = "brighten"
    DARKEN = "darken"


class Quantity(Enum):
    """What is controlled: the action that raises it, and the one that lowers it."""

    TEMPERATURE = (Action.HEAT, Action.CHILL)
    HUMIDITY = (Action.HUMIDIFY, Action.DEHUMIDIFY)
    LIGHT = (Action.BRIGHTEN, Action.DARKEN)


@dataclass(frozen=True)
class Decision:
    """What to do now. Without an action, the strength is 0."""

    action: Action | None = None
    push: float = 0.0  # from −1 (lower it at full strength) to 1 (raise it)

    @property
    def strength(self) -> float:
        return abs(self.push)


# Both inputs are in overlaps. The gap is how far the reading lies beyond the bound.
_INPUT = np.linspace(-1, 3, 5)
_GAPS = [trapmf(_INPUT, [-1, -1, -1, 0]), trimf(_INPUT, [-1, 0, 1]), trimf(_INPUT, [0, 1, 3])]
_GAPS.append(trapmf(_INPUT, [1, 3, 3, 3]))
_TRENDS = [trimf(_INPUT, [-1, -1, 0]), trimf(_INPUT, [-1, 0, 1]), trapmf(_INPUT, [0, 1, 3, 3])]

_NONE, _GENTLE, _FIRM, _FULL = range(4)
_RULES = np.array(
    [
        # closing, steady, widening
        [_NONE, _NONE, _NONE],  # inside
        [_NONE, _GENTLE, _FIRM],  # at the bound
        [_GENTLE, _FIRM, _FULL],  # outside
        [_FULL, _FULL, _FULL],  # far outside
    ]
)
# The outer sets reach past 0 and 1, so that their centroids lie there.
_STRENGTH = np.linspace(-1 / 3, 4 / 3, 21)
_OUTPUTS = np.array([trimf(_STRENGTH, np.array([-1, 0, 1]) / 3 + level / 3) for level in range(4)])


class FuzzyController:
    """Table 5 for one quantity in one room. It remembers its last action, for hysteresis.

    `overlap`, in the quantity's unit, is how far the sets blur each bound. Full strength comes three
    overlaps outside the range.
    """

    def __init__(self, quantity: Quantity, overlap: float) -> None:
        self._raise, self._lower = quantity.value
        self._overlap = overlap
        self._action: Action | None = None

    def decide(self, current: float, low: float, optimum: float, high: float, trend: float = 0.0) -> Decision:
        """Start an action when `current` leaves `low`…`high`, and keep it up until `optimum` is reached.

        `trend` is the change that the reading is expected to make by itself before an action could tell.
        Either bound may be infinite. An unknown (NaN) reading gives no action.
        """
        if current < (optimum if self._action is self._raise else low):
            self._action = self._raise
            return Decision(self._raise, self._strength(low - current, -trend))
        if current > (optimum if self._action is self._lower else high):
            self._action = self._lower
            return Decision(self._lower, -self._strength(current - high, trend))
        self._action = None
        return Decision()

    def _strength(self, gap: float, widening: float) -> float:
        # An action that is seeing the reading back to the optimum counts as being near the bound.
        gap, widening = max(gap / self._overlap, -0.5), np.nan_to_num(widening / self._overlap)
        gaps = [interp_membership(_INPUT, one, gap, zero_outside_x=False) for one in _GAPS]
        trends = [interp_membership(_INPUT, one, widening, zero_outside_x=False) for one in _TRENDS]
        firing = np.minimum.outer(gaps, trends)
        clipped = np.minimum(_OUTPUTS[_RULES], firing[..., None])
        return float(np.clip(defuzz(_STRENGTH, clipped.max(axis=(0, 1)), "centroid"), 0, 1))
