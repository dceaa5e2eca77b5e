"""A room's climate control: it asks the advisor, and hands the scheduler what may be sent."""

import math
from collections.abc import Callable, Mapping, Sequence
from typing import Any

from ...history.clock import HOUR, MINUTE
from ...history.log import Author, Past
from ..authorship import Origin
from ..climate.advice import Advice, Plan, Why
from ..climate.advisor import Advisor
from ..climate.inputs import Direction, HeatSource, Reading, Settings
from ..commands import Command, Priority
from ..outlook import Outlook, Place
from ..scheduler import Scheduler
from .driver import Driver
from .goal import Goal, Status, choose_goal, limits
from .hindsight import earlier_changes, full_power, in_room_terms, sensor_offset
from .report import Report, Setting, from_advice, shifted
from .room import RoomState

_ADVICE_LASTS = 20 * MINUTE


class Controller:
    """Feed it states with `observe` and `room.sense`. Each cycle: `question`, `take_advice`, `steer`."""

    def __init__(
        self,
        name: str,
        thermostats: Sequence[str],
        place: Place,
        settings: Settings,
        scheduler: Scheduler,
        stored: Mapping[str, Any] | None = None,
    ) -> None:
        stored = stored or {}
        self.settings = settings
        self.advisor = Advisor(place, settings, stored.get("advisor"))
        self.room = RoomState(thermostats, place.time_zone, stored)
        self.driver = Driver(name, self.room, scheduler, limits(settings), stored.get("driver", {}))
        self.advice: Advice | None = None
        self.goal = Goal(Status.STARTING)
        self._advised_at = math.nan
        self._looked_back_at: float | None = None

    def stored(self) -> dict[str, Any]:
        """Return all but "advisor", which belongs to the thread that asks it."""
        return self.room.stored() | {"driver": self.driver.stored()}

    def set_control(self, in_control: bool) -> None:
        if in_control == self.room.in_control:
            return
        self.room.in_control = in_control
        self.room.household.programme = None
        hold = self.room.household.hold
        if in_control and hold and not hold.devices:
            # It was asked for in Watch mode, and never sent.
            self.room.household.hold = None

    def observe(self, name: str, report: Report | None, origin: Origin, now: float) -> bool:
        """Take a thermostat's state. Tell whether its setting changed."""
        change = self.room.observe(name, report, origin, now)
        self.driver.follow(name, change, now)
        return change is not None

    def announce(self, name: str, setting: Setting, origin: Origin, now: float) -> bool:
        """Note someone else's call to a thermostat, which may take minutes to show. Tell whether it holds."""
        if holds := self.room.thermostats[name].announce(setting, origin, now):
            self.room.household.start_hold(setting, [name], now)
            self.driver.stand_back()
        return holds

    def correct(self, wanted: Setting, now: float) -> list[Command]:
        """Take a person's temperature for the room. Return the commands for it: none in Watch mode."""
        room = self.room
        setting = shifted(wanted, room.offset)
        shown = shifted(self.wish, room.offset)
        self.driver.stand_back()
        commands = self.driver.request(setting, now) if room.in_control else []
        room.household.start_hold(setting, [one.device for one in commands], now)
        # A range always comes with both ends, though a person usually moves one.
        moved = {
            way: value for way, value in setting.items() if not abs(value - shown.get(way, math.nan)) < 0.3
        }
        room.household.note_correction(moved or setting, now)
        return commands

    def switch_mode(self, mode: str | None, thermostats: Sequence[str], now: float) -> list[Command]:
        """Return the commands for a person's choice of mode; None is just "on". The plan carries on in it."""
        self.room.mode_requests |= dict.fromkeys(thermostats, now)
        action, data = ("climate.set_hvac_mode", {"hvac_mode": mode}) if mode else ("climate.turn_on", {})
        return [
            Command(name, action, data, Priority.PERSON, now + MINUTE, setting="mode") for name in thermostats
        ]

    def resume(self) -> None:
        self.room.household.hold = None
        self.driver.hurry()

    def hand_back(self, now: float) -> None:
        self.set_control(False)
        self.driver.hand_back(now)

    @property
    def plan(self) -> Plan | None:
        return self.advice.plan if self.advice else None

    @property
    def way(self) -> Direction:
        """The way that the room is being planned, or else last worked."""
        return (
            self.plan.direction if self.plan else max(self.room.setting or self.room.awake_wish or Direction)
        )

    @property
    def limits(self) -> tuple[float, float]:
        """The lowest and the highest setpoint that both the owner and a thermostat allow."""
        dial, (lowest, highest) = self.room.dial, limits(self.settings)
        return dial.nearest(lowest, lowest, highest), dial.nearest(highest, lowest, highest)

    @property
    def wish(self) -> Setting:
        """What the household wants now, in room terms."""
        room = self.room
        wish = shifted(room.setting, -room.offset)
        known = from_advice(self.advice.wish) if self.advice else {}
        if hold := room.household.hold:
            known |= shifted(hold.setting, -room.offset)
        return {way: known.get(way, value) for way, value in wish.items()}

    def question(self, now: float, past: Past, outlook: Outlook) -> Callable[[], Advice]:
        """Return the slow part of a cycle, which may run in another thread."""
        self._look_back(now, past)
        reading, offset, settings = self._reading(), self.room.offset, self.settings

        def ask() -> Advice:
            room_past, room_outlook = in_room_terms(past, outlook, offset)
            self.advisor.settings = settings
            return self.advisor.advise(now, room_past, reading, room_outlook)

        return ask

    def take_advice(self, advice: Advice, now: float) -> None:
        self.advice, self._advised_at = advice, now
        self.room.awake_wish |= from_advice(advice.awake_wish)

    def steer(self, now: float) -> None:
        """Submit what the thermostats need. Call it each cycle, and whenever something has happened."""
        room = self.room
        goal = choose_goal(room, self.advice, self.settings, now)
        if math.isnan(self._advised_at):
            self._advised_at = now
        if (
            now - self._advised_at > _ADVICE_LASTS
            and goal.why not in (Status.HOLDING, Status.WINDOW_OPEN)
            and room.setting
        ):
            # Without a plan, no setback or preheating may stay for good.
            goal = Goal(Status.NO_PLAN, shifted(room.awake_wish, room.offset))
        if goal.why is Why.NO_SENSOR and self.goal.why not in (Why.NO_SENSOR, Status.POWER_CAP, Status.QUOTA):
            self.driver.hurry()
        if room.in_control and not room.household.hold:
            for thermostat in room.active:
                thermostat.author = Author.US
        self.goal = self.driver.pursue(goal, now)

    def _look_back(self, now: float, past: Past) -> None:
        if self._looked_back_at is None:
            for way in Direction:
                changes = list(earlier_changes(past, way))
                for thermostat in self.room.thermostats.values():
                    if recurrence := thermostat.witnesses[way].recurrence:
                        recurrence.begin_with(changes)
        elif abs(now - self._looked_back_at) < HOUR:
            return
        self._looked_back_at = now
        self.room.offset = sensor_offset(past, self.room.offset)
        if self.settings.source is not HeatSource.GAS:
            self.driver.kw = self.settings.rated_power or full_power(past)

    def _reading(self) -> Reading:
        room, sensors = self.room, self.room.sensors
        setting = shifted(room.setting, -room.offset)
        dial, (lowest, highest) = room.dial, self.limits
        return Reading(
            heat_setpoint=setting.get(Direction.HEAT),
            cool_setpoint=setting.get(Direction.COOL),
            temperature=_known(room.thermometer.temperature),
            outdoor_temperature=_known(sensors.outdoor_temperature),
            someone_home=sensors.someone_home,
            motion=sensors.motion,
            in_control=room.in_control,
            held_until=room.household.hold.until if room.household.hold else None,
            step=dial.step_kelvin,
            origin=dial.celsius(0) - room.offset,
            lowest=lowest - room.offset,
            highest=highest - room.offset,
        )


def _known(value: float) -> float | None:
    return None if math.isnan(value) else value
