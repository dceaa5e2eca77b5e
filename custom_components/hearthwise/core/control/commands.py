"""What the scheduler is asked to send, and the limits that each device sets on that."""

import math
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from enum import IntEnum
from typing import Any


class Priority(IntEnum):
    """Lower goes first."""

    PERSON = 0  # asked for just now: nothing delays it, so submit it once
    SAFETY = 1  # waits only for a failing device or a spent quota
    COMFORT = 2
    SAVINGS = 3


@dataclass(frozen=True)
class Command:
    """One call to one device. Two commands are the same if they make the same call."""

    device: str
    action: str  # such as "light.turn_on"
    data: Mapping[str, Any] = field(default_factory=dict)
    priority: Priority = field(default=Priority.COMFORT, compare=False)
    # Dropped if it hasn't gone out, or got through, by this time.
    deadline: float = field(default=math.inf, compare=False)
    # It replaces a waiting command for the same device and setting.
    setting: str = field(default="", compare=False)
    # Whether the device will be running afterwards; None if the command doesn't decide that.
    running: bool | None = field(default=None, compare=False)
    # Someone is waiting for it, so it skips the limit on calls per hour.
    hurried: bool = field(default=False, compare=False)
    # It leaves the device where it shouldn't stay, so a call of the quota is kept for the way back.
    needs_undo: bool = field(default=False, compare=False)
    # Called with the time just before each attempt.
    on_send: Callable[[float], None] | None = field(default=None, compare=False, repr=False)


@dataclass(frozen=True)
class Quota:
    """Calls in any 24 hours, shared by the devices that name the same pool."""

    pool: str
    calls: int


@dataclass(frozen=True)
class Rules:
    """A device's limits. Durations are in seconds."""

    calls_per_hour: int | None = None  # for savings; comfort may make one more
    repeat_after: float = 0.0  # a command that got through isn't sent again sooner
    min_run: float = 0.0
    min_rest: float = 0.0
    quota: Quota | None = None
