"""What networks learn from: the habit model's past forecasts beside what then happened."""

from collections.abc import Collection, Iterable
from dataclasses import dataclass, replace

import numpy as np

from hearthwise.core.arrays import Booleans, Floats, Integers
from hearthwise.core.forecast.bands import Bands
from hearthwise.core.forecast.habit import habit_forecasts
from hearthwise.core.forecast.network_inputs import HOURS, INPUT, Feature, NetworkInputs
from hearthwise.core.forecast.scoring import stress
from hearthwise.core.history.clock import HOUR
from hearthwise.core.history.series import History, Kind

from .measures import interval_scores, rmse

WARM_UP_HOURS = 7 * 24
"""The habit model's first week says little about its later errors."""
LEAST_HOURS = 28 * 24
"""With less, the validation period is too short to tell a better network from a lucky one."""
FLAWLESS = 1e-3
"""An RMSE that leaves nothing to learn."""

_MOST_ORIGINS = 4500
_TRAINING_SHARE, _VALIDATION_SHARE = 0.65, 0.25
_COLUMN_BLOCK = 64  # inputs are padded to this, so that most targets share their compiled code


@dataclass(frozen=True)
class Period:
    """Forecasts from many origins. Arrays start with (origins, HOURS)."""

    rows: Integers
    inputs: Floats
    habit: Floats  # value, low and high on the last axis
    truth: Floats  # NaN where it is unknown, or belongs to a later period
    unit: Floats  # (origins, 1, 1)

    def __len__(self) -> int:
        return len(self.rows)

    def __getitem__(self, chosen: slice | Integers | Booleans) -> "Period":
        return Period(*(array[chosen] for array in vars(self).values()))

    @property
    def hours(self) -> Integers:
        """The history row of each forecast hour."""
        return self.rows[:, None] + np.arange(HOURS)

    def between(self, first: int, stop: int) -> "Period":
        part = self[slice(*np.searchsorted(self.rows, [first, stop]))]
        return replace(part, truth=np.where(part.hours < stop, part.truth, np.nan))

    def by_day(self, amounts: Floats) -> Floats:
        """Sum (series, origins, HOURS) to (series, days). Forecasts overlap, so evidence counts in days."""
        known = np.isfinite(self.truth)
        days = np.unique(self.hours[known] // 24, return_inverse=True)[1]
        return np.array([np.bincount(days, one[known]) for one in amounts])

    def without(self, ranges: Iterable[tuple[int, int]]) -> "Period":
        """Return the period with its truth unknown in these ranges of rows."""
        truth, hours = self.truth.copy(), self.hours
        for first, stop in ranges:
            truth[(first <= hours) & (hours < stop)] = np.nan
        return replace(self, truth=truth)

    def thinned(self, most: int) -> "Period":
        """Return at most so many origins. Forecasts from neighbouring hours are nearly the same lesson."""
        return self[_spread(len(self), most)]


@dataclass(frozen=True)
class Examples:
    """One target's examples, in three consecutive periods."""

    recipe: NetworkInputs
    kind: Kind
    everything: Period
    bounds: tuple[int, int, int, int]  # the rows at which the periods start, and the end
    start: int  # the time of row 0
    time_zone: str

    def __sizeof__(self) -> int:
        # joblib sends a large argument to a Dask cluster once for all trials, under a new key. Its `scatter`
        # option reuses one key instead, so the release of the last copy can cancel the next trials.
        return self.everything.inputs.nbytes

    @property
    def end(self) -> int:
        return self.start + HOUR * self.bounds[-1]

    @property
    def training(self) -> Period:
        return self.everything.between(*self.bounds[0:2])

    @property
    def validation(self) -> Period:
        return self.everything.between(*self.bounds[1:3])

    @property
    def test(self) -> Period:
        return self.everything.between(*self.bounds[2:4])

    @property
    def width(self) -> int:
        return int(self.everything.inputs.shape[-1])

    def columns(self, features: Collection[str]) -> Booleans:
        """Return which input columns a network with these features reads."""
        read = np.arange(self.width) < self.recipe.width
        for name, span in self.recipe.spans.items():
            read[span] = name in features
        return read

    def forecasts(self, period: Period, outputs: Floats | float = 0.0) -> Bands:
        """Return the forecasts that networks' outputs stand for; with none, the habit model's."""
        return Bands(*np.moveaxis(period.habit + outputs * period.unit, -1, 0)).within(self.kind)

    def squared_errors(self, period: Period, outputs: Floats) -> Floats:
        """Like all the measures here, these stress the hours ahead as Home Assistant's scoring does."""
        misses = self.forecasts(period, outputs).value - period.truth
        squares: Floats = stress(self.kind) * np.square(misses, dtype=float)
        return squares

    def error(self, period: Period, outputs: Floats | float = 0.0) -> Floats:
        return rmse(self.forecasts(period, outputs).value, period.truth, stress(self.kind))

    def interval_score(self, period: Period, outputs: Floats | float = 0.0) -> Floats:
        bands = self.forecasts(period, outputs)
        scores = stress(self.kind) * interval_scores(bands.low, bands.high, period.truth)
        mean: Floats = np.nanmean(scores, axis=(-2, -1))
        return mean

    def loss(self, period: Period, outputs: Floats | float = 0.0) -> Floats:
        """One figure for the value and the interval. The interval score is usually three times the RMSE."""
        return self.error(period, outputs) + self.interval_score(period, outputs) / 3


@dataclass(frozen=True)
class Hindcast:
    """The habit model's forecasts of a target from the hours at which it was known."""

    history: History
    target: str
    rows: Integers
    habit: Bands
    truth: Floats
    bounds: tuple[int, int, int, int]

    @classmethod
    def of(cls, history: History, target: str, *, test_only: bool = False) -> "Hindcast":
        values = history.series[target].values
        known = np.flatnonzero(np.isfinite(values))[WARM_UP_HOURS:]
        first, second = (
            int(len(known) * share) for share in (_TRAINING_SHARE, _TRAINING_SHARE + _VALIDATION_SHARE)
        )
        bounds = int(known[0]), int(known[first]), int(known[second]), int(known[-1]) + 1
        rows = known[_spread(len(known), _MOST_ORIGINS)]
        if test_only:
            rows = rows[rows >= bounds[2]]
        truth = np.append(values, np.full(HOURS, np.nan))[rows[:, None] + np.arange(HOURS)]
        habit = habit_forecasts(history, target, rows, HOURS)
        made = np.isfinite(habit.value).all(axis=1)  # there is none just after a gap of many weeks
        return cls(
            history,
            target,
            rows[made],
            Bands(habit.value[made], habit.low[made], habit.high[made]),
            truth[made],
            bounds,
        )

    @property
    def training_errors(self) -> Floats:
        """Truth less forecast, for the origins whose forecasts end inside the training period."""
        errors: Floats = (self.truth - self.habit.value)[self.rows + HOURS <= self.bounds[1]]
        return errors

    @property
    def typical_error(self) -> float:
        return float(np.sqrt(np.nanmean(self.training_errors**2))) if len(self.training_errors) else 0.0

    def examples(self, features: tuple[Feature, ...]) -> Examples:
        recipe = NetworkInputs(max(self.typical_error, FLAWLESS), features)
        inputs = np.zeros(
            (len(self.rows), HOURS, -(-recipe.width // _COLUMN_BLOCK) * _COLUMN_BLOCK), np.float32
        )
        inputs[..., : recipe.width] = recipe.feeds(self.history, self.target, self.rows, self.habit)[INPUT]
        habit = np.stack([self.habit.value, self.habit.low, self.habit.high], axis=-1)
        arrays = (
            array.astype(np.float32) for array in (habit, self.truth, recipe.unit(self.habit)[..., None])
        )
        kind = self.history.series[self.target].kind
        return Examples(
            recipe,
            kind,
            Period(self.rows, inputs, *arrays),
            self.bounds,
            self.history.start,
            self.history.time_zone,
        )


def _spread(count: int, most: int) -> Integers:
    """Return sorted indices that cover the range evenly, and fall into step with no daily rhythm."""
    if count <= most:
        return np.arange(count)
    golden = np.arange(most) * (np.sqrt(5) - 1) / 2 % 1
    return np.unique(((np.arange(most) + golden) * count / most).astype(int))
