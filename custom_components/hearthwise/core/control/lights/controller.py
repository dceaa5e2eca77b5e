"""Decide when a room's lamps go on and off, and how brightly they burn."""

import math
from collections.abc import Collection, Mapping
from dataclasses import dataclass, field
from enum import StrEnum
from typing import Any

from ...history.clock import HOUR, MINUTE
from ..fuzzy import FuzzyController, Quantity
from .daylight import SETTLING
from .lamp import Change
from .learner import LightLearner
from .planner import LONGEST_DELAY, LightPlan
from .scene import Scene, is_known
from .stillness import PROTEST_SECONDS
from .top_up import top_up
from .wishes import Wish

# Missing someone who wanted the light is worse than lighting someone who would have managed, unless
# they may be asleep.
_LIKELY_ENOUGH = 0.15
_LIKELY_ENOUGH_TO_WAKE = 0.6
_DUSK = 0.85  # of the daylight in which we last judged the light needless
_UNSEEN_HOLD = 2 * HOUR
_PATIENCE_AFTER_REFUSAL = 4
_TOGETHER_SECONDS = 3
_TOLERANCE = 0.12  # of the planned illuminance
_SMALLEST_STEP = 0.03
_AMPLE_DAYLIGHT = 1.25
_AMPLE_SECONDS = 5 * MINUTE
_QUICK_FADE, _OFF_FADE, _SLOW_FADE = 1, 3, 10


class Hold(StrEnum):
    """What the household has settled, until the room has been empty."""

    OFF = "off"
    ON = "on"  # we may still set the brightness
    LEVEL = "level"


@dataclass(frozen=True)
class Move:
    """How the lamps should stand. A NaN level leaves the brightness to the lamp."""

    scene: Scene
    fade: int  # seconds


@dataclass(frozen=True)
class _Moment:
    time: float = -math.inf
    scene: Scene = field(default_factory=dict)
    hold: Hold | None = None


class LightController:
    """Feed it events in order, and ask it to `decide` after each and at its `next_check`."""

    def __init__(
        self, learner: LightLearner, dimmable: Collection[str], stored: Mapping[str, Any] | None = None
    ) -> None:
        stored = stored or {}
        self.learner = learner
        self.plan = LightPlan()
        self.wish: Wish | None = None
        self.may_switch_on = True
        self.is_partly_blind = False
        """One of several motion sensors is dead, so the others' silence says less."""
        self.hold = Hold(stored["hold"]) if stored.get("hold") else None
        self._touched_at: float = stored.get("touched_at", 0.0)
        self._is_unseen: bool = stored.get("is_unseen", False)  # the household lit it, and nobody has moved
        self._judged_daylight: float = stored.get("judged_daylight", 0.0)  # at the last choice of on or off
        self._dimmable = dimmable
        self._fuzzy = FuzzyController(Quantity.LIGHT, _TOLERANCE)
        self._sent = self._taken_away = _Moment()
        self._has_moved = self._is_fresh = False
        self._prepared_for: object = None
        self._patience: float = stored.get("patience", 1.0)  # how many planned delays the room must be quiet
        self._ample_since = math.inf

    def stored(self) -> dict[str, Any]:
        return {
            "hold": self.hold,
            "touched_at": self._touched_at,
            "is_unseen": self._is_unseen,
            "patience": self._patience,
            "judged_daylight": self._judged_daylight,
        }

    @property
    def off_delay(self) -> float:
        return (
            LONGEST_DELAY
            if self.is_partly_blind
            else min(self.plan.off_delay * self._patience, LONGEST_DELAY)
        )

    def standing(self, now: float) -> Scene:
        """Return the scene, trusting a command for as long as a lamp may take to show it."""
        return self._sent.scene if now - self._sent.time <= PROTEST_SECONDS else self.learner.scene

    def is_usual(self, now: float, *, arriving: bool) -> bool:
        needed = _LIKELY_ENOUGH_TO_WAKE if self.learner.may_be_asleep(now) else _LIKELY_ENOUGH
        return self.learner.chance(now, arriving=arriving) >= needed

    def prepare(self, now: float) -> None:
        """Look up the wish ahead of time, so that motion needn't wait for it."""
        self.learner.advance(now)
        self.wish, self._prepared_for = self.learner.wish(now), self.learner.revision

    def see_motion(self, now: float, moving: bool | None) -> None:
        self._release(now)
        if moving:
            self._has_moved, self._is_unseen = self.learner.moving is False, False
        self.learner.see_motion(now, moving, instructive=self.may_switch_on and self.hold is not Hold.OFF)

    def allow_switching_on(self, allowed: bool) -> None:
        """Whoever disarms the house came in before, and their motion may have no second start."""
        self._has_moved |= allowed and not self.may_switch_on and bool(self.learner.moving)
        self.may_switch_on = allowed

    def see_lamps(self, now: float, scene: Scene, change: Change, fade: float = 0.0) -> None:
        """Take the lamps' new scene, which they will reach after `fade` seconds."""
        before = self.learner.scene
        self.learner.see_lamps(now, scene, change, fade)
        if change is Change.OURS:
            return
        is_joining = self.hold is Hold.ON and now - self._touched_at < _TOGETHER_SECONDS
        if not scene:
            self.touch(now + fade, Hold.OFF)
            if self.learner.refused_at == now:
                self._patience *= _PATIENCE_AFTER_REFUSAL
        elif change is Change.SWITCHED and before.keys() < scene.keys() and (is_joining or not before):
            self.touch(now, Hold.ON)
            self._is_fresh = True
        else:
            self.touch(now, Hold.LEVEL, adjusting=before.keys() == scene.keys())

    def touch(self, now: float, hold: Hold, *, adjusting: bool = False) -> None:
        """Note that the household has acted. Endless `adjusting` is an automation's, so it counts once."""
        learner = self.learner
        if not adjusting:
            self._is_unseen = hold is not Hold.OFF and not learner.moving
        if not adjusting or learner.moving or self._touched_at < learner.quiet_since:
            self._touched_at = now
        self.hold, self._is_fresh = hold, False
        self._sent = self._taken_away = _Moment()
        self._judged_daylight, self._ample_since = learner.daylight(now), math.inf

    def decide(self, now: float) -> Move | None:
        """Return what to do now. Call `carry_out` if it is done."""
        self.learner.advance(now)
        if self._prepared_for != self.learner.revision:
            self.prepare(now)
        self._release(now)
        has_moved, is_fresh = self._has_moved, self._is_fresh
        self._has_moved = self._is_fresh = False
        if not self.standing(now):
            return self._switch_on(now, has_moved) if self.may_switch_on and not self.hold else None
        if now >= self._empty_at():
            return Move({}, _OFF_FADE)
        # A lamp that hasn't answered yet is no reason to ask again.
        is_steady = self.learner.meter.is_settled and now - self._sent.time >= SETTLING
        if self.hold in (Hold.LEVEL, Hold.OFF) or not (is_fresh or is_steady):
            return None
        return Move({}, _SLOW_FADE) if self._has_had_ample_daylight(now) else self._trim(now)

    def carry_out(self, now: float, move: Move) -> None:
        standing = self.standing(now)
        if not move.scene:
            if now >= self._empty_at():
                self._taken_away = _Moment(now, standing, self.hold)
            self.hold, self._ample_since, self._judged_daylight = None, math.inf, self.learner.daylight(now)
        elif not standing:
            self.learner.note_our_switch_on()
            if self._is_protest(now):
                self.hold, self._patience = self._taken_away.hold, 2 * self._patience
        self._own(move.scene)
        self._sent = _Moment(now, move.scene)

    def next_check(self, now: float) -> float | None:
        """Return when to decide again if nothing happens before."""
        if not self.standing(now) and not self.learner.scene:
            return now + MINUTE if self.learner.moving else None
        return min(now + MINUTE, empty_at) if (empty_at := self._empty_at()) > now else now + MINUTE

    def levels_on_request(self, now: float) -> dict[str, float]:
        """Return the levels for someone who asks for light and leaves the brightness to us."""
        scene = self._topped_up(now, self.wish, self.learner.daylight(now)) if self.wish else {}
        self._own(scene)
        return dict(scene)

    def hand_back(self, now: float) -> Scene:
        """Return the household's own levels for the lit lamps that stand at ours."""
        lit, usual = self.learner.scene, self.wish.scene if self.wish else {}
        if self.hold in (Hold.LEVEL, Hold.OFF) or not self.standing(now):
            return {}
        ours = self.learner.our_levels & lit.keys() & usual.keys()
        return {lamp: usual[lamp] for lamp in sorted(ours) if abs(usual[lamp] - lit[lamp]) >= _SMALLEST_STEP}

    def _own(self, scene: Scene) -> None:
        self.learner.our_levels |= {
            lamp for lamp, level in scene.items() if lamp in self._dimmable and not math.isnan(level)
        }

    def _is_protest(self, now: float) -> bool:
        return now - self._taken_away.time <= PROTEST_SECONDS

    def _empty_at(self) -> float:
        if self.learner.moving is not False:
            return math.inf
        is_lit_unseen = self._is_unseen and self.learner.scene
        touched_until = self._touched_at + (_UNSEEN_HOLD if is_lit_unseen else self.off_delay)
        return max(self.learner.quiet_since + self.off_delay, touched_until)

    def _release(self, now: float) -> None:
        has_left = not self.is_partly_blind and self.learner.passage.has_left(self._touched_at, now)
        if (has_left or now >= self._empty_at()) and not self.standing(now):
            self.hold = None
            if not self._is_protest(now):
                self._patience = 1.0

    def _switch_on(self, now: float, has_moved: bool) -> Move | None:
        if has_moved and self._is_protest(now):
            return Move(self._taken_away.scene, 0)
        daylight = self.learner.daylight(now)
        is_dusk = bool(self.learner.moving) and daylight < _DUSK * self._judged_daylight - 1
        if not (has_moved or is_dusk):
            return None
        self._judged_daylight = daylight
        if (
            not self.wish
            or daylight >= self.wish.enough_daylight
            or not self.is_usual(now, arriving=not has_moved)
        ):
            return None
        return Move(self._topped_up(now, self.wish), _QUICK_FADE if has_moved else _SLOW_FADE)

    def _has_had_ample_daylight(self, now: float) -> bool:
        learner = self.learner
        # Allow for a misjudged share of the lamps', or they would switch themselves off.
        daylight = learner.daylight(now) - 0.1 * learner.meter.share.lux(learner.scene)
        enough = max(self.wish.enough_daylight, 1.5 * self._judged_daylight) if self.wish else math.inf
        is_sensed = learner.is_measuring and learner.meter.has_brightened and learner.moving is not None
        if is_sensed and daylight > _AMPLE_DAYLIGHT * enough:
            self._ample_since = min(self._ample_since, now)
        else:
            self._ample_since = math.inf
        return now - self._ample_since >= _AMPLE_SECONDS

    def _trim(self, now: float) -> Move | None:
        """Move the lamps that are on, and no others, when the light has strayed from the plan."""
        learner, scene = self.learner, self.learner.scene
        if not self.wish or scene.keys() != self.wish.scene.keys() or not is_known(scene):
            return None
        planned = self._topped_up(now, self.wish, self._judged_daylight if self.hold is Hold.ON else None)
        if not is_known(planned) or all(abs(planned[lamp] - scene[lamp]) < _SMALLEST_STEP for lamp in scene):
            return None
        daylight, share = learner.daylight(now), learner.meter.share
        light = (daylight + share.lux(scene) + 1) / (daylight + share.lux(planned) + 1)
        decision = self._fuzzy.decide(light, 1 - _TOLERANCE, 1, 1 + _TOLERANCE)
        if not decision.action:
            return None
        return Move(planned, round(_SLOW_FADE - (_SLOW_FADE - _QUICK_FADE) * decision.strength))

    def _topped_up(self, now: float, wish: Wish, found_too_dark: float | None = None) -> Scene:
        """Whoever asked for light at some daylight wants clearly more than that."""
        learner, wanted = self.learner, wish.lux * self.plan.level
        daylight = learner.daylight(now)
        # Where people do without the lamps in less daylight than they give, the lamps fade out sooner.
        worth = max(wish.lux / wish.enough_daylight, 1.0) if learner.is_measuring else 1.0
        lacking = wanted - worth * daylight
        if found_too_dark is not None:
            lacking = max(lacking, found_too_dark + 0.4 * learner.meter.share.lux(wish.scene) - daylight)
        return top_up(wish.scene, lacking, learner.meter.share, self._dimmable, measured=learner.is_measuring)
