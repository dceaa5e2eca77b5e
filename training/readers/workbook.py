"""Open an xlsx workbook."""

import re
import zlib
from collections.abc import Iterator
from pathlib import Path
from typing import IO
from zipfile import BadZipFile, ZipFile

import fastexcel
import polars as pl

from ..errors import UserError
from .sheet import HEAD_ROWS, MOST_COLUMNS, Rows, Sheet, find_table, rows_with_time, tidy

MOST_UNPACKED_BYTES = 400_000_000
MOST_CELLS = 20_000_000

_REFERENCE = re.compile(rb"""\br\s*=\s*["']([A-Za-z]{0,9})([0-9]{1,20})["']""")
_DAMAGE = (fastexcel.FastExcelError, BadZipFile, zlib.error, EOFError, RuntimeError, ValueError)


def open_workbook(path: Path, chosen: str | None) -> Sheet:
    try:
        _check_size(path)
        book = fastexcel.read_excel(path.read_bytes())
        if chosen is not None and chosen not in book.sheet_names:
            raise UserError(f"it has no sheet {chosen!r}. Its sheets are {_listed(book.sheet_names)}.")
        sheets = {
            name: book.load_sheet(name, header_row=None, skip_rows=0, dtypes="string")
            for name in (book.sheet_names if chosen is None else [chosen])
        }
        frames = {
            name: sheet.to_polars() for name, sheet in sheets.items() if chosen or sheet.visible == "visible"
        }
    except _DAMAGE:
        raise UserError("it is damaged, or isn't an xlsx workbook. Unpack it if it is a zip file.") from None

    heads = {name: _head(frame) for name, frame in frames.items()}
    rows = {name: len(rows_with_time(head)) for name, head in heads.items()}
    # A cover sheet may hold a date or two.
    tables = [name for name, count in rows.items() if count >= min(max(rows.values()), 10)]
    if len(tables) != 1:
        raise UserError(f"its sheets are {_listed(book.sheet_names)}. Pick one with --sheet NAME.")
    frame = frames[tables[0]]

    def read(width: int) -> Iterator[pl.DataFrame]:
        cells = [pl.nth(at) if at < frame.width else pl.lit(None, pl.String) for at in range(width)]
        yield frame.select(cell.alias(str(at)) for at, cell in enumerate(cells))

    return find_table(heads[tables[0]], None, read)


def _head(frame: pl.DataFrame) -> Rows:
    return tidy([[cell or "" for cell in row] for row in frame.head(HEAD_ROWS).rows()])


def _listed(names: list[str]) -> str:
    return ", ".join(map(repr, names))


def _check_size(path: Path) -> None:
    with ZipFile(path) as archive:
        if sum(part.file_size for part in archive.infolist()) > MOST_UNPACKED_BYTES:
            raise UserError(f"it unpacks to more than {MOST_UNPACKED_BYTES // 10**6} MB. Save it as CSV.")
        # A sheet is loaded as a full rectangle, so one stray cell far away would take all memory.
        cells = 0
        for part in archive.infolist():
            with archive.open(part) as file:
                cells += _span(file)
            if cells > MOST_CELLS:
                raise UserError(f"its sheets span more than {MOST_CELLS:,} cells. Save it as CSV.")


def _span(file: IO[bytes]) -> int:
    width, height, text = 0, 0, b""
    while width * height <= MOST_CELLS and (more := file.read(1 << 22)):
        text = text[-100:] + more
        if references := _REFERENCE.findall(text):
            letters, digits = map(set, zip(*references, strict=True))
            width, height = max(width, *map(_column_number, letters)), max(height, *map(int, digits))
    if width > MOST_COLUMNS:
        raise UserError(f"it has cells in column {width:,}, and the limit is {MOST_COLUMNS:,}.")
    return width * height


def _column_number(letters: bytes) -> int:
    return sum((letter - ord("A") + 1) * 26**place for place, letter in enumerate(reversed(letters.upper())))
