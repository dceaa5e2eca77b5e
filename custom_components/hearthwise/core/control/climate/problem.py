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
from .inputs import Reading
from .room_model import RoomModel

_DISCOMFORT = 25.0  # for a kelvin-hour outside the band, at the middle setting
_MISERY = 1.0  # what each kelvin-hour adds to that, as a multiple, once it is _MISERY_BEYOND the band
_MISERY_BEYOND = 0.4
_HOT_NIGHT = 2.0  # how much more it counts to be too warm in bed
_THRIFT_RANGE = 5.0  # the ends of the setting multiply and divide that by this
_ORDINARY_SWING = 1.5  # times the usual price
_UNLIKELY = 0.12
_NOTICE = 4 * HOUR
_EMPTY_HOME = 0.1  # how much its band counts
_CHANGE = 0.4
_BLUR = 0.05  # K: the scale of the error in a temperature that a thermostat holds
_BLUR_BY_RIPPLE = 0.17  # with this margin, softplus follows the mean excess of a saw-tooth
_MARGIN_BY_RIPPLE = 0.6
_FIRM_HOURS = 4  # later setpoints will be planned again, so they aren't rounded yet
_STORED_WORTH = 0.8  # of heat that outlasts the horizon, against buying it at the median price
_LEANEST = np.array([1.0, 1.5, 1.0])  # how far under each State's wish a setpoint may lie


class Problem:
    """One room's next 24 hours. Plans are rows of setpoints or loads (plans, periods)."""

    def __init__(
        self, model: RoomModel, horizon: Horizon, dial: Dial, thrift: float, reading: Reading
    ) -> None:
        direction = model.device.direction
        self.model, self.dial = model, dial
        self.setpoint = direction * (reading.setpoint(direction) or 0.0)
        temperature = None if reading.temperature is None else direction * reading.temperature
        self.response = model.respond(horizon.edges, horizon.surroundings, temperature)
        self.firm = int(np.searchsorted(horizon.edges, horizon.edges[0] + _FIRM_HOURS * HOUR))
        # Where much is at stake, small errors in the model would otherwise pay for many changes.
        level = np.abs(horizon.tariff.price).mean() / horizon.tariff.usual
        self._change = _CHANGE * max(float(level), float(_stakes(horizon)[: self.firm].max()))
        self._price_energy(model, horizon)
        self._price_discomfort(model, horizon, _DISCOMFORT * _THRIFT_RANGE ** (1 - 2 * thrift))

        # Whatever we send must be fit to leave standing for whoever is likely to be there.
        likely, band = horizon.chances[:, :-1], horizon.comfort
        floors = (band.wish - _LEANEST[:, None])[:, :-1]
        tops = np.where(likely > 0.1, band.high[:, :-1], np.inf).min(axis=0)
        self.highest = dial.below(np.minimum(tops, band.high[State.AWAKE, :-1].max()))
        self.lowest = np.minimum(
            dial.above(np.where(likely > 0.5, floors, floors.min(axis=0)).max(axis=0)), self.highest
        )
        if reading.held_until is not None:
            held = horizon.edges[:-1] < reading.held_until
            self.lowest[held] = self.highest[held] = self.setpoint

    def _price_energy(self, model: RoomModel, horizon: Horizon) -> None:
        device, fabric, hours = model.device, model.fabric, self.response.hours
        hardship, kelvin = model.hardship(horizon.surroundings.outdoor), fabric.by_load.sum()
        price = horizon.tariff.price / horizon.tariff.usual * hardship / hardship.mean() * kelvin
        outlasting = fabric.outlasting(horizon.edges)
        self.linear = hours * (price - _STORED_WORTH * max(np.median(price), 0) * outlasting)
        self.square = hours * device.curve * price.clip(0)

    def _price_discomfort(self, model: RoomModel, horizon: Horizon, weight: float) -> None:
        chances, band, hours = horizon.chances[:, 1:].copy(), horizon.comfort, self.response.hours
        # An unlikely day at home will show itself in time for a later plan.
        distant = horizon.edges[1:] > horizon.edges[0] + _NOTICE
        chances[State.AWAKE, distant & (chances[State.AWAKE] < _UNLIKELY)] = 0
        chances[State.AWAY] *= _EMPTY_HOME if band.senses_away else 1
        chances *= weight * _stakes(horizon) * (hours + np.append(hours[1:], 0)) / 2
        away, awake, asleep = chances
        low, high = band.low[:, 1:], band.high[:, 1:]
        edges = [
            (-1, band.wish[State.AWAY, 1:] - _LEANEST[State.AWAY], away),
            (-1, low[State.AWAKE], awake),
            (-1, low[State.AWAKE] - _MISERY_BEYOND, _MISERY * awake),
            (-1, low[State.ASLEEP], asleep),
            (1, high[State.AWAY], away),
            (1, high[State.AWAKE], awake),
            (1, high[State.ASLEEP], _HOT_NIGHT * asleep),
        ]
        sides, bounds, self.weights = (np.array(column) for column in zip(*edges, strict=True))
        self.sides = sides[:, None]
        self.bounds = bounds + model.sensor_offset - self.sides * _MARGIN_BY_RIPPLE * model.thermostat.ripple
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
        return np.asarray(self.cost_of(*self.response.play(setpoints)) + self._change * changes)


def _stakes(horizon: Horizon) -> Floats:
    """Raise the worth of comfort where prices swing wildly, so that a spike can't buy a cold evening."""
    price, times = horizon.tariff.price / horizon.tariff.usual, horizon.edges[1:]
    swing = (np.abs(price - price[:, None]) * (np.abs(times - times[:, None]) <= 3 * HOUR)).max(axis=1)
    return np.asarray(np.maximum(swing / _ORDINARY_SWING, 1))
