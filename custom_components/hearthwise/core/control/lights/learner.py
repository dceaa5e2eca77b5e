"""Watch a room, and draw lessons from what the household does with its lights. Never from what we do."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import Any
from zoneinfo import ZoneInfo

from ...history.clock import HOUR, MINUTE
from ..outlook import Place
from .daylight import DaylightMeter, Sky
from .lamp import Change
from .lamp_share import LampShare
from .passage import Passage
from .scene import Scene
from .stillness import PROTEST_SECONDS, SHORTEST_DELAY, Ending, Spell
from .switch_on import Occasion, SwitchOnHabit
from .wishes import Lighting, Wish, Wishes

_ANSWER_SECONDS = MINUTE  # for someone who comes in to reach the switch
_REFUSAL_SECONDS = 15
_STAYING_SECONDS = 5 * MINUTE
_LINGERING_SECONDS = 10 * MINUTE
_KEPT_LIGHTING_SECONDS = 10
_KEPT_SPELLS = 400
_BEDTIME, _MORNING = 21, 5
_SLEEP_SECONDS = 9 * HOUR


@dataclass
class _Question:
    """An occasion whose answer is still open, on the sky's scale and on the sensor's."""

    time: float
    by_sky: Occasion
    by_sensor: Occasion | None
    undone_at: float = math.inf  # when the household switched off what we had switched on


class LightLearner:
    """Feed it events in order. It works the same on live states and on recorded ones."""

    def __init__(self, lamps: Sequence[str], place: Place, stored: Mapping[str, Any] | None = None) -> None:
        stored = stored or {}
        self.sky = Sky(place)
        self.meter = DaylightMeter(LampShare(lamps, stored.get("lamp_share", ())))
        self.wishes = Wishes(lamps, stored.get("wishes", ()))
        self.spells = [Spell(*spell) for spell in stored.get("spells", ())]
        self.passage = Passage(stored.get("passage", {}))
        # Two, so that a dead sensor leaves a habit that still knows the room by the sun.
        self.by_sky = SwitchOnHabit(stored.get("by_sky"))
        self._by_sensor = SwitchOnHabit(stored.get("by_sensor"))
        self.our_levels: set[str] = set(stored.get("our_levels", ()))
        """The lamps whose brightness we set last. They come back on at it, which is nobody's wish."""
        self._bedded_until: float = stored.get("bedded_until", 0.0)

        self.scene: Scene = {}
        self.moving: bool | None = None
        self.quiet_since = -math.inf
        self.refused_at = -math.inf
        """When someone last switched our light straight off again."""
        self._zone = ZoneInfo(place.time_zone)
        self._asked: _Question | None = None  # the room is dark: will they switch on?
        self._offered: _Question | None = None  # we switched on: will they undo it?
        self._lighting: Lighting | None = None
        self._lit_at = self._darkened_at = -math.inf
        self._darkening = Ending.LEFT
        self._spell_is_open = self._moved_in_light = False

    def stored(self) -> dict[str, Any]:
        return {
            "lamp_share": self.meter.share.stored(),
            "wishes": self.wishes.stored(),
            "spells": [list(spell) for spell in self.spells],
            "passage": self.passage.stored(),
            "by_sky": self.by_sky.stored(),
            "by_sensor": self._by_sensor.stored() if self._by_sensor.switch_ons else None,
            "our_levels": sorted(self.our_levels),
            "bedded_until": self._bedded_until,
        }

    @property
    def is_measuring(self) -> bool:
        return not math.isnan(self.meter.lux)

    @property
    def revision(self) -> object:
        """Changes whenever the wish may have, other than by the time of day."""
        return self.is_measuring, self.wishes.lessons, self.meter.share.lessons

    def daylight(self, now: float) -> float:
        return self.meter.lux if self.is_measuring else self.sky.lux(now)

    def hour(self, now: float) -> float:
        local = datetime.fromtimestamp(now, self._zone)
        return round(local.hour + local.minute / 60, 2)

    def wish(self, now: float) -> Wish | None:
        return self.wishes.at(self.hour(now), self.meter.share, measured=self.is_measuring)

    def may_be_asleep(self, now: float) -> bool:
        return self.hour(now) < (12 if now < self._bedded_until else _MORNING)

    def chance(self, now: float, *, arriving: bool = False) -> float:
        """Return the chance that someone who moves now, or who is `arriving` now, would switch on."""
        question = self._question(now, arriving)
        if question.by_sensor and self._by_sensor.switch_ons:
            return self._by_sensor.chance(question.by_sensor)
        return self.by_sky.chance(question.by_sky)

    def advance(self, now: float) -> None:
        """Draw the lessons that only needed time to pass."""
        self.meter.advance(now)
        if self._asked and now - self._asked.time > _ANSWER_SECONDS:
            self._answer(self._asked, wanted=False)
            self._asked = None
        if self._lighting and now - self._lighting.time > _ANSWER_SECONDS:
            self.wishes.learn(self._lighting)
            self._lighting = None
        if (offer := self._offered) and now - offer.undone_at > _STAYING_SECONDS:
            # Switching off on the way out is thrift. Staying on in the dark is a refusal.
            if self.moving or self.quiet_since > offer.undone_at + _STAYING_SECONDS * 0.8:
                self._answer(offer, wanted=False, correction=True)
            self._offered = None

    def see_motion(self, now: float, moving: bool | None, *, instructive: bool = True) -> None:
        """`moving` is None while no sensor can tell. Motion is `instructive` where we might switch on."""
        self.advance(now)
        if moving == self.moving:
            return
        self.passage.see_motion(now, moving)
        if moving and self._spell_is_open:
            self._close_spell(now)
        if moving and self.moving is False and instructive and not self.scene and not self._asked:
            self._asked = self._question(now)
        self._spell_is_open = moving is False and bool(self.moving) and self._moved_in_light
        if moving:
            self._moved_in_light = bool(self.scene)
            if self.scene and now - self._lit_at < _REFUSAL_SECONDS and instructive:
                # The switch is by the door, and was quicker than the sensor.
                self._answer(self._question(now, arriving=True), wanted=True)
            self._lit_at = -math.inf
        else:
            self.quiet_since = now
        self.moving = moving

    def see_lamps(self, now: float, scene: Scene, change: Change, fade: float = 0.0) -> None:
        self.advance(now)
        was_lit = bool(self.scene)
        if was_lit != bool(scene):
            self._follow_stay(now, bool(scene), change, fade)
        is_darkening = scene.keys() < self.scene.keys()
        if self._lighting and is_darkening and now - self._lighting.time > _KEPT_LIGHTING_SECONDS:
            self.wishes.learn(self._lighting)
        if change is not Change.OURS or is_darkening:
            self._lighting = None
        if change is Change.UNEXPLAINED:
            self._asked = self._offered = None
            self._spell_is_open = self._moved_in_light = False
        elif change is not Change.OURS:
            self._see_household(now, scene, change, was_lit)
        if was_lit and not scene:
            self._darkened_at = now
            self._darkening = Ending.ABSENT if change is Change.OURS else Ending.LEFT
        self._moved_in_light |= bool(scene and self.moving)
        self.scene = scene
        self.meter.see_lamps(now, scene, fade)

    def note_our_switch_on(self) -> None:
        """We have answered the open question ourselves, so nobody will learn what the household would do."""
        self._asked, self._offered = None, self._asked

    def _is_bedtime(self, now: float) -> bool:
        return not _MORNING <= self.hour(now) < _BEDTIME

    def _follow_stay(self, now: float, is_lit: bool, change: Change, fade: float) -> None:
        if is_lit:
            self.passage.see_light(now, ours=change is Change.OURS)
        elif self.moving is not None:
            may_be_leaving = change is Change.SWITCHED and not fade and not self._is_bedtime(now)
            self.passage.see_dark(
                now, now if self.moving else self.quiet_since, may_be_leaving=may_be_leaving
            )

    def _see_household(self, now: float, scene: Scene, change: Change, was_lit: bool) -> None:
        if not scene:
            if self._is_bedtime(now):
                self._bedded_until = now + _SLEEP_SECONDS
            self._see_switch_off(now)
            return
        if not was_lit:
            if self._asked or self.moving:
                self._answer(self._asked or self._question(now), wanted=True)
            else:
                self._lit_at = now
            self._asked = self._offered = None
            self._bedded_until = 0.0
        if change is Change.CHOSEN:
            self.our_levels -= {lamp for lamp, level in scene.items() if level != self.scene.get(lamp)}
        theirs = {lamp: math.nan if lamp in self.our_levels else level for lamp, level in scene.items()}
        daylight, chosen = round(self.daylight(now), 1), change is Change.CHOSEN
        self._lighting = Lighting(round(now), self.hour(now), theirs, daylight, self.is_measuring, chosen)

    def _see_switch_off(self, now: float) -> None:
        offer, self._offered = self._offered, None
        if offer and now - offer.time < _REFUSAL_SECONDS:
            self._answer(offer, wanted=False, correction=True)
            self.refused_at = now
        elif offer and now - offer.time < 2 * _ANSWER_SECONDS:
            offer.undone_at, self._offered = now, offer

    def _close_spell(self, now: float) -> None:
        length, ending = now - self.quiet_since, Ending.UNTOLD
        if not self.scene:
            ending = self._darkening
            if now - self._darkened_at <= PROTEST_SECONDS and self._darkened_at > self.quiet_since:
                length, ending = self._darkened_at - self.quiet_since, Ending.PROTEST
        if length >= SHORTEST_DELAY:
            self.spells = [
                *self.spells[1 - _KEPT_SPELLS :],
                Spell(self.hour(self.quiet_since), round(length), int(ending)),
            ]

    def _question(self, now: float, arriving: bool = False) -> _Question:
        weekend = datetime.fromtimestamp(now, self._zone).weekday() >= 5
        lingering = 0.0 if arriving else math.exp(min(self.quiet_since - now, 0) / _LINGERING_SECONDS)

        def occasion(daylight: float) -> Occasion:
            return Occasion(now, self.hour(now), weekend, daylight, lingering, now < self._bedded_until)

        by_sensor = occasion(self.meter.lux) if self.is_measuring else None
        return _Question(now, occasion(self.sky.lux(now)), by_sensor)

    def _answer(self, question: _Question, *, wanted: bool, correction: bool = False) -> None:
        if correction:
            self.passage.see_refusal()
        self.by_sky.learn(question.by_sky, wanted=wanted, correction=correction)
        if question.by_sensor:
            self._by_sensor.learn(question.by_sensor, wanted=wanted, correction=correction)
