"""What a plan costs: energy, expected discomfort and changes of setpoint.

The unit is the usual cost of keeping the room one kelvin warmer for an hour, so that one weighing of
comfort suits any room and currency. Temperatures are times the direction's sign.
"""

import numpy as np

from ...arrays import Floats
from ...history.clock import HOUR
from ..states import State
from .dial import Dial
from .horizon import Horizon
from .room_model import RoomModel

_DISCOMFORT = 25.0  # for a kelvin-hour outside the band, at the middle setting
_THRIFT_RANGE = 5.0  # the ends of the setting multiply and divide that by this
_EMPTY_HOME = 0.1  # how much its band counts
_CHANGE = 0.3
_BLUR = 0.05  # K: the scale of the error in a temperature that a thermostat holds
_BLUR_BY_RIPPLE = 0.25
_FIRM_HOURS = 4  # later setpoints will be planned again, so they aren't rounded yet
_STORED_WORTH = 0.7  # of heat that outlasts the horizon, against buying it at the median price
_LEANEST = np.array([0.0, 1.5, 1.0])  # how far under each State's wish a setpoint may lie


class Problem:
    """One room's next 24 hours. Plans are rows of setpoints or loads (plans, periods)."""

    def __init__(
        self,
        model: RoomModel,
        horizon: Horizon,
        dial: Dial,
        thrift: float,
        temperature: float | None,
        setpoint: float,
        held_until: float | None,
    ) -> None:
        self.dial, self.setpoint = dial, setpoint
        self.response = model.respond(horizon.edges, horizon.surroundings, temperature)
        self.firm = int(np.searchsorted(horizon.edges, horizon.edges[0] + _FIRM_HOURS * HOUR))
        self._price_energy(model, horizon)
        self._price_discomfort(model, horizon, _DISCOMFORT * _THRIFT_RANGE ** (1 - 2 * thrift))

        # Whatever we send must be fit to leave standing for whoever is likely to be there.
        likely, band = horizon.chances[:, :-1], horizon.comfort
        floors = (band.wish - _LEANEST[:, None])[:, :-1]
        self.highest = dial.below(np.where(likely > 0.1, band.high[:, :-1], np.inf).min(axis=0))
        self.lowest = np.minimum(
            dial.above(np.where(likely > 0.5, floors, floors.min(axis=0)).max(axis=0)), self.highest
        )
        if held_until is not None:
            held = horizon.edges[:-1] < held_until
            self.lowest[held] = self.highest[held] = setpoint

    def _price_energy(self, model: RoomModel, horizon: Horizon) -> None:
        device, fabric, hours = model.device, model.fabric, self.response.hours
        hardship, kelvin = device.hardship(horizon.surroundings.outdoor), fabric.by_load.sum()
        price = horizon.tariff.price / horizon.tariff.usual * hardship / hardship.mean() * kelvin
        to_go = (horizon.edges[-1] - horizon.edges[1:]) / HOUR + hours / 2
        outlasting = np.exp(-np.outer(to_go, fabric.rates)) @ fabric.by_load / kelvin
        self.linear = hours * (price - _STORED_WORTH * max(np.median(price), 0) * outlasting)
        self.square = hours * device.curve * price.clip(0)

    def _price_discomfort(self, model: RoomModel, horizon: Horizon, weight: float) -> None:
        chances, band, hours = horizon.chances[:, 1:].copy(), horizon.comfort, self.response.hours
        chances[State.AWAY] *= _EMPTY_HOME if horizon.senses_away else 1
        chances *= weight * (hours + np.append(hours[1:], 0)) / 2
        # Each row is one edge of the band: the lows of all states, then the highs awake and asleep.
        self.sides = np.array([-1, -1, -1, 1, 1], np.float32)[:, None]
        self.bounds = np.vstack([band.low, band.high[State.AWAKE :]])[:, 1:] + model.sensor_offset
        highs = [chances[State.AWAY] + chances[State.AWAKE], chances[State.ASLEEP]]
        self.weights = np.vstack([chances, *highs])
        self.blur = _BLUR + _BLUR_BY_RIPPLE * model.thermostat.ripple
        self._steepness = (self.sides / self.blur).astype(np.float32)
        self._bounds = self.bounds.astype(np.float32)
        self._weights = (self.weights * self.blur).astype(np.float32).ravel()

    def cost_of(self, loads: Floats, temperatures: Floats) -> Floats:
        # Softplus is the mean excess over a bound, if the temperature's error is logistic.
        beyond = (temperatures[:, None] - self._bounds) * self._steepness
        excess = np.maximum(beyond, 0) + np.log(1 + np.exp(-np.minimum(np.abs(beyond), 30)))
        return np.asarray(
            loads @ self.linear + loads**2 @ self.square + excess.reshape(len(loads), -1) @ self._weights
        )

    def settle(self, positions: Floats) -> Floats:
        """Round the setpoints that may be sent before the plan is made again."""
        setpoints, firm = positions.copy(), slice(self.firm)
        setpoints[:, firm] = self.dial.nearest(positions[:, firm]).clip(self.lowest[firm], self.highest[firm])
        return setpoints

    def cost(self, positions: Floats) -> Floats:
        setpoints = self.settle(positions)
        changes = (setpoints[:, 1 : self.firm] != setpoints[:, : self.firm - 1]).sum(axis=1)
        changes += np.abs(setpoints[:, 0] - self.setpoint) > self.dial.step / 2
        return np.asarray(self.cost_of(*self.response.play(setpoints)) + _CHANGE * changes)
