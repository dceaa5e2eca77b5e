"""A file that has been parsed, and waits for the home's time zone."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from hearthwise.core.arrays import Floats, Integers
from hearthwise.core.history.clock import DAY

from ..errors import UserError
from .times import Written
from .track import Track

MOST_YEARS = 30

_EARLIEST, _LATEST = (np.datetime64(year, "s").astype(float) for year in ("1990", "2100"))


@dataclass(frozen=True)
class Document:
    format: str
    written: Written
    tracks: Callable[[str], list[Track]]  # given the time zone
    zone: str | None = None  # that the file names

    def __post_init__(self) -> None:
        wall = self.written.wall
        if not len(wall):
            raise UserError("it has no rows of data.")
        first, last = wall.min(), wall.max()
        if first < _EARLIEST or last > _LATEST or last - first > MOST_YEARS * 366 * DAY:
            raise UserError(
                f"its times run from {show_wall(first)} to {show_wall(last)}. "
                f"They must lie between 1990 and 2100, and span at most {MOST_YEARS} years."
            )


def show_wall(wall: float) -> str:
    return str(np.datetime64(int(wall), "s"))[:-3].replace("T", " ")


def last_of_each(times: Floats) -> Integers:
    """Return the rows in order of time. Of rows with the same time, the last stays."""
    order = np.argsort(times, kind="stable")
    order = order[np.isfinite(times[order])]
    return np.extract(np.diff(times[order], append=np.inf) > 0, order)
