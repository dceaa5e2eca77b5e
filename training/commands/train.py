"""`hearthwise train`."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from ..errors import UserError
from ..learning.effort import Effort
from ..options import ReadOptions, Sources

if TYPE_CHECKING:
    from hearthwise.core.history.series import History


def train(
    sources: Sources,
    options: ReadOptions,
    out: Annotated[
        Path,
        typer.Option(
            metavar="MODEL", dir_okay=False, help="The model file. Training continues from one that exists."
        ),
    ] = Path("home.hearthwise"),
    target: Annotated[
        list[str] | None,
        typer.Option(metavar="ENTITY", help="What to forecast; by default, every target found."),
    ] = None,
    effort: Annotated[
        Effort,
        typer.Option(help="none: only the habit model. quick: one LSTM. paper: the papers' full searches."),
    ] = Effort.NORMAL,
    report: Annotated[
        Path | None, typer.Option(metavar="HTML", dir_okay=False, help="The report; by default, MODEL.html.")
    ] = None,
    install: Annotated[
        bool,
        typer.Option("--install", help="Upload the model to the Home Assistant that the history came from."),
    ] = False,
    seed: Annotated[int, typer.Option(min=0, help="The same seed and history give the same model.")] = 0,
    scheduler: Annotated[
        str | None, typer.Option(metavar="ADDRESS", help="Send the trials to this Dask scheduler.")
    ] = None,
) -> None:
    """Learn a home's forecasts from its history, and write them to a model file."""
    from rich.console import Console

    from hearthwise.core.forecast.model_file import Model, ModelError, write_model

    from ..learning.previous import earlier_logs, learning_section
    from ..learning.run import checkpoints, keep_compiled_code, train_targets, trial_backend
    from ..learning.target import Job
    from ..readers import read_history
    from ..report.page import report_page
    from ..report.summary import print_summary

    report = report or out.with_name(f"{out.name}.html")
    _check_destinations(sources, out, report)
    address = _home_assistant(sources) if install else None
    logs = earlier_logs(out)
    history = read_history(sources, options)
    targets = _targets(history, target)

    keep_compiled_code()
    console = Console()
    with trial_backend(scheduler) as backend, checkpoints(out) as folder:
        outcomes = train_targets(
            Job(history, effort, seed, backend, folder), targets, logs, Console(stderr=True)
        )
        models = {outcome.target: outcome.model for outcome in outcomes}
        try:
            write_model(Model(history.time_zone, models, learning_section(outcomes, logs)), out)
        except ModelError as error:
            raise UserError(
                f"Home Assistant would refuse this model, so it was not written: {error.detail}."
            ) from error
    print_summary(outcomes, console)
    report.write_text(report_page(outcomes, history.time_zone, effort), encoding="utf-8")
    typer.echo(f"Wrote {out} ({out.stat().st_size / 1000:.1f} kB) and {report}.")
    if address:
        from ..remote import upload_model

        upload_model(address, out.read_bytes())
        typer.echo("Home Assistant now uses the new model.")


def _check_destinations(sources: list[str], out: Path, report: Path) -> None:
    """Fail now rather than after minutes of training."""
    taken = {Path(source).resolve() for source in sources}
    for option, path in (("--out", out), ("--report", report)):
        if not path.parent.is_dir():
            raise UserError(f"The folder {path.parent} doesn't exist. Create it, or choose another {option}.")
        if path.resolve() in taken:
            raise UserError(f"{option} would overwrite {path}. Choose another name.")
        taken.add(path.resolve())


def _home_assistant(sources: list[str]) -> str:
    from ..remote import is_address

    addresses = [source for source in sources if is_address(source)]
    if len(addresses) != 1:
        raise UserError("--install needs the address of one running Home Assistant among the sources.")
    return addresses[0]


def _targets(history: History, wanted: list[str] | None) -> list[str]:
    import numpy as np

    found = [name for name in history.targets if np.isfinite(history.series[name].values).any()]
    if not found:
        raise UserError(
            "The history has nothing to forecast: no energy use, thermostat, humidifier, light, presence "
            "or alarm. `hearthwise inspect` shows what was read."
        )
    for name in wanted or ():
        if name not in found:
            raise UserError(
                f"The history has no values of a target named {name!r}. It has: {', '.join(found)}."
            )
    return list(dict.fromkeys(wanted or found))
