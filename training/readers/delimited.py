"""Open CSV and other delimited text."""

import csv
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import TextIO

import polars as pl
from charset_normalizer import from_bytes

from ..errors import UserError
from .sheet import HEAD_ROWS, Rows, Sheet, find_table, rows_with_time, tidy

MOST_ROWS = 30_000_000
MOST_HEAD_CHARACTERS = 8_000_000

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

    _check_length(path)
    with path.open(encoding=match.encoding, errors="replace") as file:
        lines = _first_lines(file)
    heads = {separator: _split(lines, separator) for separator in _SEPARATORS}
    separator = max(heads, key=lambda one: (len(rows_with_time(heads[one])), sum(map(len, heads[one][:1]))))
    return find_table(heads[separator], separator, partial(_batches, path, match.encoding, separator))


def _check_length(path: Path) -> None:
    rows = 0
    with path.open("rb") as file:
        while block := file.read(1 << 20):
            if (rows := rows + (block.count(b"\n") or block.count(b"\r"))) > MOST_ROWS:
                raise UserError(f"it has more than {MOST_ROWS:,} rows. Export a shorter period.")


def _first_lines(file: TextIO) -> list[str]:
    lines, room = [], MOST_HEAD_CHARACTERS
    for _ in range(HEAD_ROWS):
        lines.append(file.readline(room + 1).removeprefix("\ufeff"))
        if (room := room - len(lines[-1])) < 0:
            raise UserError(f"its first rows have more than {MOST_HEAD_CHARACTERS:,} characters.")
    return lines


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
            text += file.readline(MOST_HEAD_CHARACTERS)
            rows = (
                _finish_quotes(text, file).replace(f'{separator} "', f'{separator}"') if '"' in text else text
            )
            content = (widest_row + rows.removeprefix("\ufeff")).encode()
            try:
                yield pl.read_csv(content, separator=separator, schema=schema, truncate_ragged_lines=True)
            except pl.exceptions.PolarsError:
                raise UserError('it has a quotation mark (") that is out of place or never closed.') from None


def _finish_quotes(text: str, file: TextIO) -> str:
    """Read on to the end of a quoted cell that holds line ends."""
    for _ in range(HEAD_ROWS if text.count('"') % 2 else 0):
        text += (line := file.readline(MOST_HEAD_CHARACTERS))
        if line.count('"') % 2:
            break
    return text
