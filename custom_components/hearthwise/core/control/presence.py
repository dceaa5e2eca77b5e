"""Who will be about: a Markov chain over away, awake and asleep, whose moves depend on the time of week."""

from dataclasses import dataclass

import numpy as np
from scipy.ndimage import gaussian_filter1d

from ..arrays import Booleans, Floats, Integers
from ..history.clock import DAY, HOUR, MINUTE, LocalTime, local_time
from ..history.log import STEP, Channel, Past
from ..history.series import Kind
from .absences import Absences
from .outlook import Outlook
from .states import BEDTIME, RISING, State, occupied, states

_SLOTS = DAY // STEP
_RELEARN_AFTER = 6 * HOUR
_HALF_LIFE = 28 * DAY
_RECENT_STEPS = 5 * HOUR // STEP
_HOLIDAY_AFTER = 26 * HOUR // STEP
_HOLIDAY_RETURN = STEP / (4 * DAY)
_GUEST_STEPS = 4  # with motion, in an hour
_PET = 0.02  # the chance that motion starts in a step while everyone is out
_OCCUPANCY_FADE = 45 * MINUTE


@dataclass(frozen=True)
class Presence:
    """Probabilities at some coming times."""

    states: Floats  # (3, times), indexed by State; each column sums to 1
    occupied: Floats  # that someone is up and about in this room

    @property
    def away(self) -> Floats:
        return np.asarray(self.states[State.AWAY])

    @property
    def awake(self) -> Floats:
        return np.asarray(self.states[State.AWAKE])

    @property
    def asleep(self) -> Floats:
        return np.asarray(self.states[State.ASLEEP])


class PresenceModel:
    """One room's view of the household's routine. It relearns from the Past by itself, when due.

    Without people, only hours of stillness count as away. Without motion, sleep follows the clock.
    """

    _usual: Floats  # (weekday, slot, State)
    _moves: Floats  # (weekday, slot, State before, State after)
    _occupancy: Floats  # (weekday, slot): of this room, while people are up
    _motion: Floats  # (just stirred, State): its chance in a step
    _alike: Floats  # (weekday, weekday)
    _absences: Absences
    _filtered_until: int

    def __init__(self, time_zone: str) -> None:
        self._time_zone = time_zone
        self._filtered: Floats = np.full(3, 1 / 3)
        self._learn(Past(0, 0, {}))

    def forecast(
        self,
        now: float,
        past: Past,
        times: Floats | Integers,
        someone_home: bool | None = None,
        motion: bool | None = None,
        outlook: Outlook | None = None,
    ) -> Presence:
        """Return the probabilities at `times`, none before `now`, given what the sensors show at present."""
        belief = self.belief(now, past, someone_home, motion)
        steps = ((np.asarray(times) - now) // STEP).astype(int).clip(0)
        weekday, slot = self._cells(now + STEP * np.arange(steps.max() + 1))
        moves = self._moves[weekday, slot]
        # The present absence ends by its own chances. Those who come back join the chain.
        still_out = np.zeros(len(moves))
        if someone_home is False:
            returns = self._returns(now, past, 1 - moves[:-1, State.AWAY, State.AWAY])
            still_out = belief[State.AWAY] * np.cumprod(np.append(1, 1 - returns))
        chain = np.zeros((len(moves), 3))
        chain[0], chain[1:, State.AWAKE] = belief, -np.diff(still_out)
        chain[0, State.AWAY] -= still_out[0]
        for step in range(1, len(moves)):
            chain[step] += chain[step - 1].dot(moves[step - 1])
        chain[:, State.AWAY] += still_out

        chances = chain[steps].T
        in_room = chances[State.AWAKE] * self._occupancy[weekday, slot][steps]
        if outlook and (trained := outlook.trained.get(Kind.PRESENCE)):
            served = trained.at(times).clip(0, 1)
            in_room = np.where(np.isnan(served), in_room, served)
            # A network that expects more company than the chain does is believed, from an hour ahead.
            awake = np.fmax(chances[State.AWAKE], served * (steps >= HOUR // STEP))
            others = (1 - awake) / np.maximum(1 - chances[State.AWAKE], 1e-9)
            chances = np.stack([chances[State.AWAY] * others, awake, chances[State.ASLEEP] * others])
        if motion is not None:
            lately = motion or bool((past[Channel.MOTION][-3:] > 0).any())
            in_room += (lately * belief[State.AWAKE] - in_room) * np.exp(-steps * STEP / _OCCUPANCY_FADE)
        return Presence(chances, in_room)

    def belief(self, now: float, past: Past, someone_home: bool | None, motion: bool | None) -> Floats:
        """Return the probability of each State at present."""
        if abs(past.end - self._learned_at) >= _RELEARN_AFTER or past.steps > 2 * self._learned_steps:
            self._learn(past)
        if someone_home is False and self._has_guests(past):
            someone_home = True
        # The logged steps are filtered once. The present is seen afresh at each call.
        steps = (past.end - self._filtered_until) // STEP
        known = 0 <= steps <= min(past.steps, _RECENT_STEPS)
        steps = steps if known else min(past.steps, _RECENT_STEPS)
        home = np.append(past[Channel.SOMEONE_HOME][past.steps - steps :], np.array(someone_home, float))
        moved = np.append(past[Channel.MOTION][max(past.steps - steps - 2, 0) :], np.array(motion, float))
        stirring, moved = _stirring(moved)[-len(home) :], moved[-len(home) :, None]
        weekday, slot = self._cells(now - STEP * np.arange(len(home), 0, -1))

        chance = self._motion[stirring.astype(int)]
        likelihood = np.where(moved > 0, chance, np.where(moved == 0, 1 - chance, 1.0))
        likelihood[home >= 0.5, State.AWAY] = 0
        likelihood[home < 0.5, State.AWAKE :] = 0
        belief = self._filtered if known else self._usual[weekday[0], slot[0]]
        for move in self._moves[weekday, slot] * likelihood[:, None, :]:
            self._filtered = belief
            belief = belief.dot(move)
            belief /= belief.sum()
        self._filtered_until = past.end
        return belief

    def week(self, slots: int) -> Floats:
        """Return the usual probabilities (State, weekday, slot), with a day cut into `slots`."""
        return np.asarray(self._usual.reshape(7, slots, -1, 3).mean(axis=2).transpose(2, 0, 1))

    def _returns(self, now: float, past: Past, general: Floats) -> Floats:
        """Return the chance that the present absence ends in each coming step, if not before."""
        away = past[Channel.SOMEONE_HOME][-_HOLIDAY_AFTER:][::-1] < 0.5
        gone = int(away.cumprod().sum())
        if gone >= _HOLIDAY_AFTER:
            return np.full(len(general), _HOLIDAY_RETURN)
        (weekday,), (slot,) = self._cells(np.array([now - STEP * gone]))
        return self._absences.returns(self._alike[weekday], slot, gone, general)

    def _has_guests(self, past: Past) -> bool:
        """Motion that goes on in an empty home is someone untracked, unless it is usual, as a pet's is."""
        lately = slice(-HOUR // STEP, None)
        moved = (past[Channel.MOTION][lately] > 0) & (past[Channel.SOMEONE_HOME][lately] == 0)
        return bool(moved.sum() >= _GUEST_STEPS and self._motion[0, State.AWAY] < _PET)

    def _cells(self, times: Floats | Integers) -> tuple[Integers, Integers]:
        return _cells(local_time(times, self._time_zone))

    def _learn(self, past: Past) -> None:
        self._learned_at, self._learned_steps = past.end, past.steps
        self._filtered_until = -DAY
        clock = local_time(past.times, self._time_zone)
        state, motion = states(past, clock), past[Channel.MOTION]
        weekday, slot = _cells(clock)
        weight = 0.5 ** ((past.end - past.times) / _HALF_LIFE) * ~_long_absence(past[Channel.SOMEONE_HOME])

        # A time that the best sensor missed would pass for a day at home.
        for sensed in (np.isfinite(past[Channel.SOMEONE_HOME]), np.isfinite(motion)):
            if sensed.any():
                weight *= sensed
                break

        def tally(kind: Integers | Booleans, kinds: int, weights: Floats) -> Floats:
            cells = (weekday * _SLOTS + slot)[: len(kind)] * kinds + kind
            return np.bincount(cells, weights, 7 * _SLOTS * kinds).reshape(7, _SLOTS, kinds).astype(float)

        seen = tally(state, 3, weight)
        alike = self._alike = _likeness(seen)
        self._absences = Absences.of(state == State.AWAY, weekday, slot, weight)
        self._usual = _shares(seen, alike, _USUAL_PRIOR)
        moves = tally(state[:-1] * 3 + state[1:], 9, weight[:-1]).reshape(7, _SLOTS, 3, 3)
        self._moves = _shares(moves, alike, _MOVES_PRIOR)
        watched = weight * np.isfinite(motion) * (state == State.AWAKE)
        self._occupancy = np.ones((7, _SLOTS))
        if watched.any():
            self._occupancy = _shares(tally(occupied(motion), 2, watched), alike, np.full(2, 0.5))[..., 1]

        # Motion comes in bursts, so its chance depends on whether there has just been some.
        kind = _stirring(motion) * 3 + state
        moved, steps = (np.bincount(kind, mask, 6).reshape(2, 3) for mask in (motion > 0, motion >= 0))
        self._motion = (moved + 12 * np.array([[0.005, 0.1, 0.01], [0.2, 0.5, 0.2]])) / (steps + 12)


def _cells(clock: LocalTime) -> tuple[Integers, Integers]:
    return clock.weekday, (clock.hour * HOUR / STEP + 1e-6).astype(int) % _SLOTS


def _stirring(motion: Floats) -> Booleans:
    """Return whether there was motion in either of the two steps before each."""
    moved = np.append([False, False], motion > 0)
    return np.asarray(moved[:-2] | moved[1:-1])


def _long_absence(home: Floats) -> Booleans:
    """Return the steps of absences that lasted over a day: holidays, which say nothing of the routine."""
    away = home < 0.5
    absence = np.cumsum(~away)
    return np.asarray(away & (np.bincount(absence, away)[absence] >= _HOLIDAY_AFTER))


def _likeness(seen: Floats) -> Floats:
    """Return how far each weekday can stand in for each other (7, 7): office days pool with office days."""
    shares = (seen + 1e-6) / (seen + 1e-6).sum(axis=2, keepdims=True)
    hours_apart = np.abs(shares[:, None] - shares).sum(axis=(2, 3)) / 2 * STEP / HOUR
    weekend = np.arange(7) >= 5
    return np.asarray(np.exp(-((hours_apart / 4) ** 2)) * np.where(weekend[:, None] == weekend, 1, 0.02))


def _shares(counts: Floats, alike: Floats, prior: Floats) -> Floats:
    """Turn counts (7, slots, ..., outcomes) into shares, leaning on wider pools where they are few."""
    everyday = gaussian_filter1d(counts.sum(axis=0), HOUR / STEP, axis=0, mode="wrap")
    pooled = gaussian_filter1d(np.tensordot(alike, counts, 1), 12 * MINUTE / STEP, axis=1, mode="wrap")
    for pool in (everyday, pooled):
        prior = (pool + 0.3 * prior) / (pool.sum(axis=-1, keepdims=True) + 0.3)
    return prior


def _priors() -> tuple[Floats, Floats]:
    """Return the states (slots, 3) and moves (slots, 3, 3) of a household of which nothing is known."""
    hour = np.arange(_SLOTS) * STEP / HOUR
    night = ((hour >= BEDTIME) | (hour < RISING)).astype(float)
    moves = np.full((_SLOTS, 3, 3), 1e-4)
    moves[:, State.AWAY, State.AWAKE] = STEP / (3 * HOUR)
    moves[:, State.AWAKE, State.ASLEEP] += 0.3 * night
    moves[:, State.ASLEEP, State.AWAKE] += 0.3 * (1 - night)
    moves += np.eye(3) * (1 - moves.sum(axis=2, keepdims=True))
    return np.stack([np.full(_SLOTS, 0.02), 0.97 - 0.96 * night, 0.01 + 0.96 * night], axis=1), moves


_USUAL_PRIOR, _MOVES_PRIOR = _priors()
