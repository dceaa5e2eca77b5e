"""One quantity through time, in our units, before it is put into hours."""

from dataclasses import dataclass, replace

import numpy as np

from hearthwise.core.arrays import Booleans, Floats, Integers
from hearthwise.core.history.clock import HOUR
from hearthwise.core.history.grid import closing_by_step, mean_by_step


@dataclass(frozen=True)
class Track:
    """Values that each stand from a start to an end, in order, all known. Energy is held as kW."""

    name: str
    role: str
    starts: Floats
    ends: Floats
    values: Floats
    unit: str = ""  # as the file has it
    form: str = ""  # how the file gives energy
    step: float | None = None  # None where the readings are irregular
    holds: float = 0.0  # how long after its start the last value may be taken to stand
    unplaced: float = 0.0  # kWh that a meter counted during gaps, which belong to no one hour
    stated: bool = False  # the role comes from an option or from Home Assistant, not from the name
    assumption: str = ""  # to tell the user, if the track is used
    doubt: str = ""  # why it can't be used without an option

    def only(self, kept: Booleans | Integers) -> "Track":
        return replace(self, starts=self.starts[kept], ends=self.ends[kept], values=self.values[kept])

    def held(self, until: float) -> "Track":
        if not len(self.values):
            return self
        end = min(until, self.starts[-1] + self.holds)
        return self if end <= self.ends[-1] else replace(self, ends=np.append(self.ends[:-1], end))

    def total(self, since: float = -np.inf, until: float = np.inf) -> float:
        seconds = np.clip(self.ends, since, until) - np.clip(self.starts, since, until)
        return float((self.values * seconds).sum()) / HOUR + self.unplaced

    def mean(self, edges: Floats) -> Floats:
        # Running sums leave dust, which would turn "always on" into 0.9999999.
        return np.round(mean_by_step(*self._readings(self.values), edges), 6) + 0.0

    def closing(self, edges: Floats) -> Floats:
        return closing_by_step(*self._readings(self.values), edges)

    def coverage(self, edges: Floats) -> Floats:
        """Return the share of each step in which the value is known."""
        times, known = self._readings(np.ones(len(self.values)))
        return mean_by_step(np.append(edges[0] - 1, times), np.append(0, np.nan_to_num(known)), edges)

    def continued_by(self, other: "Track") -> "Track":
        """Add the other's values for the times that this one doesn't cover."""
        before = np.searchsorted(self.starts, other.starts, side="right") - 1
        begins = np.maximum(other.starts, np.append(self.ends, -np.inf)[before])
        new = (begins < other.ends) | (begins == other.starts)
        starts = np.append(self.starts, begins[new])
        order = np.argsort(starts, kind="stable")
        starts, ends = starts[order], np.append(self.ends, other.ends[new])[order]
        return replace(
            self,
            starts=starts,
            ends=np.minimum(ends, np.append(starts[1:], np.inf)),
            values=np.append(self.values, other.values[new])[order],
            holds=other.holds if other.ends[-1] > self.ends[-1] else self.holds,
            unplaced=self.unplaced + (other.unplaced if new.mean() > 0.5 else 0),
            doubt=self.doubt or other.doubt,
        )

    def _readings(self, values: Floats) -> tuple[Floats, Floats]:
        gaps = np.flatnonzero(self.ends < np.append(self.starts[1:], np.inf))
        return np.insert(self.starts, gaps + 1, self.ends[gaps]), np.insert(values, gaps + 1, np.nan)
