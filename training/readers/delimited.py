"""Open CSV and other delimited text."""

import csv
from collections.abc import Iterator
from functools import partial
from io import StringIO
from itertools import islice
from pathlib import Path

import polars as pl
from charset_normalizer import from_bytes

from ..errors import UserError
from .sheet import HEAD_ROWS, Rows, Sheet, find_table, rows_with_time, tidy

LONGEST_ROW = 4_000_000

_SEPARATORS = ",;\t|"
_SAMPLE_BYTES = 1 << 16
_BATCH_CHARACTERS = 1 << 23
_BATCH_CELLS = 1 << 22


def open_delimited(path: Path) -> Sheet:
    with path.open("rb") as file:
        # The sample must not end inside a character.
        sample = file.read(_SAMPLE_BYTES).rstrip(bytes(range(128, 256)))
    match = from_bytes(sample, cp_isolation=["utf_8", "utf_16", "cp1252"], threshold=1.0).best()
    if match is None or "\0\0" in str(match):
        raise UserError("it is neither text nor an xlsx workbook. Save it as CSV or xlsx.")

    with path.open(encoding=match.encoding, errors="replace") as file:
        start = file.read(2 * LONGEST_ROW).removeprefix("\ufeff")
    lines = list(islice(StringIO(start), HEAD_ROWS))
    if max(map(len, lines), default=0) > LONGEST_ROW:
        raise UserError(f"it has a row of more than {LONGEST_ROW:,} characters.")
    heads = {separator: _split(lines, separator) for separator in _SEPARATORS}
    separator = max(heads, key=lambda one: (len(rows_with_time(heads[one])), sum(map(len, heads[one][:1]))))
    return find_table(heads[separator], separator, partial(_batches, path, match.encoding, separator))


def _split(lines: list[str], separator: str) -> Rows:
    try:
        return tidy(list(csv.reader(lines, delimiter=separator, skipinitialspace=True)))
    except csv.Error:
        return [[line[:80]] for line in lines]


def _batches(path: Path, encoding: str, separator: str, width: int) -> Iterator[pl.DataFrame]:
    schema = dict.fromkeys(map(str, range(width)), pl.String)
    # Polars takes its width from the first row, which in these files is often not the widest.
    widest_row = separator.join(schema) + "\n"
    with path.open(encoding=encoding, errors="replace") as file:
        while text := file.read(min(_BATCH_CHARACTERS, 16 * _BATCH_CELLS // width)):
            text += file.readline(LONGEST_ROW)
            # A quoted cell may hold line ends.
            for _ in range(HEAD_ROWS if text.count('"') % 2 else 0):
                text += (line := file.readline(LONGEST_ROW))
                if line.count('"') % 2:
                    break
            rows = widest_row + text.removeprefix("\ufeff").replace(f'{separator} "', f'{separator}"')
            try:
                yield pl.read_csv(
                    rows.encode(), separator=separator, schema=schema, truncate_ragged_lines=True
                )
            except pl.exceptions.PolarsError:
                raise UserError('it has a quotation mark (") that is out of place or never closed.') from None
