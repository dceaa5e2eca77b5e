"""Read numbers as people and spreadsheets write them."""

from dataclasses import dataclass

import numpy as np
import polars as pl

from hearthwise.core.arrays import Floats

from ..errors import UserError
from ..options import DecimalMark
from .units import Unit, find_unit

_MISSING = r"^(?:|-+|—|\?|n/?a|n\.a\.|nan|null|none|unknown|unavailable|missing|[-+]?inf(?:inity)?|#.*)$"
_DRESSED = r"^(?<before>[-+(]?)[$€£]?\s?(?<digits>[\d.,][\d.,' ]*?(?:e[-+]?\d+)?)(?<after>[-)]?)\s?(?<unit>[^\d\s.,]\S*)?$"  # noqa: E501
_EITHER = r"^[-+]?[1-9]\d{0,2}[.,]\d{3}$"


def _pattern(mark: str, grouping: str) -> str:
    return rf"^(?:\d*|[1-9]\d{{0,2}}(?:[{grouping}' ]\d{{3}})+)(?:[{mark}]\d*)?(?:e[-+]?\d+)?$"


_PATTERNS = {DecimalMark.POINT: _pattern(".", ","), DecimalMark.COMMA: _pattern(",", ".")}


@dataclass(frozen=True)
class Cells:
    """A column's cells: each is a number, a word, or neither."""

    numbers: Floats
    words: pl.Series  # in lower case; null where the cell is a number or says that nothing is known
    unit: Unit | None = None  # typed beside the numbers

    def __getitem__(self, rows: np.ndarray) -> "Cells":
        return Cells(self.numbers[rows], self.words.gather(rows), self.unit)


def decimal_mark(columns: list[pl.Series], separator: str | None) -> DecimalMark:
    """Tell the decimal mark from the cells that can be read in only one way."""
    sample = pl.concat([column.drop_nulls().gather_every(len(column) // 2000 + 1) for column in columns])
    digits = _plain(sample).str.extract_groups(_DRESSED).struct.field("digits").drop_nulls()
    point, comma = (digits.str.contains(_PATTERNS[mark]) for mark in DecimalMark)
    if (for_point := (point & ~comma).sum()) != (for_comma := (comma & ~point).sum()):
        return DecimalMark.POINT if for_point > for_comma else DecimalMark.COMMA
    either = digits.filter(digits.str.contains(_EITHER))
    # Semicolons are the sign of a country where a point groups thousands.
    doubtful = either if separator == ";" else either.filter(either.str.contains(",", literal=True))
    if len(doubtful):
        raise UserError(
            f"in {doubtful[0]!r}, the mark may set off decimals or thousands. "
            "Pass --decimal point or --decimal comma."
        )
    return DecimalMark.POINT


def read_cells(column: pl.Series, mark: DecimalMark) -> Cells:
    numbers = column.cast(pl.Float64, strict=False)
    if mark is DecimalMark.COMMA:
        numbers = numbers.set(column.str.contains(".", literal=True).fill_null(False), None)
    others = column.filter(numbers.is_null()).drop_nulls().unique()
    text = _plain(others)
    parts = text.str.extract_groups(_DRESSED).struct.unnest()
    units = {name: find_unit(name) for name in parts["unit"].drop_nulls().unique()}
    known = {unit for unit in units.values() if unit}
    if len({unit.quantity for unit in known}) < len(known):
        raise UserError(f"a column mixes the units {' and '.join(sorted(unit.symbol for unit in known))}.")

    digits, unit = pl.col("digits"), pl.col("unit")
    bare = digits.str.replace_all("[.' ]" if mark is DecimalMark.COMMA else "[,' ]", "").str.replace(",", ".")
    sign = pl.when(pl.col("before").is_in(["-", "("]) | (pl.col("after") == "-")).then(-1).otherwise(1)
    plain = unit.is_null() | unit.is_in([*"$€£", *(name for name, one in units.items() if one)])
    dressed = parts.select(
        pl.when(digits.str.contains(_PATTERNS[mark]) & plain).then(sign * bare.cast(pl.Float64, strict=False))
    ).to_series()
    words = text.set(dressed.is_not_null() | text.str.contains(_MISSING), None)

    if dressed.count():
        numbers = numbers.fill_null(column.replace_strict(others, dressed, default=None))
    values = numbers.to_numpy()
    return Cells(
        # Larger numbers are placeholders, and would swamp running sums.
        np.where(np.abs(values) < 1e12, values, np.nan),
        column.replace_strict(others, words, default=None, return_dtype=pl.String)
        if words.count()
        else column.clear(len(column)),
        known.pop() if len(known) == 1 else None,
    )


def _plain(column: pl.Series) -> pl.Series:
    return column.str.normalize("NFKC").str.to_lowercase().str.replace_all("[−–]", "-").str.strip_chars()
