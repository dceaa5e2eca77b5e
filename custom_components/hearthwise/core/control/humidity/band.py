"""The humidities between which one way's target may move."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from ...arrays import Booleans, Floats
from .ways import Way

TOLERANCE = 3.0
"""Points on the lean side of the wish that still count as comfortable."""

_SETBACK = 10.0
_STORAGE = 7.0
_GAP = 8.0
_BELOW_LIMIT = 2.0  # a device overshoots its target
_DRIEST, _DAMPEST = 35.0, 60.0  # we don't dry or humidify beyond these unless that is the wish


@dataclass(frozen=True)
class Band:
    """One value for each of some times. Lean is the side that costs less."""

    wish: Floats  # inside the limit
    leanest: Floats
    richest: Floats
    capped: Booleans  # the limit has lowered the wish

    def clip(self, target: Floats | float) -> Floats:
        return np.clip(target, np.minimum(self.leanest, self.richest), np.maximum(self.leanest, self.richest))


def band(way: Way, wanted: Mapping[Way, Floats], limit: Floats) -> Band:
    """Keep under the safe limit, and keep the two ways apart. Where they meet, drying has its way."""
    top = limit - _BELOW_LIMIT
    dry_top = np.maximum(top, _DRIEST)
    dry = np.minimum(wanted[Way.DRY], dry_top) if Way.DRY in wanted else np.full(len(top), np.inf)
    humid = np.minimum(np.minimum(wanted.get(Way.HUMIDIFY, -np.inf), top), dry - _GAP)
    if way is Way.HUMIDIFY:
        most = np.minimum(np.minimum(humid + _STORAGE, _DAMPEST), np.minimum(top, dry - _GAP))
        return Band(humid, humid - _SETBACK, np.maximum(most, humid), wanted[way] > top)
    least = np.maximum(np.maximum(dry - _STORAGE, _DRIEST), humid + _GAP)
    return Band(dry, np.minimum(dry + _SETBACK, dry_top), np.minimum(least, dry), wanted[way] > dry_top)
