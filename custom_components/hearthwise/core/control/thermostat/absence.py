"""What happened to a thermostat while we couldn't see it."""

import math
from collections.abc import Mapping
from typing import Any

from ...history.clock import MINUTE
from ..authorship import SETTLING
from .report import Setting, from_json, same, to_json

_SLOWEST_START = 15 * MINUTE  # of the thermostat's integration, after ours


class Absence:
    """After its own outage a device may show anything. After ours, what has changed was someone's doing."""

    def __init__(self, stored: Mapping[str, Any]) -> None:
        self.last_seen: Setting | None = from_json(stored["seen"]) if "seen" in stored else None
        self._was_there: bool = stored.get("was_there", False)  # when we last watched
        self._missed_since: float | None = None
        self._watching = False
        self._returned_at = -math.inf
        self._before_return: Setting = {}

    def stored(self) -> dict[str, Any]:
        seen = {} if self.last_seen is None else {"seen": to_json(self.last_seen)}
        return seen | {"was_there": self._was_there}

    def note_missing(self, now: float) -> None:
        if self._missed_since is None:
            self._missed_since = now
        if self._watching or now - self._missed_since > _SLOWEST_START:
            self._was_there = False

    def note_seen(self, shown: Setting) -> None:
        self.last_seen, self._was_there, self._watching, self._missed_since = dict(shown), True, True, None

    def note_return(self, shown: Setting, now: float) -> bool:
        """Tell whether someone has switched it on, changed its mode, or turned it during our restart."""
        if self._missed_since is not None:
            self.note_missing(now)
        self._returned_at, self._before_return = now, self.last_seen or {}
        if self.last_seen is None or not shown:
            return False
        return shown.keys() != self.last_seen.keys() or (self._was_there and not same(shown, self.last_seen))

    def is_booting(self, shown: Setting, now: float) -> bool:
        """Tell whether it has only now remembered the mode that it had."""
        return (
            now - self._returned_at <= SETTLING and bool(shown) and shown.keys() == self._before_return.keys()
        )
