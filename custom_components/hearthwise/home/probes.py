"""How entities' states become a journal channel. Live states and recorded ones take the same path."""

import math
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from statistics import fmean
from typing import Literal

import numpy as np
from homeassistant.core import State

from ..core.arrays import Floats, Integers
from ..core.history.grid import closing_by_step, mean_by_step


@dataclass(frozen=True)
class Probe:
    """One channel's recipe."""

    channel: str
    entity_ids: Sequence[str]
    read: Callable[[State], float]  # NaN where unknown; it also runs in the recorder's thread
    combine: Callable[[list[float]], float] = fmean  # over the entities that are known
    closing: bool = False  # keep the value as the step ended, rather than its mean
    # For a single sensor: which of its statistics may stand in for its states.
    statistics: Literal["none", "short_term", "all"] = "none"


class Trace:
    """A probe's readings, until they are put on the grid."""

    def __init__(self, probe: Probe) -> None:
        self.probe = probe
        self._latest: dict[str, float] = {}
        self._times: list[float] = []
        self._values: list[float] = []

    @property
    def value(self) -> float:
        return self._values[-1] if self._values else math.nan

    def add(self, time: float, entity_id: str, state: State | None) -> None:
        self._latest[entity_id] = math.nan if state is None else self.probe.read(state)
        known = [value for value in self._latest.values() if not math.isnan(value)]
        value = self.probe.combine(known) if known else math.nan
        if value != self.value:
            # The system clock may be set back.
            self._times.append(max(time, self._times[-1]) if self._times else time)
            self._values.append(value)

    def take(self, edges: Integers) -> Floats:
        """Return a value for each step, and forget the readings that only those steps needed."""
        if len(self._times) == 1 and self._times[0] <= edges[0]:
            return np.full(len(edges) - 1, self.value)
        times, values = np.array(self._times), np.array(self._values)
        done = max(int(np.searchsorted(times, edges[-1], side="right")) - 1, 0)
        del self._times[:done], self._values[:done]
        return (closing_by_step if self.probe.closing else mean_by_step)(times, values, edges)


def by_entity(traces: Iterable[Trace]) -> dict[str, list[Trace]]:
    """Return the traces that read each entity."""
    readers: dict[str, list[Trace]] = {}
    for trace in traces:
        for entity_id in trace.probe.entity_ids:
            readers.setdefault(entity_id, []).append(trace)
    return readers
