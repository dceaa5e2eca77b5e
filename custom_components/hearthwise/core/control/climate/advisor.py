"""One room's climate advice, from its Past, its present and the Outlook."""

from dataclasses import asdict, replace
from typing import Any

import numpy as np

from ...arrays import Floats
from ...history.clock import HOUR, local_time
from ...history.log import Past
from ...history.series import Kind
from ..outlook import Outlook, Place
from ..presence import PresenceModel
from ..states import State, states
from .advice import Advice, Reason, Setpoints, Week, Why
from .comfort import Comfort, comfort
from .course import Course
from .dial import Dial
from .diary import SLOTS, Diary
from .horizon import look_ahead, periods
from .inputs import Direction, Moment, Reading, Settings
from .planner import ROUTINE_SEARCH, SEARCH, describe, follow_wishes, optimise
from .problem import Problem
from .reasons import explain
from .savings import Ledger
from .side import Side
from .steering import Steering
from .two_way import apart, busy_side

_VERSION = 1
_ACCOUNT_AFTER = 3 * HOUR
_FAR_SHORT = 0.6  # K


class Advisor:
    """Call `advise` every few minutes and after events, from one thread at a time.

    Only the wishes and the saving need storing. All else is rebuilt from the Past.
    """

    def __init__(self, place: Place, settings: Settings, stored: dict[str, Any] | None = None) -> None:
        self._place, self._settings = place, settings
        self._sides = {
            one: Side(place, one, Diary.restore(stored[one.name.lower()]) if stored else Diary())
            for one in Direction
        }
        self._ledger = Ledger(**stored["ledger"]) if stored else Ledger()
        self._presence = PresenceModel(place.time_zone)
        self._steering = Steering()
        self._course: Course | None = None

    @property
    def settings(self) -> Settings:
        return self._settings

    @settings.setter
    def settings(self, settings: Settings) -> None:
        old, self._settings = self._settings, settings
        if settings != old:
            self._reconsider(refit=(old.source, old.rated_power) != (settings.source, settings.rated_power))

    def stored(self) -> dict[str, Any]:
        diaries = {direction.name.lower(): side.diary.stored() for direction, side in self._sides.items()}
        return {"version": _VERSION, "ledger": asdict(self._ledger), **diaries}

    def pin(self, direction: Direction, state: State, temperature: float | None) -> None:
        """Fix a state's wish, or with None let it be learned again."""
        pins = self._sides[direction].diary.pins
        pins.pop(state, None)
        if temperature is not None:
            pins[state] = temperature
        self._reconsider()

    def forget(self, now: float) -> None:
        """Forget the wishes learned so far. Pins stay."""
        for side in self._sides.values():
            side.diary = Diary(pins=side.diary.pins, since=now)
        self._reconsider()

    def week(self, direction: Direction) -> Week:
        side = self._sides[direction]
        wishes, chances = side.wishes(self._settings), self._presence.week(SLOTS)
        state = chances.argmax(axis=0)
        wish, spread = (np.take_along_axis(one, state[None], 0)[0] for one in (wishes.table, wishes.spread))
        levels = {one: direction * float(wishes.levels[one]) for one in State}
        home, asleep = 1 - chances[State.AWAY], chances[State.ASLEEP]
        return Week(
            direction, direction * wish, spread, state, home, asleep, levels, frozenset(side.diary.pins)
        )

    def wishes_over(self, past: Past, direction: Direction) -> Floats:
        """Return the wish in each logged step, for the state that the household was in."""
        clock = local_time(past.times, self._place.time_zone)
        by_state = self._sides[direction].wishes(self._settings).at(clock)
        return np.asarray(direction * by_state[states(past, clock), np.arange(past.steps)])

    def advise(self, now: float, past: Past, reading: Reading, outlook: Outlook) -> Advice:
        moment = Moment(now, past, reading, outlook)
        standing = {one: setpoint for one in Direction if (setpoint := reading.setpoint(one)) is not None}
        belief = self._presence.belief(now, past, reading.someone_home, reading.motion)
        if not standing:
            self._course, self._ledger.until = None, past.end
            nothing = Setpoints()
            return Advice(nothing, nothing, nothing, Reason(Why.OFF), saving=self._ledger.saving())

        for direction, setpoint in standing.items():
            self._sides[direction].record(now, past, setpoint)
        state = State(int(belief.argmax()))
        bands = {one: self._comfort(moment, one, np.array([now])) for one in standing}
        wishes = {one: float(band.wish[state, 0]) for one, band in bands.items()}
        awake = {one: float(band.awake_wish[0]) for one, band in bands.items()}
        direction = busy_side(moment, awake)
        dials = apart({one: Dial.of(reading, self._settings, one) for one in standing}, direction, awake)

        course = self._current_course(moment, direction, dials[direction], belief)
        setpoint, reason = self._act(moment, course, dials[direction], state)
        self._account(moment, course)
        short = min(setpoint, wishes[direction]) - direction * standing[direction]
        return Advice(
            setpoints=_on_dials(wishes | {direction: setpoint}, dials),
            wish=_on_dials(wishes, dials),
            awake_wish=_on_dials(awake, dials),
            reason=reason,
            urgent=reason.why in (Why.CATCHING_UP, Why.NO_SENSOR)
            or (state != State.AWAY and short > _FAR_SHORT),
            plan=course.plan,
            saving=self._ledger.saving(),
        )

    def _reconsider(self, refit: bool = False) -> None:
        self._course = None
        for side in self._sides.values():
            side.reconsider(refit)

    def _comfort(self, moment: Moment, direction: Direction, times: Floats) -> Comfort:
        curve = moment.outlook.trained.get(Kind.WANTED_TEMPERATURE)
        one_way = moment.reading.setpoint(Direction(-direction)) is None
        wishes, clock = (
            self._sides[direction].wishes(self._settings),
            local_time(times, self._place.time_zone),
        )
        return comfort(wishes, direction, clock, direction * curve.at(times) if curve and one_way else None)

    def _current_course(self, moment: Moment, direction: Direction, dial: Dial, belief: Floats) -> Course:
        reading, settings, side, old = moment.reading, self._settings, self._sides[direction], self._course
        standing, blind = direction * (reading.setpoint(direction) or 0.0), reading.temperature is None
        hold = (reading.held_until, standing) if (reading.held_until or 0) > moment.now else None
        terms = reading.in_control, direction, dial, blind, hold, belief.argmax(), side.edition
        if old and old.terms == terms and not old.overtaken(moment, belief):
            return old

        edges = periods(moment.now)
        presence = self._presence.forecast(
            moment.now, moment.past, edges, reading.someone_home, reading.motion, moment.outlook
        )
        band = self._comfort(moment, direction, edges)
        horizon = look_ahead(moment, self._place, settings, direction, edges, presence, band)
        model = side.model(moment.past, settings)
        if model is None or blind:
            plan = describe(
                follow_wishes(horizon, dial, head_start=not blind), horizon, direction, dial, None
            )
        else:
            problem = Problem(model, horizon, dial, settings.thrift, reading)
            previous = old.plan if old and old.plan.direction is direction else None
            search = ROUTINE_SEARCH if old and old.terms == terms else SEARCH
            setpoints = optimise(problem, horizon, previous, replace(search, boost=settings.boost))
            plan = describe(setpoints, horizon, direction, dial, problem)
        self._course = Course(plan, horizon, model, moment, terms)
        return self._course

    def _act(self, moment: Moment, course: Course, dial: Dial, state: State) -> tuple[float, Reason]:
        plan, band, period = course.plan, course.horizon.comfort, course.period(moment.now)
        setpoint = plan.direction * float(plan.setpoint[period])
        if moment.reading.temperature is None:
            return setpoint, Reason(Why.NO_SENSOR)
        if course.model is None:
            return setpoint, Reason(Why.LEARNING)
        if self._settings.fuzzy:
            edges = float(band.low[state, period]), float(band.high[state, period])
            kept = (-np.inf, np.inf) if state is State.AWAY else edges
            temperature = plan.direction * moment.reading.temperature
            setpoint = self._steering.steer(setpoint, temperature, kept, moment.past, course.model, dial)
            if self._steering.catching_up:
                return setpoint, Reason(Why.CATCHING_UP)
        return setpoint, explain(plan, period, state, float(band.wish[state, period]))

    def _account(self, moment: Moment, course: Course) -> None:
        ledger, past = self._ledger, moment.past
        if not moment.reading.in_control or course.model is None or not ledger.until:
            ledger.until = past.end
        elif past.end - ledger.until >= _ACCOUNT_AFTER:
            wishes = self._sides[course.plan.direction].wishes(self._settings)
            ledger.add(past, moment.outlook, course.model, wishes, self._settings)


def _on_dials(signed: dict[Direction, float], dials: dict[Direction, Dial]) -> Setpoints:
    plain = {one: round(one * float(dials[one].nearest(value)), 6) for one, value in signed.items()}
    return Setpoints(plain.get(Direction.HEAT), plain.get(Direction.COOL))
