"""Work out the home's consumption from the flows of energy that the files hold."""

from dataclasses import dataclass, replace
from functools import reduce
from itertools import pairwise

import numpy as np

from hearthwise.core.arrays import Floats
from hearthwise.core.history.clock import HOUR
from hearthwise.core.history.series import ENERGY

from ..errors import UserError
from .column import listed
from .flows import INTERVAL, METER, POWER
from .roles import (
    APPLIANCE,
    BATTERY,
    CHARGE,
    DISCHARGE,
    EXPORT,
    IMPORT,
    SOLAR,
    TARIFF_WORDS,
    mentions,
    without,
)
from .track import Track

# Where a file gives one flow in several forms, the first of these serves.
_FORMS = (INTERVAL, METER, POWER)
_SIGNS = {EXPORT: -1, CHARGE: -1}
# An hour that is known for less than this is a gap. Otherwise the known part stands for all of it.
_LEAST_COVERAGE = 0.749


@dataclass(frozen=True)
class Consumption:
    """The flows that add up to it, the home's own meter first."""

    parts: list[Track]

    @property
    def total(self) -> float:
        metered = [part for part in self.parts if part.role == self.parts[0].role]
        span = min(part.starts[0] for part in metered), max(part.ends[-1] for part in metered)
        return sum(_SIGNS.get(part.role, 1) * part.total(*span) for part in self.parts)

    def hourly(self, edges: Floats) -> Floats:
        flows = [_SIGNS.get(part.role, 1) * hourly_energy(part, edges) for part in self.parts]
        exported = sum(flow for part, flow in zip(self.parts, flows, strict=True) if part.role == EXPORT)
        for part, flow in zip(self.parts, flows, strict=True):
            if part.role == SOLAR:
                # Many inverters switch off at night.
                flow[np.isnan(flow) & (exported == 0) & (edges[1:] > part.starts[0])] = 0
        used: Floats = np.sum(flows, axis=0)
        return np.maximum(used, 0.0)


def hourly_energy(track: Track, edges: Floats) -> Floats:
    # A meter reports in lumps, so part of an hour says little about the rest.
    least = 0.999 if track.form == METER else _LEAST_COVERAGE
    return np.where(track.coverage(edges) >= least, track.mean(edges), np.nan)


def find_consumption(tracks: list[Track], notes: list[str]) -> Consumption | None:
    """Follow the Energy dashboard: import, solar and discharge, less export and charge."""
    tracks = _without_derived(tracks)
    stated = {track.role for track in tracks if track.stated}
    order = (IMPORT, ENERGY) if IMPORT in stated and ENERGY not in stated else (ENERGY, IMPORT)
    parts = next(filter(None, (_pick(tracks, role) for role in (*order, APPLIANCE))), None)
    if parts is None:
        return None
    if parts[0].role == APPLIANCE:
        notes.append(f"{parts[0].name!r} is taken as the home's consumption, as nothing else shows it.")
    elif parts[0].role == IMPORT:
        _refuse_battery_in_one_column(tracks)
        sources = _pick(tracks, SOLAR) + _pick(tracks, DISCHARGE)
        charge = [track for track in tracks if track.role == CHARGE]
        if sources or _below_zero(charge):
            export = _pick(tracks, EXPORT)
            # A net meter's figures have the export in them already.
            is_net = _below_zero(parts) > sum(track.total() for track in export) / 2
            parts += sources + ([] if is_net else export) + _pick(tracks, CHARGE)
        elif any(track.role == EXPORT and track.values.any() for track in tracks):
            notes.append("There is export but no solar production, so consumption is the import alone.")
    elif ENERGY not in stated:
        _refuse_less_than_import(parts, tracks)
    for part in parts:
        if part.doubt:
            raise UserError(part.doubt)
    if parts[-1].role == parts[0].role and any((part.values < 0).any() for part in parts):
        notes.append("Negative energy is taken as export, and counts as no consumption.")
        parts = [replace(part, values=np.maximum(part.values, 0)) for part in parts]
    if (unplaced := sum(part.unplaced for part in parts)) > 0.005:
        notes.append(f"Meters counted {unplaced:,.2f} kWh during gaps. That is in the total, but in no hour.")
    return Consumption(parts)


def _without_derived(tracks: list[Track]) -> list[Track]:
    """Net use and peak demand serve only if nothing else shows the consumption."""
    metered = [track for track in tracks if track.role in (ENERGY, IMPORT)]
    derived = {
        track.name
        for track in metered
        if not track.stated
        and (mentions(track.name, "net|demand") or _below_zero([track]) > 0.05 * track.total())
    }
    is_all = all(track.name in derived for track in metered)
    return [track for track in tracks if is_all or track.name not in derived]


def _below_zero(tracks: list[Track]) -> float:
    """Return the kWh that flowed the other way."""
    return sum(replace(one, values=np.maximum(-one.values, 0), unplaced=0).total() for one in tracks)


def _refuse_battery_in_one_column(tracks: list[Track]) -> None:
    by_role = {track.role: track.name for track in tracks}
    if BATTERY in by_role and not by_role.keys() & {CHARGE, DISCHARGE}:
        raise UserError(
            f"{by_role[BATTERY]!r} may count charging or discharging as positive. "
            f"Pass --column '{by_role[BATTERY]}=ROLE' with {CHARGE}, {DISCHARGE} or ignore."
        )


def _refuse_less_than_import(parts: list[Track], tracks: list[Track]) -> None:
    """A home can't use much less than it draws, so such a column is a sub-meter with a vague name."""
    for track in tracks:
        if track.role == IMPORT and not any(one.doubt for one in (track, *parts)):
            used, drawn = side_by_side([parts, [track]])
            if len(used) >= 24 and used.sum() < 0.7 * drawn.sum():
                raise UserError(
                    f"{parts[0].name!r} is much less than {track.name!r}, so it may be only a part of the "
                    f"home. Pass --column '{parts[0].name}=appliance', or --energy '{parts[0].name}'."
                )


def side_by_side(groups: list[list[Track]]) -> Floats:
    """Return each group's energy in the hours that all of them know. Shape: (groups, hours)."""
    tracks = [track for group in groups for track in group]
    if not all(len(track.values) for track in tracks):
        return np.zeros((len(groups), 0))
    edges = np.arange(max(one.starts[0] for one in tracks), min(one.ends[-1] for one in tracks) + 1, HOUR)
    if len(edges) < 2:
        return np.zeros((len(groups), 0))
    hourly = np.array([sum(hourly_energy(track, edges) for track in group) for group in groups])
    return hourly[:, np.isfinite(hourly).all(axis=0)]


def _are_the_same(groups: list[list[Track]]) -> bool:
    totals = [sum(track.total() for track in group) for group in groups]
    if max(totals) - min(totals) > 0.05 * max(totals):
        return False
    # Two meters may happen to count about as much. One meter's power and energy need not agree by the hour.
    for form in {group[0].form for group in groups}:
        if len(alike := [group for group in groups if group[0].form == form]) > 1:
            hourly = side_by_side(alike)
            if np.ptp(hourly, axis=0).sum() > 0.1 * abs(hourly[0]).sum():
                return False
    return True


def _pick(tracks: list[Track], role: str) -> list[Track]:
    """Return the tracks that add up to one flow."""
    own = [track for track in tracks if track.role == role]
    own = [track for track in own if track.stated] or own
    if len(own) < 2:
        return own
    if all(len(track.values) for track in own):
        in_turn = sorted(own, key=lambda track: track.starts[0])
        if all(one.ends[-1] <= other.starts[0] for one, other in pairwise(in_turn)):
            return [reduce(Track.continued_by, in_turn)]
    if own[0].stated:
        return own

    # Tariff registers and phases add up. Other columns may be the same thing twice, or parts of each other.
    groups: dict[str, list[Track]] = {}
    for track in sorted(own, key=lambda track: (bool(track.doubt), _FORMS.index(track.form))):
        stem = " ".join([track.form, *without(track.name, rf"{TARIFF_WORDS}|[abc\d]")])
        groups.setdefault(stem if mentions(track.name, TARIFF_WORDS) else track.name, []).append(track)
    if _are_the_same(list(groups.values())):
        return next(iter(groups.values()))
    what, option = ("the home's consumption", "--energy NAME")
    if role not in (ENERGY, APPLIANCE):
        what, option = f"the {role}", f"--column NAME={role}"
    raise UserError(
        f"{what.capitalize()} could be any of {listed([track.name for track in own])}. "
        f"Pick with {option}; several add up."
    )
