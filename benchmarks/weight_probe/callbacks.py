"""Time each turn of the event loop in which any of Hearthwise's code runs."""

import asyncio
import gc
import sys
import threading
import time
from types import CodeType
from typing import Any

_OURS = "custom_components/hearthwise/"


class CallbackTimer:
    """A callback counts as ours, in full, under the name of the first of our functions that it enters."""

    def __init__(self) -> None:
        self.longest: dict[str, float] = {}  # CPU seconds, less the garbage collector's
        self.longest_wait = 0.0  # by the wall clock, so with waits for the GIL and for a free core
        self._loop_thread = threading.get_ident()
        self._entered: str | None = None
        self._collecting = 0.0

    def install(self) -> None:
        monitoring, tool = sys.monitoring, sys.monitoring.PROFILER_ID
        monitoring.use_tool_id(tool, "weight_probe")
        monitoring.register_callback(tool, monitoring.events.PY_START, self._enter)
        monitoring.register_callback(tool, monitoring.events.PY_RESUME, self._enter)
        monitoring.set_events(tool, monitoring.events.PY_START | monitoring.events.PY_RESUME)
        gc.callbacks.append(self._collect)
        run = asyncio.Handle._run

        def timed(handle: asyncio.Handle) -> None:
            self._entered, self._collecting = None, 0.0
            cpu, wall = time.thread_time(), time.perf_counter()
            run(handle)
            if name := self._entered:
                spent = time.thread_time() - cpu - self._collecting
                self.longest[name] = max(spent, self.longest.get(name, 0))
                self.longest_wait = max(time.perf_counter() - wall - self._collecting, self.longest_wait)

        asyncio.Handle._run = timed  # type: ignore[method-assign, assignment]

    def take(self) -> dict[str, Any]:
        """Return the longest callbacks since the last call."""
        worst = sorted(self.longest.items(), key=lambda item: -item[1])[:5]
        taken = {"callbacks": worst, "longest_wait": self.longest_wait}
        self.longest, self.longest_wait = {}, 0.0
        return taken

    def _enter(self, code: CodeType, _offset: int) -> object:
        _, ours, file = code.co_filename.partition(_OURS)
        # The core is only ever reached through the rest, and watching its inner loops would slow it.
        if not ours or file.startswith("core/"):
            return sys.monitoring.DISABLE
        if not self._entered and threading.get_ident() == self._loop_thread:
            self._entered = f"{file}:{code.co_qualname}"
        return None

    def _collect(self, phase: str, _info: dict[str, int]) -> None:
        if threading.get_ident() == self._loop_thread:
            self._collecting += time.thread_time() * (-1 if phase == "start" else 1)
