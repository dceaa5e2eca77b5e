"""One room's humidity: from wishes, limits and the plan to what its devices should do now."""

import math
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from enum import StrEnum
from typing import Any

import numpy as np

from ...arrays import Floats
from ...history.clock import HOUR, MINUTE
from ...history.log import STEP, Channel, Past
from ..conflicts import against_drying, against_humidifying
from ..fuzzy import Decision, FuzzyController, Quantity
from .band import Band, band
from .limits import condensation_limit, safe_limit
from .moisture import USUAL_ROOM
from .plan import Plan
from .ways import Way
from .wish import Wish

_CHANGEOVER = HOUR
# Points before and past the target at which a switched device starts and stops. It overshoots after stopping.
_START, _STOP = 2.3, 0.3
_WORTH_STARTING = 0.15
_NUDGE = 2.0  # points added to a hygrostat's target at full strength
_NOTICEABLE = 2.0
_LEEWAY = 0.5  # points short of the wish, for hours that bring no surprises
_FORESIGHT = 0.2  # points by which a start can wait where the room's coasting is known
_FURTHEST_HEADING = 2.0  # from the reading, which may be minutes newer than the log
_TREND_STEPS = 10 * MINUTE // STEP


class Reason(StrEnum):
    """Why the room's devices do what they do."""

    FOLLOWING_WISH = "following_wish"
    KEEPING_BAND = "keeping_band"
    WORKING_AHEAD = "working_ahead"
    NOBODY_HOME = "nobody_home"
    CONDENSATION = "condensation"
    MOULD = "mould"
    WINDOW_OPEN = "window_open"
    COOLING = "cooling"
    NO_READING = "no_reading"
    HELD = "held"
    SWITCHED_OFF = "switched_off"
    NO_DEVICE = "no_device"


@dataclass(frozen=True)
class Conditions:
    """The room as it is now. Numbers are NaN where they are unknown."""

    humidity: float
    temperature: float = math.nan
    outdoor_temperature: float = math.nan
    someone_home: bool | None = None
    window_open: bool = False
    cooling: bool = False
    running: frozenset[Way] = frozenset()


@dataclass(frozen=True)
class Advice:
    """What the devices of one way should do. The other way's stay off."""

    way: Way
    reason: Reason
    limit: float  # the most humidity that is safe
    target: float  # for a device with a hygrostat of its own
    run: bool = False  # for a switched device
    paused: bool = False  # not even a device with a hygrostat should run
    urgent: bool = False  # stopping can't wait for a minimum run
    plain: bool = False  # nothing is to be gained by straying from the wish, so the target is the wish


class HumidityController:
    """Decides quickly from the latest plan, which a `Planning` makes elsewhere."""

    def __init__(self, ways: Iterable[Way], time_zone: str, glazing: str, stored: Mapping[str, Any]) -> None:
        self.wishes = {way: Wish(way, time_zone, stored.get("wishes", {}).get(way, {})) for way in ways}
        self.glazing = glazing
        self.way = Way(stored["way"]) if stored.get("way") in self.wishes else next(iter(self.wishes))
        self.plan: Plan | None = None
        self._last_ran: float = stored.get("last_ran", 0.0)
        self._outdoor: float = stored.get("outdoor", math.nan)  # the last that was known
        self._fuzzy = FuzzyController(Quantity.HUMIDITY, overlap=1.0)

    def stored(self) -> dict[str, Any]:
        return {
            "wishes": {way.value: wish.stored() for way, wish in self.wishes.items()},
            "way": self.way.value,
            "last_ran": self._last_ran,
        } | ({"outdoor": self._outdoor} if math.isfinite(self._outdoor) else {})

    def wanted(self, times: Floats) -> dict[Way, Floats]:
        return {way: wish.at(times) for way, wish in self.wishes.items()}

    def decide(self, now: float, room: Conditions, past: Past) -> Advice:
        if math.isfinite(room.outdoor_temperature):
            self._outdoor = room.outdoor_temperature
        temperature = room.temperature if math.isfinite(room.temperature) else USUAL_ROOM
        limit = float(safe_limit(temperature, self._outdoor, self.glazing))
        wanted = self.wanted(np.array([now]))
        bands = {way: band(way, wanted, np.array([limit])) for way in wanted}
        self._choose_way(now, room, bands)
        way, allowed = self.way, bands[self.way]

        target, reason = self._planned(now, room, allowed)
        if allowed.capped[0] and reason is not Reason.NOBODY_HOME:
            fogs_first = condensation_limit(temperature, self._outdoor, self.glazing) < limit + 1
            reason = Reason.CONDENSATION if fogs_first else Reason.MOULD
        conflict = (
            against_humidifying(window_open=room.window_open, cooling=room.cooling)
            if way is Way.HUMIDIFY
            else against_drying(window_open=room.window_open)
        )
        if conflict:
            return Advice(way, Reason(conflict), limit, target, paused=True, urgent=math.isnan(room.humidity))
        if math.isnan(room.humidity):
            return Advice(way, Reason.NO_READING, limit, float(allowed.wish[0]), urgent=True)

        push = self._push(target, room, past)
        too_wet = way is Way.HUMIDIFY and room.humidity >= limit
        run = push.action is not None and (way in room.running or push.strength > _WORTH_STARTING)
        target = float(allowed.clip(target + _NUDGE * push.push)[0])
        if plain := bool(not allowed.capped[0] and abs(target - allowed.wish[0]) < 1):
            target = float(allowed.wish[0])
        return Advice(way, reason, limit, target, run=run and not too_wet, urgent=too_wet, plain=plain)

    def _push(self, target: float, room: Conditions, past: Past) -> Decision:
        earlier = past[Channel.HUMIDITY][-_TREND_STEPS:]
        trend = room.humidity - float(earlier[0]) if len(earlier) and earlier[0] > 0 else 0.0
        reading = room.humidity if self.way in room.running else self._heading(room.humidity, trend, past)
        if self.way is Way.HUMIDIFY:
            return self._fuzzy.decide(reading, target - _START, target + _STOP, math.inf, trend)
        return self._fuzzy.decide(reading, -math.inf, target - _STOP, target + _START, trend)

    def _heading(self, humidity: float, trend: float, past: Past) -> float:
        """A sensor trails the air, so a start is judged on where the reading is going."""
        sign, coasting = self.way.sign, self.plan and self.plan.coasting
        if not coasting or coasting.way is not self.way or math.isnan(heading := coasting.heading(past)):
            return humidity + trend / 2
        fall = min(max(sign * (humidity - heading), 0), _FURTHEST_HEADING)
        return humidity + sign * (_FORESIGHT - fall)

    def _choose_way(self, now: float, room: Conditions, bands: Mapping[Way, Band]) -> None:
        """Turn round only once the other way is needed, and this one's work has had time to wear off."""
        if self.way in room.running:
            self._last_ran = now
        for way, allowed in bands.items():
            if now - self._last_ran >= _CHANGEOVER and way.sign * (allowed.wish[0] - room.humidity) > 0:
                self.way = way

    def _planned(self, now: float, room: Conditions, allowed: Band) -> tuple[float, Reason]:
        wish, plan = float(allowed.wish[0]), self.plan
        if plan is None or not plan.suits(now, self.way, room.someone_home):
            return wish, Reason.FOLLOWING_WISH
        target = float(allowed.clip(plan.target(now))[0])
        richer = self.way.sign * (target - wish)
        if richer >= _NOTICEABLE:
            return target, Reason.WORKING_AHEAD
        if room.someone_home is False:
            return target, Reason.NOBODY_HOME
        # However dear power is, people at home get what they asked for.
        return wish + self.way.sign * max(richer, -_LEEWAY), Reason.KEEPING_BAND
