"""From the journal's five-minute steps to the hours that forecasts use."""

import numpy as np

from ..arrays import Floats
from .clock import HOUR
from .log import STEP
from .series import Kind, Series

STEPS_PER_HOUR = HOUR // STEP


def hourly_series(steps: Floats, kind: Kind, *, averages: bool = True) -> Series:
    """Summarise steps that span whole hours. A code or a bearing has no mean: it gives its last value."""
    by_hour = steps.reshape(-1, STEPS_PER_HOUR)
    known = np.isfinite(by_hour)
    count = known.sum(axis=1)
    last = by_hour[np.arange(len(by_hour)), STEPS_PER_HOUR - 1 - known[:, ::-1].argmax(axis=1)]
    if not averages:
        return Series(kind, last)
    mean = np.where(count > 0, np.nansum(by_hour, axis=1, dtype=float) / np.maximum(count, 1), np.nan)
    if kind is Kind.ENERGY:
        # Meters report at different moments, so a step may come out below zero. An hour can't.
        return Series(
            kind, np.where(2 * count >= STEPS_PER_HOUR, np.maximum(mean, 0) * STEPS_PER_HOUR, np.nan)
        )
    return Series(kind, mean, last if kind.is_target else None)
