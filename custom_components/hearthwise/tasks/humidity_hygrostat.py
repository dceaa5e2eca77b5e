"""A humidifier entity: its dial, and the targets that it takes."""

import math
from collections.abc import Mapping
from dataclasses import replace
from typing import Any, override

from homeassistant.core import State

from ..core.control.authorship import Cause, Origin, Witness
from ..core.control.commands import Command, Priority, Rules
from ..core.control.humidity.controller import Advice
from ..core.control.humidity.ways import Way
from .humidity_devices import THEIRS, Device, target_of

_COARSEST_ROUNDING = 5.0
_WORTH_A_WRITE = 3.0


class Hygrostat(Device):
    """A humidifier entity. It regulates itself toward our target, and is turned off only when it must be."""

    def __init__(self, entity_id: str, way: Way, stored: Mapping[str, Any]) -> None:
        super().__init__(entity_id, way, stored)
        self.parked: bool = stored.get("parked", False)  # we turned it off, so we may turn it on
        self.asked: float | None = stored.get("asked")  # our last target, while no one else has set one
        self._dial = Witness(_COARSEST_ROUNDING, stored=stored.get("dial"))

    @override
    def stored(self) -> dict[str, Any]:
        return super().stored() | {"parked": self.parked, "asked": self.asked, "dial": self._dial.stored()}

    @property
    @override
    def rules(self) -> Rules:
        return replace(self.way.rules, calls_per_hour=2)

    @property
    @override
    def switched_off(self) -> bool:
        return self.available and not self.on and not self.parked

    @property
    def target(self) -> float:
        return target_of(self.state) if self.state else math.nan

    @override
    def see(self, state: State | None, origin: Origin, now: float) -> Cause:
        cause = super().see(state, origin, now)
        if cause in THEIRS or (self.on and not self._unanswered):
            self.parked = False
        return cause

    def see_dial(self, origin: Origin, now: float) -> Cause:
        """Return who set the target of the state last seen."""
        is_answer = self.asked is not None and self._dial.answers(self.asked, self.target)
        if self.available and not self.on and self._dial.value is not None and not is_answer:
            # What it shows while off may mean nothing. A real change is noticed once it is on again.
            return Cause.UNCHANGED
        cause = self._dial.report(self.target if self.available and self.target > 0 else None, origin, now)
        if cause in THEIRS:
            self.asked = None
        return cause

    @override
    def commands(self, advice: Advice, humidity: float, *, exactly: bool) -> list[Command]:
        most = advice.limit if self.way is Way.HUMIDIFY else math.inf
        target, shown = self.snap(advice.target, most), self.target
        as_asked = self.asked is not None and not self.failing and self._dial.answers(self.asked, shown)
        standing = self.asked if as_asked and self.asked is not None else shown
        cannot_go_low_enough = target > most or (shown > most and standing <= target)
        if advice.paused or cannot_go_low_enough:
            return self.stop(Priority.COMFORT if advice.paused else Priority.SAFETY)
        if not self.on:
            return [self.switch(True, Priority.COMFORT)]
        if shown > most:
            return [self.aim(target, Priority.SAFETY)]
        # A small step isn't worth a call, unless it would leave the device off the wish for good.
        if not abs(target - standing) >= (1 if exactly or advice.plain else _WORTH_A_WRITE):
            return []
        richer = self.way.sign * (target - standing) > 0
        command = self.aim(target, Priority.COMFORT if richer else Priority.SAVINGS)
        return [
            command
            if math.isnan(humidity)
            else replace(command, running=self.way.sign * (target - humidity) > 0)
        ]

    @override
    def release(self) -> None:
        self.parked = not self.on

    @override
    def hand_back(self, wish: float, *, resume: bool) -> list[Command]:
        if not self.on and not (self.parked and resume):
            return []
        commands = [self.switch(True, Priority.PERSON)] if self.parked else []
        if self.asked is not None and self.snap(wish) != self.asked:
            commands.append(self.aim(self.snap(wish), Priority.PERSON))
        return commands

    def snap(self, target: float, most: float = math.inf) -> int:
        """Return the nearest target that the device takes, and if it can, one no higher than `most`."""
        attributes = self.state.attributes if self.state else {}
        step = max(attributes.get("target_humidity_step") or 1, 1)
        snapped = step * round(target / step)
        snapped -= step * (snapped > most)
        return round(
            min(max(snapped, attributes.get("min_humidity", 0)), attributes.get("max_humidity", 100))
        )

    def aim(self, target: int, priority: Priority) -> Command:
        def on_send(now: float) -> None:
            self.asked = target
            self._dial.expect(target, now)

        data = {"humidity": target}
        return Command(
            self.entity_id, "humidifier.set_humidity", data, priority, setting="target", on_send=on_send
        )

    @override
    def _note_switching(self, on: bool) -> None:
        self.parked = self.parked or not on
