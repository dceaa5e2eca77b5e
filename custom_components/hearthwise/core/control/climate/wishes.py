"""The wanted temperature for each state and half-hour of the week, voted from the diary."""

from dataclasses import dataclass

import numpy as np
from scipy.ndimage import gaussian_filter1d

from ...arrays import Floats, Integers
from ...history.clock import LocalTime, local_time
from ..states import State
from .diary import SLOTS, Diary, slot_of
from .inputs import Direction

_UNTAUGHT = {Direction.HEAT: 20.0, Direction.COOL: 25.0}
_LEAST_SETBACK = 3.0  # of an empty home
_DEEPEST = {Direction.HEAT: 12.0, Direction.COOL: 29.0}  # unless the household goes further itself
_HALF_LIFE_DAYS = 14
_OTHER_KIND_OF_DAY = 0.1
_SAME_WEEKDAY = 4.0  # the extra vote of each day, after the first, that repeats a choice on one weekday
_LESSONS_NEEDED = 3
_LESSON_REACH = np.arange(-2, 6)  # in slots
_SAME = 0.2  # K

_WEEKEND = np.arange(7) >= 5


@dataclass(frozen=True)
class Wishes:
    """Temperatures here are times the direction's sign, so that more is always more comfort."""

    table: Floats  # (State, weekday, slot)
    spread: Floats  # likewise: how unsure each is
    levels: Floats  # (State,): the usual wish
    programme: Floats  # (weekday, slot): what the household sets, whoever is home
    pinned: frozenset[State]
    senses_away: bool  # if not, the away wish is what the household sets, and is kept like the others

    def at(self, clock: LocalTime) -> Floats:
        """Return each state's wish (State, times)."""
        return self.table[:, clock.weekday, slot_of(clock)]


def learn_wishes(diary: Diary, direction: Direction, time_zone: str, limits: tuple[float, float]) -> Wishes:
    """Vote on each cell, apply lessons and pins, and keep all inside the (lowest, highest) limits."""
    days = np.array(sorted(diary.days), int)
    chosen = direction * np.array([diary.days[day].setpoints for day in days.tolist()]).reshape(-1, SLOTS)
    sensed = np.array([diary.days[day].states for day in days.tolist()]).reshape(-1, SLOTS)
    values = (
        np.unique(chosen[np.isfinite(chosen)]) if len(days) else np.array([direction * _UNTAUGHT[direction]])
    )
    ballots = chosen[..., None] == values  # (day, slot, value)
    weekday = LocalTime(np.zeros(len(days)), days).weekday

    anyone = _votes(ballots, weekday)
    programme = _median(_around(anyone, 0.1), values)
    table = np.stack([programme] * 3)
    levels = np.full(3, _median(anyone.sum(axis=(0, 1)) + 1e-9, values))
    levels[State.AWAKE] = _median(anyone.sum(axis=(0, 1)) + 1e-9, values, share=0.8)
    levels[State.ASLEEP] = np.median(programme[:, : SLOTS // 4])
    votes = np.stack([anyone] * 3)
    senses = [bool((ballots & (sensed == state)[..., None]).sum() >= 4) for state in State]
    for state in (state for state in State if senses[state]):
        votes[state] = _votes(ballots & (sensed == state)[..., None], weekday)
        share = 0.7 if state is State.AWAKE else 0.5
        levels[state] = table[state] = _median(votes[state].sum(axis=(0, 1)), values, share)
    if senses[State.AWAKE]:
        # A programme's edges miss the real bedtime and rising; the wider vote rides over that.
        table[State.AWAKE] = np.maximum(*(_median(_around(votes[State.AWAKE], w), values) for w in (0.1, 3)))
    if senses[State.AWAY]:
        table[State.AWAY] = levels[State.AWAY] = min(
            levels[State.AWAY], max(levels[State.AWAKE] - _LEAST_SETBACK, direction * _DEEPEST[direction])
        )

    nearby = gaussian_filter1d(votes, 2, axis=2, mode="wrap")
    spread = ((nearby * np.abs(values - table[..., None])).sum(axis=3) + 1) / (nearby.sum(axis=3) + 0.5)
    # Until a few days are known, one correction outweighs the guess.
    needed = 1 if np.isfinite(chosen).sum() < 2 * SLOTS else _LESSONS_NEEDED
    taught = _teach(table, diary, direction, time_zone, needed, senses)
    for state in State:
        usual = np.abs(table[state] - levels[state]) < _SAME
        if usual.any():
            levels[state] = np.median(taught[state][usual])
    for state, pinned in diary.pins.items():
        taught[state] = levels[state] = direction * pinned
        spread[state] = 0
    if State.AWAY not in diary.pins:
        taught[State.AWAY] = np.minimum(taught[State.AWAY], taught[State.AWAKE])
        levels[State.AWAY] = min(levels[State.AWAY], levels[State.AWAKE])
    low, high = sorted(direction * limit for limit in limits)
    senses_away = senses[State.AWAY] or State.AWAY in diary.pins
    taught, levels, programme = (one.clip(low, high) for one in (taught, levels, programme))
    return Wishes(taught, spread, levels, programme, frozenset(diary.pins), senses_away)


def _votes(ballots: Floats, weekday: Integers) -> Floats:
    """Weigh each day's ballots (day, slot, value) for each weekday. What happened once is an exception."""
    age = ballots.sum(axis=2)[::-1].cumsum(axis=0)[::-1]
    alike = np.where(_WEEKEND[:, None] == _WEEKEND[weekday], 1, _OTHER_KIND_OF_DAY)
    votes = np.tensordot(alike, ballots * 0.5 ** (age / _HALF_LIFE_DAYS)[..., None], 1)
    repeats = np.tensordot((np.arange(7)[:, None] == weekday).astype(float), ballots, 1) - 1
    return np.asarray(votes + _SAME_WEEKDAY * repeats.clip(0))


def _around(votes: Floats, slots: float) -> Floats:
    """Pool neighbouring times of day. Where there are no votes, the whole week's decide."""
    whole = votes.sum(axis=(0, 1)) + 1e-9
    return np.asarray(gaussian_filter1d(votes, slots, axis=1, mode="wrap") + 0.02 * whole / whole.sum())


def _median(votes: Floats, values: Floats, share: float = 0.5) -> Floats:
    total = votes.cumsum(axis=-1)
    return np.asarray(values[(total > share * total[..., -1:]).argmax(axis=-1)])


def _teach(
    table: Floats, diary: Diary, direction: Direction, time_zone: str, needed: int, senses: list[bool]
) -> Floats:
    """Move each cell whose latest corrections, on `needed` different days, all went the same way.

    Corrections at about one time of day move that time. Those at different times move the whole day.
    """
    clock = local_time(np.array([lesson.time for lesson in diary.lessons]), time_zone)
    lessons = list(zip(diary.lessons, clock.day, clock.weekday, slot_of(clock), strict=True))
    taught = table
    for whole_day in (True, False):
        latest = np.full((needed, *table.shape), np.nan)
        last_day, last_slot = np.full((2, *table.shape), -SLOTS)
        for lesson, day, weekday, slot in lessons:
            reached = np.zeros(table.shape, bool)
            reached[lesson.state, :, slice(None) if whole_day else (slot + _LESSON_REACH) % SLOTS] = True
            if not senses[lesson.state] and not whole_day:
                reached[np.logical_not(senses)] = reached[lesson.state]
            # A correction speaks only of the times that had the same wish.
            reached &= np.abs(table - table[lesson.state, weekday, slot]) < _SAME
            new = reached & (last_day != day) & (np.abs(last_slot - slot) >= whole_day * len(_LESSON_REACH))
            latest[1:, new] = latest[:-1, new]
            latest[0, reached], last_day[reached], last_slot[reached] = (
                direction * lesson.temperature,
                day,
                slot,
            )
        agreed = (latest > table + _SAME).all(axis=0) | (latest < table - _SAME).all(axis=0)
        taught = np.where(agreed, np.sort(latest, axis=0)[needed // 2], taught)
    return taught
