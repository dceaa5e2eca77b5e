"""Train several targets side by side, with progress bars."""

import os
from collections.abc import Iterator, Mapping, Sequence
from concurrent.futures import CancelledError
from contextlib import contextmanager
from pathlib import Path

import joblib
from platformdirs import user_cache_path
from rich.console import Console
from rich.progress import BarColumn, Progress, TextColumn, TimeElapsedColumn

from ..errors import UserError
from .outcome import Outcome
from .relevance import Entry
from .target import STAGES, Job, train_target

_MOST_AT_ONCE = 4  # targets; a year of one takes some 200 MB
_CONNECT_SECONDS = 10


def train_targets(
    job: Job, targets: Sequence[str], logs: Mapping[str, list[Entry]], console: Console
) -> list[Outcome]:
    columns = (
        TextColumn("{task.description}", markup=False),
        BarColumn(),
        TextColumn("{task.fields[stage]}"),
        TimeElapsedColumn(),
    )
    with Progress(*columns, console=console, transient=True) as progress:
        whole = progress.add_task("All targets", total=len(targets), stage="", visible=len(targets) > 1)

        def train(target: str) -> Outcome:
            bar = progress.add_task(target, total=len(STAGES), stage="")

            def announce(stage: str) -> None:
                progress.update(bar, completed=STAGES.index(stage), stage=stage)
                if not console.is_terminal:
                    console.print(f"{target}: {stage}", markup=False, highlight=False)

            outcome = train_target(job, target, logs.get(target, ()), announce)
            progress.remove_task(bar)
            progress.advance(whole)
            return outcome

        parallel = joblib.Parallel(min(joblib.cpu_count(), _MOST_AT_ONCE, len(targets)), backend="threading")
        outcomes: list[Outcome] = parallel(joblib.delayed(train)(target) for target in targets)
    return outcomes


@contextmanager
def checkpoints(model: Path) -> Iterator[Path]:
    """Yield a folder beside the model for finished trials. It outlives the run only if that is cut short."""
    folder = model.with_name(f"{model.name}.trials")
    folder.mkdir(exist_ok=True)
    try:
        yield folder
        for trial in folder.glob("*.npz"):
            trial.unlink()
    finally:
        if not any(folder.iterdir()):
            folder.rmdir()


@contextmanager
def trial_backend(scheduler: str | None) -> Iterator[str]:
    """Yield the name of the joblib backend that runs trials."""
    if scheduler is None:
        yield "threading"
        return
    try:
        from distributed import Client, KilledWorker
        from distributed.comm.addressing import normalize_address, resolve_address
        from distributed.comm.core import CommClosedError
    except ImportError as error:
        raise UserError("--scheduler needs Dask. Install Hearthwise with its 'dask' extra.") from error
    try:
        # A client starts its thread before it reads the address, and leaves it running if that is wrong.
        resolve_address(normalize_address(scheduler))
        client = Client(scheduler, timeout=_CONNECT_SECONDS)  # type: ignore[no-untyped-call]
    except (OSError, ValueError) as error:
        raise UserError(f"No Dask scheduler answers at {scheduler}: {error}") from error
    with client:
        try:
            yield "dask"
        except (CancelledError, CommClosedError, KilledWorker) as error:
            raise UserError(
                f"The Dask cluster at {scheduler} lost a trial. Run the same command again to resume."
            ) from error


def keep_compiled_code() -> None:
    """Have JAX reuse what earlier runs compiled. It reads these settings when it is imported."""
    os.environ.setdefault("JAX_COMPILATION_CACHE_DIR", str(user_cache_path("hearthwise") / "jax"))
    os.environ.setdefault("JAX_PERSISTENT_CACHE_MIN_COMPILE_TIME_SECS", "0")
