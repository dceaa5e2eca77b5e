"""The closing table."""

from collections import defaultdict
from collections.abc import Sequence

from rich import box
from rich.console import Console
from rich.table import Column, Table
from rich.text import Text

from hearthwise.core.history.series import Kind

from ..learning.outcome import HABIT, NETWORK, Outcome

HEADINGS = ("Target", "Days", "Serves", "Habit error", "Network error", "Features")
_UNITS = {Kind.ENERGY: "kWh", Kind.WANTED_TEMPERATURE: "°C", Kind.WANTED_HUMIDITY: "%"}


def unit_of(kind: Kind) -> str:
    return _UNITS.get(kind, "")


def summary_row(outcome: Outcome) -> tuple[str, ...]:
    scores = outcome.evaluation.scores if outcome.evaluation else {}
    errors = (
        f"{scores[name].rmse:.3f} {unit_of(outcome.model.kind)}".strip() if name in scores else "–"
        for name in (HABIT, NETWORK)
    )
    features = ", ".join(outcome.model.inputs.series) if outcome.model.inputs else ""
    return (
        outcome.target,
        f"{outcome.known_hours / 24:.0f}",
        outcome.model.description or HABIT,
        *errors,
        features or "–",
    )


def print_summary(outcomes: Sequence[Outcome], console: Console) -> None:
    table = Table(
        Column(HEADINGS[0], overflow="fold"),
        *HEADINGS[1:-1],
        box=box.SIMPLE_HEAD,
        caption="Errors are the RMSE of day-ahead forecasts in the test period.",
        caption_justify="left",
    )
    targets_by_advice = defaultdict(list)
    for outcome in outcomes:
        *cells, features = summary_row(outcome)
        table.add_row(*map(Text, cells))
        if outcome.model.inputs and outcome.model.inputs.series:
            # As a column, they would squeeze the targets' names on a narrow terminal.
            targets_by_advice[f"its network reads {features}."].append(outcome.target)
        if outcome.advice:
            targets_by_advice[outcome.advice].append(outcome.target)
    console.print(table)
    for advice, targets in targets_by_advice.items():
        console.print(Text(f"{', '.join(targets)}: {advice}"))
