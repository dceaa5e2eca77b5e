"""The HTML report: one file, with no scripts and nothing loaded from elsewhere."""

from collections.abc import Sequence
from datetime import datetime
from pathlib import Path
from zoneinfo import ZoneInfo

import numpy as np
from jinja2 import Environment, FileSystemLoader, StrictUndefined

from hearthwise.core.arrays import Floats

from ..learning.effort import Effort
from ..learning.outcome import HABIT, NETWORK, Evaluation, Findings, Outcome
from ..learning.relevance import HOLIDAY
from . import charts
from .summary import HEADINGS, summary_row, unit_of


def report_page(outcomes: Sequence[Outcome], time_zone: str, effort: Effort) -> str:
    zone = ZoneInfo(time_zone)
    environment = Environment(
        loader=FileSystemLoader(Path(__file__).parent),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    return environment.get_template("page.html").render(
        outcomes=outcomes,
        effort=effort,
        until=datetime.fromtimestamp(max(outcome.model.trained_until for outcome in outcomes), zone),
        headings=HEADINGS,
        summary_row=summary_row,
        unit_of=unit_of,
        frame=charts,
        forecast_chart=lambda evaluation: _forecast_chart(evaluation, zone),
        type_rows=_type_rows,
        structure_rows=_structure_rows,
        by_hour=_by_hour,
        HABIT=HABIT,
        NETWORK=NETWORK,
    )


def _forecast_chart(evaluation: Evaluation, zone: ZoneInfo) -> charts.LineChart:
    clocks = {time: datetime.fromtimestamp(time, zone) for time in evaluation.times.tolist()}
    midnights = [
        (time, f"{clock:%a} {clock.day} {clock:%b}") for time, clock in clocks.items() if not clock.hour
    ]
    forecast = evaluation.forecast
    lines = {"truth": evaluation.truth, "forecast": forecast.value}
    return charts.line_chart(evaluation.times, lines, (forecast.low, forecast.high), midnights)


def _type_rows(findings: Findings) -> tuple[list[charts.Dots], float]:
    errors = {str(cell): [one.error for one in seeds] for cell, seeds in findings.selection.types.items()}
    return charts.dot_rows(errors, findings.selection.habit_error)


def _structure_rows(findings: Findings) -> tuple[list[charts.Dots], float]:
    errors = {str(one.network.structure): [one.error] for one in findings.selection.structures}
    return charts.dot_rows(errors, findings.selection.habit_error)


def _by_hour(week: Floats) -> list[float]:
    """Return the relevance in each hour of the day, then on workdays and on holidays."""
    return [*np.mean(week, axis=0).tolist(), float(week[~HOLIDAY].mean()), float(week[HOLIDAY].mean())]
