"""A fitted room that keeps up with the Log, and says how any setpoints would play out."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ...arrays import Floats, Integers
from ...history.clock import DAY, HOUR
from ...history.log import STEP, Past
from ..outlook import Place
from .device import Device, Thermostat
from .fabric import Fabric
from .lag import lag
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

    def play(self, setpoints: Floats) -> tuple[Floats, Floats]:
        """Return the loads and temperatures that each row of setpoints (plans, periods) would bring.

        Each period's load answers the temperature at its end, which is stable at any length of period.
        This loop is most of the planner's time, so all that is linear is folded into one product.
        """
        periods, plans = len(self.hours), len(setpoints)
        slope, base, feedback = self._linear_parts
        # A row of loads starts as what its setpoint asks of an unheated room. Pushes wind the integral.
        work = np.zeros((2 * periods + 1, plans), np.float32)
        loads, pushes, zero, one = work[:periods], work[periods:-1], work[-1].copy(), work[-1]
        loads[:], one[:] = (setpoints * slope + base).T, 1
        both, winds = np.empty((2, plans), np.float32), bool(self.thermostat.reset)
        asked, push = both
        for weights, load, wound in zip(feedback, loads, pushes, strict=True):
            weights.dot(work, out=both)
            np.minimum(np.maximum(asked, zero), one, out=load)
            if winds:
                np.copyto(wound, push, where=load == asked)
        return loads.T, loads.T @ self.by_load.T.astype(np.float32) + self.free.astype(np.float32)

    @cached_property
    def _linear_parts(self) -> tuple[Floats, Floats, Floats]:
        """Return what turns setpoints into rows of loads, and those rows into each (load asked, push)."""
        gain, periods = self.thermostat.gain, len(self.hours)
        damping = 1 / (1 + gain * self.by_load.diagonal())[:, None]
        by_loads = np.eye(periods) - gain * damping * np.tril(self.by_load, -1)
        winding = np.tri(periods, k=-1) * -np.expm1(-self.thermostat.reset * self.hours)
        integral = np.hstack([winding, np.full((periods, 1), self.integral)])
        asked, push = (np.hstack([by_loads, share * integral]) for share in (damping, damping - 1))
        slope = gain * damping[:, 0]
        return (
            slope,
            slope * (self.thermostat.offset - self.free),
            np.stack([asked, push], 1).astype(np.float32),
        )


@dataclass
class RoomModel:
    """Temperatures are times the direction's sign."""

    place: Place
    device: Device
    thermostat: Thermostat
    fabric: Fabric
    daily: Floats  # the physics' usual error in each step of a UTC day: showers, cooking, an east window
    drift: Floats  # (sign, DRIFT_HOURS): the physics' coming error, from its `signs`
    noise: float  # K, of the sensor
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
        expected += self.daily[step_of_day(past.times[-len(expected) :])]
        self.memory = remember(operation.temperature - expected, operation, self.memory)[..., -1]
        self.time = past.end

    def respond(self, edges: Floats, around: Surroundings, temperature: float | None = None) -> Response:
        """Look ahead over the periods between `edges`, given the present `temperature` if it is known."""
        hours = (edges - edges[0]) / HOUR
        free, by_load = self.fabric.respond(self.modes, hours, around)
        daily = self.daily[step_of_day(edges)]
        free += daily[1:] + np.interp(hours[1:], DRIFT_HOURS, signs(self.memory) @ self.drift)
        if temperature is not None:
            # Noise aside, the Log and the reading differ only after airing or a gap.
            surprise, noise = (
                temperature - self.modes.sum() - daily[0] - self.memory[0, 0],
                2 * self.noise + 2 * self.thermostat.ripple,
            )
            free += (surprise - np.clip(surprise, -noise, noise)) * np.exp(-hours[1:] / _SURPRISE_FADES_HOURS)
        return Response(np.diff(hours), free, by_load, self.thermostat, self.integral)

    def hardship(self, outdoor: Floats) -> Floats:
        """Return the power that a given load takes. Without a meter, that follows what it delivers."""
        return self.device.hardship(outdoor) * (1 if self.device.metered else self.fabric.supply(outdoor))

    def effort(self, load: Floats, outdoor: Floats) -> Floats:
        """Return power as a share of the device's peak."""
        return np.asarray(
            self.hardship(outdoor) * load * (1 + self.device.curve * load) / (1 + self.device.curve)
        )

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


def step_of_day(times: Floats | Integers) -> Integers:
    return (times % DAY // STEP).astype(int)


def remember(errors: Floats, operation: Operation, before: Floats | None = None) -> Floats:
    """Return running averages (error or temperature, span, steps), held over invalid steps."""
    values = np.stack([errors, operation.temperature])
    if before is None:
        before = np.repeat(values[:, :1], len(_MEMORY_HOURS), axis=1)
    latest = np.maximum.accumulate(np.arange(1, len(errors) + 1) * operation.valid)
    held = np.hstack([before[:, :1], values])[:, latest]
    return np.stack([lag(one, 1 / _MEMORY_HOURS, starts) for one, starts in zip(held, before, strict=True)])


def signs(memory: Floats) -> Floats:
    """Return what foretells the physics' error: its own averages, and how the temperature has moved."""
    errors, temperatures = memory
    return np.concatenate([errors, temperatures[0] - temperatures[1:]])
