"""What the journal tells the controller about its own thermostats."""

from collections.abc import Iterator, Mapping
from dataclasses import replace

import numpy as np

from ...arrays import Booleans, Floats, runs
from ...history.clock import DAY, WEEK
from ...history.log import STEP, Author, Channel, Past
from ...history.series import Kind
from ..climate.inputs import Direction
from ..outlook import Curve, Outlook
from ..recurrence import KEPT_CHANGES
from .report import OFF_BY_DIAL

OWN_TEMPERATURE = "thermostat_temperature"
"""The channel of what the thermostats measure, in a room that has a sensor of its own."""

WANTED_TEMPERATURE = "wanted_temperature"
"""The channel of the setpoints that the household chose, NaN while they are ours."""

_LARGEST_OFFSET = 2.0
_OFFSET_STEP = 0.5
_RECENT_STEPS = 2 * WEEK // STEP
_DIAL_CHANNELS = [name for way in Direction for name in (way.setpoint, way.correction, way.programme)]


def sensor_offset(past: Past, previous: float) -> float:
    """Return how much warmer the thermostats usually read than the room, in steps that rarely change."""
    recent = slice(-_RECENT_STEPS, None)
    gaps = past[OWN_TEMPERATURE][recent] - past[Channel.TEMPERATURE][recent]
    gaps = gaps[np.isfinite(gaps)]
    if len(gaps) < DAY // STEP:
        return previous if len(gaps) else 0.0
    usual = float(np.clip(np.median(gaps), -_LARGEST_OFFSET, _LARGEST_OFFSET))
    return (
        previous if abs(usual - previous) < 0.8 * _OFFSET_STEP else round(usual / _OFFSET_STEP) * _OFFSET_STEP
    )


def full_power(past: Past) -> float | None:
    """Return the kW that the meter shows when the device works hard."""
    power = past[Channel.POWER][-_RECENT_STEPS:]
    working = power[power > 0.1]
    return float(np.quantile(working, 0.9)) if len(working) else None


def earlier_changes(past: Past, way: Direction) -> Iterator[tuple[float, float]]:
    """Yield the (time, setpoint) of each change from before we watched."""
    setpoint = past[way.setpoint]
    changed = (np.abs(np.diff(setpoint)) > 0) & np.isnan(past[Channel.SETPOINT_AUTHOR][1:])
    for step in np.flatnonzero(changed)[-KEPT_CHANGES:] + 1:
        yield float(past.start + step * STEP), float(setpoint[step])


def reviewed(recorded: Mapping[str, Floats], in_control: Booleans, *, turned_off: bool) -> dict[str, Floats]:
    """Mark the recorder's setpoints that were ours, and drop those of a valve that was shut at its dial."""
    channels = dict(recorded)
    for name in channels.keys() & {Channel.HEAT_SETPOINT, WANTED_TEMPERATURE}:
        values = channels[name] = channels[name].copy()
        for first, stop in runs(values <= OFF_BY_DIAL).tolist():
            # A schedule may rest there too, but not for a whole day.
            if stop - first >= DAY // STEP or (turned_off and stop == len(values)):
                values[first:stop] = np.nan
    if WANTED_TEMPERATURE in channels:
        channels[WANTED_TEMPERATURE][in_control] = np.nan
    if setpoints := [channels[way.setpoint] for way in Direction if way.setpoint in channels]:
        ours = in_control & np.isfinite(setpoints).any(axis=0)
        channels[Channel.SETPOINT_AUTHOR] = np.where(ours, Author.US, np.nan)
    return channels


def in_room_terms(past: Past, outlook: Outlook, offset: float) -> tuple[Past, Outlook]:
    """Turn dial numbers into the temperatures that they bring about at the room's sensor."""
    columns = dict(past.columns)
    author = past[Channel.SETPOINT_AUTHOR]
    known = author > 0
    if known.any() and not known[(first := int(known.argmax())) :].all():
        # A gap that was filled in after downtime has no author, but the setting may well have been ours.
        latest = np.maximum.accumulate(np.where(known, np.arange(len(author)), 0))
        columns[Channel.SETPOINT_AUTHOR] = np.append(author[:first], author[latest[first:]])
    if offset:
        columns |= {name: columns[name] - np.float32(offset) for name in _DIAL_CHANNELS if name in columns}
        if wanted := outlook.trained.get(Kind.WANTED_TEMPERATURE):
            trained = {
                **outlook.trained,
                Kind.WANTED_TEMPERATURE: Curve(wanted.edges, wanted.values - offset),
            }
            outlook = replace(outlook, trained=trained)
    return replace(past, columns=columns), outlook
