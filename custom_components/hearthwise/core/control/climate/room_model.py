"""A fitted room that keeps up with the Log, and says how any setpoints would play out."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.signal import lfilter

from ...arrays import Booleans, Floats
from ...history.clock import HOUR
from ...history.log import STEP, Past
from ..outlook import Place
from .device import Device, Thermostat
from .fabric import Fabric
from .operation import Operation, Surroundings, read_operation

DRIFT_HOURS = np.array([0.25, 0.5, 1, 2, 3, 6, 12, 24])
"""How far ahead the physics' own error is extrapolated."""

_MEMORY_HOURS = np.array([0.05, 0.5, 3, 24])
_SURPRISE_FADES_HOURS = 2.0


@dataclass(frozen=True)
class Response:
    """A room and its thermostat over some periods. Temperatures are as each period ends."""

    hours: Floats  # each period's length
    free: Floats  # the temperature with no load
    by_load: Floats  # (end of period, period of the load)
    thermostat: Thermostat
    integral: float

    @cached_property
    def _terms(self) -> tuple[Floats, Floats, Floats, Floats]:
        gain = self.thermostat.gain
        damping = 1 / (1 + gain * self.by_load.diagonal())
        feedback = np.eye(len(damping)) - gain * damping[:, None] * np.tril(self.by_load, -1)
        follow = -np.expm1(-self.thermostat.reset * self.hours)
        pull = (self.thermostat.offset - self.free) * gain * damping + self.integral * damping
        return tuple(np.asarray(term, np.float32) for term in (damping, feedback, follow, pull))  # type: ignore[return-value]

    def play(self, setpoints: Floats) -> tuple[Floats, Floats]:
        """Return the loads and temperatures that each row of setpoints (plans, periods) would bring.

        Each period's load answers the temperature at its end, which is stable at any length of period.
        """
        damping, feedback, follow, pull = self._terms
        # A row starts as the load that its setpoint asks of an unheated room, and ends as the load itself.
        loads = np.ascontiguousarray((setpoints * (self.thermostat.gain * damping) + pull).T, np.float32)
        zero, one, wound = np.zeros_like(loads[0]), np.ones_like(loads[0]), np.zeros_like(loads[0])
        integral = np.float32(self.integral)
        for period, load in enumerate(loads):
            asked = feedback[period].dot(loads)
            if self.thermostat.reset:
                asked += damping[period] * wound
            np.minimum(np.maximum(asked, zero), one, out=load)
            if self.thermostat.reset:
                wound += (load - wound - integral) * follow[period] * (load == asked)
        return loads.T, (loads.T @ self.by_load.T.astype(np.float32)) + self.free.astype(np.float32)


@dataclass
class RoomModel:
    """Temperatures are times the direction's sign."""

    place: Place
    device: Device
    thermostat: Thermostat
    fabric: Fabric
    drift: Floats  # (memory, DRIFT_HOURS): the physics' coming error, from averages of its past errors
    error: float  # K, three hours ahead
    unchanged_error: float  # the same for "nothing changes"
    trusted: bool

    # How things stood at `time`.
    time: int
    modes: Floats
    integral: float
    memory: Floats

    def follow(self, past: Past) -> None:
        """Take in the steps logged since the last call."""
        if (steps := (past.end - self.time) // STEP) <= 0:
            return
        operation = read_operation(past, steps, self.place, self.device)
        _, load, self.integral = loads(self.device, self.thermostat, operation, self.integral)
        expected, self.modes = self.fabric.run(self.modes, load, operation.surroundings)
        self.memory = remember(operation.temperature - expected, operation.valid, self.memory)[:, -1]
        self.time = past.end

    def respond(self, edges: Floats, around: Surroundings, temperature: float | None = None) -> Response:
        """Look ahead over the periods between `edges`, given the present `temperature` if it is known."""
        hours = (edges - edges[0]) / HOUR
        free, by_load = self.fabric.respond(self.modes, hours, around)
        free += np.interp(hours[1:], DRIFT_HOURS, self.memory @ self.drift)
        if temperature is not None:
            # Noise aside, the Log and the reading differ only after airing or a gap.
            surprise, noise = (
                temperature - self.modes.sum() - self.memory[0],
                0.15 + 2 * self.thermostat.ripple,
            )
            free += (surprise - np.clip(surprise, -noise, noise)) * np.exp(-hours[1:] / _SURPRISE_FADES_HOURS)
        return Response(np.diff(hours), free, by_load, self.thermostat, self.integral)

    @property
    def sensor_offset(self) -> float:
        """What the room's sensor shows over the dial that the household judges by. A small one is noise."""
        offset = self.thermostat.offset
        return offset * min(max(abs(offset) / 0.25 - 1, 0), 1)


def loads(
    device: Device, thermostat: Thermostat, operation: Operation, integral: float
) -> tuple[Floats, Floats, float]:
    """Return the loads expected of the thermostat, those put right by what is known, and the integral."""
    if device.modulates:
        expected, integral = thermostat.track(operation.gap, operation.least, operation.most, integral)
    else:
        expected = (integral + thermostat.gain * (operation.gap + thermostat.offset)).clip(0, 1)
    return expected, expected.clip(operation.least, operation.most), integral


def remember(errors: Floats, valid: Booleans, before: Floats) -> Floats:
    """Return running averages (memory, steps) of the errors. Over invalid steps, the last error stands."""
    held = np.append(before[0], errors)[np.maximum.accumulate(np.arange(1, len(errors) + 1) * valid)]
    kept = np.exp(-STEP / HOUR / _MEMORY_HOURS)
    pairs = zip(kept, np.broadcast_to(before, kept.shape), strict=True)
    return np.array([lfilter([1 - keep], [1, -keep], held, zi=[keep * start])[0] for keep, start in pairs])
