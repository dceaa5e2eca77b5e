"""Why a model file is refused, or a forecast cannot be made."""

from datetime import UTC, datetime
from enum import StrEnum

_LONGEST_DETAIL = 200


class Refusal(StrEnum):
    """The reasons to refuse a model file. Translations are keyed by them."""

    DAMAGED = "damaged"
    OVERSIZED = "oversized"
    NEWER = "newer"
    UNSUPPORTED = "unsupported"


class ModelError(Exception):
    """A model file is refused. `detail` is one short English clause, and may quote the file."""

    def __init__(self, reason: Refusal, detail: str) -> None:
        self.reason = reason
        self.detail = "".join(letter if letter.isprintable() else "?" for letter in detail[:_LONGEST_DETAIL])
        super().__init__(reason, self.detail)

    def __str__(self) -> str:
        return f"The model file is {self.reason}: {self.detail}"


class NoHistoryError(LookupError):
    """Nothing is known about the target in the weeks before the origin."""

    def __init__(self, target: str, origin: float) -> None:
        self.target = target
        self.origin = origin
        super().__init__(target, origin)

    def __str__(self) -> str:
        when = datetime.fromtimestamp(self.origin, UTC).isoformat(timespec="minutes")
        return f"There is no recent history of {self.target} before {when}"
