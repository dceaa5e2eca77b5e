"""Read a home's history from files, or from a running Home Assistant."""

import sys
from collections.abc import Sequence
from pathlib import Path

from hearthwise.core.history.clock import HOUR
from hearthwise.core.history.series import History

from ..errors import UserError
from ..options import ReadOptions

_LONGEST_ENERGY_STEP = 6 * HOUR


def read_history(
    sources: Sequence[str | Path],
    options: ReadOptions,
    *,
    until: float | None = None,
    default_zone: str | None = None,
) -> History:
    """Return the hourly history, and say on standard error what had to be assumed.

    Settings and states are held up to `until`, even past the end of the files. `default_zone` serves
    unless an option or the files show another.
    """
    from .reading import read

    reading = read(sources, options, until, default_zone, for_model=True)
    for part in reading.consumption.parts if reading.consumption else ():
        if part.step and part.step > _LONGEST_ENERGY_STEP:
            raise UserError(
                f"{part.name!r} has one value every {part.step / HOUR:.0f} hours, which can't show when in "
                "the day energy is used. Export hourly or finer values."
            )
    for note in reading.notes:
        print("Note:", note, file=sys.stderr)
    return reading.history
