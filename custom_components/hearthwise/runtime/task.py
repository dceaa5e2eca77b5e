"""One job that the home or a room does, such as climate or lights."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, ClassVar

from ..core.arrays import Booleans, Floats
from ..core.control.outlook import Curve
from ..core.history.series import Kind
from ..home.probes import Probe
from .scope import Scope

if TYPE_CHECKING:
    from .home import Home


@dataclass(frozen=True)
class Target:
    """A channel to forecast every hour."""

    channel: str
    kind: Kind
    # What a history file would call it: the entities behind it. We use the first.
    names: Sequence[str]


class Task[S: Scope](ABC):
    """Built during set-up, so `__init__` only restores state. Everything runs on the event loop."""

    key: ClassVar[str]
    """Names the task's stored state."""

    device_options: ClassVar[tuple[str, ...]]
    """The task exists where one of these options is set, and hands back when they change."""

    def __init__(self, home: "Home", scope: S, stored: Mapping[str, Any]) -> None:
        self.hass = home.hass
        self.home = home
        self.scope = scope

    def probes(self) -> Iterable[Probe]:
        """Return the channels to record from states, besides those of the scope's sensors."""
        return ()

    def reviewed(self, recorded: Mapping[str, Floats], in_control: Booleans) -> Mapping[str, Floats]:
        """Return what to log of some channels from the recorder, in which our settings look like wishes."""
        return recorded

    def targets(self) -> Iterable[Target]:
        return ()

    def planned_power(self) -> Curve | None:
        """Return the kW that the plan expects the room's power sensor to show."""
        return None

    def stored(self) -> dict[str, Any]:
        """Return, as JSON, what must survive a restart. Call `scope.save()` when it changes."""
        return {}

    def diagnostics(self) -> dict[str, Any]:
        """Return what helps with a bug report. Nothing in it may show where or when people are home."""
        return {}

    async def async_start(self) -> None:  # noqa: B027
        """Begin to listen. Home Assistant has started; the recorder's past may not be in the log yet."""

    @abstractmethod
    async def async_cycle(self, now: float) -> None:
        """Run every five minutes, after the last step is logged, and when the room's mode changes."""

    async def async_hand_back(self) -> None:  # noqa: B027
        """Make the last write on leaving Control. When the home is removed, this follows `async_stop`."""

    async def async_stop(self) -> None:  # noqa: B027
        """Stop listening, for a reload, a restart or good. It is only called after `async_start`."""
