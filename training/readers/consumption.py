"""Work out the home's consumption from the flows of energy that the files hold."""

from dataclasses import dataclass, replace
from functools import reduce
from itertools import pairwise

import numpy as np

from hearthwise.core.arrays import Floats
from hearthwise.core.history.series import ENERGY

from ..errors import UserError
from .column import listed
from .flows import METER, POWER
from .roles import APPLIANCE, CHARGE, DISCHARGE, EXPORT, IMPORT, SOLAR, TARIFF_WORDS, mentions, without
from .track import Track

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
    stated_import = any(track.stated for track in tracks if track.role == IMPORT)
    order = [IMPORT, ENERGY] if stated_import else [ENERGY, IMPORT]
    order.sort(key=lambda role: not any(track.stated for track in tracks if track.role == role == ENERGY))
    parts = next(filter(None, (_pick(tracks, role) for role in (*order, APPLIANCE))), None)
    if parts is None:
        return None
    if parts[0].role == APPLIANCE:
        notes.append(f"{parts[0].name!r} is taken as the home's consumption, as nothing else shows it.")
    elif parts[0].role == IMPORT:
        sources = _pick(tracks, SOLAR) + _pick(tracks, DISCHARGE)
        if sources:
            parts += sources + _pick(tracks, EXPORT) + _pick(tracks, CHARGE)
        elif any(track.role == EXPORT and track.values.any() for track in tracks):
            notes.append("There is export but no solar production, so consumption is the import alone.")
    for part in parts:
        if part.doubt:
            raise UserError(part.doubt)
    if parts[-1].role == parts[0].role and any((part.values < 0).any() for part in parts):
        notes.append("Negative energy is taken as export, and counts as no consumption.")
        parts = [replace(part, values=np.maximum(part.values, 0)) for part in parts]
    if (unplaced := sum(part.unplaced for part in parts)) > 0.005:
        notes.append(f"Meters counted {unplaced:,.2f} kWh during gaps. That is in the total, but in no hour.")
    return Consumption(parts)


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
    for track in sorted(own, key=lambda track: (bool(track.doubt), track.form == POWER)):
        stem = " ".join([track.form, *without(track.name, rf"{TARIFF_WORDS}|\d")])
        groups.setdefault(stem if mentions(track.name, TARIFF_WORDS) else track.name, []).append(track)
    totals = [sum(track.total() for track in group) for group in groups.values()]
    if max(totals) - min(totals) <= 0.05 * max(totals):
        return next(iter(groups.values()))
    what, option = ("the home's consumption", "--energy NAME")
    if role not in (ENERGY, APPLIANCE):
        what, option = f"the {role}", f"--column NAME={role}"
    raise UserError(
        f"{what.capitalize()} could be any of {listed([track.name for track in own])}. "
        f"Pick with {option}; several add up."
    )
