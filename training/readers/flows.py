"""Read a column of power, of energy for each interval, or of meter readings."""

from dataclasses import replace

import numpy as np

from hearthwise.core.arrays import Floats
from hearthwise.core.history.clock import HOUR, MINUTE
from hearthwise.core.history.meter import MOST_POWER, energy_by_step, rises, without_false_resets

from ..options import Readings
from .column import Column
from .roles import ENERGY_WORDS, IMPORT, METER_WORDS, POWER_WORDS, mentions
from .track import Track
from .units import UNITS, Unit

METER, INTERVAL, POWER = "cumulative meter", "energy per interval", "power"

# No home averages this many kW, and none averages fewer W.
_MOST_MEAN_POWER = 25.0
_TELLING_CHANGES = 12
_QUARTER = 15 * MINUTE


def read_flow(column: Column, role: str, unit: Unit | None, readings: Readings | None) -> Track:
    numbers = column.cells.numbers
    fix = f"Pass --unit '{column.name}=UNIT' with W, kW, Wh or kWh."
    is_power = unit.quantity == "power" if unit else mentions(column.name, POWER_WORDS)
    if unit and is_power:
        form = POWER
    elif readings:
        form = METER if readings is Readings.CUMULATIVE else INTERVAL
    elif _is_cumulative(column, unit, is_power):
        form = METER
    else:
        form = POWER if is_power or (column.logged and not unit) else INTERVAL

    assumption = doubt = ""
    if unit is None:
        if unit := _evident_unit(column, form):
            assumption = f"{column.name!r} has no unit. Its values only make sense as {unit.symbol}."
        else:
            choices = "W or kW" if form == POWER else "energy or power"
            doubt = f"{column.name!r} has no unit, and could be {choices}. {fix}"
    values = unit.convert(numbers) if unit else numbers
    # Some systems write a flow that has only one direction with a minus. Import may really be all export.
    if form != METER and role != IMPORT and (numbers < 0).any() and not (numbers > 0).any():
        values = -values
        assumption += f" {column.name!r} is never above zero, so its minus signs are dropped."
    if form != METER and column.stamps_in_doubt and not doubt:
        doubt = (
            f"The times of {column.name!r} run from 01:00 to 00:00, so they may mark the end of each hour. "
            "Pass --stamps end or --stamps start."
        )

    if form == METER:
        track = _logged_meter(column, role, values) if column.logged else _meter(column, role, values)
    elif form == POWER:
        track = _power(column, role, values)
    else:
        track = column.track(role, values * HOUR / np.maximum(column.ends - column.starts, 1e-3))

    excessive = abs(track.values) > MOST_POWER
    if unit and (excessive.sum() > len(excessive) / 2 or (form == METER and not len(excessive))):
        doubt = (
            f"{column.name!r}, read as {form} in {unit.symbol}, gives no use that a home could have. {fix}"
        )
    elif form != METER and unit and excessive.any():
        assumption += f" {column.name!r} is over {MOST_POWER:.0f} kW in {excessive.sum()} rows, left out."
        track = track.only(~excessive)
    symbol = unit.symbol if unit else ""
    return replace(track, unit=symbol, form=form, assumption=assumption.strip(), doubt=doubt)


def _changes(numbers: Floats) -> Floats:
    steps = np.diff(numbers[np.isfinite(numbers)])
    return np.extract(steps, steps)


def _mostly_rises(changes: Floats) -> bool:
    return bool((changes > 0).mean() >= 0.85)


def _is_cumulative(column: Column, unit: Unit | None, named_power: bool) -> bool:
    changes = _changes(column.cells.numbers)
    # A running total dwarfs what one interval could add.
    most = _MOST_MEAN_POWER * (column.step or HOUR) / HOUR / (unit.scale if unit else 1)
    level = float(np.nanmedian(column.cells.numbers))
    if len(changes) >= _TELLING_CHANGES:
        # A meter that runs backwards while the home exports still changes little beside its level.
        creeps = unit is not None and level > max(most, 100 * float(np.median(abs(changes))))
        return bool(creeps or _mostly_rises(changes))
    if named_power or (changes < 0).sum() > (changes > 0).sum() / 2:
        return False
    return column.logged or mentions(column.name, METER_WORDS) or level > most


def _evident_unit(column: Column, form: str) -> Unit | None:
    known = column.known
    numbers = column.cells.numbers[known]
    if form == POWER:
        return UNITS["W"] if np.percentile(abs(numbers), 99) > MOST_POWER else None
    if form == METER:
        hours = max(np.ptp(column.starts[known]) / HOUR, 1e-3)
        changes = np.diff(without_false_resets(numbers))
        rate = changes[changes > 0].sum() / hours
    else:
        rate = numbers.sum() * HOUR / max((column.ends - column.starts)[known].sum(), 1e-3)
        # Over an hour, energy and mean power are the same number.
        if column.step != HOUR and not mentions(column.name, ENERGY_WORDS):
            return None
    return UNITS["kWh"] if rate < _MOST_MEAN_POWER else UNITS["Wh"] if rate > MOST_POWER else None


def _power(column: Column, role: str, values: Floats) -> Track:
    if not column.logged:
        return column.track(role, values)
    # Beyond the recorder's last days, a History download has hourly means, stamped at the hour's end.
    means = int(np.argmax(np.append(column.starts % HOUR != 0, True)))
    if means > 2:
        stamps = column.starts[:means]
        column = replace(
            column,
            starts=np.append(stamps - HOUR, column.starts[means:]),
            ends=np.append(stamps, column.ends[means:]),
        )
    return column.track(role, values, holds=np.inf if means < len(values) and np.isfinite(values[-1]) else 0)


def _meter(column: Column, role: str, readings: Floats) -> Track:
    changes = _changes(readings)
    is_net = (
        len(changes) >= _TELLING_CHANGES
        and not _mostly_rises(changes)
        and np.nanmin(readings) > 0.5 * np.nanmax(readings)
    )
    readings = readings if is_net else without_false_resets(readings)
    known = np.isfinite(readings)
    times = (column.ends if column.stamped_at_end else column.starts)[known]
    used = np.diff(readings[known]) if is_net else rises(times, readings[known])
    seconds = np.diff(times)
    usual = column.step or (2 * float(np.median(seconds)) if len(seconds) else 0)
    placed = seconds <= max(HOUR, 1.5 * usual)
    between = replace(column, starts=times[:-1], ends=times[1:])
    power = np.where(placed, used * HOUR / seconds, np.nan)
    return between.track(role, power, unplaced=float(np.nansum(used[~placed])))


def _logged_meter(column: Column, role: str, readings: Floats) -> Track:
    """Count energy when it was reported, as Home Assistant does, so that no hour depends on a later row."""
    edges = _QUARTER * np.arange(column.starts[0] // _QUARTER, np.ceil(column.ends[-1] / _QUARTER) + 1)
    # The meter's first reading stands for the start of its quarter of an hour.
    times = np.append(edges[0], column.starts[1:])
    used = energy_by_step(times, readings, edges)
    known = np.isfinite(cleaned := without_false_resets(readings))
    unplaced = np.nansum(rises(times[known], cleaned[known])) - np.nansum(used)
    # A last span of no length, so that the meter is held as silent.
    quarters = replace(column, starts=edges, ends=np.append(edges[1:], edges[-1]))
    power = np.append(used * HOUR / _QUARTER, 0.0 if known[-1] else np.nan)
    return quarters.track(role, power, unplaced=float(unplaced), holds=np.inf if known[-1] else 0)
