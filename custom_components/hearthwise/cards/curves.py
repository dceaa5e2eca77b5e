"""Curves for the cards' charts, which show the day before now and the day after."""

import numpy as np

from ..core.arrays import Floats
from ..core.control.outlook import Curve
from ..core.history.clock import DAY
from ..core.history.log import STEP, Channel, Past
from ..runtime.home import Home

type Drawn = dict[str, list[float]]
"""Edges and values, as in a Curve. NaN reaches the browser as null."""


def logged(past: Past, values: Floats) -> Curve | None:
    """Return the last day of something that has a value for each step of the log."""
    values = values[-DAY // STEP - 1 :]
    return Curve(past.end - STEP * np.arange(len(values), -1, -1.0), values) if len(values) else None


def joined(before: Curve | None, after: Curve | None) -> Curve | None:
    """Return `before` where it is known, and `after` elsewhere."""
    if before is None or after is None:
        return before or after
    edges = np.union1d(before.edges, after.edges)
    earlier, later = before.at(edges[:-1]), after.at(edges[:-1])
    return Curve(edges, np.where(np.isnan(earlier), later, earlier))


def known_price(home: Home) -> Curve | None:
    past = home.past()
    return joined(home.outlook.price, logged(past, past[Channel.PRICE]))


def drawn(curve: Curve | None, now: float, *, digits: int = 2, merge: bool = True) -> Drawn | None:
    """Return the part that a chart shows. With `merge`, equal neighbours become one period."""
    if curve is None:
        return None
    shown = np.flatnonzero((curve.edges[1:] > now - DAY) & (curve.edges[:-1] < now + DAY))
    values = curve.values.astype(float).round(digits)
    if not np.isfinite(values[shown]).any():
        return None
    end = curve.edges[shown[-1] + 1]
    if merge:
        comparable = np.nan_to_num(values[shown], nan=np.inf)
        shown = shown[np.append(True, comparable[1:] != comparable[:-1])]
    return {"edges": np.append(curve.edges[shown], end).round().tolist(), "values": values[shown].tolist()}
