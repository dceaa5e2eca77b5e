"""Tell who changed a device's setting.

A context proves little: ours lingers on an entity for seconds after a call, while the device's answer
may come minutes later in a new one. So a report is matched by its value against what was asked for.
"""

from collections.abc import Mapping
from dataclasses import dataclass
from enum import Enum, StrEnum, auto
from typing import Any

from ..history.clock import MINUTE
from .recurrence import Recurrence

_SAME = 1e-3
SETTLING = 30.0
_KEPT_VALUES = 64


class Origin(Enum):
    """What a report's context says of it."""

    US = auto()
    USER = auto()
    AUTOMATION = auto()
    DEVICE = auto()  # nothing: a dial, a remote, a vendor's app, a built-in schedule or a late answer


class Cause(StrEnum):
    """Why a setting reads as it does."""

    UNCHANGED = auto()
    ECHO = auto()  # of a command of ours, perhaps late or rounded
    TRANSIENT = auto()  # the device is between modes
    RETURN = auto()  # the device is back, or is seen for the first time
    PROGRAMME = auto()
    PERSON = auto()


@dataclass(frozen=True)
class _Request:
    value: float
    time: float
    cause: Cause


class Witness:
    """Follows one numeric setting of one device. On and off are 1 and 0."""

    def __init__(
        self,
        tolerance: float,
        echo_seconds: float = 15 * MINUTE,
        time_zone: str | None = None,
        stored: Mapping[str, Any] | None = None,
    ) -> None:
        """`tolerance` is how far the device may round. With a time zone, daily changes are programmes."""
        stored = stored or {}
        self.value: float | None = None
        self.recurrence = Recurrence(time_zone, stored.get("changes", ())) if time_zone else None
        self._tolerance, self._echo_seconds = tolerance, echo_seconds
        self._requests = [
            _Request(value, time, Cause(cause)) for value, time, cause in stored.get("requests", ())
        ]
        self._exact: list[float] = list(stored.get("exact", ()))  # values that the device has shown it keeps
        self._since = self._unsettled_until = 0.0

    def stored(self) -> dict[str, Any]:
        return {
            "requests": [[one.value, one.time, one.cause.value] for one in self._requests],
            "exact": list(self._exact),
            "changes": self.recurrence.stored() if self.recurrence else [],
        }

    def expect(self, value: float, now: float, cause: Cause = Cause.ECHO) -> None:
        """Note a call to the device: ours, unless `cause` says whose."""
        self._note_kept(now)
        self._since = now
        self._requests = [*self._open_requests(now), _Request(value, now, cause)]

    def unsettle(self, now: float, seconds: float = SETTLING) -> None:
        """Distrust the device's own reports for a moment, as after a change of mode or during a fade."""
        self._unsettled_until = now + seconds

    def answers(self, asked: float, shown: float) -> bool:
        """Tell whether a device that was asked for one value may rightly show the other."""
        gap = abs(asked - shown)
        return gap < _SAME or (gap <= self._tolerance and round(asked, 2) not in self._exact)

    def was_just_asked(self, value: float, now: float) -> bool:
        """Tell whether the latest call, whoever made it, was for this value."""
        return any(self.answers(one.value, value) for one in self._open_requests(now)[-1:])

    def recurs(self, value: float, now: float) -> bool:
        return self.recurrence is not None and self.recurrence.knows(value, now)

    def report(self, value: float | None, origin: Origin, now: float) -> Cause:
        """Take the device's latest value, which is None while it has none."""
        before = self.value
        if value is not None and before is not None and abs(value - before) < _SAME:
            return Cause.UNCHANGED
        self._note_kept(now)
        self.value, self._since = value, now
        if value is None:
            return Cause.UNCHANGED
        if before is None:
            self.unsettle(now)
            return Cause.RETURN
        return self._cause(value, origin, now)

    def _cause(self, value: float, origin: Origin, now: float) -> Cause:
        if origin is Origin.USER:
            return Cause.PERSON
        if origin is Origin.AUTOMATION:
            return Cause.PROGRAMME
        matches = [one for one in reversed(self._open_requests(now)) if self.answers(one.value, value)]
        match = min(matches, key=lambda one: abs(one.value - value), default=None)
        # Some schedulers call with no context, just as a voice assistant does.
        if match and match.cause is not Cause.PERSON:
            return match.cause
        if not match and now < self._unsettled_until:
            return Cause.TRANSIENT
        if self.recurrence and self.recurrence.add(value, now):
            return Cause.PROGRAMME
        return Cause.PERSON

    def _open_requests(self, now: float) -> list[_Request]:
        return [one for one in self._requests if now - one.time <= self._echo_seconds]

    def _note_kept(self, now: float) -> None:
        if self.value is None or now - self._since <= self._echo_seconds:
            return
        if (kept := round(self.value, 2)) not in self._exact:
            self._exact = [*self._exact[1 - _KEPT_VALUES :], kept]
