"""Read all sources into one history, and keep what was understood on the way."""

import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from hearthwise.core.history.archive import ArchiveError, load_history
from hearthwise.core.history.series import History

from ..errors import UserError
from ..options import ReadOptions
from ..remote import download_history, is_address, origin
from .column import Context, listed
from .consumption import Consumption, find_consumption
from .delimited import open_delimited
from .document import Document
from .energy_download import read_energy_download
from .history_download import read_history_download
from .hourly import name_series, overlay, to_hours
from .joining import join_tracks
from .roles import FLOWS, SETTINGS, STATES
from .sheet import ENERGY_HEADER, HISTORY_HEADER
from .table import read_table
from .times import looks_like_time
from .track import Track
from .zones import check_zone, choose_zone

MOST_BYTES = 3_000_000_000

_ARCHIVE = "Hearthwise history"


@dataclass(frozen=True)
class Reading:
    history: History
    formats: dict[str, str]  # by source
    tracks: dict[str, Track]  # by the name of the series that each became
    consumption: Consumption | None
    unused: list[str]
    notes: list[str]

    @property
    def has_archive(self) -> bool:
        return _ARCHIVE in self.formats.values()


def read(
    sources: Sequence[str | Path],
    options: ReadOptions,
    until: float | None = None,
    default_zone: str | None = None,
    *,
    for_model: bool = False,
) -> Reading:
    context = Context(options)
    zone = check_zone(options.time_zone) if options.time_zone else None
    opened: dict[str, Document | History] = {}
    for source in map(str, sources):
        name = origin(source) if is_address(source) else source
        with _about(name):
            opened[name] = _unpack(download_history(name)) if is_address(name) else _open(name, context)
    documents = {source: one for source, one in opened.items() if isinstance(one, Document)}
    histories = [one for one in opened.values() if isinstance(one, History)]
    zone = zone or next((history.time_zone for history in histories), None)
    zone = zone or next((one.zone for one in documents.values() if one.zone), None)
    written = [one.written for one in documents.values()]
    zone = zone or choose_zone(written, default_zone, context.notes, must_be_right=for_model)

    formats = {name: documents[name].format if name in documents else _ARCHIVE for name in opened}
    found = []
    for source, document in documents.items():
        with _about(source):
            found += document.tracks(zone)
    context.check_names()

    tracks = join_tracks(found)
    consumption = _consumption(tracks, context, optional=bool(histories))
    named = name_series(tracks, consumption)
    used = [*(consumption.parts if consumption else ()), *named.values()]
    if used:
        histories.append(to_hours(named, consumption, zone, until))
    if not histories:
        names = f" in {listed(context.names_seen)}" if context.names_seen else ""
        raise UserError(f"There are no values that can be used{names}.")

    # What was assumed about a flow matters only if it is part of the consumption.
    telling = [track for track in used if track.role not in FLOWS or track.name not in named]
    notes = context.notes + [track.assumption for track in telling if track.assumption]
    if not any(history.targets for history in histories):
        notes.append("If a column holds the home's consumption, name it with --energy NAME.")
    read_names = {track.name for track in used}
    unused = [name for name in dict.fromkeys(context.names_seen) if name not in read_names]
    return Reading(overlay(histories, zone), formats, named, consumption, unused, list(dict.fromkeys(notes)))


@contextmanager
def _about(source: str) -> Iterator[None]:
    try:
        yield
    except UserError as error:
        raise UserError(f"{source}: {error}") from None


def _open(source: str, context: Context) -> Document | History:
    path = Path(source)
    if not path.exists() and re.fullmatch(r"[\w.-]+:\d+/?", source):
        raise UserError(f"there is no such file. For Home Assistant, give http://{source}.")
    if path.exists() and not path.is_file():
        raise UserError("it isn't a file. Name each file, or use a pattern such as folder/*.csv.")
    if path.stat().st_size > MOST_BYTES:
        raise UserError(f"it is larger than {MOST_BYTES // 10**9} GB. Export a shorter period.")
    with path.open("rb") as file:
        signature = file.read(4)
    if path.suffix.lower() == ".gz":
        raise UserError("it is compressed. Unpack it first.")
    if signature.startswith(b"\x1f\x8b"):
        return _unpack(path.read_bytes())
    if signature == b"PK\x03\x04":
        from .workbook import open_workbook

        sheet = open_workbook(path, context.options.sheet)
    else:
        sheet = open_delimited(path)
    if sheet.has(HISTORY_HEADER):
        return read_history_download(sheet, context)
    if sheet.has(ENERGY_HEADER) and any(map(looks_like_time, sheet.header)):
        return read_energy_download(sheet, context)
    return read_table(sheet, context)


def _unpack(archive: bytes) -> History:
    try:
        return load_history(archive)
    except ArchiveError as error:
        raise UserError(f"{error}.") from None


def _consumption(tracks: list[Track], context: Context, optional: bool) -> Consumption | None:
    """Doubt about energy doesn't stop a history with other things to learn, unless energy was asked for."""
    optional = optional or any(track.role in (*SETTINGS, *STATES) for track in tracks)
    try:
        return find_consumption(tracks, context.notes)
    except UserError as error:
        if not optional or any(track.stated and track.role in FLOWS for track in tracks):
            raise
        context.notes.append(f"Energy is left out. {error}")
        return None
