"""Turn a table that has its times across the page into one with a time in each row."""

import re

import polars as pl

from .day_parts import HOUR_WORDS, PERIOD_WORDS, period_length
from .roles import ENERGY_WORDS, IGNORE, POWER_WORDS, TOTAL_WORDS, mentions, role_of, unit_in, without
from .times import looks_like_clock, looks_like_time

_WIDEST = 700  # every five minutes, each with a flag for its quality
_TIME, _PERIOD, _DATE = "Time", "Period", "Date"
# The words that may stand beside a column's time or number, as in "Hour ending 7" or "00:30 kWh".
_BESIDE = f"{HOUR_WORDS}|{PERIOD_WORDS}|{ENERGY_WORDS}|{POWER_WORDS}|[hpqv]|ending|usage|consumption|value"
_LABEL = re.compile(r"(\D*)(\d(?:.*\d)?(?: ?[ap]\.?m\b\.?)?)(\D*)", re.IGNORECASE)


def times_across(header: list[str]) -> tuple[str, dict[int, str]] | None:
    """If most headings are the parts of a day, return what they are, and each one by its position."""
    if not 24 <= len(header) <= _WIDEST:
        return None
    found = {at: match for at, cell in enumerate(header) if (match := _LABEL.fullmatch(cell))}
    labels = {at: one[2] for at, one in found.items() if not without(f"{one[1]} {one[3]}", _BESIDE)}
    clocks = {at: label for at, label in labels.items() if looks_like_clock(label)}
    if period_length(len(set(clocks.values()))):
        return _TIME, clocks
    numbered = {at: label for at, label in labels.items() if label.isdecimal()}
    numbers = [int(label) for label in numbered.values()]
    if period_length(len(numbers)) and numbers[0] < 2 and numbers == list(range(numbers[0], numbers[-1] + 1)):
        return _PERIOD, numbered
    return None


def dates_across(header: list[str], below: list[str]) -> tuple[str, dict[int, str]] | None:
    """Likewise if the headings are days, and the row below them starts with a time of day."""
    if len(header) < 3 or not below or not looks_like_clock(below[0]) or looks_like_clock(header[0]):
        return None
    dates = {at: cell for at, cell in enumerate(header) if at and looks_like_time(cell)}
    is_data = looks_like_time(header[0]) or any(map(looks_like_time, below[1:]))
    return (_DATE, dates) if len(dates) >= max(len(header) - 2, 2) and not is_data else None


def unfold(header: list[str], rows: pl.DataFrame) -> tuple[list[str], pl.DataFrame]:
    """Return the header and rows with a row for each value. An ordinary table comes back as it is."""
    first_row = [rows[str(at)][0] or "" for at in range(len(header))]
    if not (across := times_across(header) or dates_across(header, first_row)):
        return header, rows
    kind, labels = across
    # Beside full times, numbered columns are circuits or sensors.
    if kind == _PERIOD and not any(_holds_days(name, rows[str(at)]) for at, name in enumerate(header)):
        return header, rows
    kept = [at for at, name in enumerate(header) if at not in labels and _describes(name, rows[str(at)])]
    if kept and not any(rows[str(at)][-1] for at in kept):
        rows = rows[:-1]  # The columns' totals.
    numbering = [name for name in rows.columns if not name.isdecimal()]
    long = rows.unpivot(list(map(str, labels)), index=[*numbering, *map(str, kept)]).drop_nulls("value")
    long = long.with_columns(pl.col("variable").replace_strict({str(at): one for at, one in labels.items()}))
    if kind != _DATE:
        long = long.sort(numbering, maintain_order=True)
    sample = header[next(iter(labels))]
    unit = unit_in(sample)
    names = [
        *(header[at] for at in kept),
        f"{kind} ending" if mentions(sample, "ending") else kind,
        f"Value ({unit.symbol})" if unit and unit.is_flow else "Value",
    ]
    long.columns = [*numbering, *map(str, range(len(names)))]
    return names, long


def _holds_days(name: str, column: pl.Series) -> bool:
    sample = column.drop_nulls().head(50)
    has_clock = sample.str.contains("[1-9][0-9]?:|^[0-9]{9}").any()
    return name.lower() == "day" or (not has_clock and any(map(looks_like_time, sample)))


def _describes(name: str, column: pl.Series) -> bool:
    """Whether a column says which day or meter a row is, unlike the day's total or its mean temperature."""
    if mentions(name, TOTAL_WORDS):
        return False
    is_text = 2 * column.str.contains(r"^[-+]?[0-9]*[.,]?[0-9]+$").sum() <= column.count()
    return is_text or role_of(name, None) == IGNORE or mentions(name, r"\w*date|datum|year|month|day|channel")
