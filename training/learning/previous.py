"""The model file's `learning` section, from which the next run continues."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from hearthwise.core.forecast.model_file import ModelError, read_model

from ..errors import UserError
from .outcome import Outcome
from .relevance import Entry, newest

_VERSION = 1
# In tables of a week's relevance, each under 1 kB.
_MOST_FOR_A_TARGET, _MOST_IN_ALL = 128, 4000


def learning_section(outcomes: Sequence[Outcome], others: Mapping[str, list[Entry]]) -> dict[str, Any]:
    """`others` holds earlier logs. Those of targets that were left out of this run are kept."""
    logs = {**others, **{outcome.target: outcome.log for outcome in outcomes}}
    most = min(_MOST_FOR_A_TARGET, _MOST_IN_ALL // len(logs))
    return {
        "version": _VERSION,
        "relevance": {
            name: [entry.to_json() for entry in newest(log, most)] for name, log in logs.items() if log
        },
        "validation": {
            outcome.target: outcome.findings.validation for outcome in outcomes if outcome.findings
        },
    }


def earlier_logs(path: Path) -> dict[str, list[Entry]]:
    """Return the relevance history of the model that will be replaced. Refuse to replace anything else."""
    if not path.exists() or not path.stat().st_size:
        return {}
    try:
        learning = read_model(path).learning
        if learning.get("version", _VERSION) > _VERSION:
            raise ValueError("a newer release wrote it")
        logs = {
            name: [Entry.from_json(entry) for entry in log]
            for name, log in learning.get("relevance", {}).items()
        }
    except (ModelError, ValueError, TypeError, KeyError, AttributeError, OverflowError) as error:
        cause = error.detail if isinstance(error, ModelError) else error
        raise UserError(
            f"{path} exists and can't be continued from: {cause}. Remove it, or choose another --out."
        ) from error
    return {name: list(newest(log, _MOST_FOR_A_TARGET)) for name, log in logs.items()}
