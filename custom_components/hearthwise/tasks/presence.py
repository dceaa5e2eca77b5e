"""Predict whether someone will be in a room. It drives nothing."""

from typing import override

import numpy as np

from ..const import CONF_MOTION_SENSORS
from ..core.control.presence import PresenceModel
from ..core.history.clock import HOUR
from ..core.history.log import STEP, Channel
from ..core.history.series import Kind
from ..runtime.room import Room
from ..runtime.task import Target, Task
from ..runtime.worker import async_compute


class PresenceTask(Task[Room]):
    """`chance` is the share of the next hour that someone is expected to be up and about."""

    key = "presence"
    device_options = (CONF_MOTION_SENSORS,)
    chance: float | None = None
    _model: PresenceModel | None = None

    @override
    def targets(self) -> list[Target]:
        return [Target(Channel.MOTION, Kind.PRESENCE, self.scope.options[CONF_MOTION_SENSORS])]

    @override
    async def async_cycle(self, now: float) -> None:
        past, outlook = self.scope.past(), self.scope.outlook
        someone_home, motion = self.home.flag(Channel.SOMEONE_HOME), self.scope.flag(Channel.MOTION)

        def predict() -> float:
            self._model = self._model or PresenceModel(self.home.place.time_zone)
            times = now + np.arange(0, HOUR, STEP)
            return float(
                self._model.forecast(now, past, times, someone_home, motion, outlook).occupied.mean()
            )

        self.chance = await async_compute(self.hass, predict)
