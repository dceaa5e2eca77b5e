"""Forecast from many origins, each with the fit of its own day."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from ...arrays import Floats, Integers
from ...history.series import History
from ..bands import Bands
from ..digest import digest
from .days import DAYS, LEAD
from .evidence import Evidence, gather_evidence
from .fitting import FIT_DAYS, Fit, Lessons, lesson_slots
from .wall import Wall, on_the_wall, slots_of
from .weather import LAG_DAYS, Climate

LOOKBACK_DAYS = FIT_DAYS + DAYS + LAG_DAYS
MAX_HOURS = 168

_KEPT_FITS = 32
_AT_ONCE = 48  # origins, whose days then fit the processor's cache

type Fits = dict[int, tuple[int, Fit]]
"""By local day, with a digest of the history that the fit was made from."""


def habit_forecasts(
    history: History, target: str, rows: Integers, hours: int, fits: Fits | None = None
) -> Bands:
    """Forecast from the start of each row, and only from what came before it. NaN where that is nothing.

    The latest daily fits are kept in `fits`, which saves time and never changes a result.
    """
    slots = slots_of(history, rows[:, None] + np.arange(hours))
    origins, leads = slots[:, 0], (slots - slots[:, :1]).clip(0)
    days, day_index = np.unique(origins // 24, return_inverse=True)
    days_ahead = int(leads.max()) // 24 + 1
    wall = on_the_wall(history, target, int(days[0]) - LOOKBACK_DAYS, int(days[-1]) + days_ahead + 1)
    daily = _daily_fits(wall, days.tolist(), {} if fits is None else fits)
    weights = np.array([fit.weights for fit in daily])[day_index]
    bound_weights = np.array([fit.bound_weights for fit in daily])[day_index]

    wall = wall.since(int(days[0]) - DAYS - LAG_DAYS)
    climate, origins = Climate(wall.temperature), origins - 24 * wall.first_day
    parts = [
        _forecast(wall, climate, origins[part], weights[part], bound_weights[part], days_ahead)
        for part in _parts(len(origins))
    ]
    return Bands(*np.take_along_axis(np.concatenate(parts, axis=1), leads[None], axis=2)).within(wall.kind)


def _forecast(
    wall: Wall, climate: Climate, origins: Integers, weights: Floats, bound_weights: Floats, days: int
) -> Floats:
    """Return the value, low and high. Each further day is forecast as if those before it came true."""
    guessed: list[Floats] = []
    bounds = []
    for _ in range(days):
        evidence = gather_evidence(wall, climate, origins, guessed)
        guessed.append(expected := evidence.expected(weights))
        bounds.append(expected[:, None] + bound_weights @ evidence.margins(expected).swapaxes(1, 2))
    return np.stack([np.concatenate(guessed, axis=1), *np.concatenate(bounds, axis=2).swapaxes(0, 1)])


def _daily_fits(wall: Wall, days: list[int], kept: Fits) -> list[Fit]:
    keys = {day: _source(wall, day) for day in days}
    if stale := [day for day in days if day not in kept or kept[day][0] != keys[day]]:
        lessons = _lessons(wall, np.unique(np.concatenate([lesson_slots(day) for day in stale])))
        kept.update({day: (keys[day], lessons.fit(day)) for day in stale})
    fits = [kept[day][1] for day in days]
    for day in sorted(kept)[:-_KEPT_FITS]:
        del kept[day]
    return fits


def _source(wall: Wall, day: int) -> int:
    hours = slice(24 * (day - LOOKBACK_DAYS - wall.first_day), 24 * (day - wall.first_day))
    return hash((wall.kind, digest(wall.values[hours], wall.closing[hours], wall.temperature[hours])))


def _lessons(wall: Wall, slots: Integers) -> Lessons:
    origins = slots - 24 * wall.first_day
    truth = wall.values[origins[:, None] + LEAD]
    # The first always stays, so that there is a prior to fall back on.
    useful = np.isfinite(truth).any(axis=1) | (slots == slots[0])
    slots, origins, climate = slots[useful], origins[useful], Climate(wall.temperature)
    parts = [gather_evidence(wall, climate, origins[part], []) for part in _parts(len(origins))]
    return Lessons(slots, _joined(parts), truth[useful])


def _joined(parts: list[Evidence]) -> Evidence:
    by_origin = ("profile", "scale", "clues", "bound_clues")
    return replace(
        parts[0], **{name: np.concatenate([getattr(part, name) for part in parts]) for name in by_origin}
    )


def _parts(count: int) -> Iterator[slice]:
    return (slice(first, first + _AT_ONCE) for first in range(0, count, _AT_ONCE))
