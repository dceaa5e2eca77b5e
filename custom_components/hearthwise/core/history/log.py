"""The last weeks of the journal, in memory: five-minute steps for the home and for each room."""

from collections.abc import Mapping
from dataclasses import dataclass
from enum import IntEnum, StrEnum

import numpy as np

from ..arrays import Floats, Integers
from .clock import DAY, WEEK

STEP = 300
KEPT_STEPS = 8 * WEEK // STEP
HOME = "home"
"""The scope of the channels that all rooms share. A room's scope is its id."""

_SPARE_STEPS = DAY // STEP


class Author(IntEnum):
    """Who chose a setting. Where it is NaN the setting predates us, so the household chose it."""

    PERSON = 1
    PROGRAMME = 2
    US = 3


class Channel(StrEnum):
    """Channels that several parts read. Each is a step's mean unless it says otherwise."""

    # The home's. Each other name in WEATHER has an "outdoor_" channel too.
    ENERGY = "energy"  # kWh consumed in the step
    SOMEONE_HOME = "someone_home"  # share of the step
    PRICE = "price"  # of a kWh of electricity
    OUTDOOR_TEMPERATURE = "outdoor_temperature"
    OUTDOOR_HUMIDITY = "outdoor_humidity"
    CLOUD_COVERAGE = "outdoor_cloud_coverage"  # %

    # A room's sensors.
    TEMPERATURE = "temperature"
    HUMIDITY = "humidity"
    ILLUMINANCE = "illuminance"  # lx
    MOTION = "motion"  # share of the step
    WINDOW = "window"  # share of the step that one was open
    POWER = "power"  # kW that the heating or cooling drew

    # A room's thermostats.
    HEAT_SETPOINT = "heat_setpoint"  # as the step ended; NaN unless the mode can heat
    COOL_SETPOINT = "cool_setpoint"  # as the step ended; NaN unless the mode can cool
    RUNNING = "running"  # share of the step heating, less the share cooling
    SETPOINT_AUTHOR = "setpoint_author"  # an Author, as the step ended
    HEAT_CORRECTION = "heat_correction"  # what a person set in this step, else NaN: one lesson
    COOL_CORRECTION = "cool_correction"
    HEAT_PROGRAMME = "heat_programme"  # what a programme set in this step, even if we undid it; else NaN
    COOL_PROGRAMME = "cool_programme"


@dataclass(frozen=True)
class Past:
    """A room's channels and the home's, up to the last whole step. Safe to read from another thread."""

    start: int
    steps: int
    columns: Mapping[str, Floats]

    def __getitem__(self, channel: str) -> Floats:
        """Return a channel's values (float32, not to be written to), NaN where they are unknown."""
        if (column := self.columns.get(channel)) is None:
            return np.full(self.steps, np.nan, np.float32)
        return column

    @property
    def end(self) -> int:
        return self.start + self.steps * STEP

    @property
    def times(self) -> Integers:
        """The start of each step."""
        return self.start + STEP * np.arange(self.steps)


class Log:
    """A rolling window of channels that share one time axis."""

    def __init__(self) -> None:
        self._scopes: dict[str, dict[str, Floats]] = {}
        # All three count steps since the epoch: the buffers' first row, and the range written to.
        self._base = self._first = self._stop = 0

    def write(self, scope: str, start: float, channels: Mapping[str, float | Floats]) -> None:
        """Store one step, or a run of steps, from the step that holds `start`."""
        first = int(start // STEP)
        for channel, given in channels.items():
            values = np.atleast_1d(given)
            stop = first + len(values)
            self._reach(stop)
            kept = max(first, self._stop - KEPT_STEPS)
            if kept >= stop:
                continue
            self._first = min(self._first, kept)
            columns = self._scopes.setdefault(scope, {})
            if channel not in columns:
                columns[channel] = _blank()
            columns[channel][kept - self._base : stop - self._base] = values[kept - first :]

    def past(self, scope: str = HOME, *, with_home: bool = True) -> Past:
        first = max(self._first, self._stop - KEPT_STEPS)
        rows = slice(first - self._base, self._stop - self._base)
        columns = (self._scopes.get(HOME, {}) if with_home else {}) | self._scopes.get(scope, {})
        return Past(first * STEP, self._stop - first, {name: one[rows] for name, one in columns.items()})

    def _reach(self, stop: int) -> None:
        if not self._stop:
            self._first = stop
        self._stop = max(self._stop, stop)
        if stop <= self._base + KEPT_STEPS + _SPARE_STEPS:
            return
        # New buffers rather than a shift in place: another thread may be reading a Past.
        shift = stop - KEPT_STEPS - self._base
        self._base += shift
        for columns in self._scopes.values():
            for channel, old in columns.items():
                columns[channel] = _blank()
                columns[channel][: len(old[shift:])] = old[shift:]


def _blank() -> Floats:
    return np.full(KEPT_STEPS + _SPARE_STEPS, np.nan, np.float32)
