"""Learn a room's lighting from what the recorder still holds, when the room is first set up."""

import math
from typing import Any

from homeassistant.helpers.recorder import get_instance

from ..core.control.authorship import Origin
from ..core.history.clock import WEEK
from ..core.history.log import STEP, Channel
from ..home.recorder import recorded_states
from ..runtime.room import Room
from .lights_senses import LightSenses

_DEPTH = 3 * WEEK


async def async_learn_from_recorder(room: Room, live: LightSenses, until: float) -> dict[str, Any]:
    """Return the stored form of a learner that has seen it all."""
    past = room.past()
    clouds = past[Channel.CLOUD_COVERAGE]
    senses = LightSenses(room, list(live.lamps), {})
    senses.dimmable |= live.dimmable

    def replay() -> dict[str, Any]:
        for time, state in recorded_states(room.hass, senses.entity_ids, until - _DEPTH, until):
            step = int(time - past.start) // STEP
            senses.learner.sky.cloud_coverage = float(clouds[step]) if 0 <= step < past.steps else math.nan
            senses.check_lamps(time)
            senses.see(time, state.entity_id, state, Origin.DEVICE)
        senses.learner.advance(until)
        return senses.learner.stored()

    return await get_instance(room.hass).async_add_executor_job(replay)
