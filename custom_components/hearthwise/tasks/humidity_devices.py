"""A room's humidifiers and dehumidifiers: who has touched them, and the commands that they need."""

import math
from abc import ABC, abstractmethod
from collections.abc import Mapping
from typing import Any, override

from homeassistant.components.humidifier.const import HumidifierAction
from homeassistant.const import STATE_OFF, STATE_ON
from homeassistant.core import State, split_entity_id

from ..core.control.authorship import Cause, Origin, Witness
from ..core.control.commands import Command, Priority, Rules
from ..core.control.humidity.controller import Advice
from ..core.control.humidity.ways import Way
from ..core.control.humidity.wish import LOWEST
from ..home.readings import is_on
from ..home.values import as_number

THEIRS = (Cause.PERSON, Cause.PROGRAMME)

_MOST_UNANSWERED = 3


def target_of(state: State) -> float:
    """Some devices show 0 in a mode that has no target."""
    target = as_number(state.attributes.get("humidity"))
    return target if target >= LOWEST else math.nan


def humidity_at(state: State) -> float:
    return as_number(state.attributes.get("current_humidity"))


def is_running(way: Way, state: State) -> float:
    if not (on := is_on(state)) > 0 or not is_hygrostat(state.entity_id):
        return on
    if action := state.attributes.get("action"):
        return float(action in (HumidifierAction.HUMIDIFYING, HumidifierAction.DRYING))
    gap = way.sign * (target_of(state) - humidity_at(state))
    return gap if math.isnan(gap) else float(gap > 0)


class Device(ABC):
    """What switched devices and those with a hygrostat have in common."""

    def __init__(self, entity_id: str, way: Way, stored: Mapping[str, Any]) -> None:
        self.entity_id = entity_id
        self.way = way
        self.state: State | None = None
        self.failing = False  # its last call was refused
        self.held_until: float = stored.get("held_until", 0.0)
        self._power = Witness(0.0, stored=stored.get("power"))
        # What we asked for, oldest first, until the device shows it.
        self._unanswered: list[bool] = list(stored.get("unanswered", ()))

    def stored(self) -> dict[str, Any]:
        return {
            "held_until": self.held_until,
            "power": self._power.stored(),
            "unanswered": list(self._unanswered),
        }

    @property
    def rules(self) -> Rules:
        return self.way.rules

    @property
    def available(self) -> bool:
        return self.state is not None and self.state.state in (STATE_ON, STATE_OFF)

    @property
    def on(self) -> bool:
        return self.state is not None and self.state.state == STATE_ON

    @property
    def may_be_on(self) -> bool:
        return self.on or (self.available and self._unanswered[-1:] == [True])

    @property
    def running(self) -> bool:
        return self.on and self.state is not None and is_running(self.way, self.state) != 0

    @property
    @abstractmethod
    def switched_off(self) -> bool:
        """Someone else has turned it off, so it stays off until someone turns it on."""

    @abstractmethod
    def commands(self, advice: Advice, humidity: float, *, exactly: bool) -> list[Command]:
        """Return what would bring the device in line with advice for its own way."""

    @abstractmethod
    def release(self) -> None:
        """A person has asked for the room to be on, so we may turn the device on again."""

    @abstractmethod
    def hand_back(self, wish: float, *, resume: bool) -> list[Command]:
        """Return what leaves the device safe without us."""

    def forget_control(self) -> None:
        self.held_until = 0.0

    def see(self, state: State | None, origin: Origin, now: float) -> Cause:
        """Take the device's state, and return who switched it."""
        self.state = state
        cause = self._power.report(float(self.on) if self.available else None, origin, now)
        if cause is Cause.ECHO and self.on not in self._unanswered:
            # With only two values, a press of the button would often match a command that is long answered.
            cause = Cause.PERSON
        if cause is Cause.ECHO:
            del self._unanswered[: self._unanswered.index(self.on) + 1]
        elif cause in THEIRS or (self.available and self._unanswered == [self.on]):
            self._unanswered = []
        return cause

    def stop(self, priority: Priority) -> list[Command]:
        return [self.switch(False, priority)] if self.may_be_on else []

    def switch(self, on: bool, priority: Priority) -> Command:
        def on_send(now: float) -> None:
            # A refused call will never be answered, and a repeated one only once.
            earlier = [] if self.failing else self._unanswered[-_MOST_UNANSWERED:]
            self._unanswered = earlier if earlier[-1:] == [on] else [*earlier, on]
            self._power.expect(float(on), now)
            self._note_switching(on)

        action = f"{split_entity_id(self.entity_id)[0]}.turn_{'on' if on else 'off'}"
        return Command(
            self.entity_id, action, priority=priority, setting="power", running=on, on_send=on_send
        )

    def _note_switching(self, on: bool) -> None:  # noqa: B027
        pass


class Switched(Device):
    """A device on a plug or a relay, which we start and stop."""

    def __init__(self, entity_id: str, way: Way, stored: Mapping[str, Any]) -> None:
        super().__init__(entity_id, way, stored)
        self.left_off: bool = stored.get("left_off", False)

    @override
    def stored(self) -> dict[str, Any]:
        return super().stored() | {"left_off": self.left_off}

    @property
    @override
    def switched_off(self) -> bool:
        return self.left_off and not self.on

    @override
    def commands(self, advice: Advice, humidity: float, *, exactly: bool) -> list[Command]:
        if advice.run:
            return [] if self.on else [self.switch(True, Priority.COMFORT)]
        return self.stop(Priority.SAFETY if advice.urgent else Priority.COMFORT)

    @override
    def release(self) -> None:
        self.left_off = False

    @override
    def hand_back(self, wish: float, *, resume: bool) -> list[Command]:
        return self.stop(Priority.PERSON)

    @override
    def forget_control(self) -> None:
        super().forget_control()
        self.left_off = False


def is_hygrostat(entity_id: str) -> bool:
    return split_entity_id(entity_id)[0] == "humidifier"
