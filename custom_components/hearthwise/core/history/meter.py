"""Turn the readings of a cumulative meter, in kWh, into energy used.

`times` must be sorted. A NaN reading means that the meter was unavailable. To tell a false reset from a
real one, the readings must reach back to the last value before the fall.
"""

import numpy as np

from ..arrays import Floats, Integers
from .clock import HOUR, MINUTE

MOST_POWER = 100.0
"""kW. A meter that moves faster than this was exchanged, or misread."""

_LONGEST_BRIDGED_OUTAGE = 15 * MINUTE
# A meter may report a whole hour at once, whenever it was last heard from.
_SHORTEST_REPORTING_PERIOD = HOUR
# Below this share of the last reading, a fall is a reset. Home Assistant's statistics draw the same line.
_RESET_SHARE = 0.9


def without_false_resets(readings: Floats) -> Floats:
    """Blank each fall from which the meter came straight back to where it had been."""
    known = np.flatnonzero(np.isfinite(readings))
    changed = np.diff(readings[known], prepend=np.nan) != 0
    levels = readings[known][changed]
    false = np.zeros(len(levels), bool)
    false[1:-1] = (levels[1:-1] < levels[:-2]) & (levels[2:] >= levels[:-2])
    cleaned = np.array(readings, float)
    cleaned[known[false[np.cumsum(changed) - 1]]] = np.nan
    return cleaned


def rises(times: Floats, readings: Floats) -> Floats:
    """Return the energy between each reading and the next, or NaN. Every reading must be finite."""
    before, after = readings[:-1], readings[1:]
    used = np.where(after < _RESET_SHARE * before, after, np.maximum(after - before, 0.0))
    most = MOST_POWER * np.maximum(np.diff(times), _SHORTEST_REPORTING_PERIOD) / HOUR
    return np.where((used >= 0) & (used <= most), used, np.nan)


def energy_by_step(times: Floats, readings: Floats, edges: Floats | Integers) -> Floats:
    """Return the energy that the meter reported in each step. A reading on an edge closes a step.

    A silent meter has used nothing. Steps are NaN before the first reading and during a long outage.
    """
    readings = without_false_resets(readings)
    known = np.flatnonzero(np.isfinite(readings))
    if not len(known):
        return np.full(len(edges) - 1, np.nan)
    used = rises(times[known], readings[known])

    def by_step(amounts: Floats, at: Floats) -> Floats:
        return np.diff(np.append(0.0, np.cumsum(amounts))[np.searchsorted(at, edges, side="right")])

    energy = by_step(np.nan_to_num(used), times[known[1:]])
    unknown = (by_step(np.isnan(used) * 1.0, times[known[1:]]) > 0) | (edges[:-1] < times[known[0]])

    following = np.append(known[1:], len(times))
    lost = following > known + 1
    since = times[known[lost] + 1] + _LONGEST_BRIDGED_OUTAGE
    until = np.append(times, np.inf)[following[lost]]
    since, until = since[since < until], until[since < until]
    unknown |= np.searchsorted(since, edges[1:], "left") > np.searchsorted(until, edges[:-1], "right")
    return np.where(unknown, np.nan, energy)
