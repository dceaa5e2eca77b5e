"""A room: its sensors, its tasks, and whether we may act in it."""

from collections.abc import Mapping
from dataclasses import replace
from typing import TYPE_CHECKING, Any, override

from homeassistant.config_entries import ConfigSubentry
from homeassistant.util import dt as dt_util

from ..const import CONF_MOTION_SENSORS
from ..core.control.outlook import Outlook
from ..core.history.log import Channel
from ..core.history.series import Kind
from ..home.sensors import room_probes
from .scope import Scope
from .task import Target

if TYPE_CHECKING:
    from .home import Home


class Room(Scope):
    """It starts in Watch mode, where its tasks send nothing."""

    def __init__(self, home: "Home", subentry: ConfigSubentry) -> None:
        super().__init__(home.hass, subentry.subentry_id, subentry.title, subentry.data, home.log)
        self.home = home
        self.in_control = False
        self.probes += room_probes(self.options)
        if motion_sensors := self.options.get(CONF_MOTION_SENSORS):
            self.targets.append(Target(Channel.MOTION, Kind.PRESENCE, motion_sensors))

    @property
    def outlook(self) -> Outlook:
        return replace(self.home.outlook, trained=self.home.forecasts.trained(self))

    def restore(self, stored: Mapping[str, Any]) -> None:
        self.in_control = stored.get("in_control", False)

    @override
    def stored(self) -> dict[str, Any]:
        return super().stored() | {"in_control": self.in_control}

    async def async_set_control(self, in_control: bool) -> None:
        if in_control == self.in_control:
            return
        self.in_control = in_control
        self.save()
        self.notify()
        if not in_control:
            for task in self.tasks:
                await task.async_hand_back()
        if self.home.ready:
            await self.async_cycle(dt_util.utcnow().timestamp())
