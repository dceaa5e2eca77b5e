"""How a room's humidity answers to outdoor air, furnishings, warmth, people and its devices.

In points of relative humidity `r` an hour:

    r' = airing (outdoor − r) + Σ exchange (store − r) − warming r (log saturation)'
         + sources + Σ gain running

`outdoor` is what outdoor air would read at the room's temperature. Each store follows `r` with a delay.
"""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from scipy.linalg import expm
from scipy.ndimage import uniform_filter1d

from ...arrays import Floats
from ...history.clock import DAY, HOUR, WEEK
from ...history.log import STEP, Channel, Past
from ..bounded_fit import bounded_minimum
from .air import saturation_pressure, vapour_pressure
from .sources import Sources, recent_sources
from .ways import Way

USUAL_ROOM, USUAL_OUTDOOR, USUAL_OUTDOOR_HUMIDITY = 20.0, 10.0, 80.0

_STORE_HOURS = np.array([1.5, 12.0])
_STORE_STEPS = 2 * DAY // STEP
_SPAN = 3  # steps over which a change is measured, to rise above a sensor's rounding
_LAGS = 4  # steps by which a sensor may trail a device
_REMEMBERED = 3 * WEEK // STEP
_ENOUGH_STEPS = DAY // STEP
_ENOUGH_STARTS = 4
_WEAKEST_GAIN = 1.0
_LASTING = 0.9
# Airing, the two exchanges, warming, and people's moisture: what is usual, and how far a room may differ.
_PRIOR = np.array([0.5, 1.0, 0.3, 1.0, 3.0])
_PRIOR_SPREAD = np.array([0.3, 1.0, 0.3, 0.3, 3.0])


@dataclass(frozen=True)
class Surroundings:
    """What acts on the room's humidity in each of some equal periods."""

    times: Floats
    temperature: Floats
    outdoor_temperature: Floats
    outdoor_humidity: Floats
    someone_home: Floats

    @property
    def outdoor_air(self) -> Floats:
        pressure = vapour_pressure(self.outdoor_temperature, self.outdoor_humidity)
        return 100 * pressure / saturation_pressure(self.temperature)

    @property
    def warming(self) -> Floats:
        """Return how fast the air's capacity for water grows, as a share of it an hour."""
        return np.asarray(np.gradient(np.log(saturation_pressure(self.temperature)), self.times / HOUR))


@dataclass(frozen=True)
class MoistureModel:
    """A fitted room. `gains` holds only the ways whose effect has been seen clearly."""

    rates: Floats  # in the order of _PRIOR
    gains: Mapping[Way, float]
    sources: Sources

    @property
    def airing(self) -> float:
        return float(self.rates[0])

    def drift(self, ahead: Surroundings, humidity: float) -> Floats:
        """Return the part of r' that depends on neither the state, the devices nor the sources."""
        airing, _, _, warming, people = self.rates
        weather = airing * ahead.outdoor_air - warming * humidity * ahead.warming
        return np.asarray(weather + people * ahead.someone_home)

    def transition(self, hours: float) -> tuple[Floats, Floats]:
        """Return A (3, 3) and b (3,) of `state ← state A + b forcing`, over (r, fast store, slow store)."""
        flows = np.zeros((4, 4))
        flows[0] = -self.rates[:3].sum(), *self.rates[1:3], 1
        flows[1:3, 0] = 1 / _STORE_HOURS
        flows[1:3, 1:3] = -np.diag(1 / _STORE_HOURS)
        step = expm(flows * hours)
        return step[:3, :3].T, step[:3, 3]


def effect(way: Way, humidity: Floats) -> Floats:
    """Return a device's output as a share of its gain. A dehumidifier draws less from drier air."""
    return np.ones_like(humidity) if way is Way.HUMIDIFY else np.maximum(humidity - 25, 3) / 30


def present_state(past: Past, humidity: float) -> Floats:
    recent = np.append(past[Channel.HUMIDITY][-_STORE_STEPS:], humidity)
    return np.append(humidity, _stores(_filled(recent, humidity))[-1])


def fit(past: Past, time_zone: str) -> MoistureModel | None:
    """Fit the last weeks. None until there is a day of readings."""

    def channel(name: str) -> Floats:
        return past[name][-_REMEMBERED:].astype(float)

    sensed = channel(Channel.HUMIDITY)
    if np.isfinite(sensed).sum() < _ENOUGH_STEPS:
        return None
    humidity = _filled(sensed, 0.0)
    around = Surroundings(
        past.times[-_REMEMBERED:].astype(float),
        uniform_filter1d(_filled(channel(Channel.TEMPERATURE), USUAL_ROOM), _SPAN),
        _filled(channel(Channel.OUTDOOR_TEMPERATURE), USUAL_OUTDOOR),
        _filled(channel(Channel.OUTDOOR_HUMIDITY), USUAL_OUTDOOR_HUMIDITY),
        _filled(channel(Channel.SOMEONE_HOME), 1.0),
    )
    running = {way: on for way in Way if np.isfinite(on := channel(way.running_channel)).any()}
    causes = [around.outdoor_air - humidity, *(_stores(humidity).T - humidity)]
    causes += [-humidity * around.warming, around.someone_home]
    for way, on in running.items():
        causes += [way.sign * np.roll(on, lag) * effect(way, humidity) for lag in range(_LAGS)]

    # The trapezoid rule keeps the rounding of the two end readings from passing for an exchange.
    trapezoid = np.r_[0.5, np.ones(_SPAN - 1), 0.5] / _SPAN
    means = sliding_window_view(np.column_stack(causes), _SPAN + 1, axis=0) @ trapezoid
    change = (sensed[_SPAN:] - sensed[:-_SPAN]) * HOUR / (_SPAN * STEP)
    aired = np.convolve(channel(Channel.WINDOW) > 0, np.ones(2 * _SPAN))[_SPAN : len(sensed)] > 0
    usable = np.isfinite(change) & np.isfinite(means).all(axis=1) & ~aired
    pairs = usable[_SPAN:] & usable[:-_SPAN]
    if pairs.sum() < _ENOUGH_STEPS // 2:
        return None
    weights = _robust_fit(_news(means)[pairs], _news(change)[pairs])

    left = (change - means @ weights)[usable]
    sources = recent_sources(around.times[_SPAN:][usable] - (_SPAN - 1) * STEP / 2, left, time_zone)
    gains = dict(zip(running, weights[len(_PRIOR) :].reshape(-1, _LAGS).sum(axis=1).tolist(), strict=True))
    starts = {way: (np.diff(np.round(on)) > 0).sum() for way, on in running.items()}
    seen = {
        way: gain for way, gain in gains.items() if gain > _WEAKEST_GAIN and starts[way] >= _ENOUGH_STARTS
    }
    return MoistureModel(weights[: len(_PRIOR)], seen, sources)


def _news(values: Floats) -> Floats:
    """Take out what lasts from one span to the next.

    A device runs while the laundry dries, and would otherwise seem too weak by the laundry's worth.
    """
    return values[_SPAN:] - _LASTING * values[:-_SPAN]


def _robust_fit(causes: Floats, change: Floats) -> Floats:
    """Fit non-negative weights. Showers and cooking come unannounced, so large errors count for less."""
    count = causes.shape[1]
    prior = np.pad(_PRIOR, (0, count - len(_PRIOR)))
    firmness = np.pad(1 / _PRIOR_SPREAD, (0, count - len(_PRIOR)), constant_values=0.02)
    trust = np.full(len(change), 0.01)
    for _ in range(4):
        centred = causes - np.average(causes, axis=0, weights=trust)
        curvature = centred.T @ (centred * trust[:, None]) + np.diag(firmness**2)
        weights = bounded_minimum(curvature, centred.T @ (trust * change) + firmness**2 * prior, 0, np.inf)
        error = change - causes @ weights
        error -= np.median(error)
        scale = max(1.5 * float(np.median(np.abs(error))), 0.5)
        # Neighbouring steps share their errors, so about an hour of them makes one observation.
        trust = STEP / HOUR / (scale**2 + error**2 / 4)
    return weights


def _stores(humidity: Floats) -> Floats:
    """Return the two stores (steps, 2) after each step."""
    keeps = np.exp(-STEP / HOUR / _STORE_HOURS)[:, None]
    memories = (1 - keeps) * keeps ** np.arange(_STORE_STEPS)
    moved = [
        np.convolve(humidity - humidity[0], memory / memory.sum())[: len(humidity)] for memory in memories
    ]
    return np.asarray(np.column_stack(moved) + humidity[0])


def _filled(values: Floats, default: float) -> Floats:
    known = np.flatnonzero(np.isfinite(values))
    return (
        np.interp(np.arange(len(values)), known, values[known])
        if len(known)
        else np.full(len(values), default)
    )
