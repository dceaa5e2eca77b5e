"""Decide whether a table's times mark the start or the end of each interval."""

import numpy as np

from hearthwise.core.history.clock import DAY, HOUR

from ..options import Stamps
from .times import Written, looks_like_time


def infer_stamps(written: Written, title: list[str], notes: list[str]) -> Stamps | None:
    """Go by where the rows begin and end, since exports cover whole days. Return None if that is in doubt."""
    first, last = written.wall.min(), written.wall.max()
    step = written.wall[written.wall > first].min(initial=np.inf) - first
    if step > HOUR or first % DAY != step:
        return Stamps.START
    has_period = sum(map(looks_like_time, title)) >= 2
    if last % DAY and not has_period:
        return Stamps.START
    # Hours from 01:00 to 00:00 may also be days of UTC, or of winter time.
    at_end = has_period or step < HOUR
    if not at_end and np.isnan(written.offset).all():
        return None
    chosen, other = (Stamps.END, Stamps.START) if at_end else (Stamps.START, Stamps.END)
    notes.append(f"Times are read as the {chosen} of each interval. --stamps {other} changes that.")
    return chosen
