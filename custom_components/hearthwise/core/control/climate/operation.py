"""The logged steps as the room model reads them. Temperatures are times the direction's sign."""

from dataclasses import dataclass, replace

import numpy as np
from scipy.ndimage import median_filter, minimum_filter1d

from ...arrays import Booleans, Floats
from ...history.clock import HOUR
from ...history.log import STEP, Channel, Past
from ..outlook import Place
from ..states import occupied
from ..sun import irradiance
from .device import Device
from .inputs import Direction, HeatSource, Settings

_AFTER_AIRING = 3 * HOUR // STEP
_BARELY_RUNNING = 0.05
_MILD = {Direction.HEAT: 8.0, Direction.COOL: 28.0}  # stands in for an unknown outdoor temperature
_GLITCH = 3.0  # K from the readings around it
_FAR_BELOW = -50.0


@dataclass(frozen=True)
class Surroundings:
    """What acts on the room, besides its device."""

    outdoor: Floats  # °C, with no sign
    sun: Floats  # kW/m²
    company: Floats  # the share of the time that someone is up and about


@dataclass(frozen=True)
class Operation:
    """One value for each logged step, none of them NaN."""

    temperature: Floats
    gap: Floats  # setpoint − temperature; far below zero while the device is off
    least: Floats  # what is known of the load
    most: Floats
    surroundings: Surroundings
    valid: Booleans  # measured, with the windows shut for some hours, and not working the other way


def mild_outdoors(direction: Direction) -> float:
    return _MILD[direction]


def last_steps(past: Past, steps: int) -> Past:
    steps = min(steps, past.steps)
    first = past.steps - steps
    return Past(past.start + first * STEP, steps, {name: one[first:] for name, one in past.columns.items()})


def read_operation(past: Past, steps: int, place: Place, device: Device) -> Operation:
    """Read the last `steps` of the Past."""
    direction, lead = device.direction, last_steps(past, steps + _AFTER_AIRING)
    around = read_surroundings(lead, place, direction)
    measured, setpoint = direction * lead[Channel.TEMPERATURE], direction * lead[direction.setpoint]
    known = _filled(measured, 20.0 * direction)
    measured = np.where(np.abs(known - median_filter(known, 7, mode="mirror")) > _GLITCH, np.nan, measured)
    temperature, running = _filled(measured, 20.0 * direction), direction * lead[Channel.RUNNING]

    share = running.clip(0, 1)
    least, most = np.nan_to_num(share), np.nan_to_num(share, nan=1.0)
    if device.modulates:
        least, most = least * _BARELY_RUNNING, np.maximum(most, _BARELY_RUNNING)
    load = np.where(
        running < 0, 0, device.load(lead[Channel.POWER], around.outdoor) if device.metered else np.nan
    )
    least, most = (np.where(np.isnan(load), bound, load) for bound in (least, most))

    windows = np.append(np.zeros(_AFTER_AIRING + 1), np.cumsum(lead[Channel.WINDOW] > 0))
    aired = windows[_AFTER_AIRING + 1 :] > windows[: -_AFTER_AIRING - 1]
    accounted = np.isfinite(setpoint) | (most <= _BARELY_RUNNING)
    valid = np.isfinite(measured) & accounted & ~aired & ~(running < 0)
    gap = np.nan_to_num(setpoint - temperature, nan=_FAR_BELOW)
    kept = slice(max(lead.steps - steps, 0), None)
    around = Surroundings(around.outdoor[kept], around.sun[kept], around.company[kept])
    return Operation(temperature[kept], gap[kept], least[kept], most[kept], around, valid[kept])


def read_surroundings(past: Past, place: Place, direction: Direction) -> Surroundings:
    sun = irradiance(place, past.times + STEP / 2, past[Channel.CLOUD_COVERAGE]) / 1000
    motion = past[Channel.MOTION]
    company = np.where(np.isnan(motion), 0.0, occupied(motion))
    return Surroundings(_filled(past[Channel.OUTDOOR_TEMPERATURE], _MILD[direction]), sun, company)


def recognise_device(past: Past, direction: Direction, settings: Settings) -> Device:
    """Tell from ordinary operation whether the device modulates, and what it draws at full load."""
    heat_pump = direction is Direction.COOL or settings.source is HeatSource.HEAT_PUMP
    device = Device(direction, heat_pump, modulates=True, peak=settings.rated_power)
    running = direction * past[Channel.RUNNING]
    power = past[Channel.POWER] / device.hardship(
        _filled(past[Channel.OUTDOOR_TEMPERATURE], _MILD[direction])
    )
    power = np.where((running <= 0) | np.isnan(past[direction.setpoint]), 0, power)
    # A gas boiler's power sensor sees only its pump.
    if (heat_pump or settings.source is not HeatSource.GAS) and (power > 0.02).sum() >= HOUR // STEP:
        peak = float(np.quantile(power[power > 0.02], 0.995))
        steady = power[minimum_filter1d(power > _BARELY_RUNNING * peak, 3) > 0]
        modulates = bool(len(steady) and np.quantile(steady, 0.25) < 0.7 * peak)
        return replace(device, modulates=modulates, peak=peak, metered=True)

    if not (running > 0).any():
        return device
    # A switch can't run for hours while the room stays at its setpoint.
    gap = direction * (past[direction.setpoint] - past[Channel.TEMPERATURE])
    holding = minimum_filter1d((running > 0.99) & (np.abs(gap) < 0.5), 3 * HOUR // 2 // STEP)
    satisfied = (holding > 0) & (gap < 0)
    return replace(device, modulates=bool(satisfied.sum() > 0.02 * (running > 0).sum()))


def _filled(values: Floats, default: float) -> Floats:
    known = np.flatnonzero(np.isfinite(values))
    if not len(known):
        return np.full(len(values), default)
    return np.asarray(np.interp(np.arange(len(values)), known, values[known]))
