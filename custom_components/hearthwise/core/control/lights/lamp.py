"""Follow one lamp's reports, and tell our own commands from what the household did.

Unlike a thermostat, a lamp returns to the same two values all day. So a command explains one report and no
more, or a person's switching off would pass for a late answer to ours.
"""

import math
from collections.abc import Mapping
from enum import StrEnum, auto
from typing import Any, NamedTuple

from ...history.clock import MINUTE
from ..authorship import Origin
from .scene import loaded, storable

_ROUNDING = 0.012  # many lamps keep whole percents
_PROMPT_SECONDS = 30
_LATE_SECONDS = 15 * MINUTE
_FADE_SLACK = 5
_DROPOUT_SECONDS = 5 * MINUTE


class Change(StrEnum):
    """Why a lamp stands differently."""

    OURS = auto()
    SWITCHED = auto()  # by the household, which left the brightness as it was
    CHOSEN = auto()  # by the household, brightness and all
    UNEXPLAINED = auto()  # perhaps by the household: it holds, but teaches nothing


class _Request(NamedTuple):
    level: float
    time: float
    change: Change


class _Fade(NamedTuple):
    until: float = 0.0
    low: float = 0.0
    high: float = 0.0


class Lamp:
    """Levels are shares of full brightness: 0 is off, and NaN is on at an unknown brightness."""

    def __init__(self, stored: Mapping[str, Any] | None = None) -> None:
        stored = stored or {}
        self.level: float = loaded(stored.get("level", 0.0))
        """Where it stands, or is fading to."""
        self.available = False
        self._lit_level: float = loaded(stored.get("lit_level"))  # where a bare switch-on brings it
        self._our_level: float = loaded(stored.get("our_level"))
        self._requests = [
            _Request(loaded(level), time, Change(change))
            for level, time, change in stored.get("requests", ())
        ]
        self._reported = self.level
        self._fade = _Fade()
        self._gone_since = math.inf
        self._chosen_until = 0.0

    def stored(self) -> dict[str, Any]:
        return {
            "level": storable(self.level),
            "lit_level": storable(self._lit_level),
            "our_level": storable(self._our_level),
            "requests": [[storable(level), time, change] for level, time, change in self._requests],
        }

    def expect(self, now: float, level: float, fade: float, change: Change = Change.OURS) -> None:
        """Note a call of ours, whose `change` says on whose behalf it is."""
        self._requests = [*self._open_requests(now), _Request(level, now, change)]
        # A lamp that comes on may first show the brightness that it last had.
        ends = (self.level, level) if self.level > 0 and not math.isnan(level) else (0.0, 1.0)
        self._fade = _Fade(now + fade + _FADE_SLACK, min(ends), max(ends))
        if level > 0:
            self._our_level = level

    def announce_off(self, now: float, fade: float) -> None:
        """The household has called for off. That counts at once, however long the lamp takes."""
        self.level, self._fade = 0.0, _Fade(now + fade + _FADE_SLACK, 0.0, 1.0)
        self._requests = [request for request in self._requests if request.level]

    def announce_on(self, now: float, *, with_brightness: bool) -> None:
        self._fade, self._requests = _Fade(), [one for one in self._requests if not math.isnan(one.level)]
        self._chosen_until = now + _PROMPT_SECONDS if with_brightness else 0.0

    def report(self, now: float, level: float | None, origin: Origin) -> Change | None:
        """Take the lamp's state, which is None while it has none. Return why `level` changed, if it did."""
        was_available, self.available = self.available, level is not None
        if level is None:
            self._gone_since = min(self._gone_since, now)
            return None
        self._gone_since, self._reported = math.inf, level
        if level == self.level or (math.isnan(level) and math.isnan(self.level)):
            return None
        if change := self._answer(now, level):
            return self._settle(change)
        is_on_the_way = (
            level and now < self._fade.until and not (level < self._fade.low or level > self._fade.high)
        )
        if is_on_the_way and (not self.level or origin in (Origin.US, Origin.DEVICE)):
            return None
        return self._settle(self._households(now, level) if was_available else Change.UNEXPLAINED)

    def check_at(self) -> float:
        """Return when `check` may find something."""
        if not self.available:
            return self._gone_since + _DROPOUT_SECONDS if self.level else math.inf
        return math.inf if _is_alike(self._reported, self.level) else self._fade.until

    def check(self, now: float) -> Change | None:
        """Accept a fade that stopped halfway, or a lamp that has lost its power."""
        if now < self.check_at():
            return None
        if not self.available:
            self._reported = 0.0
        return self._settle(Change.UNEXPLAINED)

    def _answer(self, now: float, level: float) -> Change | None:
        requests = self._open_requests(now)
        for index, request in enumerate(requests):
            if _is_alike(request.level, level) or (math.isnan(request.level) and level and not self.level):
                self._requests = requests[index + 1 :]
                # If our call was lost, this is a person's switching off.
                is_doubtful = not level and now - request.time > _PROMPT_SECONDS
                return Change.UNEXPLAINED if is_doubtful else request.change
        return None

    def _households(self, now: float, level: float) -> Change:
        if not level:
            return Change.SWITCHED
        if now < self._chosen_until:
            return Change.CHOSEN
        if not self.level:
            is_as_left = math.isnan(level + self._lit_level) or _is_alike(level, self._lit_level)
            return Change.SWITCHED if is_as_left else Change.CHOSEN
        if _is_alike(level, self._our_level):
            return Change.OURS
        return Change.UNEXPLAINED if math.isnan(level + self.level) else Change.CHOSEN

    def _settle(self, change: Change) -> Change:
        self.level = self._reported
        self._lit_level = self.level or self._lit_level
        if change is Change.CHOSEN:
            self._our_level = math.nan
        return change

    def _open_requests(self, now: float) -> list[_Request]:
        return [request for request in self._requests if now - request.time <= _LATE_SECONDS]


def _is_alike(one: float, other: float) -> bool:
    if math.isnan(one) or math.isnan(other):
        return math.isnan(one) and math.isnan(other)
    return bool(one) == bool(other) and abs(one - other) <= _ROUNDING
