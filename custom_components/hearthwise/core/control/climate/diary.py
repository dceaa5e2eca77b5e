"""What the household itself chose, kept for as long as nothing newer replaces it.

The Log holds eight weeks, and in Control nearly all its setpoints are ours. So the evidence for the
wishes is copied here, half an hour to a cell, and stored.
"""

from dataclasses import dataclass, field
from itertools import groupby, pairwise
from typing import Any, NamedTuple

import numpy as np

from ...arrays import Floats, Integers
from ...history.clock import DAY, HOUR, LocalTime, local_time
from ...history.log import STEP, Author, Channel, Past
from ..states import State, states
from .inputs import Direction

SLOTS = 48

_KEPT_DAYS = 28  # for each time of day
_KEPT_LESSONS = 60
_LONGEST_PERIOD = 20 * HOUR // STEP
_SHORTEST_PERIOD = HOUR // STEP


class Lesson(NamedTuple):
    """One correction by a person."""

    time: int
    temperature: float
    state: int


class Day(NamedTuple):
    """One local day, by half-hour."""

    setpoints: Floats  # NaN where the household's choice is unknown
    states: Integers  # the State, or −1 where no sensor could tell it


def slot_of(clock: LocalTime) -> Integers:
    return (clock.hour * SLOTS / 24).astype(int)


@dataclass
class Diary:
    """One direction's evidence and pins."""

    days: dict[int, Day] = field(default_factory=dict)
    lessons: list[Lesson] = field(default_factory=list)
    pins: dict[State, float] = field(default_factory=dict)
    since: float = 0.0  # what came before is forgotten

    def record(self, past: Past, direction: Direction, time_zone: str) -> None:
        clock = local_time(past.times, time_zone)
        state, remembered = states(past, clock), past.times >= self.since
        chosen = _household_setpoints(past, direction, clock)
        # Without motion, sleep is only a guess by the clock; without people, so is absence.
        sensor = np.where(state == State.AWAY, past[Channel.SOMEONE_HOME], past[Channel.MOTION])
        sensed = np.where(np.isfinite(sensor), state, -1)
        known = np.flatnonzero(np.isfinite(chosen) & remembered)
        self._write(clock.day[known], slot_of(clock)[known], chosen[known], sensed[known])

        corrections = past[direction.correction]
        lessons = {lesson.time: lesson for lesson in self.lessons}
        for step in np.flatnonzero(np.isfinite(corrections) & remembered):
            time = past.start + int(step) * STEP
            lessons[time] = Lesson(time, round(float(corrections[step]), 2), int(state[step]))
        # A programme is taken for a person until it has recurred.
        programme = past[direction.programme]
        for step in np.flatnonzero(np.isfinite(programme)):
            earlier = step + np.add.outer(np.arange(-14, 0) * DAY // STEP, np.arange(-1, 3)).ravel()
            earlier = earlier[earlier >= 0]
            for mistaken in earlier[np.abs(corrections[earlier] - programme[step]) < 0.1]:
                lessons.pop(past.start + int(mistaken) * STEP, None)
        oldest = (min(self.days, default=0) - 1) * DAY
        self.lessons = sorted(one for one in lessons.values() if one.time >= oldest)[-_KEPT_LESSONS:]

    def begin(self, now: float, setpoint: float, time_zone: str) -> None:
        """Start from the setpoint that the device has, for want of any history."""
        clock = local_time(np.array([now]), time_zone)
        self._write(clock.day, slot_of(clock), np.array([setpoint]), np.array([-1]))

    def _write(self, days: Integers, slots: Integers, setpoints: Floats, sensed: Integers) -> None:
        for day in np.unique(days).tolist():
            entry = self.days.setdefault(day, Day(np.full(SLOTS, np.nan), np.full(SLOTS, -1)))
            steps = slice(*np.searchsorted(days, [day, day + 1]))
            entry.setpoints[slots[steps]] = setpoints[steps].astype(float).round(2)
            entry.states[slots[steps]] = sensed[steps]
        newer = np.zeros(SLOTS, int)
        for day in sorted(self.days, reverse=True):
            kept = self.days[day].setpoints
            kept[newer >= _KEPT_DAYS] = np.nan
            newer += np.isfinite(kept)
            if np.isnan(kept).all():
                del self.days[day]

    def stored(self) -> dict[str, Any]:
        return {
            "days": {str(day): _runs(entry) for day, entry in sorted(self.days.items())},
            "lessons": [list(lesson) for lesson in self.lessons],
            "pins": {state.name.lower(): value for state, value in self.pins.items()},
            "since": self.since,
        }

    @classmethod
    def restore(cls, stored: dict[str, Any]) -> "Diary":
        days = {}
        for day, runs in stored["days"].items():
            cells = np.array(
                [(setpoint, state) for length, setpoint, state in runs for _ in range(length)], float
            )
            days[int(day)] = Day(cells[:, 0], cells[:, 1].astype(int))
        pins = {State[name.upper()]: value for name, value in stored["pins"].items()}
        return cls(days, [Lesson(*lesson) for lesson in stored["lessons"]], pins, stored["since"])


def _runs(day: Day) -> list[list[Any]]:
    """Return each [length, setpoint, state] of a day."""
    setpoints = [None if np.isnan(value) else value for value in day.setpoints.tolist()]
    return [
        [len(list(run)), *cell] for cell, run in groupby(zip(setpoints, day.states.tolist(), strict=True))
    ]


def _household_setpoints(past: Past, direction: Direction, clock: LocalTime) -> Floats:
    """Return the setpoint that stood, or would have stood without us; NaN where that is unknown."""
    author = past[Channel.SETPOINT_AUTHOR]
    ours = author == Author.US
    # On a day that we ran, a person's setpoint is an exception, and counts as a lesson alone.
    exception = (author == Author.PERSON) & np.isin(clock.day, np.unique(clock.day[ours]))

    programme, intended = past[direction.programme], np.full(past.steps, np.nan)
    changes = np.flatnonzero(np.isfinite(programme))
    for start, stop in pairwise(changes):
        # We can't see a programme set what we had set already, so a lone change says little of what follows.
        whole = stop - start <= _LONGEST_PERIOD and programme[start] != programme[stop]
        intended[start : stop if whole else min(stop, start + _SHORTEST_PERIOD)] = programme[start]
    return np.where(ours | exception, intended, past[direction.setpoint])
