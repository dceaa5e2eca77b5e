"""Train one target, from its history to its part of the model file."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from hearthwise.core.forecast.model_file import TargetModel
from hearthwise.core.history.clock import HOUR
from hearthwise.core.history.series import History

from ..networks.examples import FLAWLESS, LEAST_HOURS, WARM_UP_HOURS, Hindcast
from .candidates import candidate_features, weather_features
from .effort import BUDGETS, Effort
from .evaluation import evaluate
from .outcome import HABIT, NETWORK, Findings, Outcome
from .relevance import Entry

STAGES = ("habit model", "features", "networks", "validation", "export")

_LEAST_TO_SCORE = WARM_UP_HOURS + 3 * 24
_NOTHING_TO_LEARN = "It hardly ever departs from its habit, so a network has nothing to learn."


@dataclass(frozen=True)
class Job:
    """What all the targets of a run share."""

    history: History
    effort: Effort = Effort.NORMAL
    seed: int = 0
    backend: str = "threading"
    checkpoints: Path | None = None


def train_target(
    job: Job, target: str, log: Sequence[Entry] = (), announce: Callable[[str], None] = lambda stage: None
) -> Outcome:
    """`log` is the relevance history of earlier runs. `announce` hears of each of the STAGES as it starts."""
    announce("habit model")
    series = job.history.series[target]
    known = np.flatnonzero(np.isfinite(series.values))
    end = job.history.start + HOUR * (int(known[-1]) + 1)
    outcome = Outcome(target, TargetModel(series.kind, end), len(known), list(log))
    if not np.ptp(series.values[known]):
        return replace(outcome, advice=_NOTHING_TO_LEARN)
    if job.effort is not Effort.NONE and len(known) < LEAST_HOURS:
        outcome = replace(outcome, advice=_too_short(len(known)))
    if len(known) < _LEAST_TO_SCORE:
        return outcome
    habit_only = job.effort is Effort.NONE or len(known) < LEAST_HOURS
    hindcast = Hindcast.of(job.history, target, test_only=habit_only)
    if not habit_only:
        if hindcast.typical_error > FLAWLESS:
            return _with_networks(job, hindcast, outcome, announce)
        outcome = replace(outcome, advice=_NOTHING_TO_LEARN)
    return replace(outcome, evaluation=evaluate(hindcast.examples(()), series, None, network_serves=False))


def _with_networks(
    job: Job, hindcast: Hindcast, outcome: Outcome, announce: Callable[[str], None]
) -> Outcome:
    from ..networks.laboratory import Laboratory
    from .ensemble import build_ensemble, exported, refitted
    from .features import learn_features
    from .selection import select_network

    budget = BUDGETS[job.effort]
    examples = hindcast.examples(
        candidate_features(hindcast, budget.features) if budget.features else weather_features(hindcast)
    )
    lab = Laboratory(examples, job.seed, job.backend, job.checkpoints)

    announce("features")
    # What was learned from these very hours is not history: training twice on one file gives one model.
    earlier = [entry for entry in outcome.log if entry.time < examples.end]
    learned = learn_features(lab, budget, earlier) if budget.cycles and examples.recipe.features else None
    features = learned.kept if learned else examples.recipe.series

    announce("networks")
    selection = select_network(lab, features, budget)

    announce("validation")
    ensemble = build_ensemble(lab, features, selection, budget)
    period = examples.validation
    validation = {
        name: float(examples.error(period, outputs))
        for name, outputs in ((HABIT, 0.0), (NETWORK, ensemble.outputs(period)))
    }
    series = job.history.series[outcome.target]
    # Like the network that is stored, the one that is tested has learned up to its first forecast.
    tested = refitted(lab, ensemble, hidden=(examples.bounds[2:],))
    evaluation = evaluate(
        examples, series, tested.outputs(examples.test), network_serves=ensemble.beats_habit
    )

    announce("export")
    model, advice = outcome.model, "No network beat the habit model reliably, so that serves."
    if ensemble.beats_habit:
        network, inputs = exported(examples, refitted(lab, ensemble))
        model, advice = replace(model, network=network, inputs=inputs, description=ensemble.description), ""
    findings = Findings(
        ensemble.description, features, validation, float(ensemble.trust[0]), learned, selection, lab.steps
    )
    log = learned.log if learned else outcome.log
    return replace(outcome, model=model, log=log, evaluation=evaluation, findings=findings, advice=advice)


def _too_short(hours: int) -> str:
    missing = -(-(LEAST_HOURS - hours) // 24)
    return (
        f"A network needs {LEAST_HOURS // 24} days of history, and there are {hours / 24:.1f}. "
        f"The habit model serves and goes on learning. Train again in {missing} day{'s' * (missing > 1)}."
    )
