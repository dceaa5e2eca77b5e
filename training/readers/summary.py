"""What `inspect` reports."""

import sys
from datetime import datetime
from typing import Any
from zoneinfo import ZoneInfo

import numpy as np
from rich.console import Console
from rich.table import Table

from hearthwise.core.history.clock import DAY, HOUR, MINUTE
from hearthwise.core.history.series import ENERGY, History, Kind

from ..errors import printable
from .column import listed
from .reading import Reading
from .roles import FLOWS
from .track import Track

_GAPS_LISTED = 5
_WORDS = {"energy": "consumption", "appliance": "energy of one appliance"}


def summarise(reading: Reading) -> dict[str, Any]:
    history, consumption = reading.history, reading.consumption
    total = consumption.total if consumption else None
    if reading.has_archive and ENERGY in history.series:
        total = float(np.nansum(history.series[ENERGY].values))
    tracks = {name: [track] for name, track in reading.tracks.items()}
    tracks[ENERGY] = consumption.parts if consumption else []
    return {
        "energy_kwh": None if total is None else round(total, 3),
        "start": _time(history, 0),
        "end": _time(history, len(history)),
        "hours": len(history),
        "time_zone": history.time_zone,
        "sources": [{"name": name, "format": kind} for name, kind in reading.formats.items()],
        "targets": history.targets,
        "series": {name: _series(history, name, tracks.get(name, [])) for name in history.series},
        "unused": reading.unused,
        "notes": reading.notes,
    }


def print_summary(summary: dict[str, Any]) -> None:
    console = Console(markup=False, highlight=False, emoji=False, width=None if sys.stdout.isatty() else 160)

    def say(label: str, text: str) -> None:
        console.print(f"{label:<12} {printable(text)}", soft_wrap=True)

    for source in summary["sources"]:
        say("Source", f"{source['name']} ({source['format']})")
    start, end = (summary[edge][:16].replace("T", " ") for edge in ("start", "end"))
    say("Period", f"{start} to {end} ({_duration(summary['hours'] * HOUR)})")
    say("Time zone", summary["time_zone"])
    say("Consumption", "none" if summary["energy_kwh"] is None else f"{summary['energy_kwh']:,.2f} kWh")
    say("Targets", ", ".join(summary["targets"]) or "none, so there is nothing to train")

    table = Table(box=None, pad_edge=False)
    for heading in ("Series", "Column", "Read as", "Unit", "Step", "Hours", "Missing", "Mean"):
        numeric = heading in ("Hours", "Missing", "Mean")
        table.add_column(heading, justify="right" if numeric else "left", overflow="fold")
    for name, series in summary["series"].items():
        mean = "" if series["mean"] is None else f"{series['mean']:,.2f}"
        figures = [f"{series['hours']:,}", f"{series['missing_hours']:,}", mean]
        rows = [_describe(column, name) for column in series["columns"]] or [["", series["kind"], "", "1 h"]]
        table.add_row(printable(name), *rows[0], *figures)
        for row in rows[1:]:
            table.add_row("", *row)
    console.print("", table, "")

    for name in summary["targets"]:
        for gap in summary["series"][name]["longest_gaps"]:
            say("Gap", f"{name}: {_duration(gap['hours'] * HOUR)} from {gap['start'][:16].replace('T', ' ')}")
    if summary["unused"]:
        say("Not used", listed(summary["unused"]))
    for note in summary["notes"]:
        say("Note", note)


def _series(history: History, name: str, tracks: list[Track]) -> dict[str, Any]:
    series = history.series[name]
    known = np.flatnonzero(np.isfinite(series.values))
    missing = np.diff(known) - 1
    longest = np.argsort(-missing, kind="stable")[: min(_GAPS_LISTED, np.count_nonzero(missing))]
    averages = len(known) and name not in ("condition", "wind_bearing")
    return {
        "kind": series.kind,
        "columns": [_column(track) for track in tracks],
        "hours": len(known),
        "missing_hours": int(missing.sum()),
        "longest_gaps": [
            {"start": _time(history, known[at] + 1), "hours": int(missing[at])} for at in longest
        ],
        "mean": round(float(series.values[known].mean()), 4) if averages else None,
    }


def _column(track: Track) -> dict[str, Any]:
    column = {"name": track.name, "role": track.role, "unit": track.unit or None, "step_s": track.step}
    if track.role in FLOWS and not track.doubt:
        return column | {"form": track.form, "total_kwh": round(track.total(), 3)}
    return column


def _describe(column: dict[str, Any], series: str) -> list[str]:
    role = _WORDS.get(column["role"], column["role"].replace("_", " "))
    if series == ENERGY and column["role"] == "appliance":
        role = _WORDS[Kind.ENERGY]
    return [
        printable(column["name"]),
        f"{role}, {column['form']}" if "form" in column else role,
        column["unit"] or "",
        _duration(column["step_s"]) if column["step_s"] else "irregular",
    ]


def _time(history: History, row: int) -> str:
    return datetime.fromtimestamp(history.start + int(row) * HOUR, ZoneInfo(history.time_zone)).isoformat()


def _duration(seconds: float) -> str:
    for least, size, unit in ((2 * DAY, DAY, "days"), (HOUR, HOUR, "h"), (MINUTE, MINUTE, "min")):
        if seconds >= least:
            return f"{round(seconds / size, 1):,g} {unit}"
    return f"{seconds:.3g} s"
