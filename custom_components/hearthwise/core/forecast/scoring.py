"""Which model serves a target: each midnight, both are scored on the last weeks of day-ahead forecasts."""

from dataclasses import dataclass

import numpy as np

from ..arrays import Floats, Integers
from ..history.clock import HOUR, local_time
from ..history.series import History, Kind

SCORED_DAYS = 28
SCORED_HOURS = 24
LEAST_HOURS = 72
"""Of known truth. With fewer, there is no verdict yet."""

_EVERY = 5  # hours between scored origins, which thus visit every hour of the day
_WEATHER_BEYOND = 24  # the habit model reads the weather of whole days, so past a forecast's last hour
_SOON = 1 + 12 * np.exp(-np.arange(SCORED_HOURS) / 1.5)


def stress(kind: Kind) -> Floats:
    """Return how much the error of each hour ahead counts, 1 on average.

    A setting or a state is acted on within the hour, so its first three hours count as much as the rest.
    """
    return np.ones(SCORED_HOURS) if kind is Kind.ENERGY else _SOON / _SOON.mean()


@dataclass(frozen=True)
class Standing:
    """The errors are RMSE in the target's unit, under `stress`, and None until there is enough to score."""

    network_serves: bool
    habit_error: float | None = None
    network_error: float | None = None
    scored_hours: int = 0

    @property
    def serving(self) -> str:
        return "network" if self.network_serves else "habit"


def midnights(history: History, rows: Integers) -> Integers:
    """Return the first row of the local day that each row is in."""
    days = local_time(history.start + HOUR * (rows[:, None] - np.arange(26)), history.time_zone).day
    first: Integers = rows + 1 - (days == days[:, :1]).sum(axis=1)
    return first


def scored_rows(history: History, midnight: int, since: int, hours: int) -> Integers:
    """Return the origins from the time `since` on whose forecasts of `hours` owe nothing to the new day."""
    rows = np.arange(max(midnight - 24 * SCORED_DAYS, 1), midnight - hours - _WEATHER_BEYOND + 1)
    times = history.start + HOUR * rows
    scored: Integers = rows[(times >= since) & (times // HOUR % _EVERY == 0)]
    return scored


def judge(history: History, target: str, rows: Integers, habit: Floats, network: Floats | None) -> Standing:
    """Score the expected values from `rows`. A network has won in training, so it serves until a verdict."""
    hours = rows[:, None] + np.arange(SCORED_HOURS)
    truth = np.append(history.series[target].values, np.nan).take(hours, mode="clip")
    known = np.isfinite(truth + habit)
    if (count := len(np.unique(hours[known]))) < LEAST_HOURS:
        return Standing(network is not None, scored_hours=count)

    def error(expected: Floats) -> float:
        squares = stress(history.series[target].kind) * (expected - truth) ** 2
        return float(np.sqrt(np.mean(squares[known])))

    if network is None:
        return Standing(False, error(habit), None, count)
    return Standing(error(network) < error(habit), error(habit), error(network), count)
