"""Forecast from many origins, each with the fit of its own day."""

from collections.abc import Iterator

import numpy as np

from ...arrays import Floats, Integers
from ...history.clock import HOUR
from ...history.series import History
from ..bands import Bands
from ..digest import digest
from .days import DAYS, LEAD
from .evidence import Weights, Witness
from .fitting import FIT_DAYS, Lessons, lesson_slots
from .wall import Wall, on_the_wall, slots_of
from .weather import LAG_DAYS

LOOKBACK_DAYS = FIT_DAYS + DAYS + LAG_DAYS
MAX_HOURS = 168

_WIDENING = 0.06  # of the interval on the second day; the weights are fitted on the first alone
_KEPT_FITS = 32
_AT_ONCE = 24  # origins, whose days then fit the processor's cache

type Fits = dict[int, tuple[int, Weights]]
"""By local day, with a digest of the history that the fit was made from."""


def habit_forecasts(
    history: History, target: str, rows: Integers, hours: int, fits: Fits | None = None
) -> Bands:
    """Forecast from the start of each row, and only from what came before it. NaN where that is nothing.

    The latest daily fits are kept in `fits`, which saves time and never changes a result.
    """
    slots = slots_of(history.start + HOUR * (rows[:, None] + np.arange(hours)), history.time_zone)
    origins, leads = slots[:, 0], (slots - slots[:, :1]).clip(0)
    days = sorted(set((origins // 24).tolist()))
    day_index = np.searchsorted(days, origins // 24)
    days_ahead = int(leads.max()) // 24 + 1
    wall = on_the_wall(history, target, days[0] - LOOKBACK_DAYS, days[-1] + days_ahead + 1)
    daily = _daily_fits(wall, days, {} if fits is None else fits)
    value, bounds = np.array([fit.value for fit in daily]), np.array([fit.bounds for fit in daily])

    witness = Witness(wall.since(days[0] - DAYS - LAG_DAYS))
    parts = [
        _forecast(
            witness, origins[part], Weights(value[day_index[part]], bounds[day_index[part]]), days_ahead
        )
        for part in _parts(len(origins))
    ]
    by_hour = np.take_along_axis(np.concatenate(parts), leads[:, None], axis=2)
    return Bands(*by_hour.swapaxes(0, 1)).within(wall.kind)


def _forecast(witness: Witness, slots: Integers, weights: Weights, days: int) -> Floats:
    """Return (origins, 3, hours). Each further day is forecast as if those before it had come true."""
    guessed: list[Floats] = []
    bands = []
    for day in range(days):
        evidence = witness.evidence(slots, guessed)
        guessed.append(expected := evidence.expected(weights.value))
        margins = evidence.margins(expected, weights.bounds) * (1 + _WIDENING * day**0.5)
        bands.append(np.stack([expected, expected + margins[:, 0], expected + margins[:, 1]], axis=1))
    return np.concatenate(bands, axis=2)


def _daily_fits(wall: Wall, days: list[int], kept: Fits) -> list[Weights]:
    keys = {day: _source(wall, day) for day in days}
    if stale := [day for day in days if day not in kept or kept[day][0] != keys[day]]:
        lessons = _lessons(wall, np.unique(np.concatenate([lesson_slots(day, wall.kind) for day in stale])))
        kept.update({day: (keys[day], lessons.fit(day)) for day in stale})
    fits = [kept[day][1] for day in days]
    for day in sorted(kept)[:-_KEPT_FITS]:
        del kept[day]
    return fits


def _source(wall: Wall, day: int) -> int:
    hours = slice(24 * (day - LOOKBACK_DAYS - wall.first_day), 24 * (day - wall.first_day))
    read = [one[hours] for one in (wall.values, wall.closing, wall.temperature) if one is not None]
    return hash((wall.kind, digest(*read)))


def _lessons(wall: Wall, slots: Integers) -> Lessons:
    truth = wall.values[slots[:, None] - 24 * wall.first_day + LEAD]
    # The first always stays, so that there is a prior to fall back on.
    useful = np.isfinite(truth).any(axis=1) | (slots == slots[0])
    slots, truth, witness = slots[useful], truth[useful], Witness(wall)
    parts = ((slots[part], witness.evidence(slots[part], []), truth[part]) for part in _parts(len(slots)))
    return Lessons(wall.kind, parts)


def _parts(count: int) -> Iterator[slice]:
    return (slice(first, first + _AT_ONCE) for first in range(0, count, _AT_ONCE))
