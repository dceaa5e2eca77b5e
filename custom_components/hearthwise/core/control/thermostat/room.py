"""A room as the controller sees it: its thermostats, its sensors, and who set what."""

import math
from collections.abc import Mapping, Sequence
from typing import Any

from ...history.clock import MINUTE
from ...history.log import Author, Channel
from ..authorship import Cause, Origin
from ..climate.inputs import Direction
from .device import Change, Thermostat
from .hindsight import WANTED_TEMPERATURE
from .household import Household, Programme
from .order import ECHO_SECONDS
from .report import Dial, Report, Setting, from_json, leading, strongest, to_json
from .senses import Sensors, Thermometer, Window

_STIRRING = 45 * MINUTE
_FEELS_SHORT = 0.7  # K


class RoomState:
    """It only watches. Setpoints here are dial numbers, which lie `offset` above the room's temperatures."""

    def __init__(self, thermostats: Sequence[str], time_zone: str, stored: Mapping[str, Any]) -> None:
        self.thermostats = {
            name: Thermostat(name, time_zone, stored.get("thermostats", {}).get(name, {}))
            for name in thermostats
        }
        self.household = Household(stored.get("household", {}))
        self.window = Window(stored.get("window", {}))
        self.thermometer = Thermometer()
        self.sensors = Sensors()
        self.offset: float = stored.get("offset", 0.0)
        self.awake_wish = from_json(stored.get("awake_wish"))  # in room terms, and kept for handing back
        self.in_control = False
        self.mode_requests: dict[str, float] = {}  # when the room's entity asked a thermostat for a mode
        self._moved_at = -math.inf

    def stored(self) -> dict[str, Any]:
        return {
            "thermostats": {name: one.stored() for name, one in self.thermostats.items()},
            "household": self.household.stored(),
            "window": self.window.stored(),
            "offset": self.offset,
            "awake_wish": to_json(self.awake_wish),
        }

    @property
    def active(self) -> list[Thermostat]:
        return [one for one in self.thermostats.values() if one.setting]

    @property
    def setting(self) -> Setting:
        return strongest(one.setting for one in self.thermostats.values())

    @property
    def dial(self) -> Dial:
        """The coarsest step, and the widest range, of the thermostats."""
        reports = [one.report for one in self.active or self.thermostats.values()]
        dials = [report.dial for report in reports if report] or [Dial()]
        lowest, highest = min(one.lowest for one in dials), max(one.highest for one in dials)
        return Dial(max(one.step for one in dials), lowest, highest, dials[0].fahrenheit)

    def sense(self, sensors: Sensors, now: float) -> None:
        self.sensors = sensors
        self.thermometer.update(sensors.temperature, sensors.reported_at, now)
        self.window.update(sensors.window_open, now)
        self.household.pass_time(sensors.someone_home, now)
        if sensors.motion:
            self._moved_at = now

    def observe(self, name: str, report: Report | None, origin: Origin, now: float) -> Change | None:
        thermostat, household = self.thermostats[name], self.household
        if (change := thermostat.observe(report, origin, now)) is None:
            return None
        is_mode = not change.setting and change.cause is not Cause.RETURN
        requested = is_mode and now - self.mode_requests.pop(name, -math.inf) <= ECHO_SECONDS
        if not thermostat.setting:
            if change.cause is not Cause.RETURN:
                household.retract_correction(now)
                household.hold = household.hold if self.active else None
        elif change.cause is Cause.PERSON and not requested:
            self._follow_person(thermostat, change, now)
        elif change.cause is Cause.ECHO and household.hold and household.hold.provisional:
            household.hold = None
        elif change.cause is Cause.PROGRAMME and change.setting:
            household.note_programme(change.setting, now)
            if self.in_control:
                household.programme = Programme(name, now, leading(change.setting))
        if any(self._someone_feels_short(way, change.cause, now) for way in change.doubtful):
            household.start_hold(thermostat.setting, [name], now)
        elif not thermostat.order.stands:
            household.follow_dial(name, thermostat.setting)
        return change

    def channels(self, now: float) -> dict[str, float]:
        """Return what to log for the step now running, beside what is read straight from states."""
        authors = [one.author for one in self.active]
        ours = Author.US in authors or (self.in_control and not self.household.hold)
        channels = {
            Channel.SETPOINT_AUTHOR: float(
                Author.US if ours else min(filter(None, authors), default=Author.PROGRAMME)
            ),
            WANTED_TEMPERATURE: math.nan if ours else leading(self.setting),
            **self.household.programme_channels(now),
            **self.household.correction_channels(now),
        }
        if self.thermometer.dead:
            channels[Channel.TEMPERATURE] = math.nan
        if self.window.open_since is not None and self.sensors.window_open is None:
            channels[Channel.WINDOW] = 1.0
        if any(one.harmless_preset for one in self.active):
            channels |= {way.setpoint: value for way, value in self.setting.items()}
        return channels | {one.setpoint: math.nan for one in Direction if self.is_turned_off(one)}

    def is_turned_off(self, way: Direction) -> bool:
        return way not in self.setting and any(one.turned_off for one in self.thermostats.values())

    def _follow_person(self, thermostat: Thermostat, change: Change, now: float) -> None:
        self.household.start_hold(thermostat.setting, [thermostat.name], now, provisional=change.reverts)
        if change.restores:
            self.household.retract_correction(now)
        elif change.setting and not change.reverts:
            self.household.note_correction(change.setting, now)

    def _someone_feels_short(self, way: Direction, cause: Cause, now: float) -> bool:
        """Someone who is up and cold gets the benefit of the doubt about who raised the setpoint."""
        short = way * (self.awake_wish.get(way, math.nan) - self.thermometer.temperature)
        # A habit looks like a schedule, and only a motion sensor can tell that nobody is up.
        may_be_up = cause is Cause.PROGRAMME and self.sensors.motion is None
        return (
            short >= _FEELS_SHORT
            and (may_be_up or now - self._moved_at <= _STIRRING)
            and self.sensors.someone_home is not False
        )
