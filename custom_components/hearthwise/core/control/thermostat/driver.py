"""Bring a room's thermostats to a goal, within the power cap and the daily quota of calls."""

import math
from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from ...history.clock import HOUR, MINUTE
from ..authorship import Cause
from ..commands import Command, Priority
from ..scheduler import Scheduler
from .device import Change, Thermostat
from .goal import Goal, Status
from .report import SAME, Setting, same, shifted
from .room import RoomState

CALLS_PER_HOUR = 2
_COMMAND_LASTS = 10 * MINUTE
_REQUEST_LASTS = HOUR
_MAY_START = 0.3  # K past the setpoint, within which a thermostat may run at any moment
_PARKED = 1.0  # K short of the room, where it won't
_WORTH_A_CALL = 1.0  # K, under a quota


class Driver:
    """The one place where a room's commands are submitted."""

    def __init__(
        self,
        name: str,
        room: RoomState,
        scheduler: Scheduler,
        limits: tuple[float, float],
        stored: Mapping[str, Any],
    ) -> None:
        self.kw: float | None = None
        self._name, self._room, self.scheduler, self._limits = name, room, scheduler, limits
        # Thermostats that we have left, but not yet at the awake wish.
        self._owed: set[str] = set(stored.get("owed", ())) & room.thermostats.keys()
        self._hurried: bool = stored.get("hurried", False)
        self._parked: Setting = {}

    def stored(self) -> dict[str, Any]:
        return {"owed": sorted(self._owed), "hurried": self._hurried}

    def follow(self, name: str, change: Change | None, now: float) -> None:
        """Tell the scheduler what a thermostat was seen doing."""
        thermostat = self._room.thermostats[name]
        if thermostat.report and thermostat.report.running is not None:
            self.scheduler.note_running(name, thermostat.report.running, now)
        if change is None:
            return
        if change.cause in (Cause.PERSON, Cause.PROGRAMME) or not thermostat.setting:
            self._owed.discard(name)
            self.scheduler.withdraw(name)
        if change.cause is Cause.PERSON and self._room.household.hold:
            self.stand_back()

    def stand_back(self) -> None:
        for name in self._room.thermostats:
            self.scheduler.withdraw(name)

    def hurry(self) -> None:
        """Let the next goal skip the rate limit: someone is waiting for it."""
        self._hurried = True

    def request(self, setting: Setting, now: float) -> list[Command]:
        return [
            self._command(one, one.fit(setting, *self._limits, steady=False), Priority.PERSON, now)
            for one in self._room.active
            if setting.keys() & one.setting.keys()
        ]

    def hand_back(self, now: float) -> None:
        """Leave each thermostat at the awake wish, unless a person has just set it."""
        hold = self._room.household.hold
        held = {name for name in hold.devices if not self.scheduler.failures(name)} if hold else set()
        self._owed = self._room.thermostats.keys() - held
        for name in self._owed:
            self.scheduler.withdraw(name)
        self.scheduler.power.claim(self._name, 0, Priority.SAVINGS, now)
        self._settle_debts(now)

    def pursue(self, goal: Goal, now: float) -> Goal:
        """Submit what it takes. Return the goal as the power cap and the quota have left it."""
        room = self._room
        if not room.in_control:
            self._settle_debts(now)
            return goal
        self._owed.clear()
        goal = self._under_power_cap(goal, now)
        if not goal.setting:
            return goal
        rationed = [self._drive(thermostat, goal, now) for thermostat in room.active]
        # Whoever shuts the window expects the heating back.
        self._hurried = goal.why is Status.WINDOW_OPEN
        return replace(goal, why=Status.QUOTA, time=None) if any(rationed) else goal

    def _drive(self, thermostat: Thermostat, goal: Goal, now: float) -> bool:
        """Tell whether the quota kept the thermostat from the goal."""
        scheduler, name = self.scheduler, thermostat.name
        setting = thermostat.fit(goal.setting, *self._limits, steady=True)
        # Undoing someone else's change is never just a saving.
        priority = goal.priority if thermostat.follows_us else min(goal.priority, Priority.COMFORT)
        rationed = not scheduler.has_calls_to_spare(name, now) and not same(setting, thermostat.setting)
        if rationed:
            setting, priority = (
                self._without_spare_calls(thermostat, setting),
                min(priority, Priority.COMFORT),
            )
        trifling = (
            scheduler.has_quota(name)
            and priority is Priority.SAVINGS
            and all(
                abs(value - thermostat.setting[way]) < _WORTH_A_CALL - SAME for way, value in setting.items()
            )
        )
        if not trifling and thermostat.needs(setting, now, failing=scheduler.failures(name) > 0):
            hurried = self._hurried and goal.why is not Status.WINDOW_OPEN
            scheduler.submit(replace(self._command(thermostat, setting, priority, now), hurried=hurried), now)
        else:
            scheduler.withdraw(name)
        return rationed

    def _without_spare_calls(self, thermostat: Thermostat, wanted: Setting) -> Setting:
        """Keep a setback for as long as the plan does. The last call goes to the awake wish."""
        awake, shown = self._awake_wish(thermostat), thermostat.setting
        return (
            shown
            if all(way * wanted[way] <= way * shown[way] <= way * awake[way] for way in shown)
            else awake
        )

    def _under_power_cap(self, goal: Goal, now: float) -> Goal:
        room = self._room
        temperatures = [one.report.temperature for one in room.active if one.report]
        known = [value for value in temperatures if not math.isnan(value)] or [
            room.thermometer.temperature + room.offset
        ]
        # Each way, the temperature of the thermostat that would start first.
        edge = {way: way * min(way * value for value in known) for way in room.setting}
        setting = {**room.setting, **goal.setting}
        wants = [way for way in edge if not way * (setting[way] - edge[way]) < -_MAY_START]
        cannot_wait = not goal.setting or math.isnan(known[0])
        priority = Priority.SAFETY if cannot_wait else goal.priority
        if self.scheduler.power.claim(self._name, self.kw if wants else 0, priority, now):
            if self._parked:
                goal = replace(goal, priority=min(goal.priority, Priority.COMFORT))
            self._parked = {}
            return goal
        still_parked = {
            way: value
            for way, value in self._parked.items()
            if way in wants and way * (edge[way] - value) > _MAY_START
        }
        self._parked = {way: edge[way] - way * _PARKED for way in wants} | still_parked
        return Goal(Status.POWER_CAP, {**goal.setting, **self._parked})

    def _settle_debts(self, now: float) -> None:
        for name in sorted(self._owed):
            thermostat = self._room.thermostats[name]
            if thermostat.report is None:
                continue
            self._owed.remove(name)
            if not thermostat.setting:
                continue
            setting = self._awake_wish(thermostat)
            if thermostat.needs(setting, now, failing=self.scheduler.failures(name) > 0):
                self.scheduler.submit(self._command(thermostat, setting, Priority.PERSON, now), now)

    def _awake_wish(self, thermostat: Thermostat) -> Setting:
        return thermostat.fit(shifted(self._room.awake_wish, self._room.offset), *self._limits, steady=False)

    def _command(self, thermostat: Thermostat, setting: Setting, priority: Priority, now: float) -> Command:
        deadline = now + (_REQUEST_LASTS if priority is Priority.PERSON else _COMMAND_LASTS)
        return thermostat.command(
            setting, priority, deadline, needs_undo=not same(setting, self._awake_wish(thermostat))
        )
