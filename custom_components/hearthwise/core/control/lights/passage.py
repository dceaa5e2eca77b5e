"""Tell a switch-off on the way out from one to stay in the dark, in a room that people only pass through.

To a motion sensor the two can look alike, so every doubt counts as staying.
"""

import math
from collections.abc import Mapping
from typing import Any

from ...history.clock import MINUTE

_BRIEF_SECONDS = 5 * MINUTE
_KEPT_STAYS, _TELLING_STAYS = 30, 10
_TELLING_COMEBACKS = 2
_COMEBACK_SECONDS = 15 * MINUTE
_CLEARING_SECONDS = 3 * MINUTE  # for a sensor to notice that someone has gone
_QUIET_SECONDS, _DARK_SECONDS = 30, MINUTE


class Passage:
    """A room is one once most lit stays are brief, and people have come back and needed the switch again."""

    def __init__(self, stored: Mapping[str, Any]) -> None:
        self._brief: list[bool] = list(stored.get("brief", ()))
        self._comebacks: int = stored.get("comebacks", 0)
        self._lit_at = math.nan
        self._is_relit = False  # by us, because we took someone for gone
        self._left_at, self._gone_at = -math.inf, math.inf

    def stored(self) -> dict[str, Any]:
        return {"brief": list(self._brief), "comebacks": self._comebacks}

    @property
    def _is_passage(self) -> bool:
        is_mostly_brief = len(self._brief) >= _TELLING_STAYS and 2 * sum(self._brief) > len(self._brief)
        return is_mostly_brief and self._comebacks >= _TELLING_COMEBACKS

    def has_left(self, switched_off_at: float, now: float) -> bool:
        """Tell whether whoever switched off at that time has gone."""
        return switched_off_at == self._left_at and now >= self._gone_at and self._is_passage

    def see_light(self, now: float, *, ours: bool) -> None:
        is_back = self._gone_at <= now <= self._left_at + _COMEBACK_SECONDS
        self._comebacks += is_back and not ours
        self._lit_at, self._is_relit = now, is_back and ours
        self._doubt()

    def see_dark(self, now: float, present_until: float, *, may_be_leaving: bool) -> None:
        if not present_until >= self._lit_at:
            return
        self._brief = [*self._brief[1 - _KEPT_STAYS :], present_until - self._lit_at <= _BRIEF_SECONDS]
        # Someone who has had to switch off twice isn't asked a third time.
        if may_be_leaving and self._brief[-1] and not self._is_relit:
            self._left_at = now
            if present_until < now:
                self.see_motion(now, False)

    def see_motion(self, now: float, moving: bool | None) -> None:
        if moving is False and self._gone_at == math.inf and now - self._left_at <= _CLEARING_SECONDS:
            self._gone_at = max(now + _QUIET_SECONDS, self._left_at + _DARK_SECONDS)
        elif now < self._gone_at:
            self._doubt()

    def see_refusal(self) -> None:
        """People do stay here in the dark."""
        self._comebacks = 0
        self._doubt()

    def _doubt(self) -> None:
        self._left_at, self._gone_at = -math.inf, math.inf
