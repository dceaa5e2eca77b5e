"""Read an ordinary table: a time in each row, and columns that their names explain."""

import re
from dataclasses import replace

import numpy as np
import polars as pl

from hearthwise.core.arrays import Integers
from hearthwise.core.history.clock import DAY, HOUR
from hearthwise.core.history.series import ENERGY, WEATHER

from ..errors import UserError
from ..options import Stamps
from .across import unfold
from .column import Column, Context
from .document import Document
from .interpret import read_column
from .numbers import read_cells
from .roles import FLOWS, IGNORE, mentions, role_of, tells_flows_apart, unit_in, words
from .sheet import ROW, Sheet, tidy_name
from .stamps import infer_stamps
from .steps import intervals, usual_step
from .table_rows import once_each, timed_rows
from .table_times import find_times
from .tariffs import fill_idle_registers
from .times import Written
from .track import Track
from .units import UNITS, Unit, find_unit

MOST_CELLS = 30_000_000
MOST_SERIES = 2_000

_MOST_LABELS = 200
_UNIT_WORDS = "units?|uom|unit of measure(?:ment)?|eenheid|einheit|unite"


def read_table(sheet: Sheet, context: Context) -> Document:
    batches, size = [], 0
    for batch in sheet.batches():
        batches.append(batch)
        if (size := size + len(batch) * len(sheet.header)) > MOST_CELLS:
            raise UserError(f"it has more than {MOST_CELLS:,} cells. Export fewer columns or a longer step.")
    if not size:
        raise UserError("it has no rows of data.")
    header, rows = unfold(sheet.header, pl.concat(batches))
    if rows.is_empty():
        raise UserError("it has no rows of data.")
    return _Table(replace(sheet, header=header), rows, context).document()


class _Table:
    def __init__(self, sheet: Sheet, rows: pl.DataFrame, context: Context) -> None:
        self._sheet, self._rows, self._context = sheet, rows, context
        self._times = find_times(sheet, rows, context.options)
        self._timed = timed_rows(rows, self._times, context.notes)
        self._stamps = self._times.stamps or infer_stamps(
            self._times.written[self._timed], sheet.title, context.notes
        )
        self._names: dict[str, str] = {}
        for at, name in enumerate(sheet.header):
            if name and str(at) not in self._times.columns:
                self._names[str(at)] = f"{name} (column {at + 1})" if name in self._names.values() else name
        if not self._names:
            raise UserError("it has times, but no named column of values.")
        cells = read_cells([rows[at] for at in self._names], sheet.separator, context.options.decimal)
        self._cells = dict(zip(self._names, cells, strict=True))

    def document(self) -> Document:
        written, midnights = self._times.written, self._times.midnights
        if midnights is not None:
            # Numbered periods don't show how the clocks changed, so they mustn't speak against a zone.
            written = Written(
                np.where(np.isnan(midnights), written.wall, midnights + DAY / 2), written.offset
            )
        return Document("table", written[self._timed], self._tracks, self._times.zone)

    def _tracks(self, home_zone: str) -> list[Track]:
        zone = self._times.zone or home_zone
        written = self._times.on_clock_of(zone)
        units = [at for at in self._names if self._holds_units(at)][:1]
        labels = self._label_columns(units)
        values = [at for at in self._names if at not in (*labels, *units)]
        groups = self._groups([*labels, *units])
        if len(groups) * len(values) > MOST_SERIES:
            raise UserError(f"its rows and columns make more than {MOST_SERIES:,} series. Export fewer.")
        columns = []
        for key, rows in groups:
            label = tidy_name(" ".join(part for part in key[: len(labels)] if part))
            unit = find_unit(key[-1] or "") if units else self._unit_in_title()
            columns += _share_out(unit, self._columns(label, rows, values, written[rows], zone))
        tracks = [track for one in fill_idle_registers(columns) for track in read_column(one, self._context)]
        # Rows at the end that have only weather are a forecast, so nothing is held through them.
        end = max((one.ends[-1] for one in tracks if one.role not in WEATHER and len(one.ends)), default=0)
        return [track.held(end) for track in tracks]

    def _holds_units(self, at: str) -> bool:
        first = find_unit(self._rows[at].drop_nulls().head(1).str.join().item())
        return bool(
            re.fullmatch(_UNIT_WORDS, words(self._names[at]))
            or (first and first.is_flow and len(first.symbol) > 1)
        )

    def _label_columns(self, units: list[str]) -> list[str]:
        """Return the columns that say what a row is about, where several things share the same columns."""
        rows = self._rows.with_columns(wall=pl.Series(self._times.written.wall))[self._timed]
        labels: list[str] = []
        for at, name in self._names.items():
            is_text = self._cells[at].words.count() > len(rows) / 2 or mentions(name, "id|channel|mpan|ean")
            if at in units or not is_text or rows[at].n_unique() > _MOST_LABELS:
                continue
            apart = rows.select("wall", *labels).n_unique()
            separates = apart < 0.8 * len(rows) and rows.select("wall", *labels, at).n_unique() > 1.2 * apart
            says_flow = any(map(tells_flows_apart, rows[at].drop_nulls().unique()))
            if separates or (says_flow and not mentions(name, "notes?|remarks?|comments?")):
                labels.append(at)
        return labels

    def _groups(self, keys: list[str]) -> list[tuple[tuple[str | None, ...], Integers]]:
        if not keys:
            return [((), self._timed)]
        rows = self._rows.select(keys).with_row_index("at")[self._timed]
        groups = rows.group_by(keys, maintain_order=True).agg("at").head(MOST_SERIES + 1)
        return [(key, groups["at"][at].to_numpy()) for at, key in enumerate(groups.select(keys).rows())]

    def _unit_in_title(self) -> Unit | None:
        units = {unit for cell in self._sheet.title if (unit := unit_in(cell)) and unit.is_flow}
        return units.pop() if len(units) == 1 else None

    def _columns(
        self, label: str, rows: Integers, values: list[str], written: Written, zone: str
    ) -> list[Column]:
        if not values:
            return []
        numbers = self._rows[ROW].to_numpy()
        cells = pl.DataFrame({at: self._cells[at].numbers[rows] for at in values})
        at_end = self._stamps is Stamps.END
        kept, times = once_each(written, at_end, cells, numbers[rows], zone, self._context.notes)
        if not len(rows := rows[kept]):
            return []
        step = usual_step(times)
        lengths = None if self._times.lengths is None else self._times.lengths[rows]
        starts, ends = intervals(times, lengths, step, at_end)

        columns = []
        for at in values:
            name = self._names[at]
            name = label if label and words(name) in ("value", "state") else f"{label} {name}".strip()
            column = Column(name, starts, ends, self._cells[at][rows], numbers[rows], step, at_end)
            filled = np.flatnonzero(column.known | column.cells.words.is_not_null().to_numpy())
            # A column may keep a longer step of its own, such as hourly weather beside a faster meter.
            own = usual_step(times[filled]) if step and lengths is None and len(filled) > 2 else None
            if step and own and step < own <= HOUR:
                spans = intervals(times[filled], None, own, at_end)
                column = Column(name, *spans, column.cells[filled], column.rows[filled], own, at_end)
            columns.append(replace(column, stamps_in_doubt=self._stamps is None))
        return columns


def _share_out(unit: Unit | None, columns: list[Column]) -> list[Column]:
    """Give a unit that stands apart to the amounts, and not to the cost or the weather beside them."""
    numeric = [
        column.name for column in columns if column.known.any() and role_of(column.name, None) != IGNORE
    ]
    if unit is None:
        # The only numbers in a file, under a name like "Value", are energy or power.
        plain = len(numeric) == 1 and role_of(numeric[0], UNITS["kWh"]) == ENERGY
        return [
            replace(column, role=ENERGY) if plain and column.name in numeric else column for column in columns
        ]
    owners = [name for name in numeric if role_of(name, None) in FLOWS]
    owners = owners or [name for name in numeric if not unit.is_flow or role_of(name, unit) in FLOWS]
    return [replace(column, unit=unit) if column.name in owners else column for column in columns]
