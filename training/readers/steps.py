"""The step between a table's rows, and the interval that each covers."""

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from hearthwise.core.arrays import Floats
from hearthwise.core.history.clock import HOUR, MINUTE

# A sensor that has been silent for longer is taken to be dead.
_LONGEST_SILENCE = 6 * HOUR


def is_newest_first(wall: Floats) -> bool:
    """Go by most rows, since days may come newest first while each day's rows don't."""
    return bool(np.sign(np.diff(wall)).sum() < 0)


def usual_step(times: Floats) -> float | None:
    """Return the commonest gap between times, or None if they keep no rhythm."""
    gaps = np.diff(times)
    if not len(gaps):
        return HOUR
    if (abs(gaps - _local_steps(gaps)) <= 0.1 * gaps).mean() < 0.6 and (gaps % gaps.min()).any():
        return None
    if len(gaps) < 10 and (gaps % MINUTE).any():
        return None
    steps, counts = np.unique(
        np.where(gaps > MINUTE, np.round(gaps / MINUTE) * MINUTE, gaps), return_counts=True
    )
    return float(steps[counts.argmax()])


def intervals(
    times: Floats, lengths: Floats | None, step: float | None, at_end: bool
) -> tuple[Floats, Floats]:
    """Return the start and end of each row. A row never covers a gap, and the step may change on the way."""
    if at_end:
        ends, starts = intervals(-times[::-1], None, step, at_end=False)
        return -starts[::-1], -ends[::-1]
    gaps = np.diff(times)
    if step is None:
        own = np.append(np.minimum(gaps, _LONGEST_SILENCE), min(np.median(gaps), HOUR))
    elif len(gaps):
        local = np.minimum(_local_steps(gaps), max(step, HOUR))
        own = np.append(np.where(gaps < 1.5 * local, gaps, local), local[-1])
    else:
        own = np.array([step])
    if lengths is not None:
        # A clock change distorts a length by an hour.
        own = np.where((lengths > 0) & (abs(lengths - own) != HOUR), lengths, own)
    return times, np.minimum(times + own, np.append(times[1:], np.inf))


def _local_steps(gaps: Floats) -> Floats:
    if len(gaps) < 7:
        return np.full(len(gaps), np.sort(gaps)[(len(gaps) - 1) // 2])
    medians = np.partition(sliding_window_view(gaps, 7), 3)[:, 3]
    return np.pad(medians, 3, mode="edge")
