"""How much each feature matters at each hour of the week, and the history of that over cycles and runs."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Self

import numpy as np

from hearthwise.core.arrays import Floats

WEEK_SHAPE = (7, 24)
HOLIDAY = np.arange(7) >= 5
"""For each weekday. A history carries no calendar, so the holidays are the weekends."""
BONUS = 0.01
"""Added to the relevance of a feature whose removal raised the error."""

_STORED_UNIT = 1e-4


@dataclass(frozen=True)
class Entry:
    """One cycle's findings. Relevance is the share by which the error rises when a feature is shuffled."""

    time: int  # the end of the history that the cycle learned from
    relevance: Mapping[str, Floats]  # by weekday and local hour

    def with_bonus(self, feature: str) -> "Entry":
        return Entry(self.time, {feature: self.relevance[feature] + BONUS})

    def to_json(self) -> dict[str, Any]:
        stored = {
            name: np.rint(week / _STORED_UNIT).astype(int).tolist() for name, week in self.relevance.items()
        }
        return {"time": self.time, "relevance": stored}

    @classmethod
    def from_json(cls, data: Mapping[str, Any]) -> Self:
        weeks = {
            name: np.array(week, np.int32).reshape(WEEK_SHAPE) for name, week in data["relevance"].items()
        }
        return cls(int(data["time"]), {name: week * _STORED_UNIT for name, week in weeks.items()})


def weeks_of(log: Sequence[Entry], feature: str) -> Floats:
    """Return everything logged about a feature, oldest first: (entries, 7, 24)."""
    return np.array([entry.relevance[feature] for entry in log if feature in entry.relevance])


def newest(log: Sequence[Entry], most_weeks: int) -> Collection[Entry]:
    """Return the latest entries that together hold no more than so many tables."""
    sizes = np.cumsum([len(entry.relevance) for entry in reversed(log)])
    return log[len(log) - int((sizes <= most_weeks).sum()) :]
