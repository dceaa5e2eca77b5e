"""Learn the alarm panel's routine, suggest a mode, and fire an event when the panel differs."""

import math
from collections.abc import Iterator, Mapping
from functools import partial
from typing import TYPE_CHECKING, Any, override

from homeassistant.core import State

from ..const import CONF_ALARM, DOMAIN
from ..core.control.alarm import ARMED, ARMED_MODES, MODES, Reminder, Suggestion, mode_channel, suggest
from ..core.history.clock import HOUR
from ..core.history.log import Channel
from ..core.history.series import Kind
from ..home.probes import Probe
from ..runtime.task import Target, Task
from ..runtime.worker import async_compute

if TYPE_CHECKING:
    from ..runtime.home import Home

EVENT_ALARM_SUGGESTION = f"{DOMAIN}_alarm_suggestion"

_CHANNELS = {ARMED: ARMED_MODES} | {mode_channel(mode): (mode,) for mode in ARMED_MODES}


class AlarmTask(Task["Home"]):
    """It only ever reads the panel."""

    key = "alarm"
    device_options = (CONF_ALARM,)

    def __init__(self, home: "Home", scope: "Home", stored: Mapping[str, Any]) -> None:
        super().__init__(home, scope, stored)
        self._panel: str = scope.options[CONF_ALARM]
        self._reminder = Reminder(stored)
        self.suggestion: Suggestion | None = None

    @override
    def probes(self) -> Iterator[Probe]:
        for channel, modes in _CHANNELS.items():
            yield Probe(channel, [self._panel], partial(_is_in, modes))

    @override
    def targets(self) -> Iterator[Target]:
        for channel in _CHANNELS:
            yield Target(channel, Kind.ALARM, [self._panel + channel.removeprefix(ARMED)])

    @override
    def stored(self) -> dict[str, Any]:
        return self._reminder.stored()

    @override
    async def async_cycle(self, now: float) -> None:
        expected = {}
        for channel in _CHANNELS:
            forecast = self.home.forecasts.get(self.home, channel)
            if forecast and 0 <= (hour := int((now - forecast.start) // HOUR)) < len(forecast.value):
                expected[channel] = float(forecast.value[hour])
        someone_home = self.home.flag(Channel.SOMEONE_HOME)
        self.suggestion = suggestion = await async_compute(
            self.hass, suggest, now, self.home.past(), someone_home, expected, self.home.place.time_zone
        )

        panel = state.state if (state := self.hass.states.get(self._panel)) else None
        if self._reminder.is_due(now, panel, suggestion) and suggestion:
            self.home.save()
            self.hass.bus.async_fire(
                EVENT_ALARM_SUGGESTION,
                {
                    "entity_id": self._panel,
                    "current_mode": panel,
                    "suggested_mode": suggestion.mode,
                    "probability": round(100 * suggestion.probability),
                },
            )


def _is_in(modes: tuple[str, ...], state: State) -> float:
    return float(state.state in modes) if state.state in MODES else math.nan
