"""Read a time of day that is written as a number: an hour, a numbered period, 1830, 18.30 or 0.77."""

from dataclasses import dataclass

import numpy as np
import polars as pl

from hearthwise.core.arrays import Floats
from hearthwise.core.history.clock import DAY, HOUR, MINUTE

from .roles import mentions

HOUR_WORDS = "hour|hr|he|stunde|heure|uur|hora|ora"
PERIOD_WORDS = "period[eo]?|interval+|slot|hh|sp"

_CLOCK_WORDS = r"\w*(?:time|zeit|tijd)|tid"
_PERIODS_AN_HOUR = (1, 2, 4, 12)


@dataclass(frozen=True)
class DayParts:
    seconds: Floats
    columns: list[str]
    # Periods that are numbered from one run on through a clock change, so that day has more or fewer.
    # Its rows have their day here, and others NaN.
    midnights: Floats | None = None


def period_length(count: float) -> float | None:
    """Return the seconds in each of a day's periods, given how many there are on a day of 23 to 25 hours."""
    return next((HOUR / each for each in _PERIODS_AN_HOUR if 23 * each <= count <= 25 * each), None)


def read_day_parts(
    names: dict[str, str], rows: pl.DataFrame, days: Floats, numbered_from_one: bool
) -> DayParts | None:
    def numbers(at: str) -> Floats:
        return rows[at].str.replace(",", ".").cast(pl.Float64, strict=False).to_numpy()

    minutes = [at for at, name in names.items() if name.lower() in ("minute", "min")][:1]
    for at, name in names.items():
        if not mentions(name, f"{HOUR_WORDS}|{PERIOD_WORDS}|{_CLOCK_WORDS}"):
            continue
        values = numbers(at)
        known = values[np.isfinite(values) & np.isfinite(days)]
        if len(known) <= 0.9 * np.isfinite(days).sum() or known.min() < 0:
            continue
        is_whole, last = not (known % 1).any(), known.max()
        is_hour = mentions(name, HOUR_WORDS) and last <= 25
        # A column of the intervals' lengths doesn't run through the day.
        if not (is_hour and is_whole) and len(np.unique(known)) < 12:
            continue
        if is_whole and (length := HOUR if is_hour else period_length(last)):
            seconds = values * length + (numbers(minutes[0]) * MINUTE if minutes else 0)
            if numbered_from_one and known.min() >= 1 and last * length >= DAY:
                return DayParts(seconds - length, [at, *minutes], _odd_days(days, values, DAY / length))
            return DayParts(seconds, [at, *minutes])
        # Other numbers under such a name, as in "kWh per hour", are amounts.
        if mentions(name, _CLOCK_WORDS) and (clock := _as_clock(values, known)) is not None:
            return DayParts(clock, [at])
    return None


def _as_clock(values: Floats, known: Floats) -> Floats | None:
    if known.max() <= 1:
        return np.round(values * DAY / MINUTE) * MINUTE
    scale = 100 if known.max() <= 24 else 1
    digits = np.round(known * scale, 6)
    if not 2300 <= digits.max() <= 2400 or (digits % 100 >= 60).any() or (digits % 5).any():
        return None
    # 18.50 beside 18.00 is half past six, and beside 18.30 ten to seven.
    if scale == 100 and set(digits % 100) == {0, 50}:
        return values * HOUR
    hours, minutes = np.divmod(np.round(np.nan_to_num(values, posinf=0, neginf=0) * scale), 100)
    return np.where(np.isfinite(values), hours * HOUR + minutes * MINUTE, np.nan)


def _odd_days(days: Floats, numbers: Floats, usual: float) -> Floats:
    last = pl.DataFrame({"day": days, "number": numbers}).select(pl.col("number").max().over("day"))
    return np.where(last.to_series().to_numpy() == usual, np.nan, days)
