"""A forecast curve over a planner's periods, continued from the logged past where it runs out."""

import numpy as np

from ..arrays import Floats, Integers
from ..history.clock import DAY, HOUR, WEEK, local_time
from ..history.grid import mean_by_step
from ..history.log import STEP, Past
from .outlook import Curve

_SLOTS = 96
_HALF_LIFE = 4 * DAY
_OTHER_KIND_OF_DAY = 0.05
_FADE = 6 * HOUR


def ahead(
    curve: Curve | None, past: Past, channel: str, edges: Floats | Integers, time_zone: str, default: float
) -> Floats:
    """Return a mean for each period between `edges`, never NaN.

    Where the curve is silent, that is the last week's usual value at that time of day, plus the latest
    known departure from it, which fades. With no past either, it is the curve's mean, or else `default`.
    """
    values = np.full(len(edges) - 1, np.nan)
    if curve is not None:
        values = mean_by_step(curve.edges, np.append(curve.values, np.nan), edges)
    known = np.isfinite(values)
    if known.all():
        return values

    middles = (edges[:-1] + edges[1:]) / 2
    logged = past[channel][-WEEK // STEP :]
    logged_times = past.end - STEP * (np.arange(len(logged), 0, -1) - 0.5)
    times = np.append(logged_times[np.isfinite(logged)], middles[known])
    seen = np.append(logged[np.isfinite(logged)], values[known])
    if not len(seen):
        return np.full(len(values), default)

    usual = _usual(times, seen, np.append(times, middles), time_zone)
    latest = (np.searchsorted(times, middles) - 1).clip(0)
    departure = (seen - usual[: len(seen)])[latest] * np.exp(-np.abs(middles - times[latest]) / _FADE)
    return np.where(known, values, usual[len(seen) :] + departure)


def _usual(times: Floats, values: Floats, at: Floats, time_zone: str) -> Floats:
    """Average by local quarter-hour, favouring recent and like days. `at` starts with `times`."""
    clock = local_time(at, time_zone)
    cells = clock.weekend * _SLOTS + (clock.hour * _SLOTS / 24).astype(int)
    weights = 0.5 ** ((times[-1] - times) / _HALF_LIFE)

    def pooled(amounts: Floats) -> Floats:
        sums = np.bincount(cells[: len(times)], amounts, 2 * _SLOTS).reshape(2, _SLOTS)
        return (sums + _OTHER_KIND_OF_DAY * sums[::-1]).ravel()

    usual = (pooled(weights * values) + 1e-9 * values.mean()) / (pooled(weights) + 1e-9)
    return np.asarray(usual[cells])
