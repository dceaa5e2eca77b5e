"""Share a limited supply between the loads that want to run, in turns."""

from collections.abc import Mapping
from dataclasses import asdict, dataclass
from typing import Any

from ..history.clock import DAY, MINUTE
from .commands import Priority

TURN = 30 * MINUTE
_LAPSES_AFTER = 16 * MINUTE


@dataclass
class _Claim:
    kw: float
    priority: int
    granted: bool
    since: float  # when it was granted, or began to wait
    renewed: float

    def rank(self, now: float) -> float:
        """Lower is served first. Waiting gains a level of priority each turn, so nobody starves."""
        if self.priority <= Priority.SAFETY:
            return -2e9
        if self.granted:
            # Past its turn it goes behind the waiting, and the longer it has run the further.
            return -1e9 if now - self.since < TURN else self.priority + (now - self.since) / DAY
        return self.priority - (now - self.since) / TURN


class PowerCap:
    """Grants loads up to a total. A load that exceeds it all alone still gets turns of its own."""

    def __init__(self, kw: float | None, stored: Mapping[str, Any] | None = None) -> None:
        self._kw = kw
        self._claims = {load: _Claim(**claim) for load, claim in (stored or {}).items()}

    def stored(self) -> dict[str, Any]:
        return {load: asdict(claim) for load, claim in self._claims.items()}

    def claim(self, load: str, kw: float | None, priority: Priority, now: float) -> bool:
        """Tell whether a load may run. Ask every cycle, with 0 kW once it no longer wants to."""
        if not self._kw or not kw:
            self._claims.pop(load, None)
            return True
        self._claims = {name: one for name, one in self._claims.items() if now - one.renewed < _LAPSES_AFTER}
        mine = self._claims.setdefault(load, _Claim(kw, priority, False, now, now))
        mine.kw, mine.priority, mine.renewed = kw, int(priority), now
        if (granted := priority <= Priority.SAFETY or self._has_turn(mine, self._kw, now)) != mine.granted:
            mine.granted, mine.since = granted, now
        return granted

    def _has_turn(self, mine: _Claim, cap: float, now: float) -> bool:
        ahead, queue_blocked = 0.0, False
        for claim in sorted(self._claims.values(), key=lambda one: one.rank(now)):
            # Small loads don't jump the queue, or a large one might never find room.
            fits = (not ahead or ahead + claim.kw <= cap) and (claim.granted or not queue_blocked)
            if claim is mine:
                break
            if fits or claim.priority <= Priority.SAFETY:
                ahead += claim.kw
            elif not claim.granted:
                queue_blocked = True
        if mine.granted:
            return fits
        # Those whose turn is over give way only when they next ask.
        drawn = sum(claim.kw for claim in self._claims.values() if claim.granted)
        return fits and (not drawn or drawn + mine.kw <= cap)
