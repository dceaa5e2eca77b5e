"""Choose a table's rows: those with a time, in order, each time once."""

import numpy as np
import polars as pl

from hearthwise.core.arrays import Floats, Integers
from hearthwise.core.history.clock import DAY, HOUR

from ..errors import UserError
from .document import last_of_each, show_wall
from .roles import TOTAL_WORDS
from .sheet import ROW
from .steps import is_newest_first
from .table_times import TableTimes
from .times import Written
from .zones import closing_instants, instants

_LONGEST_FOOTER = 10
# Clock changes in a file that doesn't mark them, and corrections, explain a few conflicts, but not many.
_FEW_CONFLICTS = 12


def timed_rows(rows: pl.DataFrame, times: TableTimes, notes: list[str]) -> Integers:
    """Return the rows that have a time, oldest first. Only totals, footers and headers may lack one."""
    wall = times.written.wall
    timed, untimed = np.flatnonzero(np.isfinite(wall)), np.flatnonzero(np.isnan(wall))
    if len(untimed):
        written = pl.concat_str(pl.col(sorted(times.columns, key=int)), separator=" ", ignore_nulls=True)
        text = rows[untimed].select(written).to_series()
        footer = (untimed > timed.max(initial=len(rows) * (not len(timed)))) & (
            untimed >= len(rows) - _LONGEST_FOOTER
        )
        wrong = np.flatnonzero(
            ~(footer | text.str.contains(rf"(?i)^[^0-9]+$|\b(?:{TOTAL_WORDS})\b").to_numpy())
        )
        if len(wrong) or not len(timed):
            at = int(wrong[0]) if len(wrong) else 0
            raise UserError(
                f"row {rows[ROW][int(untimed[at])]} has {text[at][:40]!r} where a time should be."
            )
        first = rows[ROW][int(untimed[0])]
        notes.append(f"Rows without a time are left out: {len(untimed)}, the first being row {first}.")
    if times.lengths is not None:
        lengths = times.lengths[timed]
        if 0 < (whole_days := lengths >= DAY - HOUR).sum() < (lengths <= HOUR).sum() / 12:
            notes.append(f"Rows that sum up a day or more are left out: {whole_days.sum()}.")
            timed = timed[~whole_days]
    return timed[::-1] if is_newest_first(wall[timed]) else timed


def once_each(
    written: Written, at_end: bool, values: pl.DataFrame, numbers: Integers, zone: str, notes: list[str]
) -> tuple[Integers, Floats]:
    """Return the rows to keep, in order of time, and their instants. `numbers` are the rows' in the file."""
    rows = np.arange(len(numbers))
    values = values.with_columns(time=pl.Series(written.wall - np.nan_to_num(written.offset)))
    if values["time"].n_unique() < len(values):
        # A local time may rightly come twice, when the clocks go back, and even with the same values.
        is_copy = ~pl.struct(pl.all()).is_first_distinct() & (pl.len().over("time") > 2)
        rows = rows[~values.select(is_copy).to_series().to_numpy()]
    times = (closing_instants if at_end else instants)(written[rows], zone)

    # Some exports keep an empty row for the hour that is skipped.
    skipped = rows[np.isnan(times)]
    if len(filled := skipped[np.nan_to_num(values[skipped].to_numpy()[:, :-1]).any(axis=1)]):
        raise UserError(
            f"row {numbers[filled[0]]} has {show_wall(written.wall[filled[0]])}, a time that the clocks skip "
            f"in {zone}. If the file ignores summer time, give its offset, such as --file-zone UTC+1."
        )

    order = last_of_each(times)
    if repeats := len(numbers) - len(skipped) - len(order):
        timed = values[rows].with_columns(time=pl.Series(times))
        conflicts = timed.select(pl.struct(pl.all()).is_first_distinct()).to_series().to_numpy()
        conflicts = conflicts & ~timed["time"].is_first_distinct().to_numpy() & np.isfinite(times)
        if len(daily := rows[conflicts & (written.wall[rows] % DAY == 0)]) > 1 and conflicts.sum() == len(
            daily
        ):
            raise UserError(
                f"row {numbers[daily[0]]} and {len(daily) - 1:,} more repeat midnight with other values. "
                "If some rows are totals of a day, remove them."
            )
        if (count := conflicts.sum()) > max(0.1 * len(order), min(_FEW_CONFLICTS, len(order) / 2)):
            first = rows[conflicts.argmax()]
            raise UserError(
                f"row {numbers[first]} and {count - 1:,} more repeat a time with other values. Give each row "
                "its time of day, and keep one meter in a file or add a column that names each row's meter."
            )
        differing = f" In {count}, the values differ and the last row is used." if count else ""
        notes.append(f"Rows that repeat a time are counted once: {repeats}.{differing}")
    return rows[order], times[order]
