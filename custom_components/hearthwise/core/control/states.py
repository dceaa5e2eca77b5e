"""Whether the household was away, awake or asleep in each logged step, judged with hindsight."""

from enum import IntEnum

import numpy as np
from scipy.ndimage import maximum_filter1d, minimum_filter1d

from ..arrays import Booleans, Floats, Integers
from ..history.clock import HOUR, LocalTime
from ..history.log import STEP, Channel, Past

BEDTIME = 23.0
RISING = 7.0
"""The hours of sleep, where motion doesn't show others."""

_MOTION_ASLEEP = 0.015  # the chance of motion in a step
_DEAD_OF_NIGHT = 3.5
_QUIET_MEANS_AWAY = 4 * HOUR // STEP + 1


class State(IntEnum):
    """What the household is doing."""

    AWAY = 0
    AWAKE = 1
    ASLEEP = 2


def states(past: Past, clock: LocalTime) -> Integers:
    """Return a State for each step, given the wall clock at `past.times`."""
    home, motion = past[Channel.SOMEONE_HOME], past[Channel.MOTION]
    away = home < 0.5
    asleep = _asleep(np.where(away, np.nan, motion), clock)
    if past.steps:
        away |= np.isnan(home) & _long_runs((motion == 0) & ~asleep, _QUIET_MEANS_AWAY)
    return np.where(away, State.AWAY, np.where(asleep, State.ASLEEP, State.AWAKE))


def occupied(motion: Floats) -> Booleans:
    """Return the steps with motion, and the pauses of under half an hour between them."""
    return ~_long_runs(~(motion > 0), HOUR // 2 // STEP + 1)


def _long_runs(mask: Booleans, steps: int) -> Booleans:
    """Keep only the runs of at least an odd number of steps."""
    return np.asarray(maximum_filter1d(minimum_filter1d(mask, steps), steps), bool)


def _asleep(motion: Floats, clock: LocalTime) -> Booleans:
    """Find, for each night, the one stretch that is likeliest to be sleep."""
    by_day = motion[(clock.hour >= RISING) & (clock.hour < BEDTIME) & np.isfinite(motion)]
    awake = np.clip((by_day > 0).sum() / (len(by_day) + 12), _MOTION_ASLEEP, 0.6)
    evidence = np.where(
        motion > 0, np.log(_MOTION_ASLEEP / awake), np.log((1 - _MOTION_ASLEEP) / (1 - awake))
    )
    hours_outside = np.minimum(clock.hour - RISING, BEDTIME - clock.hour)
    usual = (clock.hour < RISING) | (clock.hour >= BEDTIME)
    score = np.where(np.isnan(motion), 0, evidence) + np.where(usual, 0.02, -0.05 - 0.06 * hours_outside**2)

    asleep = np.zeros(len(motion), bool)
    if not len(motion):
        return asleep
    hours = clock.day * 24 + clock.hour
    for day in range(clock.day[0], clock.day[-1] + 2):
        first, middle, stop = np.searchsorted(hours, day * 24 + np.array([-9, _DEAD_OF_NIGHT, 15]))
        total = np.append(0, score[first:stop].cumsum())
        asleep[first + total[: middle - first + 1].argmin() : middle + total[middle - first :].argmax()] = (
            True
        )
    return asleep
