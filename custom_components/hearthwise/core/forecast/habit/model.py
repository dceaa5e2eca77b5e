"""The usual value for the hour, plus the latest surprise, which fades."""

import numpy as np

from ...arrays import Integers
from ...history.series import History
from ..bands import Bands
from .wall import on_the_wall, slots_of

LOOKBACK_DAYS = 28
MAX_HOURS = 168

type Fits = dict[int, object]


def habit_forecasts(
    history: History, target: str, rows: Integers, hours: int, fits: Fits | None = None
) -> Bands:
    """Forecast from the start of each row. NaN where nothing is known before it."""
    slots = slots_of(history, rows[:, None] + np.arange(hours))
    wall = on_the_wall(history, target, slots.min() // 24 - LOOKBACK_DAYS, slots[:, 0].max() // 24 + 1)
    origins, leads = slots[:, 0] - 24 * wall.first_day, (slots - slots[:, :1]).clip(0)
    past = wall.values[origins[:, None] + np.arange(-24 * LOOKBACK_DAYS, 0)].reshape(len(rows), -1, 24)
    weights = np.isfinite(past) * 0.92 ** np.arange(LOOKBACK_DAYS)[::-1, None]
    past = np.nan_to_num(past)
    with np.errstate(invalid="ignore"):
        level = (weights * past).sum((1, 2)) / weights.sum((1, 2))
    usual = ((weights * past).sum(1) + 0.1 * level[:, None]) / (weights.sum(1) + 0.1)
    spread = np.sqrt((weights * (past - usual[:, None]) ** 2).sum(1) / (weights.sum(1) + 0.1))
    surprise = np.nan_to_num(wall.closing[origins - 1] - usual[:, -1])[:, None]
    value = np.take_along_axis(usual, leads % 24, 1) + surprise * 0.6 ** (leads + 1)
    margin = 1.2 * np.take_along_axis(spread, leads % 24, 1)
    return Bands(value, value - margin, value + margin).within(wall.kind)
