"""heat_cool: one side is planned, while the other waits at its wish, out of the way."""

from collections.abc import Mapping
from dataclasses import replace

import numpy as np

from ...history.clock import DAY
from ...history.log import STEP, Channel
from .dial import Dial
from .inputs import Direction, Moment

_LEAST_GAP, _USUAL_GAP = 1.0, 2.0


def busy_side(moment: Moment, wishes: Mapping[Direction, float]) -> Direction:
    """Return the side that has worked lately, or else the nearer one. Wishes are times their sign."""
    if len(wishes) == 1:
        return next(iter(wishes))
    if worked := float(np.nansum(moment.past[Channel.RUNNING][-DAY // STEP :])):
        return Direction.HEAT if worked > 0 else Direction.COOL
    middle = (wishes[Direction.HEAT] - wishes[Direction.COOL]) / 2
    known = [
        one for one in (moment.reading.temperature, moment.reading.outdoor_temperature) if one is not None
    ]
    return Direction.COOL if known and np.mean(known) > middle else Direction.HEAT


def apart(
    dials: Mapping[Direction, Dial], busy: Direction, wishes: Mapping[Direction, float]
) -> dict[Direction, Dial]:
    """Split the range, so that the idle side never answers what the busy one does."""
    if len(dials) == 1:
        return dict(dials)
    idle, dial = Direction(-busy), dials[busy]
    gap = float(np.clip(-wishes[idle] - wishes[busy], _LEAST_GAP, _USUAL_GAP))
    split = float(dial.below(min(max(-wishes[idle] - gap, wishes[busy]), dial.highest - gap)))
    return {
        busy: replace(dial, highest=split),
        idle: replace(dials[idle], highest=float(dials[idle].below(-split - gap))),
    }
