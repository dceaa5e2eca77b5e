"""One room's climate advice, from its Past, its present and the Outlook."""

from dataclasses import asdict, dataclass, replace
from typing import Any

import numpy as np

from ...arrays import Floats
from ...history.clock import HOUR, local_time
from ...history.log import STEP, Channel, Past
from ...history.series import Kind
from ..outlook import Outlook, Place
from ..presence import PresenceModel
from ..states import State, states
from .advice import Advice, Plan, Reason, Setpoints, Week, Why
from .comfort import Comfort, comfort
from .dial import Dial
from .diary import SLOTS, Diary
from .horizon import QUARTER, Horizon, periods, tariff, weather
from .inputs import Direction, Reading, Settings
from .operation import Surroundings
from .planner import SEARCH, describe, follow_wishes, optimise
from .problem import Problem
from .reasons import explain
from .room_model import RoomModel
from .savings import Ledger
from .side import Side
from .steering import Steering

_VERSION = 1
_GAP = 2.0  # K between the two setpoints of heat_cool
_ACCOUNT_AFTER = 3 * HOUR
_REPLAN_AFTER = HOUR
_SURPRISING_CHANCE = 0.25
_SURPRISING_KELVIN = 0.5


@dataclass(frozen=True)
class _Planned:
    plan: Plan
    horizon: Horizon
    model: RoomModel | None
    terms: tuple[object, ...]  # if these change, the plan is void
    published: Floats  # the prices that were known
    temperature: float  # as the plan began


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
        self._planned: _Planned | None = None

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
        standing = {one: setpoint for one in Direction if (setpoint := reading.setpoint(one)) is not None}
        belief = self._presence.belief(now, past, reading.someone_home, reading.motion)
        if not standing:
            self._planned, self._ledger.until = None, past.end
            return Advice(
                Setpoints(), Setpoints(), Setpoints(), Reason(Why.OFF), saving=self._ledger.saving()
            )

        for direction, setpoint in standing.items():
            if self._sides[direction].record(now, past, setpoint):
                self._planned = self._planned and replace(self._planned, terms=())
        state, clock = State(belief.argmax()), local_time(np.array([now]), self._place.time_zone)
        bands = {one: comfort(self._sides[one].wishes(self._settings), one, clock) for one in standing}
        dials = {one: Dial.of(reading, self._settings, one) for one in standing}
        direction = _busy_side(past, reading, bands)
        if len(standing) > 1:
            dials = _apart(dials, direction, float(bands[Direction(-direction)].wish[State.AWAKE, 0]))

        planned = self._current_plan(now, past, reading, outlook, direction, dials[direction], belief)
        wish = {one: float(dials[one].nearest(band.wish[state, 0])) for one, band in bands.items()}
        awake = {one: float(dials[one].nearest(band.awake_wish[0])) for one, band in bands.items()}
        setpoint, reason = self._act(now, past, reading, planned, dials[direction], state)
        self._account(past, reading, outlook, direction, planned.model)
        urgent = (
            state is not State.AWAY and direction * standing[direction] < min(setpoint, wish[direction]) - 0.6
        )
        return Advice(
            _setpoints(wish | {direction: setpoint}),
            _setpoints(wish),
            _setpoints(awake),
            reason,
            urgent or reason.why in (Why.CATCHING_UP, Why.NO_SENSOR),
            planned.plan,
            self._ledger.saving(),
        )

    def _reconsider(self, refit: bool = False) -> None:
        self._planned = None
        for side in self._sides.values():
            side.reconsider(refit)

    def _act(
        self, now: float, past: Past, reading: Reading, planned: _Planned, dial: Dial, state: State
    ) -> tuple[float, Reason]:
        plan, band = planned.plan, planned.horizon.comfort
        period = int(np.searchsorted(plan.edges[1:-1], now, side="right"))
        setpoint, wish = plan.direction * float(plan.setpoint[period]), float(band.wish[state, period])
        if reading.temperature is None:
            return setpoint, Reason(Why.NO_SENSOR)
        if planned.model is None:
            return setpoint, Reason(Why.LEARNING)
        if self._settings.fuzzy:
            low = float(band.low[state, period]) if state is not State.AWAY else -np.inf
            edges = low, float(band.high[state, period])
            temperature = plan.direction * reading.temperature
            setpoint = self._steering.steer(setpoint, temperature, edges, past, planned.model, dial)
            if self._steering.catching_up:
                return setpoint, Reason(Why.CATCHING_UP)
        return setpoint, explain(plan, period, state, wish)

    def _current_plan(
        self,
        now: float,
        past: Past,
        reading: Reading,
        outlook: Outlook,
        direction: Direction,
        dial: Dial,
        belief: Floats,
    ) -> _Planned:
        held_until = reading.held_until if reading.held_until and reading.held_until > now else None
        standing = direction * (reading.setpoint(direction) or 0.0)
        terms = (
            direction,
            dial,
            reading.temperature is None,
            held_until and (held_until, standing),
            belief.argmax(),
        )
        old = self._planned
        if old and old.terms == terms and not _overtaken(old, now, reading, outlook, belief):
            return old

        horizon = self._horizon(now, past, reading, outlook, direction)
        model = self._sides[direction].model(past, self._settings)
        temperature = np.nan if reading.temperature is None else reading.temperature
        if model is None or reading.temperature is None:
            setpoints = follow_wishes(
                horizon, dial, self._settings.prediction and reading.temperature is not None
            )
            plan = describe(setpoints, horizon, direction, dial, None)
        else:
            problem = Problem(
                model, horizon, dial, self._settings.thrift, direction * temperature, standing, held_until
            )
            previous = old.plan if old and old.plan.direction is direction else None
            setpoints = optimise(problem, horizon, previous, replace(SEARCH, boost=self._settings.boost))
            plan = describe(setpoints, horizon, direction, dial, (model, problem))
        self._planned = _Planned(plan, horizon, model, terms, _published(outlook, horizon), temperature)
        return self._planned

    def _horizon(
        self, now: float, past: Past, reading: Reading, outlook: Outlook, direction: Direction
    ) -> Horizon:
        place, side, edges = self._place, self._sides[direction], periods(now)
        wishes, clock = side.wishes(self._settings), local_time(edges, place.time_zone)
        presence = self._presence.forecast(now, past, edges, reading.someone_home, reading.motion, outlook)
        chances, company = presence.states, presence.occupied[1:] * (reading.motion is not None)
        fuel = tariff(outlook, past, edges, place, self._settings, direction)
        outdoor, sun = weather(outlook, past, edges, place, reading, direction)
        if not self._settings.prediction:
            chances, fuel = (
                np.tile(chances[:, :1], len(edges)),
                replace(fuel, price=np.full(len(sun), fuel.price[0])),
            )
            outdoor, sun, company = (np.full(len(sun), values[0]) for values in (outdoor, sun, company))

        trained = None
        if (curve := outlook.trained.get(Kind.WANTED_TEMPERATURE)) and State.AWAKE not in side.diary.pins:
            # It forecasts the setpoint, which is the awake wish only while people are surely up.
            trained = np.where(chances[State.AWAKE] > 0.8, direction * curve.at(edges), np.nan)
        band = comfort(wishes, direction, clock, trained)
        return Horizon(edges, chances, band, wishes.senses_away, fuel, Surroundings(outdoor, sun, company))

    def _account(
        self, past: Past, reading: Reading, outlook: Outlook, direction: Direction, model: RoomModel | None
    ) -> None:
        if not reading.in_control or model is None or not self._ledger.until:
            self._ledger.until = past.end
        elif past.end - self._ledger.until >= _ACCOUNT_AFTER:
            self._ledger.add(
                past, outlook, model, self._sides[direction].wishes(self._settings), self._settings
            )


def _published(outlook: Outlook, horizon: Horizon) -> Floats:
    return (
        outlook.price.at(horizon.edges[1:] - 1) if outlook.price else np.full(len(horizon.edges) - 1, np.nan)
    )


def _overtaken(planned: _Planned, now: float, reading: Reading, outlook: Outlook, belief: Floats) -> bool:
    """Return whether the plan is due again, or events have left it behind."""
    edges = planned.plan.edges
    if now // _REPLAN_AFTER != edges[0] // _REPLAN_AFTER or now < edges[0]:
        return True
    published = _published(outlook, planned.horizon)
    if (np.isfinite(published) & (published != planned.published) & (edges[1:] > now)).any():
        return True
    if now < edges[0] + QUARTER:
        return False
    if (
        max(
            abs(np.interp(now, edges, row) - one)
            for row, one in zip(planned.horizon.chances, belief, strict=True)
        )
        > _SURPRISING_CHANCE
    ):
        return True
    if planned.model is None or reading.temperature is None:
        return False
    expected = np.interp(now, edges, np.append(planned.temperature, planned.plan.temperature))
    return bool(
        abs(reading.temperature - expected) > _SURPRISING_KELVIN + 2 * planned.model.thermostat.ripple
    )


def _busy_side(past: Past, reading: Reading, bands: dict[Direction, Comfort]) -> Direction:
    """In heat_cool, plan the side that has worked lately, or else the one whose wish is nearer."""
    if len(bands) == 1:
        return next(iter(bands))
    if worked := float(np.nansum(past[Channel.RUNNING][-24 * HOUR // STEP :])):
        return Direction.HEAT if worked > 0 else Direction.COOL
    middle = sum(one * float(band.awake_wish[0]) for one, band in bands.items()) / 2
    known = [one for one in (reading.temperature, reading.outdoor_temperature) if one is not None]
    return Direction.COOL if known and np.mean(known) > middle else Direction.HEAT


def _apart(dials: dict[Direction, Dial], busy: Direction, idle_wish: float) -> dict[Direction, Dial]:
    """Split the range, so that the idle side never answers what the busy one does."""
    idle = Direction(-busy)
    split = max(float(dials[busy].below(-idle_wish - _GAP)), dials[busy].lowest)
    split = min(split, float(dials[busy].below(dials[busy].highest - _GAP)))
    return {
        busy: replace(dials[busy], highest=split),
        idle: replace(dials[idle], highest=float(dials[idle].below(-split - _GAP))),
    }


def _setpoints(signed: dict[Direction, float]) -> Setpoints:
    return Setpoints(**{one.name.lower(): round(one * value, 6) + 0.0 for one, value in signed.items()})
