"""Read numbers as people and spreadsheets write them."""

from dataclasses import dataclass

import numpy as np
import polars as pl

from hearthwise.core.arrays import Floats, Integers

from ..errors import UserError
from ..options import DecimalMark
from .units import Unit, find_unit

_MISSING = r"^(?:|-+|—|\?|n/?a|n\.a\.|nan|null|none|unknown|unavailable|missing|[-+]?inf(?:inity)?|#.*)$"
_DRESSED = (
    r"^(?<before>[-+(]?)[$€£]? ?(?<digits>[0-9.,][0-9.,' ]*?(?:e[-+]?[0-9]+)?)(?<after>[-)]?)"
    r" ?(?<unit>[^0-9 .,'][^ ]*)?$"
)
_SAMPLE = 2000
# The separators of countries where a point groups thousands.
_POINT_MAY_GROUP = (";", "\t", "|")


@dataclass(frozen=True)
class Cells:
    """A column's cells: each is a number, a word, or neither."""

    numbers: Floats
    words: pl.Series  # in lower case; null where the cell is a number or says that nothing is known
    unit: Unit | None = None  # typed beside the numbers

    def __getitem__(self, rows: Integers) -> "Cells":
        return Cells(self.numbers[rows], self.words.gather(rows), self.unit)


def no_words(count: int) -> pl.Series:
    return pl.repeat(None, count, dtype=pl.String, eager=True)


def read_cells(columns: list[pl.Series], separator: str | None, given: DecimalMark | None) -> list[Cells]:
    """Read a file's columns. For a number such as 1,234, its column decides, and failing that the file."""
    if given or not (
        separator in _POINT_MAY_GROUP or any(one.str.contains(",", literal=True).any() for one in columns)
    ):
        return [_read(column, given or DecimalMark.POINT) for column in columns]
    samples = [_readings(_plain(_sample(column))) for column in columns]
    # Above zero, more cells make sense only with a decimal point than only with a decimal comma.
    leanings = [sample["point"].count() - sample["comma"].count() for sample in samples]
    cells = []
    for column, sample, own in zip(columns, samples, leanings, strict=True):
        if not (leaning := own or sum(leanings)):
            _refuse_doubtful(sample, separator)
        cells.append(_read(column, DecimalMark.COMMA if leaning < 0 else DecimalMark.POINT))
    return cells


def _sample(column: pl.Series) -> pl.Series:
    return column.drop_nulls().gather_every(column.count() // _SAMPLE + 1)


def _refuse_doubtful(sample: pl.DataFrame, separator: str | None) -> None:
    either = sample.filter(pl.col("point") != pl.col("comma"))["text"]
    doubtful = (
        either if separator in _POINT_MAY_GROUP else either.filter(either.str.contains(",", literal=True))
    )
    if len(doubtful):
        raise UserError(
            f"in {doubtful[0]!r}, the mark may set off decimals or thousands. "
            "Pass --decimal point or --decimal comma."
        )


def _read(column: pl.Series, mark: DecimalMark) -> Cells:
    numbers = column.cast(pl.Float64, strict=False)
    if mark is DecimalMark.COMMA:
        numbers = numbers.set(column.str.contains(".", literal=True).fill_null(False), None)
    words, unit = no_words(len(column)), None
    if len(others := column.filter(numbers.is_null()).drop_nulls().unique()):
        text = _plain(others)
        is_word = ~text.str.contains(_MISSING)
        if text.str.contains("[0-9]").any():
            readings = _readings(text)
            dressed = readings.select(pl.coalesce(mark.value, "point", "comma")).to_series()
            numbers = numbers.fill_null(column.replace_strict(others, dressed, default=None))
            unit = _common_unit(readings["unit"].filter(dressed.is_not_null()))
            is_word &= dressed.is_null()
        if is_word.any():
            words = column.replace_strict(others.filter(is_word), text.filter(is_word), default=None)
    values = numbers.to_numpy()
    # Larger numbers are placeholders, and would swamp running sums.
    return Cells(np.where(np.abs(values) < 1e12, values, np.nan), words, unit)


def _plain(column: pl.Series) -> pl.Series:
    text = column.str.normalize("NFKC").str.to_lowercase().str.replace_many({"−": "-", "–": "-", "’": "'"})
    # Exports write '1.5 or ="1.5" to keep a spreadsheet from changing a number.
    return text.str.replace("""^'|^="(.*)"$""", "$1").str.strip_chars()


def _readings(text: pl.Series) -> pl.DataFrame:
    """Return each plain cell's text, its unit, and its value with a decimal point and with a comma."""
    parts = text.str.extract_groups(_DRESSED).struct.unnest().with_columns(text=text)
    units = [*"$€£", *(name for name in parts["unit"].drop_nulls().unique() if find_unit(name))]
    is_amount = pl.col("unit").is_null() | pl.col("unit").is_in(units)
    sign = pl.when(pl.col("before").is_in(["-", "("]) | (pl.col("after") == "-")).then(-1).otherwise(1)

    def value(mark: str, grouping: str) -> pl.Expr:
        whole = f"[0-9]*|[1-9][0-9]{{0,2}}(?:[{grouping}' ][0-9]{{3}})+"
        form = f"^(?:{whole})(?:[{mark}][0-9]*)?(?:e[-+]?[0-9]+)?$"
        bare = pl.col("digits").str.replace_all(f"[{grouping}' ]", "").str.replace(",", ".")
        fits = pl.col("digits").str.contains(form) & is_amount
        return pl.when(fits).then(sign * bare.cast(pl.Float64, strict=False))

    return parts.select("text", "unit", point=value(".", ","), comma=value(",", "."))


def _common_unit(names: pl.Series) -> Unit | None:
    units = {unit for name in names.drop_nulls().unique() if (unit := find_unit(name))}
    if len({unit.quantity for unit in units}) < len(units):
        raise UserError(f"a column mixes the units {' and '.join(sorted(unit.symbol for unit in units))}.")
    return units.pop() if len(units) == 1 else None
