"""Fit a room model to ordinary operation, by its errors from minutes to hours ahead."""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np
from scipy.ndimage import gaussian_filter1d, uniform_filter1d

from ...arrays import Floats, Integers
from ...history.clock import DAY, HOUR
from ...history.log import STEP, Past
from ..bounded_fit import least_squares
from ..outlook import Place
from .device import Device, Thermostat
from .fabric import Fabric
from .inputs import Direction, Settings
from .operation import Operation, last_steps, read_operation, recognise_device
from .room_model import DRIFT_HOURS, RoomModel, loads, remember, signs, step_of_day

_STEPS = 28 * DAY // STEP
_LEAST_STEPS = 3 * DAY // STEP
_LEAST_WORKING_STEPS = 4 * HOUR // STEP
_SETTLING_STEPS = 8 * HOUR // STEP
_HORIZON_STEPS = (3, 12, 72)
_JUDGED_STEPS = 3 * HOUR // STEP
_AVERAGE_INTEGRAL = 0.5
_HALF_LIFE = 7 * DAY
_DRIFT_DOUBT = 150.0
_REWEIGHTINGS = 4
_SUDDEN = 0.1  # K in a step: an event, and no part of the daily pattern
_DAILY_DOUBT = 4.0  # days without any pattern, added to those seen
_DAILY_BLUR = HOUR / 2

# For each parameter: its usual value, how far rooms differ from that, and its bounds.
_POSITIVE = np.log(
    [
        [1.0, 2.5, 0.05, 20],  # coupling
        [8.0, 2.5, 1, 100],  # storage
        [0.15, 2.5, 0.01, 3],  # loss
        [0.2, 4, 0.005, 20],  # emitter_storage
        [0.5, 4, 0.02, 20],  # emitter_lag
        [6.0, 2.5, 0.3, 100],  # output
        [0.7, 2, 0.1, 5],  # the thermostat's gain
        [0.15, 2.5, 0.005, 3],  # and its reset
    ]
)
_LINEAR = np.array(
    [
        [1.0, 0.15, 0.05, 1.3],  # exposure
        [2.0, 3, -15, 20],  # warmth
        [1.0, 1.5, 0, 20],  # sun_on_air
        [1.0, 1.5, 0, 20],  # sun_on_structure
        [0.15, 0.2, 0, 3],  # company
        [0.0, 0.05, -0.05, 0.3],  # compensation
        [0.0, 2, -8, 8],  # the structure's first temperature, against the air's
        [0.0, 0.5, -5, 5],  # the thermostat's offset
    ]
)
_USUAL, _VARIETY, _LOWEST, _HIGHEST = np.vstack([_POSITIVE, _LINEAR]).T
_HEATED_FLOOR = np.concatenate([_USUAL[:3], np.log([3.0, 4.0]), _USUAL[5:]])


@dataclass(frozen=True)
class Fit:
    """A model, and the parameters from which the next fit can start."""

    model: RoomModel
    parameters: Floats


def fit_room(
    past: Past, place: Place, direction: Direction, settings: Settings, previous: Fit | None = None
) -> Fit | None:
    """Return the best fit to the last four weeks, or None if they show too little."""
    past = last_steps(past, _STEPS)
    if past.steps < _LEAST_STEPS:
        return None
    device = recognise_device(past, direction, settings)
    operation = read_operation(past, past.steps, place, device)
    if operation.valid.sum() < _LEAST_STEPS:
        return None
    operation = read_operation(past, past.steps - int(operation.valid.argmax()), place, device)
    trial = _Trial(device, operation)
    worked = (operation.gap > -0.5) & (operation.most > 0.1) & operation.valid
    if not len(trial.origins(_HORIZON_STEPS[-1])) or worked.sum() < _LEAST_WORKING_STEPS:
        return None

    warm = (
        previous is not None
        and previous.model.trusted
        and previous.model.device.modulates == device.modulates
    )
    results = [
        least_squares(trial.residuals, start, _LOWEST, _HIGHEST, _VARIETY, steps=5 if warm else 16)
        for start in ([previous.parameters] if previous and warm else [_USUAL, _HEATED_FLOOR])
    ]
    _, best = min(results, key=lambda result: result[0])
    return Fit(trial.model(best, place, past.end), best)


class _Trial:
    """Runs candidate parameters over the logged operation."""

    def __init__(self, device: Device, operation: Operation) -> None:
        self._device, self._operation = device, operation
        self._switch = None if device.modulates else _fit_switch(operation)
        self._means = device.direction * operation.temperature.mean(), operation.surroundings.outdoor.mean()
        self._recency = 0.5 ** (np.arange(len(operation.gap))[::-1] * STEP / _HALF_LIFE)
        self._invalid = np.cumsum(~operation.valid)
        self._origins = {steps: self.origins(steps) for steps in _HORIZON_STEPS}
        # Most parameters leave the thermostat alone, and it is the slow part.
        self._loads = lru_cache(4)(lambda thermostat: loads(device, thermostat, operation, _AVERAGE_INTEGRAL))

    def origins(self, steps: int) -> Integers:
        """Return steps from which the next `steps` are all valid."""
        origins = np.arange(_SETTLING_STEPS, len(self._invalid) - steps - 1, max(steps // 6, 3))
        return np.asarray(origins[self._invalid[origins + steps + 1] == self._invalid[origins - 2]])

    def residuals(self, parameters: Floats) -> Floats:
        fabric, thermostat, structure = self._unpack(parameters)
        errors = uniform_filter1d(self._errors(fabric, thermostat, structure)[0], 3)
        parts = [(parameters - _USUAL) / _VARIETY]
        for steps, origins in self._origins.items():
            miss = (errors[origins + steps] - errors[origins]) / (0.1 * steps**0.4)
            # Showers, cooking and airing cause large misses. Those count by their size, not by its square.
            parts.append(miss / (1 + miss**2) ** 0.25 * self._recency[origins] ** 0.5)
        expected, load, _ = self._loads(thermostat)
        if self._device.modulates:
            parts.append(((expected - load) * self._operation.valid)[_SETTLING_STEPS::3] / 0.1)
        return np.concatenate(parts)

    def model(self, parameters: Floats, place: Place, time: int) -> RoomModel:
        fabric, thermostat, structure = self._unpack(parameters)
        errors, modes = self._errors(fabric, thermostat, structure)
        of_day = step_of_day(time - STEP * np.arange(len(errors), 0, -1))
        daily = _daily(errors, self._operation.valid * self._recency, of_day)
        errors -= daily[of_day]
        memory = remember(errors, self._operation)
        known = signs(memory)
        drift = np.stack([self._drift(errors, known, round(hours * HOUR / STEP)) for hours in DRIFT_HOURS], 1)

        origins, temperature = self.origins(_JUDGED_STEPS), self._operation.temperature
        foreseen = self._drift(errors, known, _JUDGED_STEPS) @ known[:, origins]
        error = _rms(errors[origins + _JUDGED_STEPS] - foreseen)
        unchanged = _rms(temperature[origins + _JUDGED_STEPS] - temperature[origins])
        trusted = error < min(0.8 * unchanged, 0.8) and unchanged > 0.15
        noise = float(np.median(np.abs(np.diff(errors))))
        integral = self._loads(thermostat)[2]
        state = time, modes.copy(), integral, memory[..., -1].copy()
        return RoomModel(
            place, self._device, thermostat, fabric, daily, drift, noise, error, unchanged, trusted, *state
        )

    def _unpack(self, parameters: Floats) -> tuple[Fabric, Thermostat, float]:
        *stores, gain, reset = np.exp(parameters[: len(_POSITIVE)]).tolist()
        *sources, structure, offset = parameters[len(_POSITIVE) :].tolist()
        fabric = Fabric(self._device.direction, *self._means, *stores, *sources)
        return fabric, self._switch or Thermostat(gain, offset, reset), structure

    def _errors(self, fabric: Fabric, thermostat: Thermostat, structure: float) -> tuple[Floats, Floats]:
        """Return how far the room lay over the physics alone in each step, and the final modes."""
        load, temperature = self._loads(thermostat)[1], self._operation.temperature
        first_day = slice(DAY // STEP)
        modes = fabric.modes(
            temperature[0], temperature[first_day].mean() + structure, load[first_day].mean()
        )
        expected, modes = fabric.run(modes, load, self._operation.surroundings)
        return temperature - expected, modes

    def _drift(self, errors: Floats, known: Floats, steps: int) -> Floats:
        """Regress the error `steps` ahead on its signs. With little to go on, it persists."""
        origins, persists = self.origins(steps), np.eye(len(known))[0]
        if not len(origins):
            return np.asarray(persists)
        known = known[:, origins]
        surplus = errors[origins + steps] - persists @ known
        ridge = (_DRIFT_DOUBT * (surplus @ surplus) / len(origins) + 1e-6) * np.eye(len(known))
        weighted = known
        for _ in range(_REWEIGHTINGS):
            change = np.linalg.solve(weighted @ known.T + ridge, weighted @ surplus)
            miss = np.abs(surplus - change @ known)
            weighted = known / np.maximum(miss / (np.median(miss) + 1e-6), 1)
        return np.asarray(persists + change)


def _fit_switch(operation: Operation) -> Thermostat:
    """Fit an on/off thermostat's average over the spells of two hours in which it cycled."""
    span = 2 * HOUR // STEP
    gap, load, valid = (
        values[: len(values) // span * span].reshape(-1, span)
        for values in (operation.gap, (operation.least + operation.most) / 2, operation.valid)
    )
    setpoint = gap + operation.temperature[: gap.size].reshape(gap.shape)
    switches = np.abs(np.diff(load > load.mean(axis=1, keepdims=True), axis=1)).sum(axis=1)
    cycling = valid.all(axis=1) & (switches >= 2) & (np.ptp(setpoint, axis=1) < 0.1)
    if cycling.sum() < 4:
        return Thermostat(gain=2.0, offset=0.0, ripple=0.2)
    gap, duty = gap[cycling], load[cycling].mean(axis=1) - _AVERAGE_INTEGRAL
    centred = duty - duty.mean()
    band = np.clip((centred @ gap.mean(axis=1) + 0.05 * 0.4) / (centred @ centred + 0.05), 0.2, 2)
    return Thermostat(
        float(1 / band), float(band * duty.mean() - gap.mean()), ripple=float(gap.std(axis=1).mean())
    )


def _daily(errors: Floats, weights: Floats, of_day: Integers) -> Floats:
    """Return the error's usual course over a day, from its recent changes at each time of day."""
    weights = np.minimum(weights[1:], weights[:-1])
    gradual = np.diff(errors).clip(-_SUDDEN, _SUDDEN)
    changes, days = (np.bincount(of_day[1:], one, DAY // STEP) for one in (weights * gradual, weights))
    usual = gaussian_filter1d(changes / (days + _DAILY_DOUBT), _DAILY_BLUR / STEP, mode="wrap")
    course = np.cumsum(usual - usual.mean())
    return np.asarray(course - course.mean())


def _rms(values: Floats) -> float:
    return float(np.sqrt(np.mean(values**2)))
