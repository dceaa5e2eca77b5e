"""A file as rows of text cells under a header, whatever its format."""

import re
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import pairwise
from unicodedata import normalize

import polars as pl

from ..errors import UserError, printable
from .across import dates_across, times_across
from .times import looks_like_time
from .units import find_unit

ROW = "row"
"""The column of row numbers in a batch. The other columns are named by their position."""

HEAD_ROWS = 200
MOST_COLUMNS = 1_000
LONGEST_NAME = 300
HISTORY_HEADER = ("entity_id", "state", "last_changed")
ENERGY_HEADER = ("entity_id", "type", "unit")

_NUMBER = re.compile(r"[-+]?[\d.,]+")
_ROWS_THAT_SHOW_DATA = 5

type Rows = list[list[str]]


@dataclass(frozen=True)
class Sheet:
    head: Rows  # the first rows of the file
    header: list[str]
    header_row: int
    first_data_row: int
    separator: str | None  # None in a workbook
    read: Callable[[int], Iterator[pl.DataFrame]]  # all rows, at least this many cells wide

    @property
    def title(self) -> list[str]:
        """The cells above the header."""
        return [cell for row in self.head[: self.header_row] for cell in row if cell]

    def position(self, key: str) -> str | None:
        """Return the batch column under a header such as `entity_id`, however that is written."""
        return next(iter(self.positions(key)), None)

    def positions(self, key: str) -> list[str]:
        return [str(at) for at, name in enumerate(self.header) if as_key(name) == key]

    def has(self, keys: tuple[str, ...]) -> bool:
        return _has(self.header, keys)

    def batches(self, wanted: list[str] | None = None) -> Iterator[pl.DataFrame]:
        """Yield the data rows, trimmed, with null for an empty cell."""
        width, count = len(self.header), 0
        if width > MOST_COLUMNS:
            raise UserError(f"it has {width:,} columns, and the limit is {MOST_COLUMNS:,}.")
        beyond = str(width)
        wanted = wanted or [str(at) for at in range(width)]
        for raw in self.read(width + 1):
            filled = pl.col([at for at in (*wanted, beyond) if raw[at].count()])
            batch = (
                raw.select(*wanted, beyond)
                .with_columns(filled.str.strip_chars())
                .with_columns(pl.when(filled != "").then(filled).name.keep())
                .with_row_index(ROW, count + 1)
                .filter(pl.col(ROW) > self.first_data_row, pl.any_horizontal(pl.col(wanted).is_not_null()))
            )
            count += len(raw)
            too_long = batch.filter(pl.col(beyond).is_not_null()).head(HEAD_ROWS + 1).rows()
            for at, (number, *cells) in enumerate(too_long):
                # A footer's sentences may have commas in them.
                if at == HEAD_ROWS or any(map(looks_like_time, filter(None, cells))):
                    raise UserError(
                        f"row {number} has more cells than the header. "
                        "Put quotes around values that contain the separator."
                    )
            yield batch.drop(beyond)


def as_key(name: str) -> str:
    return re.sub(r"\W+", "_", name.lower()).strip("_")


def tidy_name(cell: str) -> str:
    """Return one line of plain text, since a name goes on into the model, the report and the terminal."""
    name = normalize("NFKC", cell[:LONGEST_NAME])
    return " ".join((name if name.isprintable() else printable(name)).split())


def tidy(rows: Rows) -> Rows:
    """Trim each cell, and drop the empty cells that end a row."""
    trimmed = [[tidy_name(cell) for cell in row] for row in rows]
    for row in trimmed:
        while row and not row[-1]:
            row.pop()
    return trimmed


def rows_with_time(head: Rows) -> list[int]:
    """Return the rows that have a time, in the column that most often has one, and something beside it."""
    times = [
        (number, at)
        for number, row in enumerate(head)
        for at, cell in enumerate(row[:MOST_COLUMNS])
        if len(row) > 1 and looks_like_time(cell)
    ]
    commonest = Counter(at for _, at in times).most_common(1)
    return [number for number, at in times if at == commonest[0][0]]


def find_table(head: Rows, separator: str | None, read: Callable[[int], Iterator[pl.DataFrame]]) -> Sheet:
    """Find the header among the title rows, and fold a row of units into it."""
    for number, row in enumerate(head):
        if _has(row, HISTORY_HEADER) or (_has(row, ENERGY_HEADER) and any(map(looks_like_time, row))):
            return Sheet(head, row, number, number + 1, separator, read)
    for number, (row, below) in enumerate(pairwise(head)):
        if times_across(row) or dates_across(row, below):
            return Sheet(head, row, number, number + 1, separator, read)

    if any(_has(row, ("entity_id", "last_changed")) for row in head):
        raise UserError("it looks like a History download, but has no column 'state'.")
    filled = [number for number, row in enumerate(head) if row]
    if not filled:
        raise UserError("it is empty.")
    named = [number for number in filled if _is_names(head[number])]
    # A title may hold a date or two, so data starts where several timed rows follow one another.
    timed = rows_with_time(head)
    runs = (
        first
        for at, first in enumerate(timed)
        if not any(first < number < timed[at:][:_ROWS_THAT_SHOW_DATA][-1] for number in named)
    )
    first = next(runs, None) if len(timed) else None
    if first is None:
        # Rows may be nothing but a time for a long while, or hold times that a later step will refuse.
        first = next((n for n in filled if named and n > named[0] and n not in named), None)
    if first is None:
        raise UserError("it has no rows of data." if named else "it isn't a table with a column of times.")
    above = [number for number in named if number < first]
    if not above:
        raise UserError("it has no header. Add a first row that names the columns, such as time,energy_kwh.")

    names, last = head[above[-1]], above[-1]
    if len(above) > 1 and above[-2] == last - 1 and _is_units(names):
        units = names + [""] * len(head[last - 1])
        names = [
            f"{n} ({unit})" if unit.strip("-") else n for n, unit in zip(head[last - 1], units, strict=False)
        ]
        return Sheet(head, names, last - 1, last + 1, separator, read)
    widest = max(len(row) for row in head[first:]) if separator != "," else 0
    return Sheet(head, names + [""] * (widest - len(names)), last, last + 1, separator, read)


def _has(row: list[str], keys: tuple[str, ...]) -> bool:
    return set(keys) <= {as_key(cell) for cell in row}


def _is_names(row: list[str]) -> bool:
    return len(row) > 1 and not any(_NUMBER.fullmatch(cell) or looks_like_time(cell) for cell in row)


def _is_units(row: list[str]) -> bool:
    cells = [cell for cell in row if cell.strip("-")]
    known = sum(find_unit(cell) is not None for cell in cells)
    return 2 * known >= len(cells) and not re.search("(?i)time|date", " ".join(cells))
