"""Find a table's times, which may be spread over several columns, and the interval that each row covers."""

from dataclasses import dataclass

import numpy as np
import polars as pl
from numpy.lib.stride_tricks import sliding_window_view

from hearthwise.core.arrays import Floats
from hearthwise.core.history.clock import DAY, HOUR, MINUTE

from ..errors import UserError
from ..options import ReadOptions, Stamps
from .roles import mentions
from .sheet import Sheet
from .times import Written, clock_text, date_text, looks_like_time, read_times

_TIME_WORDS = r"\w*(?:time|date|datum|zeit|tijd|stamp)\w*|ts|dt|day|epoch|unix|utc|period"
_START_WORDS = "start|starting|from|begin|beginning|beginn|von|van|debut"
_END_WORDS = "end|ending|until|to|till|stop|ende|bis|tot|eind|fin"
_HOUR_WORDS = "hour|hr|stunde|heure|uur|hora"
# A sensor that has been silent for longer is taken to be dead.
_LONGEST_SILENCE = 6 * HOUR


@dataclass(frozen=True)
class TableTimes:
    written: Written
    lengths: Floats | None  # by the wall clock, where the table has starts and ends
    stamps: Stamps | None  # None where nothing says which
    columns: set[str]


def find_times(sheet: Sheet, rows: pl.DataFrame, options: ReadOptions) -> TableTimes:
    names = {str(at): name for at, name in enumerate(sheet.header)}
    samples = {at: rows[at].drop_nulls().head(50) for at in names}
    clocks = [at for at in names if 2 * clock_text(samples[at]).count() > len(samples[at])]
    dates = [at for at in names if at not in clocks and _holds_dates(names[at], samples[at])]
    used = {*dates, *clocks}
    calendar = [at for part in ("year", "month", "day") if (at := sheet.position(part))]
    if not dates and len(calendar) == 3:
        rows = rows.with_columns(pl.concat_str(calendar, separator="-"))
        dates, used = calendar[:1], {*used, *calendar}
    if not dates:
        raise UserError("it has no column of dates and times. Times such as 2026-01-31 18:00 are understood.")
    # A column in UTC, or with offsets, says more than a local one beside it.
    dates.sort(key=lambda at: (not mentions(names[at], "utc"), samples[at].n_unique() == 1))
    hours = [at for at in names if at not in used and mentions(names[at], _HOUR_WORDS) and _is_hour(rows[at])]

    def first(columns: list[str], ending: bool) -> str | None:
        return next((at for at in columns if mentions(names[at], _END_WORDS) == ending), None)

    def joined(date: str, clock: str | None) -> pl.Series:
        day = date_text(rows[date])
        if day.str.contains(":").any():
            return rows[date]
        if clock:
            return day + " " + clock_text(rows[clock])
        if hours:
            used.add(hours[0])
            hour = rows[hours[0]].cast(pl.Float64, strict=False).cast(pl.Int32)
            # Hours that are numbered 1 to 24 are named for their end.
            hour -= int(hour.min() == 1 and hour.max() == 24)
            if minutes := sheet.position("minute"):
                used.add(minutes)
            return day + " " + hour.cast(pl.String) + ":" + (rows[minutes].str.zfill(2) if minutes else "00")
        return rows[date]

    start_date, end_date = first(dates, False), first(dates, True)
    start_clock, end_clock = first(clocks, False), first(clocks, True)
    date = start_date or dates[0]
    only_ends = start_date is None or (start_clock is None and end_clock is not None)
    written = read_times(joined(date, end_clock if only_ends else start_clock), options.date_order)
    if mentions(names[date], "utc|gmt"):
        written = Written(written.wall, np.nan_to_num(written.offset))

    lengths = None
    if not only_ends and (end_date or end_clock):
        lengths = read_times(joined(end_date or date, end_clock), options.date_order).wall - written.wall
        lengths = lengths if end_date else lengths % DAY
        # 00:00 to 00:29 is half an hour.
        lengths = lengths + np.select([lengths % (5 * MINUTE) == 4 * MINUTE, lengths % MINUTE == 59], [60, 1])
    named_start = lengths is not None or mentions(
        f"{names[date]} {names.get(start_clock or '')}", _START_WORDS
    )
    stamps = Stamps.END if only_ends else Stamps.START if named_start else None
    return TableTimes(written, lengths, options.stamps or stamps, used)


def usual_step(times: Floats) -> float | None:
    """Return the commonest gap between times, or None if they keep no rhythm."""
    gaps = np.diff(times)
    if not len(gaps):
        return HOUR
    if (abs(gaps - _local_steps(gaps)) <= 0.1 * gaps).mean() < 0.6 and (gaps % gaps.min()).any():
        return None
    if len(gaps) < 10 and (gaps % MINUTE).any():
        return None
    steps, counts = np.unique(
        np.where(gaps > MINUTE, np.round(gaps / MINUTE) * MINUTE, gaps), return_counts=True
    )
    return float(steps[counts.argmax()])


def intervals(
    times: Floats, lengths: Floats | None, step: float | None, at_end: bool
) -> tuple[Floats, Floats]:
    """Return the start and end of each row. A row never covers a gap, and the step may change on the way."""
    if at_end:
        ends, starts = intervals(-times[::-1], None, step, at_end=False)
        return -starts[::-1], -ends[::-1]
    gaps = np.diff(times)
    if step is None:
        own = np.append(np.minimum(gaps, _LONGEST_SILENCE), min(np.median(gaps), HOUR))
    elif len(gaps):
        local = np.minimum(_local_steps(gaps), max(step, HOUR))
        own = np.append(np.where(gaps < 1.5 * local, gaps, local), local[-1])
    else:
        own = np.array([step])
    if lengths is not None:
        # A clock change distorts a length by an hour.
        own = np.where((lengths > 0) & (abs(lengths - own) != HOUR), lengths, own)
    return times, np.minimum(times + own, np.append(times[1:], np.inf))


def _local_steps(gaps: Floats) -> Floats:
    if len(gaps) < 7:
        return np.full(len(gaps), np.sort(gaps)[(len(gaps) - 1) // 2])
    medians = np.partition(sliding_window_view(gaps, 7), 3)[:, 3]
    return np.pad(medians, 3, mode="edge")


def _holds_dates(name: str, sample: pl.Series) -> bool:
    if 2 * sum(map(looks_like_time, sample)) <= len(sample):
        return False
    # A meter reading or an account number can pass for a day number or for seconds since 1970.
    bare = sample.str.contains("^[0-9]+(?:[.,][0-9]+)?$").all()
    return not bare or mentions(name, f"{_TIME_WORDS}|start|end|last changed")


def _is_hour(column: pl.Series) -> bool:
    return column.str.contains(r"^(?:[01]?[0-9]|2[0-4])(?:\.0)?$").sum() > 0.9 * len(column)
