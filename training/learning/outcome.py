"""What training found for one target, in plain values for the model file, the table and the report."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from hearthwise.core.arrays import Floats, Integers
from hearthwise.core.forecast.bands import Bands
from hearthwise.core.forecast.model_file import TargetModel

from .relevance import Entry

if TYPE_CHECKING:  # these import JAX
    from .features import LearnedFeatures
    from .selection import Selection

HABIT, NETWORK = "Habit model", "Network"


@dataclass(frozen=True)
class Score:
    rmse: float
    next_hour_rmse: float
    next_hour_percentage: float | None  # the second paper's error


@dataclass(frozen=True)
class Evaluation:
    """How forecasts did in the test period, which played no part in any choice."""

    scores: dict[str, Score]  # by forecaster
    coverage: float  # of the interval of whichever serves
    times: Integers  # of a run of day-ahead forecasts, for the picture
    truth: Floats
    forecast: Bands


@dataclass(frozen=True)
class Findings:
    """What the searches went through."""

    description: str
    features: tuple[str, ...]
    validation: dict[str, float]  # the RMSE of HABIT and of NETWORK
    trust: float
    learned: LearnedFeatures | None
    selection: Selection
    steps: int


@dataclass(frozen=True)
class Outcome:
    target: str
    model: TargetModel
    known_hours: int
    log: list[Entry] = field(default_factory=list)
    evaluation: Evaluation | None = None
    findings: Findings | None = None
    advice: str = ""
