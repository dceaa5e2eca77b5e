"""What the home and a room have in common: channels, tasks, stored state and entities to update."""

import asyncio
import math
from collections.abc import Callable, Iterable, Mapping
from typing import TYPE_CHECKING, Any

import numpy as np
from homeassistant.core import CALLBACK_TYPE, Event, EventStateChangedData, HomeAssistant, callback
from homeassistant.helpers.event import async_track_state_change_event

from ..const import LOGGER
from ..core.history.journal import Run
from ..core.history.log import KEPT_STEPS, STEP, Log, Past
from ..home.probes import Probe, Trace, by_entity
from .state_store import StateStore

if TYPE_CHECKING:
    from .task import Target, Task


class Scope:
    """The home or one room."""

    def __init__(
        self, hass: HomeAssistant, scope_id: str, name: str, options: Mapping[str, Any], log: Log
    ) -> None:
        self.hass = hass
        self.id = scope_id
        self.name = name
        self.options = options
        self.tasks: list[Task[Any]] = []
        self.probes: list[Probe] = []
        self.targets: list[Target] = []
        self.store = StateStore(hass, scope_id)
        self._log = log
        self._traces: dict[str, Trace] = {}
        self._recorded: dict[str, float] = {}
        self._open_step = 0
        self._listeners: list[CALLBACK_TYPE] = []
        self._stop_tracing: CALLBACK_TYPE | None = None
        self._failing: set[str] = set()

    def task[T: "Task[Any]"](self, kind: type[T]) -> T | None:
        return next((task for task in self.tasks if isinstance(task, kind)), None)

    def past(self) -> Past:
        return self._log.past(self.id)

    def value(self, channel: str) -> float:
        """Return what a probed channel reads now. It is current by the time that a task hears of a change."""
        return trace.value if (trace := self._traces.get(channel)) else math.nan

    def is_recording(self, now: float) -> bool:
        """Tell whether `record` would reach the step that holds `now`, rather than one yet to be closed."""
        return now // STEP == self._open_step

    def flag(self, channel: str) -> bool | None:
        """Return a yes-or-no channel, or None while it is unknown."""
        return None if math.isnan(value := self.value(channel)) else bool(value)

    @callback
    def record(self, channel: str, value: float) -> None:
        """Set a channel for the step now running, over any probe's value. NaN marks the step as unknown."""
        self._recorded[channel] = value

    @callback
    def save(self) -> None:
        self.store.save_soon(self.stored)

    def stored(self) -> dict[str, Any]:
        return {"tasks": {task.key: task.stored() for task in self.tasks}}

    @callback
    def add_listener(self, listener: CALLBACK_TYPE) -> Callable[[], None]:
        self._listeners.append(listener)
        return lambda: self._listeners.remove(listener)

    @callback
    def notify(self) -> None:
        """Have this scope's entities show their current values."""
        for listener in tuple(self._listeners):
            listener()

    def add_tasks(self, tasks: Iterable["Task[Any]"]) -> None:
        for task in tasks:
            self.tasks.append(task)
            self.probes += task.probes()
            self.targets += task.targets()

    async def async_start(self, now: float) -> None:
        self._open_step = int(now // STEP)
        self._traces = {probe.channel: Trace(probe) for probe in self.probes}
        readers = by_entity(self._traces.values())
        for entity_id, traces in readers.items():
            for trace in traces:
                trace.add(self._open_step * STEP, entity_id, self.hass.states.get(entity_id))

        @callback
        def trace_change(event: Event[EventStateChangedData]) -> None:
            for trace in readers[event.data["entity_id"]]:
                trace.add(event.time_fired_timestamp, event.data["entity_id"], event.data["new_state"])

        self._stop_tracing = async_track_state_change_event(self.hass, list(readers), trace_change)
        for task in self.tasks:
            await task.async_start()

    @callback
    def close_steps(self, now: float) -> Run | None:
        """Return the steps that have ended since the last call."""
        stop = int(now // STEP)
        if stop <= self._open_step:
            return None
        edges = STEP * np.arange(max(self._open_step, stop - KEPT_STEPS), stop + 1)
        channels = {channel: trace.take(edges) for channel, trace in self._traces.items()}
        for channel, value in self._recorded.items():
            # After a stall, what was unknown has stayed so. Anything else happened once.
            steps = slice(None if math.isnan(value) else 1)
            channels.setdefault(channel, np.full(len(edges) - 1, np.nan))[steps] = value
        self._open_step, self._recorded = stop, {}
        return Run(self.id, int(edges[0]), channels)

    async def async_cycle(self, now: float) -> None:
        for task in self.tasks:
            try:
                await task.async_cycle(now)
            except Exception:
                # One task's fault must not stop the others, nor fill the log every five minutes.
                if task.key not in self._failing:
                    LOGGER.exception("The %s task of %s failed", task.key, self.name)
                self._failing.add(task.key)
            else:
                self._failing.discard(task.key)
            await asyncio.sleep(0)
        self.notify()

    async def async_stop(self) -> None:
        if self._stop_tracing:
            self._stop_tracing()
            self._stop_tracing = None
            for task in self.tasks:
                await task.async_stop()
