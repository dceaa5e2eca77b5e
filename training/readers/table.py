"""Read an ordinary table: a time in each row, and columns that their names explain."""

import re
from dataclasses import dataclass, replace

import numpy as np
import polars as pl

from hearthwise.core.arrays import Floats, Integers
from hearthwise.core.history.clock import DAY, HOUR
from hearthwise.core.history.series import WEATHER

from ..errors import UserError
from ..options import Stamps
from .column import Column, Context
from .document import Document, last_of_each, show_wall
from .interpret import read_column
from .numbers import Cells, decimal_mark, read_cells
from .roles import FLOWS, mentions, role_of, tells_flows_apart, unit_in, words
from .sheet import ROW, Sheet
from .table_times import TableTimes, find_times, intervals, usual_step
from .times import looks_like_time
from .track import Track
from .units import Unit, find_unit
from .zones import instants

MOST_CELLS = 60_000_000

_MOST_LABELS = 200
_LONGEST_FOOTER = 10
_UNIT_WORDS = "units?|uom|eenheid|einheit|unite"
_IDENTIFIER_WORDS = "id|ean|code|serial|account|mpan|mprn|number|unnamed"


def read_table(sheet: Sheet, context: Context) -> Document:
    batches, size = [], 0
    for batch in sheet.batches():
        batches.append(batch)
        if (size := size + len(batch) * len(sheet.header)) > MOST_CELLS:
            raise UserError(f"it has more than {MOST_CELLS:,} cells. Export fewer columns or a longer step.")
    rows = pl.concat(batches)
    if rows.is_empty():
        raise UserError("it has no rows of data.")
    times = find_times(sheet, rows, context.options)
    timed = _timed_rows(rows, times, context)
    if times.written.wall[timed[0]] > times.written.wall[timed[-1]]:
        timed = timed[::-1]
    table = _Table(sheet, rows, times, timed, context)
    return Document("table", times.written[timed], table.tracks)


def _timed_rows(rows: pl.DataFrame, times: TableTimes, context: Context) -> Integers:
    """Return the rows that have a time. Totals, footers and repeated headers are the only others allowed."""
    timed = np.flatnonzero(np.isfinite(times.written.wall))
    untimed = np.flatnonzero(np.isnan(times.written.wall))
    if not len(untimed):
        return timed
    cells = rows[untimed].select(
        pl.concat_str(pl.col(sorted(times.columns)), separator=" ", ignore_nulls=True)
    )
    text = cells.to_series()
    footer = (untimed > timed.max(initial=-1)) & (untimed >= len(rows) - _LONGEST_FOOTER) & bool(len(timed))
    wordy = text.str.contains("^[^0-9]+$").to_numpy()
    if len(wrong := np.flatnonzero(~(footer | wordy))) or not len(timed):
        at = int(wrong[0]) if len(wrong) else 0
        raise UserError(f"row {rows[ROW][int(untimed[at])]} has {text[at][:40]!r} where a time should be.")
    first = rows[ROW][int(untimed[0])]
    context.notes.append(f"Rows without a time are left out: {len(untimed)}, the first being row {first}.")
    return timed


@dataclass
class _Table:
    sheet: Sheet
    rows: pl.DataFrame
    times: TableTimes
    timed: Integers  # the rows in use, oldest first
    context: Context

    def __post_init__(self) -> None:
        self.names: dict[str, str] = {}
        for at, name in enumerate(self.sheet.header):
            if name and str(at) not in self.times.columns:
                self.names[str(at)] = f"{name} (column {at + 1})" if name in self.names.values() else name
        if not self.names:
            raise UserError("it has times, but no named column of values.")
        texts = [self.rows[at] for at in self.names]
        mark = self.context.options.decimal or decimal_mark(texts, self.sheet.separator)
        self.cells = {text.name: read_cells(text, mark) for text in texts}

    def tracks(self, zone: str) -> list[Track]:
        unit_column = next(
            (at for at, name in self.names.items() if re.fullmatch(_UNIT_WORDS, words(name))), None
        )
        labels = self._label_columns(unit_column)
        keys = [*labels, *filter(None, [unit_column])]
        values = [
            at for at in self.names if at not in keys and not mentions(self.names[at], _IDENTIFIER_WORDS)
        ]
        columns = []
        for key, rows in self._groups(keys):
            label = " ".join(part for part in key[: len(labels)] if part)
            unit = find_unit(key[-1] or "") if unit_column else self._unit_in_title()
            columns += self._columns(label, rows, values, unit, zone)
        tracks = [track for column in _fill_tariffs(columns) for track in read_column(column, self.context)]
        known = [track.ends[-1] for track in tracks if track.role not in WEATHER and len(track.ends)]
        return [track.held(max(known, default=0)) if len(track.ends) else track for track in tracks]

    def _groups(self, keys: list[str]) -> list[tuple[tuple[str, ...], Integers]]:
        if not keys:
            return [((), self.timed)]
        rows = self.rows.select(keys).with_row_index("at")[self.timed]
        groups = rows.group_by(keys, maintain_order=True).agg("at")
        if len(groups) > _MOST_LABELS:
            raise UserError(f"its rows are of more than {_MOST_LABELS} kinds. Export fewer.")
        return [(key, groups["at"][at].to_numpy()) for at, key in enumerate(groups.select(keys).rows())]

    def _label_columns(self, unit_column: str | None) -> list[str]:
        """Return the columns that say what a row is about, where several things share the same columns."""
        rows = self.rows.with_columns(wall=pl.Series(self.times.written.wall))[self.timed]
        labels: list[str] = []
        for at, cells in self.cells.items():
            is_text = cells.words.count() > len(rows) / 2 or mentions(self.names[at], "meter id|channel")
            if at == unit_column or not is_text or rows[at].n_unique() > _MOST_LABELS:
                continue
            before = rows.select("wall", *labels).n_unique()
            separates = (
                before < 0.8 * len(rows) and rows.select("wall", *labels, at).n_unique() > 1.2 * before
            )
            says_flow = any(map(tells_flows_apart, rows[at].drop_nulls().unique()))
            if separates or (says_flow and not mentions(self.names[at], "notes?|remarks?|comments?")):
                labels.append(at)
        return labels

    def _unit_in_title(self) -> Unit | None:
        units = {unit for cell in self.sheet.title if (unit := unit_in(cell))}
        units = {unit for unit in units if unit.quantity in ("energy", "power")}
        return units.pop() if len(units) == 1 else None

    def _columns(
        self, label: str, rows: Integers, values: list[str], unit: Unit | None, zone: str
    ) -> list[Column]:
        rows, times = self._in_order(rows, values, zone)
        if not len(rows):
            return []
        step = usual_step(times)
        at_end = self._stamped_at_end(rows, step)
        lengths = None if self.times.lengths is None else self.times.lengths[rows]
        starts, ends = intervals(times, lengths, step, at_end)
        numbers = self.rows[ROW].to_numpy()[rows]
        columns = [
            Column(
                f"{label} {self.names[at]}".strip(), starts, ends, self.cells[at][rows], numbers, step, at_end
            )
            for at in values
        ]
        # A unit that stands apart belongs to the amounts, not to the cost or the weather beside them.
        numeric = [column for column in columns if np.isfinite(column.cells.numbers).any()]
        owners = [column.name for column in numeric if unit and role_of(column.name, unit) in FLOWS]
        owners = [name for name in owners if role_of(name, None) in FLOWS] or owners
        if len(numeric) == 1 and not unit and role_of(numeric[0].name, find_unit("kWh")) == FLOWS[0]:
            return [replace(numeric[0], role=FLOWS[0])]
        return [replace(column, unit=unit) if column.name in owners else column for column in columns]

    def _in_order(self, rows: Integers, values: list[str], zone: str) -> tuple[Integers, Floats]:
        """Return the rows in order of time, with duplicates dropped, and their times."""
        numbers = pl.DataFrame(
            {"wall": self.times.written.wall} | {at: self.cells[at].numbers for at in values}
        )
        own = numbers[rows]
        if own["wall"].n_unique() < len(own):
            # A local time may rightly come twice, when the clocks go back, and even with the same values.
            copy = ~pl.struct(pl.all()).is_first_distinct() & (pl.len().over("wall") > 2)
            rows = rows[~own.select(copy).to_series().to_numpy()]
        times = instants(self.times.written[rows], zone)
        filled = np.nan_to_num(numbers[rows].drop("wall").to_numpy()).any(axis=1) if values else times < 0
        if len(skipped := rows[np.isnan(times) & filled]):
            raise UserError(
                f"row {self.rows[ROW][int(skipped[0])]} has {show_wall(self.times.written.wall[skipped[0]])}, "
                f"a time that the clocks skip in {zone}. If the file ignores summer time, pass a fixed zone, "
                "such as --time-zone Etc/GMT-1 for UTC+1."
            )
        order = last_of_each(times)
        if repeats := int(np.isfinite(times).sum()) - len(order):
            distinct = (
                numbers[rows]
                .with_columns(wall=pl.Series(times))
                .drop_nans("wall")
                .unique(maintain_order=True)
            )
            conflicts = len(distinct) - len(order)
            if conflicts > max(0.1 * len(order), 12):
                wall = self.times.written.wall[rows][
                    times == distinct["wall"].filter(distinct["wall"].is_duplicated())[0]
                ]
                raise UserError(
                    f"{conflicts:,} rows repeat a time with other values, first at {show_wall(wall[0])}. "
                    "Keep one meter in a file, or add a column that names each row's meter."
                )
            differing = f" In {conflicts}, the values differ and the last row is used." if conflicts else ""
            self.context.notes.append(f"Rows that repeat a time are counted once: {repeats}.{differing}")
        return rows[order], times[order]

    def _stamped_at_end(self, rows: Integers, step: float | None) -> bool:
        if self.times.stamps or not step or step > HOUR:
            return self.times.stamps is Stamps.END
        # A period that the title gives in days starts at midnight, so its first interval ends one step later.
        wall = self.times.written.wall[rows]
        if wall[0] % DAY != step:
            return False
        if sum(map(looks_like_time, self.sheet.title)) >= 2:
            self.context.notes.append(
                "Times are read as the end of each interval. --stamps start changes that."
            )
            return True
        if wall[-1] % DAY == 0:
            self.context.notes.append(
                "Times are read as the start of each interval. --stamps end changes that."
            )
        return False


def _fill_tariffs(columns: list[Column]) -> list[Column]:
    """Where registers take turns, such as day and night, one that has no value has used nothing."""
    by_role: dict[str, list[int]] = {}
    for at, column in enumerate(columns):
        role = role_of(column.name, unit_in(column.name) or column.unit)
        if role in FLOWS[:3] and np.isfinite(column.cells.numbers).any() and not column.cells.words.count():
            by_role.setdefault(role, []).append(at)
    filled = list(columns)
    for group in by_role.values():
        known = [np.isfinite(columns[at].cells.numbers) for at in group]
        starts, ends, rows = (
            np.concatenate([getattr(columns[at], name)[mask] for at, mask in zip(group, known, strict=True)])
            for name in ("starts", "ends", "rows")
        )
        order = last_of_each(starts)
        if len({columns[at].name for at in group}) < 2 or len(order) < len(starts):
            continue
        starts, ends = starts[order], np.minimum(ends[order], np.append(starts[order][1:], np.inf))
        for at, mask in zip(group, known, strict=True):
            numbers = np.zeros(len(order))
            numbers[np.searchsorted(starts, columns[at].starts[mask])] = columns[at].cells.numbers[mask]
            cells = Cells(numbers, columns[at].cells.words.clear(len(order)), columns[at].cells.unit)
            filled[at] = replace(columns[at], starts=starts, ends=ends, cells=cells, rows=rows[order])
    return filled
