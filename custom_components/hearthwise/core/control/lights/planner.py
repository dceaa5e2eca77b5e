"""Choose the off-delay and the light level that cost least in energy and expected discomfort."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ...arrays import Floats
from ...history.clock import HOUR, MINUTE
from ..swarm import Search, minimise
from .stillness import SHORTEST_DELAY, Ending, Spell, fit_stillness

LONGEST_DELAY = HOUR

# Leaving someone in the dark once is as bad as burning the lamps this long in an empty room.
_DARKNESS_SECONDS = HOUR
# A room that we hardly know gets at least this delay, shrinking with each spell that we see.
_FIRST_DELAY, _TELLING_SPELLS = 15 * MINUTE, 30
_RECENT_SWITCH_OFFS = 20
# At twice the usual price this gives up 5% of the light, which is less than people notice.
_DIMNESS = 10.0
_LOWEST_LEVEL = 0.9
_SEARCH = Search(particles=16, iterations=20, schedule=False)


@dataclass(frozen=True)
class LightPlan:
    """The settings for now. Light can't be stored, so later hours have no bearing on them."""

    off_delay: float = LONGEST_DELAY  # seconds without motion
    level: float = 1.0  # share of the wanted illuminance


def plan_lights(spells: Sequence[Spell], hour: float, relative_price: float, last: LightPlan) -> LightPlan:
    """`relative_price` is that of electricity now, over its usual one."""
    stillness = fit_stillness(spells, hour)
    # Free power is no reason to light an empty room, nor a spike to leave people in the dark.
    price = min(max(relative_price, 0.5), 3.0)

    def cost(positions: Floats) -> Floats:
        delay, level = np.exp(positions[:, 0]), positions[:, 1]
        waiting = price * stillness.burning(delay) + _DARKNESS_SECONDS * stillness.risk(delay)
        # The wish is what people pick at the usual price, so only the excess weighs on the level.
        lighting = (price - 1) * level + _DIMNESS * (1 - level) ** 2
        costs: Floats = waiting / HOUR + lighting
        return costs

    low, high = np.array([[np.log(_shortest_delay(spells)), _LOWEST_LEVEL], [np.log(LONGEST_DELAY), 1.0]])
    delay, level = minimise(cost, low, high, np.array([np.log(last.off_delay), last.level]), _SEARCH).position
    return LightPlan(round(float(np.exp(delay))), round(float(level), 2))


def _shortest_delay(spells: Sequence[Spell]) -> float:
    """Whatever the fit says, someone whom we have lately left in the dark twice keeps still for longer."""
    switch_offs = [one for one in spells if one.ending in (Ending.ABSENT, Ending.PROTEST)]
    protests = [one.seconds for one in switch_offs[-_RECENT_SWITCH_OFFS:] if one.ending == Ending.PROTEST]
    outlasting = min(1.5 * sorted(protests)[-2], LONGEST_DELAY) if len(protests) > 1 else 0.0
    return max(SHORTEST_DELAY, _FIRST_DELAY * (1 - len(spells) / _TELLING_SPELLS), outlasting)
