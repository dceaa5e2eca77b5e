"""Put irregular readings on a regular grid.

A reading holds until the next one. A NaN reading starts a stretch in which the value is unknown.
`times` must be sorted. `edges` bound the steps, so there is one more edge than there are steps.
"""

import numpy as np

from ..arrays import Floats, Integers


def mean_by_step(times: Floats, values: Floats, edges: Floats | Integers) -> Floats:
    """Return each step's time-weighted mean, over the part of it that is known."""
    if not len(times):
        return np.full(len(edges) - 1, np.nan)
    knots = np.append(times, max(times[-1], edges[-1]))
    seconds, known = np.diff(knots), np.isfinite(values)

    def by_step(amounts: Floats) -> Floats:
        return np.diff(np.interp(edges, knots, np.append(0.0, np.cumsum(amounts))))

    area, duration = by_step(np.where(known, values, 0.0) * seconds), by_step(known * seconds)
    mean: Floats = np.divide(area, duration, out=np.full(len(area), np.nan), where=duration > 1e-3)
    return mean


def closing_by_step(times: Floats, values: Floats, edges: Floats | Integers) -> Floats:
    """Return the reading that stood just before each step ended."""
    closing: Floats = np.append(np.nan, values)[np.searchsorted(times, edges[1:], side="left")]
    return closing
