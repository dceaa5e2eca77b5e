"""Put tracks on one grid of hours."""

from dataclasses import replace

import numpy as np

from hearthwise.core.arrays import Floats
from hearthwise.core.history.clock import HOUR, MINUTE
from hearthwise.core.history.series import ENERGY, WEATHER, History, Kind, Series

from ..errors import UserError
from .consumption import Consumption, hourly_energy
from .document import MOST_YEARS
from .roles import FLOWS
from .track import Track

MOST_VALUES = 50_000_000


def name_series(tracks: list[Track], consumption: Consumption | None) -> dict[str, Track]:
    """Return the tracks that aren't part of the consumption, by the name of the series that each becomes."""
    used = {(part.name, part.role) for part in consumption.parts} if consumption else set()
    named: dict[str, Track] = {}
    # Where two tracks give the same weather, a stated one wins, and then degrees win over compass points.
    for track in sorted(tracks, key=lambda one: (one.role in WEATHER and not one.stated, _is_coarse(one))):
        if (track.name, track.role) in used or not len(track.values):
            continue
        if track.role in WEATHER:
            earlier = named.get(track.role)
            named[track.role] = earlier.continued_by(track) if earlier else track
        elif track.name not in (ENERGY, *WEATHER):
            named[track.name] = track
    return named


def to_hours(
    named: dict[str, Track], consumption: Consumption | None, zone: str, until: float | None
) -> History:
    parts = consumption.parts if consumption else []
    tracks = [*parts, *named.values()]
    # Hours are those of UTC, as in Home Assistant, unless the data comes in hours that start on a half.
    first = tracks[0]
    phase = first.starts[0] % HOUR if first.step == HOUR and not first.starts[0] % (15 * MINUTE) else 0

    def next_edge(time: float) -> float:
        return float(np.ceil((time - phase) / HOUR) * HOUR + phase)

    start = (min(track.starts[0] for track in tracks) - phase) // HOUR * HOUR + phase
    ends = [max(track.ends[-1], track.starts[-1] + 1e-3 * (track.role not in FLOWS)) for track in tracks]
    hours = max(round((next_edge(max(*ends, until or 0)) - start) / HOUR), 1)
    _check_size(hours, len(tracks))
    edges = start + HOUR * np.arange(hours + 1.0)

    def held(track: Track) -> Track:
        if track.role in FLOWS:
            return track if until is None else track.held(min(until, next_edge(track.ends[-1])))
        return track.held(next_edge(max(track.ends[-1], track.starts[-1] + 1e-3, until or 0)))

    series = {name: _series(held(track), edges) for name, track in named.items()}
    if parts:
        series = {ENERGY: Series(Kind.ENERGY, Consumption(list(map(held, parts))).hourly(edges))} | series
    return History(int(start), zone, series)


def overlay(histories: list[History], zone: str) -> History:
    """Join histories. Where several know an hour of a series, the first wins."""
    start = min(history.start for history in histories)
    hours = max(len(history) - history.row(start) for history in histories)
    _check_size(hours, sum(len(history.series) for history in histories))
    joined: dict[str, Series] = {}
    for history in histories:
        for name, new in history.rows(history.row(start), history.row(start) + hours).series.items():
            old = joined.setdefault(name, new)
            missing = np.isnan(old.values)
            closing = old.closing
            if closing is not None and new.closing is not None:
                closing = np.where(missing, new.closing, closing)
            joined[name] = Series(old.kind, np.where(missing, new.values, old.values), closing)
    return History(start, zone, joined)


def _check_size(hours: int, series: int) -> None:
    if hours > MOST_YEARS * 366 * 24 or hours * series > MOST_VALUES:
        raise UserError(
            f"The history spans {hours:,} hours of {series:,} series. The limits are {MOST_YEARS} years and "
            f"{MOST_VALUES:,} hourly values. Check the times, or give fewer entities."
        )


def _is_coarse(track: Track) -> bool:
    return track.role == "wind_bearing" and not (track.values % 22.5).any()


def _series(track: Track, edges: Floats) -> Series:
    if track.role in FLOWS:
        return Series(Kind.MEASUREMENT, hourly_energy(track, edges))
    if track.role == "condition":
        last = track.values[np.searchsorted(track.starts, edges[1:]) - 1]
        return Series(Kind.WEATHER, np.where(track.coverage(edges) > 1e-6, last, np.nan))
    if track.role == "wind_bearing":
        angles = np.radians(track.values)
        east, north = (replace(track, values=1000 * part(angles)).mean(edges) for part in (np.sin, np.cos))
        return Series(Kind.WEATHER, np.degrees(np.arctan2(east, north)).round(3) % 360)
    if track.role in WEATHER:
        return Series(Kind.WEATHER, track.mean(edges))
    kind = Kind(track.role)
    return Series(kind, track.mean(edges), track.closing(edges) if kind.is_target else None)
