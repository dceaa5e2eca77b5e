"""A simulated room, household and (de)humidifier on measured Dutch temperatures and prices.

The site has no humidity, so outdoor humidity is synthetic. The room is richer than the controller's model of
it: two moisture stores, wind, airing, random chores, a lagging sensor and a compressor that starts slowly.
"""

from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd
from scipy.signal import lfilter

from hearthwise.core.control.humidity.air import saturation_pressure
from hearthwise.core.control.outlook import Place
from hearthwise.core.history.clock import HOUR, local_time
from hearthwise.core.history.log import STEP

SITE = Path(__file__).resolve().parents[2] / "shared" / "data" / "sites" / "netherlands.csv"
PLACE = Place("Europe/Amsterdam", 52.1, 5.2)
STEPS_PER_HOUR = HOUR // STEP
STEPS_PER_DAY = 24 * STEPS_PER_HOUR
WATCHED_DAYS = SCORED_DAYS = 14
GRAMS_PER_M3_HPA = 0.74
AWAY, AWAKE, ASLEEP = 0, 1, 2


@dataclass(frozen=True)
class Home:
    """Moisture capacities are multiples of the air's own, and exchange rates are per hour."""

    sign: int  # 1 with a humidifier, −1 with a dehumidifier
    wish: float
    volume: float  # m³
    air_changes: float
    surface_capacity: float
    surface_exchange: float
    deep_capacity: float
    deep_exchange: float
    grams_per_hour: float  # of a dehumidifier, at 60%
    kilowatts: float
    sensor_step: float
    steps: pd.DataFrame  # all that no controller can change


def make_home(sign: int, seed: int) -> Home:
    """Return a warm, airy room with a humidifier, or a cool, stuffy one with a dehumidifier."""
    rng = np.random.default_rng([seed, sign + 1])
    volume = rng.uniform(40, 100)
    air_changes = rng.uniform(0.5, 1.0) if sign > 0 else rng.uniform(0.25, 0.6)
    grams_per_hour = volume * (rng.uniform(4.5, 7.5) if sign > 0 else rng.uniform(3.0, 5.0))
    steps = _weather(rng, first_day=rng.integers(30, 130) if sign > 0 else rng.integers(0, 130))
    steps = _household(rng, steps, sign, volume)
    return Home(
        sign=sign,
        wish=float(rng.choice([45, 50] if sign > 0 else [50, 55])),
        volume=volume,
        air_changes=air_changes,
        surface_capacity=rng.uniform(1.0, 4.0),
        surface_exchange=rng.uniform(1.0, 3.0),
        deep_capacity=rng.uniform(4, 12),
        deep_exchange=rng.uniform(0.2, 0.6),
        grams_per_hour=grams_per_hour,
        kilowatts=grams_per_hour * (0.75e-3 if sign > 0 else 1e-3),
        sensor_step=float(rng.choice([0.1, 1.0])),
        steps=steps,
    )


class Air:
    """The room's true humidity, in %, and what its sensor shows."""

    def __init__(self, home: Home) -> None:
        self._home = home
        self._rows = list(home.steps.itertuples())
        self.humidity = self._surface = self._deep = self._sensed = home.wish
        self._pressure = home.wish / 100 * self._rows[0].saturation
        self._minutes_on = 0

    def reading(self, step: int) -> float:
        resolution = self._home.sensor_step
        return round((self._sensed + self._rows[step].sensor_noise) / resolution) * resolution

    def advance(self, step: int, on: bool) -> None:
        home, row, hours = self._home, self._rows[step], 1 / 60
        air_changes = home.air_changes * row.wind + 5 * row.window
        for _ in range(STEP // 60):
            self._minutes_on = self._minutes_on + 1 if on else 0
            grams = row.grams_per_hour + on * home.sign * home.grams_per_hour * self._output()
            taken_up = home.surface_exchange * (self.humidity - self._surface)
            sunk = home.deep_exchange * (self._surface - self._deep)
            self._pressure += hours * (
                grams / home.volume / GRAMS_PER_M3_HPA
                + air_changes * (row.outdoor_pressure - self._pressure)
                - taken_up / 100 * row.saturation
            )
            self._pressure = min(self._pressure, row.saturation)
            self._surface += hours * (taken_up - sunk) / home.surface_capacity
            self._deep += hours * sunk / home.deep_capacity
            self.humidity = 100 * self._pressure / row.saturation
            self._sensed += (self.humidity - self._sensed) / 4

    def _output(self) -> float:
        """A dehumidifier's coil must cool first, and draws less from drier air."""
        if self._home.sign > 0:
            return 1.0
        return min(self._minutes_on / 4, 1) * max(self.humidity - 25, 0) / 35


def _drift(rng: np.random.Generator, count: int, hours: float) -> np.ndarray:
    """Return noise of unit variance that changes over about `hours`."""
    keep = np.exp(-1 / (hours * STEPS_PER_HOUR))
    return lfilter([np.sqrt(1 - keep**2)], [1, -keep], rng.normal(size=count))


def _weather(rng: np.random.Generator, first_day: int) -> pd.DataFrame:
    site = pd.read_csv(SITE, index_col="time", parse_dates=True)
    site = site.iloc[24 * first_day :][: 24 * (WATCHED_DAYS + SCORED_DAYS + 2) + 1]
    steps = site.resample("5min").interpolate().assign(price=site.price.resample("5min").ffill())
    humidity = np.clip(88 - 0.06 * steps.irradiance + 6 * _drift(rng, len(steps), 12), 35, 100)
    return steps.assign(
        time=steps.index.as_unit("s").astype("int64"),
        outdoor_humidity=humidity,
        outdoor_pressure=saturation_pressure(steps.temperature.to_numpy()) * humidity / 100,
        wind=np.exp(0.25 * _drift(rng, len(steps), 8)),
        sensor_noise=rng.normal(0, 0.15, len(steps)),
    )


def _household(rng: np.random.Generator, steps: pd.DataFrame, sign: int, volume: float) -> pd.DataFrame:
    """Add people who keep irregular hours, and the warmth and moisture that come with them."""
    clock = local_time(steps.time.to_numpy(), PLACE.time_zone)
    hour = clock.hour - rng.uniform(-0.5, 0.5)
    office_days = rng.choice(5, rng.integers(2, 6), replace=False)
    people, chores, window = np.full(len(steps), AWAKE), np.zeros(len(steps)), np.zeros(len(steps), bool)
    for day, weekday in sorted(set(zip(clock.day, clock.weekday, strict=True))):

        def during(start: float, hours: float, today: np.ndarray = clock.day == day) -> np.ndarray:
            return today & (hour >= start) & (hour < start + hours)

        rise = rng.normal(6.75 if weekday < 5 else 8.0, 0.25)
        people[during(-1, rise + 1) | during(rng.normal(22.6, 0.35), 3)] = ASLEEP
        if weekday in office_days and rng.random() < 0.92:
            people[during(rng.normal(8.2, 0.2), rng.normal(9.4, 0.5))] = AWAY
        elif rng.random() < 0.5:
            people[during(rng.uniform(10, 17), rng.uniform(1, 5))] = AWAY
        chores += during(rise + 0.2, 0.4) * rng.uniform(1, 5)  # showers
        chores += during(rng.normal(18.4, 0.4), 0.75) * rng.uniform(0, 5)  # cooking
        chores += during(rng.uniform(8, 19), 5) * (rng.random() < 0.25) * 1.2  # laundry
        window |= during(rng.uniform(7, 20), 0.25) & (rng.random() < 0.4)

    awake = rng.uniform(20, 22) if sign > 0 else rng.uniform(17.5, 20)
    setback = rng.uniform(1, 3) * (people != AWAKE)
    constant = 0.0 if sign > 0 else rng.uniform(0.5, 1.2)  # damp walls
    load = constant + (0.6 if sign > 0 else 1.0) * (np.choose(people, [0.15, 0.9, 0.6]) + chores)
    warmth = awake - lfilter([0.04], [1, -0.96], setback) + 0.15 * _drift(rng, len(steps), 2)
    return steps.assign(
        at_home=people != AWAY,
        motion=rng.random(len(steps)) < np.choose(people, [0.002, 0.55, 0.01]),
        window=window & (people == AWAKE),
        grams_per_hour=load * volume,
        room_temperature=warmth,
        saturation=saturation_pressure(warmth),
    )
