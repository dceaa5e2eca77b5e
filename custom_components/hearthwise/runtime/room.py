"""A room: its sensors, its tasks, and whether we may act in it."""

from collections.abc import Mapping
from dataclasses import replace
from typing import TYPE_CHECKING, Any, override

from homeassistant.config_entries import ConfigSubentry
from homeassistant.util import dt as dt_util

from ..core.control.outlook import Outlook
from ..home.sensors import room_probes
from .scope import Scope
from .state_store import with_renames

if TYPE_CHECKING:
    from .home import Home


class Room(Scope):
    """It starts in Watch mode, where its tasks send nothing."""

    def __init__(self, home: "Home", subentry: ConfigSubentry) -> None:
        super().__init__(home.hass, subentry.subentry_id, subentry.title, subentry.data, home.log)
        self.home = home
        self.in_control = False
        self.probes += room_probes(self.options)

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

    async def async_hand_back_if_dropped(self) -> None:
        """Before unloading, hand back the devices that we won't drive afterwards."""
        if not self.in_control:
            return
        entry = self.home.entry
        subentry = entry.subentries.get(self.id)
        coming = subentry.data if subentry and not entry.disabled_by else {}
        current = with_renames(self.options, self.home.renames)
        for task in self.tasks:
            if any(set(current.get(key, ())) - set(coming.get(key, ())) for key in task.device_options):
                await task.async_hand_back()
