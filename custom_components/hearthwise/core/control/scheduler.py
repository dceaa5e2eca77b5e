"""Order and limit the commands to all of a home's devices."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from ..history.clock import DAY, HOUR, MINUTE
from .commands import Command, Priority, Rules
from .power import PowerCap

_FIRST_RETRY = MINUTE
_LONGEST_RETRY = HOUR
_QUOTA_RECHECK = 5 * MINUTE
_STORED = ("calls", "running", "running_since", "needs_undo", "failures", "retry_at")


@dataclass
class _Device:
    rules: Rules = field(default_factory=Rules)
    calls: list[float] = field(default_factory=list)  # the last day's attempts, where a rule counts them
    running: bool | None = None
    running_since: float = 0.0
    needs_undo: bool = False
    failures: int = 0
    retry_at: float = 0.0
    in_flight: Command | None = None
    withdrawn: bool = False  # the call in flight is no longer wanted, so it isn't retried
    delivered: dict[str, tuple[Command, float]] = field(default_factory=dict)  # by setting

    def calls_since(self, time: float) -> int:
        return sum(call > time for call in self.calls)


class Scheduler:
    """Holds each command until its device may have it. The caller makes the calls and keeps the time."""

    def __init__(self, power_cap: float | None = None, stored: Mapping[str, Any] | None = None) -> None:
        stored = stored or {}
        self.power = PowerCap(power_cap, stored.get("power"))
        self._devices = {
            name: _Device(**{**kept, "calls": list(kept["calls"])})
            for name, kept in stored.get("devices", {}).items()
        }
        self._waiting: dict[tuple[str, str], Command] = {}

    def stored(self) -> dict[str, Any]:
        """Return what must outlast a restart. Waiting commands don't: their owners decide afresh."""
        devices = {
            name: {key: getattr(device, key) for key in _STORED} | {"calls": list(device.calls)}
            for name, device in self._devices.items()
            if device.calls or device.failures or device.rules.min_run or device.rules.min_rest
        }
        return {"devices": devices, "power": self.power.stored()}

    def set_rules(self, device: str, rules: Rules) -> None:
        self._device(device).rules = rules

    def note_running(self, device: str, running: bool, now: float) -> None:
        """Record what the device is seen doing, for its minimum run and rest."""
        state = self._device(device)
        if running != state.running:
            # At first sight it may just have started, but one that is idle is free to start.
            state.running_since = now if running or state.running is not None else 0.0
            state.running = running

    def submit(self, command: Command, now: float) -> None:
        device, key = self._device(command.device), (command.device, command.setting)
        self._waiting.pop(key, None)
        if command.priority is Priority.PERSON:
            device.retry_at = 0.0
        elif self._repeats(command, device, now):
            return
        self._waiting[key] = command

    def withdraw(self, device: str) -> None:
        """Drop what waits for a device, and don't retry a call that is under way."""
        self._device(device).withdrawn = True
        for key in [key for key in self._waiting if key[0] == device]:
            del self._waiting[key]

    def forget_sent(self, device: str) -> None:
        """Someone else has changed the device, so our last command would no longer be a repeat."""
        self._device(device).delivered.clear()

    def take(self, now: float) -> list[Command]:
        """Return the commands to send now, most urgent first. Report each one's outcome to `finish`."""
        due = []
        for key, command in sorted(self._waiting.items(), key=lambda item: _urgency(item[1])):
            device = self._devices[command.device]
            if command.deadline < now:
                del self._waiting[key]
            elif self._free_at(command, now) <= now:
                del self._waiting[key]
                device.in_flight, device.withdrawn = command, False
                device.needs_undo |= command.needs_undo
                if device.rules.quota or device.rules.calls_per_hour:
                    device.calls = [call for call in device.calls if call > now - DAY] + [now]
                if command.on_send:
                    command.on_send(now)
                due.append(command)
        return due

    def finish(self, command: Command, succeeded: bool, now: float) -> None:
        device = self._devices[command.device]
        device.in_flight = None
        if succeeded:
            device.failures, device.retry_at, device.needs_undo = 0, 0.0, command.needs_undo
            device.delivered[command.setting] = (command, now)
            return
        device.delivered.pop(command.setting, None)
        device.failures += 1
        waiting = [one for one in self._waiting.values() if one.device == command.device]
        if not any(one.priority is Priority.PERSON for one in waiting):
            device.retry_at = now + min(_FIRST_RETRY * 2 ** min(device.failures - 1, 10), _LONGEST_RETRY)
        if not device.withdrawn:
            self._waiting.setdefault((command.device, command.setting), command)

    def next_due(self, now: float) -> float | None:
        """Return when `take` should next be called, if nothing is submitted or finished before."""
        soonest = min((self._free_at(command, now) for command in self._waiting.values()), default=math.inf)
        return soonest if math.isfinite(soonest) else None

    def failures(self, device: str) -> int:
        """Return how many calls in a row have failed."""
        return self._device(device).failures

    def has_quota(self, device: str) -> bool:
        return self._device(device).rules.quota is not None

    def has_calls_to_spare(self, device: str, now: float) -> bool:
        """Tell whether the quota allows for a saving, and for undoing it."""
        return self._fits_quota(Command(device, "", priority=Priority.SAVINGS, needs_undo=True), now)

    def _device(self, name: str) -> _Device:
        if name not in self._devices:
            self._devices[name] = _Device()
        return self._devices[name]

    def _repeats(self, command: Command, device: _Device, now: float) -> bool:
        if device.in_flight and device.in_flight.setting == command.setting:
            return device.in_flight == command and not device.withdrawn
        last, time = device.delivered.get(command.setting, (None, 0.0))
        return last == command and now - time < device.rules.repeat_after

    def _free_at(self, command: Command, now: float) -> float:
        device = self._devices[command.device]
        if device.in_flight:
            return math.inf
        rules, times = device.rules, [now, device.retry_at]
        first_request = command.priority is Priority.PERSON and not device.retry_at
        if not first_request and not self._fits_quota(command, now):
            times.append(now + _QUOTA_RECHECK)
        if command.priority <= Priority.SAFETY:
            return max(times)
        if rules.calls_per_hour and not command.hurried:
            allowed = rules.calls_per_hour + (command.priority is Priority.COMFORT)
            if len(device.calls) >= allowed:
                times.append(device.calls[-allowed] + HOUR)
        if None not in (command.running, device.running) and command.running != device.running:
            times.append(device.running_since + (rules.min_run if device.running else rules.min_rest))
        return max(times)

    def _fits_quota(self, command: Command, now: float) -> bool:
        device = self._device(command.device)
        if (quota := device.rules.quota) is None:
            return True
        pool = [
            one for one in self._devices.values() if one.rules.quota and one.rules.quota.pool == quota.pool
        ]
        calls = min(one.rules.quota.calls for one in pool if one.rules.quota)
        left = calls - sum(one.calls_since(now - DAY) for one in pool)
        is_undo = device.needs_undo and not command.needs_undo
        if is_undo or command.priority <= Priority.SAFETY:
            return left >= 1
        needed = 1 + command.needs_undo
        if command.priority is Priority.SAVINGS and device.calls_since(now - DAY) + needed > calls / len(
            pool
        ):
            return False
        return left >= needed + sum(one.needs_undo for one in pool if one is not device)


def _urgency(command: Command) -> tuple[Priority, float]:
    return command.priority, command.deadline
