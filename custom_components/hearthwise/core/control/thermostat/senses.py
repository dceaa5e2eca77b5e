"""Sensors that may drop out: ride out a short gap, and admit to a long one."""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from ...history.clock import HOUR, MINUTE

QUIET_LIMIT = 6 * HOUR
_SENSOR_GRACE = 5 * MINUTE
_CONTACT_GRACE = 15 * MINUTE
WINDOW_DELAY = MINUTE  # a door that someone walks through changes nothing


@dataclass(frozen=True)
class Sensors:
    """What a room's sensors show. NaN and None are unknown."""

    temperature: float = math.nan
    reported_at: float = math.inf  # when the temperature was last reported, changed or not
    outdoor_temperature: float = math.nan
    someone_home: bool | None = None
    motion: bool | None = None
    window_open: bool | None = False


class Thermometer:
    """The room's temperature, and whether it can be trusted."""

    def __init__(self) -> None:
        self.temperature = math.nan
        self.dead = False
        self._missing_since: float | None = None

    def update(self, temperature: float, reported_at: float, now: float) -> None:
        quiet = now - reported_at > QUIET_LIMIT
        if not math.isnan(temperature) and not quiet:
            self.temperature, self.dead, self._missing_since = temperature, False, None
            return
        if self._missing_since is None:
            self._missing_since = now
        if quiet or now - self._missing_since >= _SENSOR_GRACE:
            self.temperature, self.dead = math.nan, True


class Window:
    """Whether any of the room's windows stands open."""

    def __init__(self, stored: Mapping[str, Any]) -> None:
        self.open_since: float | None = stored.get("open_since")
        self._unknown_since: float | None = None

    def stored(self) -> dict[str, Any]:
        return {"open_since": self.open_since}

    def update(self, is_open: bool | None, now: float) -> None:
        """A contact that stays unknown counts as shut, so that a flat battery can't leave the room cold."""
        if is_open is None:
            if self._unknown_since is None:
                self._unknown_since = now
            if now - self._unknown_since >= _CONTACT_GRACE:
                self.open_since = None
            return
        self._unknown_since = None
        if not is_open:
            self.open_since = None
        elif self.open_since is None:
            self.open_since = now

    def is_airing(self, now: float) -> bool:
        return self.open_since is not None and now - self.open_since >= WINDOW_DELAY
