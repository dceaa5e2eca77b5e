"""Repairs for a schedule that works against a room's plan, and for a thermostat that ignores us."""

from homeassistant.util import dt as dt_util

from ..core.control.scheduler import Scheduler
from ..core.control.thermostat.room import RoomState
from ..home.temperatures import shown_temperature
from ..runtime.issues import set_issue
from ..runtime.room import Room


def report_problems(room: Room, state: RoomState, scheduler: Scheduler) -> None:
    hass, unit, details = room.hass, room.hass.config.units.temperature_unit, None
    if programme := state.household.programme:
        details = {
            "room": room.name,
            "entity_id": programme.device,
            "time": f"{dt_util.as_local(dt_util.utc_from_timestamp(programme.time)):%H:%M}",
            "temperature": f"{shown_temperature(hass, programme.setpoint):g} {unit}",
        }
    set_issue(hass, "old_programme", details, subject=room.id)
    for name, thermostat in state.thermostats.items():
        # A device whose calls fail has a repair of its own.
        ignoring = room.in_control and thermostat.order.is_ignored and not scheduler.failures(name)
        set_issue(hass, "ignoring_device", {"entity_id": name} if ignoring else None, subject=name)
