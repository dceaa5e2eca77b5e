"""The running estimate of what Control has saved, against the household's own week of setpoints."""

from dataclasses import dataclass, replace

import numpy as np

from ...arrays import Floats
from ...history.clock import DAY, HOUR, local_time
from ...history.log import STEP, Author, Channel, Past
from ..outlook import Outlook
from ..states import State, states
from .advice import Saving
from .comfort import comfort
from .diary import slot_of
from .horizon import tariff
from .inputs import HeatSource, Settings
from .operation import Surroundings, last_steps, read_operation
from .room_model import RoomModel
from .wishes import Wishes

_PERIOD_STEPS = 6
_RUN_UP = 3 * DAY  # for the two simulated rooms to drift as far apart as their setpoints take them
_LONGEST = DAY
_SENSOR_NOISE = 0.1


@dataclass
class Ledger:
    """Totals over the time in Control. Costs and energy are for a device whose peak power is 1 kW."""

    since: float = 0.0
    until: float = 0.0
    cost: float = 0.0
    baseline_cost: float = 0.0
    money: float | None = None
    kwh: float | None = None
    hours_outside: float = 0.0
    baseline_hours_outside: float = 0.0
    # Heat that the room holds over the baseline's is paid for, but not used yet.
    held_cost: float = 0.0
    held_energy: float = 0.0

    def saving(self) -> Saving | None:
        if self.baseline_cost <= 0:
            return None
        share = 1 - self.cost / self.baseline_cost
        return Saving(
            self.since, share, self.money, self.kwh, self.hours_outside, self.baseline_hours_outside
        )

    def add(self, past: Past, outlook: Outlook, model: RoomModel, wishes: Wishes, settings: Settings) -> None:
        """Account for the steps since `until`, all of which were in Control."""
        direction, place, device = model.device.direction, model.place, model.device
        fresh = int(min(past.end - self.until, _LONGEST) // STEP // _PERIOD_STEPS)
        count = min(fresh + _RUN_UP // STEP // _PERIOD_STEPS, past.steps // _PERIOD_STEPS)
        self.until = past.end
        if not fresh or not count:
            return
        past = last_steps(past, count * _PERIOD_STEPS)
        operation, clock = (
            read_operation(past, past.steps, place, device),
            local_time(past.times, place.time_zone),
        )

        def by_period(values: Floats) -> Floats:
            return np.asarray(values.reshape(count, _PERIOD_STEPS).mean(axis=1))

        sent = operation.temperature + operation.gap
        ours = (past[Channel.SETPOINT_AUTHOR] == Author.US) & np.isfinite(past[direction.setpoint])
        usual = np.where(ours, wishes.programme[clock.weekday, slot_of(clock)], sent)
        edges = past.start + _PERIOD_STEPS * STEP * np.arange(count + 1.0)
        around = Surroundings(*(by_period(values) for values in vars(operation.surroundings).values()))
        warmth = float(operation.temperature[: DAY // STEP].mean())
        earlier = replace(model, modes=model.fabric.modes(warmth, warmth, 0.3), memory=0 * model.memory)
        loads, temperatures = earlier.respond(edges, around).play(
            np.stack([by_period(sent), by_period(usual)])
        )

        energy = model.effort(loads, around.outdoor) * np.diff(edges) / HOUR
        held = float((energy[0] - energy[1]) @ model.fabric.outlasting(edges))
        fuel = tariff(outlook, past, edges, place, settings, direction)
        logged = by_period(past[Channel.PRICE])
        gas = settings.source is HeatSource.GAS and direction > 0
        price = np.where(gas | np.isnan(logged), fuel.price, logged)
        cost, baseline = energy[:, -fresh:] @ price[-fresh:]
        spared = float((energy[1] - energy[0])[-fresh:].sum()) + held - self.held_energy
        held_cost = held * float(np.median(price))
        cost -= held_cost - self.held_cost
        self.held_cost, self.held_energy = held_cost, held
        self.since = self.since or float(edges[-fresh - 1])
        self.cost += float(cost)
        self.baseline_cost += float(baseline)
        if device.peak:
            self.kwh = (self.kwh or 0.0) + device.peak * spared
            if fuel.known:
                self.money = (self.money or 0.0) + device.peak * float(baseline - cost)

        state, band = states(past, clock), comfort(wishes, direction, clock)
        low, high = (
            edge[state, np.arange(past.steps)] + model.sensor_offset for edge in (band.low, band.high)
        )
        otherwise = np.interp(past.times, edges[1:], temperatures[1] - temperatures[0])
        both = operation.temperature + np.stack([0 * otherwise, otherwise])
        outside = (
            ((both < low - _SENSOR_NOISE) | (both > high + _SENSOR_NOISE))
            & operation.valid
            & (state != State.AWAY)
        )
        hours, baseline_hours = outside[:, -fresh * _PERIOD_STEPS :].sum(axis=1) * STEP / HOUR
        self.hours_outside += float(hours)
        self.baseline_hours_outside += float(baseline_hours)
