"""Read dates and times as they are written, before any time zone is applied."""

import re
from dataclasses import dataclass

import numpy as np
import polars as pl

from hearthwise.core.arrays import Floats, Integers
from hearthwise.core.history.clock import DAY, HOUR, MINUTE

from ..errors import UserError
from ..options import DateOrder

UTC = -0.0
"""The offset of a time in UTC. As in RFC 3339, the sign tells it from a local clock that is at +00:00."""

# How each month's name begins in English, German, French, Dutch and Spanish.
_MONTHS = (
    *("jan|jän|ene", "feb|fév|fev", "mar|mär|mrz|maa|mrt", "apr|avr|abr", "may|mai|mei", "jun|juin"),
    *("jul|juil", "aug|aoû|aou|ago", "sep", "oct|okt", "nov", "dec|dez|déc|dic"),
)
_NAMED_OFFSETS = {"z": UTC, "utc": UTC, "gmt": UTC, "bst": 1, "cet": 1, "cest": 2, "mez": 1, "mesz": 2}
_NAMED_OFFSETS |= {"eet": 2, "eest": 3, "aest": 10, "aedt": 11, "nzst": 12, "nzdt": 13}
_NAMED_OFFSETS |= {"est": -5, "edt": -4, "cst": -6, "cdt": -5, "mst": -7, "mdt": -6, "pst": -8, "pdt": -7}
_MONTH = f"(?:{'|'.join(_MONTHS)})[a-zéû]*"
_CLOCK = (
    r"(?P<hour>[0-9]{1,2})[:.h](?P<minute>[0-5][0-9])(?:[:.](?P<second>[0-5][0-9](?:[.,][0-9]+)?))?"
    r"\s*(?:(?P<half>[ap])(?:\.? ?m\.?)?|uhr|uur|h|hrs)?"
)
_ZONE = (
    rf"(?P<zone>{'|'.join(_NAMED_OFFSETS)})? ?"
    r"(?:(?P<sign>[-+])(?P<hours>0?[0-9]|1[0-4]):?(?P<minutes>00|30|45)?(?: [a-z]{3,4}| ?[(\[].*[)\]])?)?"
)
_DATE = (
    r"(?:(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*,? )?"
    rf"(?P<a>[0-9]{{1,4}}|{_MONTH})[-/. ] ?(?P<b>[0-9]{{1,2}}|{_MONTH})[-/., ] ?(?P<c>[0-9]{{1,4}})\.?"
)
_STAMP = rf"^{_DATE}(?:(?:[t_]|,?\s+(?:(?:-|at|um|om|à) )?){_CLOCK}\s*{_ZONE})?$"
# Other spellings, and how the patterns above want them. Of a range, the start counts.
_RESPELLINGS = (
    (r"(:[0-9]{2}(?: ?[ap]m)?) (?:[-–]|to|bis|tot) [0-9./: -]+(?:[ap]m)?$", "${1}"),
    (r"^([0-9]{1,2}:[0-9]{2}) ?[-–] ?[0-9]{1,2}:[0-9]{2}$", "${1}"),
    (r"^([0-9]{1,2}:[0-9]{2}:[0-9]{2})[-–][0-9]{1,2}:[0-9]{2}:[0-9]{2}$", "${1}"),
    (r"^([0-9]{1,2}) ?[-–] ?[0-9]{1,2}$", "${1}:00"),
    (r"(:[0-9]{2}z?)/[0-9]{4}-.*$", "${1}"),
    (r"([0-9])(?:st|nd|rd|th)\b", "${1}"),
    (r"(^| )([0-9]{1,2}) ?([ap])\.? ?m\.?$", "${1}${2}:00 ${3}m"),
    (r"^([0-9]{1,2}:[0-9:]+(?: ?[ap]m)?),? ([0-9]+[-/.][0-9]+[-/.][0-9]+)$", "${2} ${1}"),
)
# Seconds to nanoseconds since 1970, a spreadsheet's day number, and digits with nothing between them.
_EPOCH = r"^1[0-9]{9}(?:[0-9]{3}){0,3}(?:[.,][0-9]+)?$"
_SERIAL = r"^[345][0-9]{4}(?:[.,][0-9]+)?$"
_COMPACT = r"^(20[0-9]{2})([01][0-9])([0-3][0-9])(?:[t ]?([0-9]{2}):?([0-9]{2})(?::?[0-9]{2})?(z?))?$"
_WITHIN_HOUR = r":[0-5][0-9](?::[0-5][0-9](?:[.,][0-9]+)?)?"
_ANY = re.compile("|".join((_STAMP, _EPOCH, _SERIAL, _COMPACT)))
_CELL_RESPELLINGS = [(re.compile(old), re.sub(r"\$\{(.)\}", r"\\g<\1>", new)) for old, new in _RESPELLINGS]
_CLOCK_ALONE = re.compile(rf"^(?=[0-9]+[:h]){_CLOCK}\s*{_ZONE}$")
# A workbook's time of day comes with its day zero, or with day one for 24:00.
_SPREADSHEET_DAY = re.compile(r"^(?:1899-12-3[01]|1900-01-01|1904-01-01) ")
_SERIAL_OF_1970 = 25569


@dataclass(frozen=True)
class Written:
    """Times as a file gives them."""

    wall: Floats  # seconds since 1970 on the writer's clock; NaN where the cell isn't a time
    offset: Floats  # that clock's seconds ahead of UTC; NaN where the cell doesn't say

    def __getitem__(self, rows: Integers | slice) -> "Written":
        return Written(self.wall[rows], self.offset[rows])


def looks_like_time(cell: str) -> bool:
    # A meter's code such as 1.8.0 is too short for a date.
    return 5 <= len(cell) - cell.count(".") // 2 < 90 and _ANY.match(_respelled_cell(cell)) is not None


def looks_like_clock(cell: str) -> bool:
    return len(cell) < 40 and _CLOCK_ALONE.match(_respelled_cell(_SPREADSHEET_DAY.sub("", cell))) is not None


def _respelled_cell(cell: str) -> str:
    if cell.replace(".", "").isdecimal():  # most cells
        return cell
    cell = cell.lower()
    for pattern, replacement in _CELL_RESPELLINGS:
        cell = pattern.sub(replacement, cell)
    return cell


def _respelled(column: pl.Series) -> pl.Series:
    text = column.str.normalize("NFKC").str.to_lowercase()
    for pattern, replacement in _RESPELLINGS:
        text = text.str.replace(pattern, replacement)
    return text


def read_times(column: pl.Series, order: DateOrder | None) -> Written:
    if column.is_empty():
        return Written(np.zeros(0), np.zeros(0))
    # Home Assistant's own format comes by the million.
    if str(column.first()).endswith("Z"):
        quick = column.str.to_datetime("%Y-%m-%dT%H:%M:%S.%3fZ", time_unit="ms", strict=False, cache=False)
        if not quick.null_count():
            return Written(quick.to_physical().to_numpy() / 1000, np.full(len(column), UTC, np.float32))

    # Without its minutes and seconds, a long column has few distinct cells to make sense of.
    hours, within = column.str.replace(_WITHIN_HOUR, ":00"), column.str.extract(_WITHIN_HOUR, 0)
    distinct = hours.unique(maintain_order=True)
    written = _read_distinct(distinct, order)[_places(hours, distinct)]
    distinct = within.unique()
    parts = ("0" + distinct).str.extract_groups(_CLOCK).struct.unnest()
    return Written(written.wall + _seconds(parts)[_places(within, distinct)], written.offset)


def _places(column: pl.Series, distinct: pl.Series) -> Integers:
    return column.replace_strict(distinct, pl.int_range(len(distinct), eager=True)).to_numpy()


def _read_distinct(column: pl.Series, order: DateOrder | None) -> Written:
    text = _respelled(column).str.replace(_COMPACT, "$1-$2-$3 $4:$5$6").str.strip_suffix(" :")
    parts = text.str.extract_groups(_STAMP).struct.unnest()
    number = text.str.replace(",", ".", literal=True).cast(pl.Float64, strict=False).to_numpy()
    epoch, serial = (text.str.contains(form).fill_null(False).to_numpy() for form in (_EPOCH, _SERIAL))
    if parts["a"].count() >= (epoch | serial).sum():
        return Written(_days(parts, column, order) * DAY + _seconds(parts), _offsets(parts))
    if epoch.sum() >= serial.sum():
        seconds = number / 1000.0 ** np.searchsorted([1e11, 1e14, 1e17], number)
        return Written(np.where(epoch, seconds, np.nan), np.full(len(column), UTC))
    seconds = np.where(serial, number - _SERIAL_OF_1970, np.nan) * DAY
    # Day numbers are often rounded to five decimals, which is about a second.
    minutes = np.round(seconds / MINUTE) * MINUTE
    return Written(np.where(abs(seconds - minutes) < 1, minutes, seconds), np.full(len(column), np.nan))


def date_text(column: pl.Series) -> pl.Series:
    """Return dates in a form that a time of day can be added to."""
    day = column.str.extract(r"^([345][0-9]{4})(?:\.0)?$").cast(pl.Int32) - _SERIAL_OF_1970
    return day.cast(pl.Date).cast(pl.String).fill_null(column.str.replace(r"[ T]00:00(?::00)?$", ""))


def clock_text(column: pl.Series) -> pl.Series:
    """Return times of day in a form that can be added to a date."""
    distinct = column.unique()
    text = distinct.str.replace("^1900-01-01 00:00:00$", "24:00").str.replace(_SPREADSHEET_DAY.pattern, "")
    return _respelled(text).gather(_places(column, distinct))


def read_offsets(column: pl.Series) -> Floats:
    """Return the seconds ahead of UTC that cells such as +01:00, UTC-5 or CEST give, or NaN."""
    return _offsets(column.str.to_lowercase().str.extract_groups(f"^{_ZONE}$").struct.unnest())


def _field(parts: pl.DataFrame, name: str) -> Floats:
    return parts[name].str.replace(",", ".").cast(pl.Float64, strict=False).fill_null(0).to_numpy()


def _seconds(parts: pl.DataFrame) -> Floats:
    hour, half = _field(parts, "hour"), parts["half"]
    hour = np.where(half.is_null().to_numpy(), hour, hour % 12 + 12 * half.eq_missing("p").to_numpy())
    seconds = hour * HOUR + _field(parts, "minute") * MINUTE + _field(parts, "second")
    return np.where(seconds <= DAY, seconds, np.nan)


def _offsets(parts: pl.DataFrame) -> Floats:
    named = parts["zone"].replace_strict(_NAMED_OFFSETS, default=None, return_dtype=pl.Float64).to_numpy()
    sign = parts["sign"].replace_strict({"+": 1, "-": -1}, default=None, return_dtype=pl.Float64).to_numpy()
    given = sign * (_field(parts, "hours") * HOUR + _field(parts, "minutes") * MINUTE)
    return np.where(np.isnan(given), named * HOUR, given)


def _days(parts: pl.DataFrame, column: pl.Series, order: DateOrder | None) -> Floats:
    """Return days since 1970. Dates that could be read in two orders are refused."""
    if 2 * parts["a"].str.contains("^[0-9]{4}").sum() > parts["a"].count():
        return _days_in_order(parts, DateOrder.YMD)
    if order:
        return _days_in_order(parts, order)
    readings = {one: _days_in_order(parts, one) for one in DateOrder}
    most = max(np.isfinite(days).sum() for days in readings.values())
    fitting = {one: days for one, days in readings.items() if np.isfinite(days).sum() == most}
    if most and DateOrder.YMD in fitting and len(fitting) > 1:
        # Two-digit years: the wrong order turns consecutive days into consecutive years.
        spans = {one: np.nanmax(days) - np.nanmin(days) for one, days in fitting.items()}
        if spans.pop(DateOrder.YMD) < min(spans.values()):
            return fitting[DateOrder.YMD]
        del fitting[DateOrder.YMD]
    first, *others = fitting.values()
    if others and len(differing := np.flatnonzero(abs(first - others[0]) > 0)):
        raise UserError(
            f"in {column[int(differing[0])].split()[0]!r}, the day or the month may come first. "
            "Pass --date-order dmy or --date-order mdy."
        )
    return first


def _days_in_order(parts: pl.DataFrame, order: DateOrder) -> Floats:
    day, month, year = (parts["abc"[order.index(letter)]] for letter in "dmy")
    for number, name in enumerate(_MONTHS, 1):
        month = month.str.replace(f"^(?:{name}).*", str(number))
    d, m, y = (
        field.cast(pl.Float64, strict=False).fill_null(-1).to_numpy().astype(int)
        for field in (day, month, year)
    )
    y = np.where((y >= 0) & (y < 100), y + 2000, y)
    months = ((y - 1970) * 12 + m - 1).astype("datetime64[M]")
    first, following = (start.astype("datetime64[D]").astype(int) for start in (months, months + 1))
    valid = (y >= 1900) & (m >= 1) & (m <= 12) & (d >= 1) & (d <= following - first)
    return np.where(valid, first + d - 1, np.nan)
