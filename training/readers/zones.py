"""Work out the home's time zone, and turn written times into instants."""

import re
from collections.abc import Iterator
from contextlib import suppress
from datetime import UTC, datetime
from zoneinfo import ZoneInfo, available_timezones

import numpy as np
import polars as pl
from tzlocal import get_localzone_name

from hearthwise.core.arrays import Floats
from hearthwise.core.history.clock import DAY, HOUR, local_time

from ..errors import UserError
from .roles import mentions
from .times import Written, read_offsets

# Many zones share their rules. Of those that fit a file, the first of these stands for the rest.
_COMMON = (
    *("Europe/Berlin", "Europe/London", "Europe/Helsinki", "America/New_York", "America/Chicago"),
    *("America/Los_Angeles", "America/Denver", "America/Phoenix", "America/Halifax", "America/Anchorage"),
    *("America/Sao_Paulo", "Australia/Sydney", "Australia/Adelaide", "Australia/Brisbane"),
    *("Pacific/Auckland", "Asia/Kolkata", "Asia/Shanghai", "Asia/Tokyo"),
)
_NAMED = r"(?i)\b(?:africa|america|asia|atlantic|australia|europe|indian|pacific|us)(?:/[a-z_-]+){1,2}"


def check_zone(name: str) -> str:
    try:
        ZoneInfo(name)
    except (KeyError, ValueError, OSError):
        spelled = {known.lower(): known for known in available_timezones()}
        if name.lower() in spelled:
            return spelled[name.lower()]
        raise UserError(f"{name!r} isn't a time zone. Give --time-zone a name like Europe/Berlin.") from None
    return name


def stated_zone(texts: list[str]) -> str | float | None:
    """Return the zone that the texts name, or else the seconds by which they say a clock is ahead of UTC."""
    for name in re.findall(_NAMED, " ".join(texts)):
        with suppress(UserError):
            return check_zone(name)
    # Neither "(UTC+01:00) Berlin" nor "GMT/BST" is a fixed clock, and a date is when the file was made.
    fixed = [
        one for one in texts if mentions(one, "utc|gmt") and not re.search(r"/|\) \w|[0-9][-.][0-9]", one)
    ]
    found = re.findall(r"(?i)(?:utc|gmt)(?: ?[-+][0-9:]+)?", " ".join(fixed))
    offsets = read_offsets(pl.Series(found, dtype=pl.String))
    return next((float(offset) for offset in offsets if np.isfinite(offset)), None)


def choose_zone(files: list[Written], expected: str | None, notes: list[str], must_be_right: bool) -> str:
    """Return a zone that fits the files' UTC offsets or, failing that, their clock changes.

    Local times keep their hour of the day in any zone. Times in UTC don't, so a guess may be refused.
    """
    local = [file.wall[np.isnan(file.offset)] for file in files]
    for file in files:
        if zone := _zone_of_offsets(file, expected):
            if zone.startswith("Etc/") and zone != expected:
                notes.append(
                    f"The UTC offset never changes, so the zone is taken to be {zone}. If the home has "
                    "summer time, name its zone with --time-zone."
                )
            return zone
    if expected:
        return expected
    if any(map(len, local)) and any(np.isfinite(file.offset).any() for file in files):
        raise UserError(
            "Some times are local and some are UTC, so they can't be lined up. "
            "Name the home's zone with --time-zone, such as Europe/Berlin."
        )
    own = _computer_zone()
    if must_be_right and any((np.signbit(file.offset) & (file.offset == 0)).any() for file in files):
        example = "such as Europe/Berlin" if own == "UTC" else f"which on this computer is {own}"
        raise UserError(
            "The times are in UTC, which doesn't show when the home's day begins. "
            f"Name the home's zone with --time-zone, {example}."
        )
    zone = min((own, "UTC", *_COMMON), key=lambda one: sum(_misfits(wall, one) for wall in local))
    origin = "this computer's" if zone == own else "which fits the clock changes"
    notes.append(f"No time zone is given, so it is taken to be {zone}, {origin}. --time-zone sets another.")
    return zone


def instants(written: Written, zone: str) -> Floats:
    """Return UTC times, oldest rows given first; NaN for a local time that the zone skips."""
    times = written.wall - written.offset
    if not (local := np.isnan(written.offset)).any():
        return times
    wall = written.wall[local]
    early, late = _both_readings(wall, zone)
    # In the hour that is repeated, a time that doesn't move the clock on belongs to the second pass.
    twice = np.flatnonzero(early < late)
    for day in np.unique(wall[twice] // DAY):
        rows = twice[wall[twice] // DAY == day]
        again = rows[1:][wall[rows[1:]] <= np.maximum.accumulate(wall[rows])[:-1]]
        early[again] = late[again]
    times[local] = early
    return times


def closing_instants(written: Written, zone: str) -> Floats:
    """Likewise for the ends of intervals. One that ends as the clocks change may bear either clock's time."""
    earlier_clock = instants(Written(written.wall - 1, written.offset), zone) + 1
    return max(instants(written, zone), earlier_clock, key=lambda one: len(np.unique(one[np.isfinite(one)])))


def _offset_at(times: Floats, zone: str) -> Floats:
    clock = local_time(times, zone)
    return np.round(clock.day * DAY + clock.hour * HOUR - times)


def _both_readings(wall: Floats, zone: str) -> tuple[Floats, Floats]:
    """Return the first and the last instant at which the zone's clocks showed each time."""
    before, after = (
        np.where(_offset_at(wall - offset, zone) == offset, wall - offset, np.nan)
        for offset in (_offset_at(wall - DAY, zone), _offset_at(wall + DAY, zone))
    )
    return np.fmin(before, after), np.fmax(before, after)


def _misfits(wall: Floats, zone: str) -> int:
    """Count the times that the zone skips, and those that are repeated at night although it doesn't."""
    times, counts = np.unique(wall[wall % DAY < 5 * HOUR], return_counts=True)
    if not len(times):
        return 0
    early, late = _both_readings(times, zone)
    return int(np.isnan(early).sum() + ((counts > np.median(counts)) & (early == late)).sum())


def _zone_of_offsets(file: Written, expected: str | None) -> str | None:
    # Times in UTC say nothing about where the home is.
    if not (abs(file.offset) > 0).any():
        return None
    file = file[np.flatnonzero(np.isfinite(file.offset))]
    changes = np.flatnonzero(np.diff(file.offset))[:100]
    sample = file[np.concatenate([changes, changes + 1, np.linspace(0, len(file.wall) - 1, 100, dtype=int)])]
    shown = [
        (datetime.fromtimestamp(wall - offset, UTC), offset)
        for wall, offset in zip(sample.wall.tolist(), sample.offset.tolist(), strict=True)
    ]
    for name in _candidates(expected):
        zone = ZoneInfo(name)
        offsets = ((time.astimezone(zone).utcoffset(), offset) for time, offset in shown)
        if all(actual is not None and actual.total_seconds() == offset for actual, offset in offsets):
            return name
    return None


def _candidates(expected: str | None) -> Iterator[str]:
    yield from filter(None, (expected, _computer_zone(), *_COMMON))
    yield from sorted(available_timezones(), key=lambda name: (not name.startswith("Etc/"), name))


def _computer_zone() -> str:
    try:
        return check_zone(get_localzone_name() or "UTC").removeprefix("Etc/UTC") or "UTC"
    except (KeyError, ValueError, UserError):
        return "UTC"
