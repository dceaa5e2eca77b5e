"""Decide what a column holds, and read it accordingly."""

from dataclasses import replace

import numpy as np

from hearthwise.core.arrays import Floats, Integers
from hearthwise.core.history.clock import DAY
from hearthwise.core.history.series import ENERGY, WEATHER, Kind

from ..errors import UserError
from .column import Column, Context
from .flows import read_flow
from .roles import FLOWS, IGNORE, IMPORT, SETTINGS, STATES, mentions, role_of, unit_in
from .track import Track
from .units import UNITS, Unit
from .weather import meanings, read_weather

_ON = ("on", "true", "yes", "open", "opening", "home", "detected", "occupied", "armed")
_OFF = ("off", "false", "no", "closed", "closing", "not_home", "away", "clear", "disarmed")
_SWITCH = dict.fromkeys(_ON, 1.0) | dict.fromkeys(_OFF, 0.0)
_ARMED_MODES = ("armed_home", "armed_away", "armed_night", "armed_vacation", "armed_custom_bypass")
_PASSING_MODES = ("arming", "disarming", "pending", "triggered")
_HOTTEST_CELSIUS_SETPOINT = 40


def read_column(column: Column, context: Context) -> list[Track]:
    """Return the column's tracks: usually one, and none if it holds nothing of use."""
    stated = context.role(column.name) or column.role
    unit = context.unit(column.name) or column.cells.unit or unit_in(column.name) or column.unit
    role = stated or _checked_against_values(role_of(column.name, unit), column)
    if role == IGNORE or not (column.known.any() or column.cells.words.count()):
        return []

    if role in FLOWS:
        if (unit := unit or context.unnamed_unit) and not unit.is_flow:
            raise UserError(f"{column.name!r} is in {unit.symbol}, which is neither energy nor power.")
        column.refuse_words(column.cells.numbers, "a number")
        if not column.known.any():
            return []
        tracks = [read_flow(column, role, unit, context.options.readings)]
    elif role in SETTINGS:
        tracks = [_setting(column, role, unit)]
    elif role == Kind.ALARM:
        tracks = _alarm(column)
    elif role in STATES:
        tracks = [_state(column, role)]
    else:
        tracks = [_sensor(column, role, unit)]
    tracks = [replace(track, stated=bool(stated)) for track in tracks if len(track.values) or track.doubt]
    if tracks and not _is_text(column) and len(strange := column.strange_words(column.cells.numbers)):
        _note_words(column, role, strange, context.notes)
    return tracks


def _note_words(column: Column, role: str, strange: Integers, notes: list[str]) -> None:
    if role == Kind.MEASUREMENT or (column.logged and role in (*FLOWS, *WEATHER)):
        row, word = column.rows[strange[0]], column.cells.words[int(strange[0])][:40]
        notes.append(f"{column.name!r} has words among its numbers, such as {word!r} in row {row}.")


def _is_text(column: Column) -> bool:
    return column.cells.words.count() > int(column.known.sum())


def _checked_against_values(role: str, column: Column) -> str:
    numbers = column.cells.numbers[column.known]
    # A home can't use less than nothing, so this is the grid's meter. A few such values may be placeholders.
    if role == ENERGY and (numbers > 0).any() and len(np.unique(numbers[numbers < 0])) >= 5:
        return IMPORT
    if role in STATES and ((numbers < 0) | (numbers > 1)).any():
        return Kind.MEASUREMENT
    if (
        role in (*SETTINGS, *WEATHER, *FLOWS)
        and role not in ("condition", "wind_bearing")
        and not len(numbers)
    ):
        return Kind.MEASUREMENT
    # A room's temperature that moves in half degrees is what somebody set, not what a sensor read.
    named = not column.logged and mentions(column.name, "room") and mentions(column.name, "temp|temperature")
    if role == Kind.MEASUREMENT and named and len(numbers) and not (numbers % 0.5).any():
        return Kind.WANTED_TEMPERATURE
    return role


def _kept(column: Column, role: str, values: Floats, **details: str) -> Track:
    """A device keeps its last value until it shows another."""
    track = column.track(role, values, holds=np.inf, **details)
    if not len(track.values):
        return track
    return replace(track, ends=np.append(track.starts[1:], track.ends[-1]))


def _setting(column: Column, role: str, unit: Unit | None) -> Track:
    values = column.cells.numbers
    if set(column.cells.words.drop_nulls().unique()) - {"off"}:
        column.refuse_words(values, "a number")
    if role == Kind.WANTED_HUMIDITY:
        return _kept(column, role, values, unit="%")
    if unit is None or unit.quantity != "temperature":
        known = values[np.isfinite(values)]
        unit = UNITS["°F" if len(known) and np.median(known) > _HOTTEST_CELSIUS_SETPOINT else "°C"]
    return _kept(column, role, unit.convert(values), unit=unit.symbol)


def _on_or_off(column: Column, table: dict[str, float]) -> Floats:
    return np.where(np.isnan(column.cells.numbers), meanings(column, table), column.cells.numbers)


def _state(column: Column, role: str) -> Track:
    values = np.clip(_on_or_off(column, _SWITCH), 0, 1)
    if column.name.startswith(("person.", "device_tracker.")):
        # Any other word is the name of a zone.
        values = np.where(np.isnan(values) & column.cells.words.is_not_null().to_numpy(), 0, values)
    column.refuse_words(values, "on or off")
    if column.logged and column.name.startswith("binary_sensor."):
        return column.track(role, values, holds=np.inf if np.isfinite(values[-1]) else 0)
    return _kept(column, role, values)


def _alarm(column: Column) -> list[Track]:
    spelled = {mode: (mode, mode.replace("_", " "), mode.removeprefix("armed_")) for mode in _ARMED_MODES}
    modes = {mode: meanings(column, dict.fromkeys(names, 1.0)) == 1 for mode, names in spelled.items()}
    armed = np.where(np.any(list(modes.values()), axis=0), 1, np.clip(_on_or_off(column, _SWITCH), 0, 1))
    column.refuse_words(np.fmin(armed, meanings(column, dict.fromkeys(_PASSING_MODES, 0.0))), "an alarm mode")
    return [_kept(column, Kind.ALARM, armed)] + [
        _kept(column, Kind.ALARM, np.where(np.isnan(armed), np.nan, is_in), name=f"{column.name}:{mode}")
        for mode, is_in in modes.items()
        if is_in.any()
    ]


def _sensor(column: Column, role: str, unit: Unit | None) -> Track:
    if column.logged:
        column = replace(column, ends=np.minimum(column.ends, column.starts + DAY))
    if role in WEATHER:
        track = read_weather(column, role, unit)
    else:
        values = _on_or_off(column, _SWITCH)
        if _is_text(column) and np.isfinite(values).mean() < 0.5:
            values = np.full(len(values), np.nan)
        track = column.track(role, values, unit=unit.symbol if unit else "")
    still_known = column.logged and len(track.starts) and track.starts[-1] == column.starts[-1]
    return replace(track, holds=DAY if still_known else 0)
