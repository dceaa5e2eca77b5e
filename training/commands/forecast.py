"""`hearthwise forecast`: print what Home Assistant would forecast from a model and a history."""

import csv
import sys
from datetime import datetime
from pathlib import Path
from typing import Annotated
from zoneinfo import ZoneInfo

import numpy as np
import typer

from hearthwise.core.forecast.forecaster import MAX_HOURS, Forecast, Forecaster, NoHistoryError
from hearthwise.core.forecast.model_file import Model, ModelError, read_model
from hearthwise.core.history.clock import DAY, HOUR
from hearthwise.core.history.series import ENERGY, WEATHER, History

from ..errors import UserError, printable
from ..options import ReadOptions, Sources

_YEARS = range(1971, 3000)


def forecast(
    model_path: Annotated[
        Path, typer.Argument(metavar="MODEL", help="A file that `train` wrote.", show_default=False)
    ],
    sources: Sources,
    options: ReadOptions,
    target: Annotated[str, typer.Option(metavar="ENTITY", help="What to forecast.")] = ENERGY,
    at: Annotated[
        list[str] | None,
        typer.Option(
            metavar="TIME",
            help="The hour to forecast from, such as 2027-01-31T06:00, in the home's time zone unless it has "
            "an offset. Repeat it for more forecasts.",
            show_default="the end of the history",
        ),
    ] = None,
    hours: Annotated[int, typer.Option(min=1, max=MAX_HOURS, help="How far ahead.")] = 24,
) -> None:
    """Print hourly forecasts as CSV: the expected value, and the bounds of an 80% interval."""
    from ..readers import read_history
    from ..readers.zones import check_zone

    try:
        model = read_model(model_path)
    except ModelError as error:
        raise UserError(f"{model_path}: {error}.") from error
    # The files may turn out to be from another zone, in which the same local time is up to a day later.
    zone = ZoneInfo(check_zone(options.time_zone or model.time_zone))
    until = max((_instant(text, zone) + DAY for text in at or []), default=None)
    history = read_history(sources, options, until=until, default_zone=model.time_zone)
    zone = ZoneInfo(history.time_zone)
    origins = [_instant(text, zone) for text in at or []]
    _check_target(history, model, target)
    for text, origin in zip(at or [], origins, strict=True):
        if late := (origin - history.start) % HOUR:
            edge = _text(origin - late, zone)
            raise UserError(f"--at {text} is not the start of one of the history's hours. Try --at {edge}.")
    try:
        forecasts = Forecaster(model).forecasts(history, target, origins or [_end(history, target)], hours)
    except NoHistoryError as error:
        raise UserError(
            f"The history has no values of {target} in the weeks before {_text(error.origin, zone)}. "
            "`hearthwise inspect` shows the period that it covers."
        ) from error
    _print(forecasts, zone)


def _instant(text: str, zone: ZoneInfo) -> float:
    try:
        time = datetime.fromisoformat(text.strip())
    except ValueError as error:
        raise UserError(f"--at {text} is not a time. Write it like 2027-01-31T06:00.") from error
    if time.year not in _YEARS:
        raise UserError(f"--at {text} is not between the years {_YEARS[0]} and {_YEARS[-1]}.")
    if time.tzinfo is None:
        time = time.replace(tzinfo=zone)
        if time.utcoffset() != time.replace(fold=1).utcoffset():
            raise UserError(f"The clocks change at {text} in {zone}. Add an offset: --at {time.isoformat()}.")
    return time.timestamp()


def _check_target(history: History, model: Model, target: str) -> None:
    if target not in history.targets:
        found = f"Choose one with --target: {', '.join(history.targets)}." if history.targets else ""
        raise UserError(f"The history has no {target} to forecast. {found}".strip())
    trained = model.targets.get(target)
    if trained is None:
        _warn(f"The model was not trained on {target}, so the habit model forecasts it.")
    elif trained.inputs and (absent := set(trained.inputs.series) - history.series.keys() - set(WEATHER)):
        _warn(f"The network reads {', '.join(sorted(absent))}, which the history lacks.")


def _warn(text: str) -> None:
    print(printable(text), file=sys.stderr)


def _end(history: History, target: str) -> int:
    """Return the end of the target's last known hour. Weather may run on past it."""
    known = np.flatnonzero(np.isfinite(history.series[target].values))
    return history.start + HOUR * (int(known[-1]) + 1 if len(known) else len(history))


def _print(forecasts: list[Forecast], zone: ZoneInfo) -> None:
    table = csv.writer(sys.stdout, lineterminator="\n")
    table.writerow(["origin", "time", "value", "low", "high"])
    for one in forecasts:
        origin = _text(one.start, zone)
        for time, *numbers in zip(one.times.tolist(), one.value, one.low, one.high, strict=True):
            table.writerow([origin, _text(time, zone), *(f"{number:z.4f}" for number in numbers)])


def _text(time: float, zone: ZoneInfo) -> str:
    return datetime.fromtimestamp(time, zone).isoformat()
