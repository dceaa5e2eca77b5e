"""Find a table's times, which may be spread over several columns."""

from dataclasses import dataclass, replace

import numpy as np
import polars as pl

from hearthwise.core.arrays import Floats
from hearthwise.core.history.clock import DAY, MINUTE

from ..errors import UserError
from ..options import ReadOptions, Stamps
from .day_parts import read_day_parts
from .roles import mentions
from .sheet import Sheet
from .steps import is_newest_first
from .times import Written, clock_text, date_text, looks_like_clock, looks_like_time, read_offsets, read_times
from .zones import instants, stated_zone

_TIME_WORDS = r"\w*(?:time|date|datum|zeit|tijd|stamp)\w*|tid|ts|dt|day|epoch|unix|utc|period"
_JOINED = "(?:time|date|datum|(?:uhr)?zeit|tijd)?"
_START_WORDS = f"(?:start|beginn?|from){_JOINED}|starting|beginning|von|van|debut"
_END_WORDS = f"(?:end|eind|stop){_JOINED}|ending|until|to|till|ende|bis|tot|fin"
# These say when a row was written, not what it is about.
_RECORD_WORDS = (
    "updated?|revision|revised|created|modified|published|exported|received|registration|bill(?:ing)?"
)
_ZONE_WORDS = "(?:time|zeit|tijd)?zone|tz|offset|fuseau|times"


@dataclass(frozen=True)
class TableTimes:
    written: Written
    columns: set[str]
    stamps: Stamps | None = None  # None where nothing says which
    lengths: Floats | None = None  # by the wall clock, where the table has starts and ends
    midnights: Floats | None = None  # for rows whose time counts from midnight, whatever the clocks did since
    zone: str | None = None  # that the file names for its times

    def on_clock_of(self, zone: str) -> Written:
        if self.midnights is None:
            return self.written
        offsets, counted = self.written.offset.copy(), np.isfinite(self.midnights)
        days = Written(self.midnights[counted], offsets[counted])
        offsets[counted] = days.wall - instants(days, zone)
        return Written(self.written.wall, offsets)


def find_times(sheet: Sheet, rows: pl.DataFrame, options: ReadOptions) -> TableTimes:
    names = {str(at): name for at, name in enumerate(sheet.header)}
    samples = {at: rows[at].drop_nulls().head(50) for at in names}
    clocks = [at for at in names if 2 * sum(map(looks_like_clock, samples[at])) > len(samples[at])]
    dates = [at for at in names if at not in clocks and _holds_dates(names[at], samples[at])]
    halves = [at for at in names if set(samples[at].str.to_lowercase()) in ({"am"}, {"pm"}, {"am", "pm"})]
    used = {*dates, *clocks, *halves}
    calendar = [at for part in ("year", "month", "day") if (at := sheet.position(part))]
    if not dates and len(calendar) == 3:
        rows = rows.with_columns(pl.concat_str(calendar, separator="-"))
        dates, used = calendar[:1], {*used, *calendar}
    if not dates:
        raise UserError("it has no column of dates and times. Times such as 2026-01-31 18:00 are understood.")
    # A column in UTC says more than a local one beside it.
    dates.sort(
        key=lambda at: (
            mentions(names[at], _RECORD_WORDS),
            not mentions(names[at], "utc"),
            not mentions(names[at], _START_WORDS),
            samples[at].n_unique() == 1,
        )
    )

    def first(columns: list[str], ending: bool) -> str | None:
        return next((at for at in columns if mentions(names[at], _END_WORDS) == ending), None)

    def joined(date: str, clock: str | None) -> pl.Series:
        text = rows[date]
        if clock and not (day := date_text(text)).str.contains(":").any():
            # People write the date once for each day.
            text = day.forward_fill() + " " + clock_text(rows[clock])
        return text + " " + rows[halves[0]] if len(halves) == 1 else text

    start_date, end_date = first(dates, False), first(dates, True)
    start_clock, end_clock = first(clocks, False), first(clocks, True)
    if end_date and start_date and mentions(names[start_date], _RECORD_WORDS):
        start_date = None
    only_ends = start_date is None or (start_clock is None and end_clock is not None)
    date, clock = start_date or dates[0], end_clock if only_ends else start_clock
    clock = clock or start_clock
    text = joined(date, clock)
    times = TableTimes(read_times(text, options.date_order), used)
    headings = [names[at] for at in (date, clock) if at]

    if only_ends:
        times = replace(times, stamps=Stamps.END)
    elif end_date or end_clock:
        ends = read_times(joined(end_date or date, end_clock), options.date_order)
        lengths: Floats = ends.wall - times.written.wall
        lengths = _rounded_up(lengths if end_date else lengths % DAY)
        times = replace(times, stamps=Stamps.START, lengths=lengths)
    elif mentions(" ".join(headings), _START_WORDS):
        times = replace(times, stamps=Stamps.START)
    if not np.nan_to_num(times.written.wall % DAY).any():
        times = _with_day_parts(
            times, read_times(text.forward_fill(), options.date_order), names, rows, options
        )
    elif times.stamps is not Stamps.START:
        times = _with_closing_times(times, text)
    if times.midnights is None:
        times = replace(times, stamps=options.stamps or times.stamps)
    return _with_zone(times, headings, sheet, rows, options)


def _holds_dates(name: str, sample: pl.Series) -> bool:
    if 2 * sum(map(looks_like_time, sample)) <= len(sample):
        return False
    # A meter reading or an account number can pass for a day number or for seconds since 1970.
    bare = sample.str.contains("^[0-9]+(?:[.,][0-9]+)?$").all()
    return not bare or mentions(name, f"{_TIME_WORDS}|start|end|last changed")


def _rounded_up(seconds: Floats) -> Floats:
    """An interval that ends at 00:29 or 00:29:59 runs to half past."""
    short: Floats = np.select([seconds % (5 * MINUTE) == 4 * MINUTE, seconds % MINUTE == 59], [60.0, 1.0])
    return seconds + short


def _with_day_parts(
    times: TableTimes, dates: Written, names: dict[str, str], rows: pl.DataFrame, options: ReadOptions
) -> TableTimes:
    """Add the time of day to bare dates, from a column that gives it as a number."""
    free = {at: name for at, name in names.items() if at not in times.columns}
    days = dates.wall
    if not (parts := read_day_parts(free, rows, days, numbered_from_one=options.stamps is not Stamps.START)):
        return times
    times = replace(
        times,
        written=Written(days + parts.seconds, dates.offset),
        columns=times.columns | set(parts.columns),
        lengths=None,
    )
    if parts.midnights is not None:
        return replace(times, stamps=Stamps.START, midnights=parts.midnights)
    at_end = mentions(names[parts.columns[0]], _END_WORDS) or (parts.seconds == DAY).any()
    return replace(times, stamps=Stamps.END) if at_end else times


def _with_closing_times(times: TableTimes, text: pl.Series) -> TableTimes:
    """Recognise the ways of writing the end of a day's last interval: 23:59, 24:00, or 00:00 of that day."""
    wall = times.written.wall
    known = wall[np.isfinite(wall)]
    known = known[::-1] if is_newest_first(known) else known
    at_midnight, gaps = known % DAY == 0, np.diff(known)
    opens = at_midnight[:-1] & (gaps > 0) & (gaps < DAY)
    closes = at_midnight[1:] & (gaps > -DAY) & (gaps <= -DAY * 23 / 24)
    if len(known) > 2 and (known % (15 * MINUTE) >= 14 * MINUTE).all() and (known % MINUTE % 59 == 0).all():
        wall = _rounded_up(wall)
    elif closes.any() and not opens.any():
        wall = np.where(wall % DAY == 0, wall + DAY, wall)
    elif not text.filter(wall % DAY == 0).str.contains("[ Tt]24[:.h]00").any():
        return times
    return replace(times, written=Written(wall, times.written.offset), stamps=Stamps.END)


def _with_zone(
    times: TableTimes, headings: list[str], sheet: Sheet, rows: pl.DataFrame, options: ReadOptions
) -> TableTimes:
    """Give local times the zone that a column, their heading, the option or the title states."""
    offsets, statements = times.written.offset, []
    for at, name in enumerate(sheet.header):
        if str(at) not in times.columns and mentions(name, _ZONE_WORDS):
            column = rows[str(at)]
            # Unless the name says UTC, a short number is a thermostat's zone or offset.
            hours = ("^([0-9]{1,2})$", "+$1") if mentions(name, "utc|gmt") else ("^[-+]?[0-9]{1,3}$", "")
            own = read_offsets(column.str.replace(*hours))
            offsets = np.where(np.isnan(offsets), own, offsets)
            statements += column.drop_nulls().head(1).str.head(80).to_list() if np.isnan(own).all() else []
            if np.isfinite(own).any():
                times = replace(times, columns=times.columns | {str(at)})
    if options.file_zone and stated_zone([options.file_zone]) is None:
        raise UserError(
            f"--file-zone takes a zone such as UTC, UTC+1 or Europe/Berlin, not {options.file_zone!r}."
        )
    title = sheet.title if any(mentions(cell, _ZONE_WORDS) for cell in sheet.title) else []
    sources = (headings, [options.file_zone or ""], statements, title)
    stated = next((zone for texts in sources if (zone := stated_zone(texts)) is not None), None)
    if isinstance(stated, float):
        offsets = np.where(np.isnan(offsets), stated, offsets)
    named = stated if isinstance(stated, str) else None
    return replace(times, written=Written(times.written.wall, offsets), zone=named)
