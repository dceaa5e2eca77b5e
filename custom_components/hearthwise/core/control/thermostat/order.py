"""Our latest command to a thermostat, and how the thermostat has answered it."""

import math
from collections.abc import Mapping
from typing import Any

from ...history.clock import MINUTE
from ..authorship import Witness
from ..climate.inputs import Direction
from .report import Setting, from_json, same, to_json

ECHO_SECONDS = 15 * MINUTE
_INSISTING = 30 * MINUTE
_IGNORED_TO_REPORT = 3


class Order:
    """It stands until someone else changes the thermostat. `shown` is always the thermostat's setting."""

    def __init__(self, witnesses: Mapping[Direction, Witness], stored: Mapping[str, Any]) -> None:
        self.sent = from_json(stored.get("sent"))
        self.stands: bool = stored.get("stands", False)
        self._witnesses = witnesses
        self._sent_at: float = stored.get("sent_at", 0.0)
        self._before = from_json(stored.get("before"))
        self._answer = from_json(stored.get("answer"))  # how it settled afterwards
        self._doubted = from_json(stored.get("doubted"))
        self._ignored: int = stored.get("ignored", 0)

    def stored(self) -> dict[str, Any]:
        return {
            "sent": to_json(self.sent),
            "stands": self.stands,
            "sent_at": self._sent_at,
            "before": to_json(self._before),
            "answer": to_json(self._answer),
            "doubted": to_json(self._doubted),
            "ignored": self._ignored,
        }

    @property
    def asked(self) -> Setting:
        return self.sent if self.stands else {}

    @property
    def is_ignored(self) -> bool:
        return self._ignored >= _IGNORED_TO_REPORT

    def is_obeyed(self, shown: Setting) -> bool:
        if not shown or shown.keys() != self.asked.keys():
            return False
        return same(shown, self._answer) or all(self._answers(way, value) for way, value in shown.items())

    def is_first_answer(self, before: Setting, shown: Setting) -> bool:
        return bool(shown) and not self._answer and not self.is_obeyed(before) and same(shown, self.asked)

    def is_reverted(self, shown: Setting, now: float) -> bool:
        return now - self._sent_at <= ECHO_SECONDS and same(shown, self._before)

    def is_defied(self, shown: Setting, now: float) -> bool:
        """Tell whether a change that we undid is back. A schedule or an echo comes once: a person insists."""
        return now - self._sent_at <= _INSISTING and same(shown, self._before) and same(shown, self._doubted)

    def needs(self, setting: Setting, shown: Setting, now: float, *, failing: bool) -> bool:
        """Tell whether it takes a call to get there. One that it ignores is repeated ever more rarely."""
        patience = 0 if failing else ECHO_SECONDS * 2 ** min(self._ignored, 5)
        on_its_way = self.stands and now - self._sent_at < patience and not self.is_obeyed(shown)
        if same(setting, self.asked):
            return not on_its_way and not self.is_obeyed(shown)
        return on_its_way or not same(setting, shown)

    def note_sent(self, setting: Setting, shown: Setting, now: float) -> None:
        if not self.stands or self.is_obeyed(shown):
            self._ignored = 0
        elif now - self._sent_at >= ECHO_SECONDS:
            self._ignored += 1
        if not same(shown, self._doubted):
            self._doubted = {}
        self.sent, self.stands, self._sent_at = dict(setting), True, now
        self._before, self._answer = dict(shown), {}
        self.expect(now)

    def expect(self, now: float) -> None:
        for way, value in self.asked.items():
            self._witnesses[way].expect(value, now)

    def note_echo(self, moved: Setting, shown: Setting) -> None:
        if any(self._answers(way, value) for way, value in moved.items()):
            self._answer, self._ignored = dict(shown), 0

    def note_doubt(self, shown: Setting) -> None:
        self._doubted = dict(shown)

    def drop(self) -> None:
        self.stands, self._ignored = False, 0

    def _answers(self, way: Direction, shown: float) -> bool:
        return self._witnesses[way].answers(self.asked.get(way, math.nan), shown)
