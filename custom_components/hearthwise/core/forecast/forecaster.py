"""The forecasts that both Home Assistant and the `forecast` command give."""

from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np

from ..arrays import Floats, Integers
from ..history.clock import HOUR
from ..history.series import History, Kind
from .bands import Bands
from .digest import digest
from .errors import NoHistoryError
from .habit import LOOKBACK_DAYS, MAX_HOURS, Fits, habit_forecasts
from .model_file import Model, TargetModel
from .scoring import SCORED_DAYS, SCORED_HOURS, Standing, judge, midnights, scored_rows

__all__ = ["HISTORY_DAYS", "MAX_HOURS", "Forecast", "Forecaster", "NoHistoryError", "Standing"]

HISTORY_DAYS = LOOKBACK_DAYS + SCORED_DAYS + 2
"""Nothing older than this changes a forecast."""


@dataclass(frozen=True)
class Forecast:
    """The expected value and the bounds of an 80% interval, for each hour from `start`."""

    start: int
    value: Floats
    low: Floats
    high: Floats

    @property
    def times(self) -> Integers:
        """The start of each hour."""
        return self.start + HOUR * np.arange(len(self.value))


@dataclass
class _Memory:
    """What is worth keeping for one target. Each item is filed under a digest of all that it came from."""

    fits: Fits = field(default_factory=dict)
    standings: dict[int, Standing] = field(default_factory=dict)


class Forecaster:
    """Every result depends only on the model and on the history before the origin, and the weather after it.

    Keep one for as long as the model stays: it remembers each day's fit and verdict. Calls take from a
    millisecond to a good part of a second, so they belong in a worker thread, one at a time.
    """

    def __init__(self, model: Model | None = None) -> None:
        self.model = model
        self._memories: dict[str, _Memory] = {}

    def with_model(self, model: Model | None) -> "Forecaster":
        """Return a forecaster for another model, which needn't fit the habits again."""
        successor = Forecaster(model)
        successor._memories = {name: _Memory(dict(memory.fits)) for name, memory in self._memories.items()}
        return successor

    def forecast(self, history: History, target: str, origin: float, hours: int = 24) -> Forecast:
        """Forecast from `origin`, an hour's edge. Raises NoHistoryError if nothing is known before it."""
        return self.forecasts(history, target, [origin], hours)[0]

    def forecasts(
        self, history: History, target: str, origins: Sequence[float], hours: int = 24
    ) -> list[Forecast]:
        """Return what `forecast` would for each origin, in much less time."""
        if not 1 <= hours <= MAX_HOURS:
            raise ValueError(f"A forecast covers 1 to {MAX_HOURS} hours, not {hours}")
        rows = _rows(history, target, origins)
        if not len(rows):
            return []
        trained = self._trained(history, target)
        habit = self._habit(history, target, rows, max(hours, _reach(trained)))
        if (unknown := np.isnan(habit.value[:, 0])).any():
            raise NoHistoryError(target, origins[int(unknown.argmax())])
        bands = np.stack([habit.value, habit.low, habit.high])
        if trained:
            chosen = np.flatnonzero([one.network_serves for one in self._standings(history, target, rows)])
            if len(chosen):
                network = _corrected(trained, history, target, rows[chosen], Bands(*bands[:, chosen]))
                bands[:, chosen, : network.value.shape[1]] = network.value, network.low, network.high
        return [Forecast(int(origin), *bands[:, index, :hours]) for index, origin in enumerate(origins)]

    def standing(self, history: History, target: str, origin: float) -> Standing:
        """Say which model serves at `origin`, and how each has done. It changes only at midnight.

        Scoring takes several times as long as a day's fit, so without a network only energy is scored.
        """
        rows = _rows(history, target, [origin])
        if history.series[target].kind is not Kind.ENERGY and not self._trained(history, target):
            return Standing(network_serves=False)
        return self._standings(history, target, rows)[0]

    def _trained(self, history: History, target: str) -> TargetModel | None:
        trained = self.model.targets.get(target) if self.model else None
        return (
            trained if trained and trained.network and trained.kind is history.series[target].kind else None
        )

    def _memory(self, target: str) -> _Memory:
        return self._memories.setdefault(target, _Memory())

    def _habit(self, history: History, target: str, rows: Integers, hours: int) -> Bands:
        return habit_forecasts(history, target, rows, hours, self._memory(target).fits)

    def _standings(self, history: History, target: str, rows: Integers) -> list[Standing]:
        trained, memory = self._trained(history, target), self._memory(target)
        starts = midnights(history, rows).tolist()
        keys = {midnight: _evidence(history, target, trained, midnight) for midnight in set(starts)}
        standings = {key: memory.standings[key] for key in keys.values() if key in memory.standings}
        if missing := [midnight for midnight, key in keys.items() if key not in standings]:
            judged = self._judge(history, target, missing)
            standings |= {
                keys[midnight]: standing for midnight, standing in zip(missing, judged, strict=True)
            }
        memory.standings = standings
        return [standings[keys[midnight]] for midnight in starts]

    def _judge(self, history: History, target: str, days: list[int]) -> list[Standing]:
        """Return the standing at each midnight. Their weeks overlap, so each origin is forecast once."""
        trained = self._trained(history, target)
        since, reach = trained.trained_until if trained else 0, max(_reach(trained), SCORED_HOURS)
        scored = [scored_rows(history, midnight, since, reach) for midnight in days]
        if not len(rows := np.unique(np.concatenate(scored))):
            return [Standing(trained is not None)] * len(days)
        habit = self._habit(history, target, rows, reach)
        network = _corrected(trained, history, target, rows, habit) if trained else None
        return [
            judge(
                history,
                target,
                rows[at],
                habit.value[at, :SCORED_HOURS],
                network.value[at, :SCORED_HOURS] if network else None,
            )
            for at in (np.searchsorted(rows, own) for own in scored)
        ]


def _rows(history: History, target: str, origins: Sequence[float]) -> Integers:
    if target not in history.series:
        raise NoHistoryError(target, min(origins, default=history.start))
    rows, rest = np.divmod(np.array(origins, float) - history.start, HOUR)
    if rest.any():
        raise ValueError("A forecast starts at the edge of one of the history's hours")
    return np.array(rows, int)


def _reach(trained: TargetModel | None) -> int:
    return trained.inputs.hours if trained and trained.inputs else 0


def _corrected(trained: TargetModel, history: History, target: str, rows: Integers, habit: Bands) -> Bands:
    """Return the network's forecast, and the habit model's wherever the network's is not a number."""
    assert trained.network is not None
    assert trained.inputs is not None
    habit = habit.first(trained.inputs.hours)
    with np.errstate(all="ignore"):
        output = trained.network.run(trained.inputs.feeds(history, target, rows, habit))
        ours = trained.inputs.apply(output, history, target, rows, habit)
    bands = np.stack([ours.value, ours.low, ours.high])
    sound = np.where(np.isfinite(bands).all(axis=0), bands, [habit.value, habit.low, habit.high])
    return Bands(*sound).within(trained.kind)


def _evidence(history: History, target: str, trained: TargetModel | None, midnight: int) -> int:
    """Return a digest of all that the standing at a midnight depends on."""
    names = {target, "temperature", *(trained.inputs.series if trained and trained.inputs else ())}
    past = slice(max(midnight - 24 * HISTORY_DAYS, 0), max(midnight, 0))
    read = [history.series[name] for name in sorted(names) if name in history.series]
    arrays = [array[past] for one in read for array in (one.values, one.closing) if array is not None]
    where = (history.start + HOUR * midnight, history.start + HOUR * past.start, history.time_zone)
    return hash((*where, history.series[target].kind, digest(*arrays)))
