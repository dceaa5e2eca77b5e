"""One thermostat: what it shows, who set that, and what it would take to move it."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Any

from ...history.log import Author
from ..authorship import Cause, Origin, Witness
from ..climate.inputs import Direction
from ..commands import Command, Priority
from .absence import Absence
from .order import ECHO_SECONDS, Order
from .report import OFF_BY_DIAL, SAME, Report, Setting, same

_ROUNDING = 0.6  # a whole °F, or half a °C
_LEAST_CHANGE = 0.25
_RANGE_GAP = 1.0
# A device may push its other setpoint aside to keep a gap, so an echo on one side explains both.
_WEIGHTIEST_FIRST = (Cause.ECHO, Cause.PERSON, Cause.PROGRAMME)


@dataclass(frozen=True)
class Change:
    """Something that happened to a thermostat's setting."""

    cause: Cause
    setting: Setting = field(default_factory=dict)  # the setpoints that moved; none if the mode changed
    # A person's, though it only went back to before our latest command, as a stale poll also does.
    reverts: bool = False
    # A person's, though the device may have come back to the value by itself: from us, or from its schedule.
    restores: bool = False
    # Put down to an echo or a programme, though a hand on the dial would look the same: the ways it rose.
    doubtful: tuple[Direction, ...] = ()


class Thermostat:
    """Follows one device, and words the commands for it."""

    def __init__(self, name: str, time_zone: str, stored: Mapping[str, Any]) -> None:
        self.name = name
        self.report: Report | None = None
        self.author = Author(stored["author"]) if stored.get("author") else None
        self.turned_off: bool = stored.get("turned_off", False)
        self.witnesses = {
            way: Witness(_ROUNDING, ECHO_SECONDS, time_zone, stored.get(way.name)) for way in Direction
        }
        self.order = Order(self.witnesses, stored.get("order", {}))
        self.harmless_preset: str | None = stored.get("harmless_preset")
        self._absence = Absence(stored.get("absence", {}))

    def stored(self) -> dict[str, Any]:
        return {
            "author": self.author and int(self.author),
            "turned_off": self.turned_off,
            "order": self.order.stored(),
            "harmless_preset": self.harmless_preset,
            "absence": self._absence.stored(),
            **{way.name: witness.stored() for way, witness in self.witnesses.items()},
        }

    @property
    def setting(self) -> Setting:
        """Empty while it is away or off, so that there is nothing for us to drive."""
        return self.report.setting if self.report and not self.turned_off else {}

    @property
    def follows_us(self) -> bool:
        """Whether it stands where our latest command put it."""
        return self.order.is_obeyed(self._shown)

    @property
    def _shown(self) -> Setting:
        return self.report.setting if self.report else {}

    def observe(self, report: Report | None, origin: Origin, now: float) -> Change | None:
        """Take a new state, which is None while the device is unavailable."""
        before, was_shown = self.report, self._shown
        self.report = report = report and self._heeding_preset(report, now)
        shown = self._shown
        if before and report and shown == was_shown:
            return None
        had_obeyed = self.order.is_obeyed(was_shown)
        if self.order.is_first_answer(was_shown, shown):
            # A valve on batteries may sleep for longer than any echo takes, and wake in anyone's context.
            self.order.expect(now)
            origin = Origin.US
        causes = {way: one.report(shown.get(way), origin, now) for way, one in self.witnesses.items()}
        if report is None:
            self._absence.note_missing(now)
            return None
        if before is None:
            touched = self._absence.note_return(shown, now) and not self.follows_us
            change = Change(Cause.PERSON if touched else Cause.RETURN)
        elif shown.keys() != was_shown.keys():
            change = self._mode_change(origin, now)
        else:
            cause = next((one for one in _WEIGHTIEST_FIRST if one in causes.values()), Cause.TRANSIENT)
            moved = {way: value for way, value in shown.items() if causes[way] is not Cause.UNCHANGED}
            change = self._setpoint_change(Change(cause, moved), before, origin, now, had_obeyed=had_obeyed)
        self._take_note(change, report)
        return change

    def announce(self, setting: Setting, origin: Origin, now: float) -> bool:
        """Note someone else's call, which may take minutes to show. Tell whether it is a person's."""
        if not self.report or not setting or not all(map(self.report.dial.takes, setting.values())):
            return False
        for way, value in setting.items():
            self.witnesses[way].expect(
                value, now, Cause.PROGRAMME if origin is Origin.AUTOMATION else Cause.PERSON
            )
        if origin is not Origin.DEVICE:
            return origin is Origin.USER
        return not same(setting, self._shown) and not any(
            self.witnesses[way].recurs(value, now) for way, value in setting.items()
        )

    def fit(self, targets: Setting, lowest: float, highest: float, *, steady: bool) -> Setting:
        """Round targets to the dial. A steady one stays put while it wavers between two steps."""
        assert self.report
        dial, fitted = self.report.dial, {}
        slack = max(dial.step_kelvin / 2 + 0.05, _LEAST_CHANGE) if steady else 0.0
        for way, shown in self.report.setting.items():
            if way not in targets:
                fitted[way] = shown
                continue
            asked = self.order.asked.get(way, math.nan)
            fitted[way] = dial.nearest(
                asked if abs(targets[way] - asked) <= slack else targets[way], lowest, highest
            )
        return fitted

    def needs(self, setting: Setting, now: float, *, failing: bool) -> bool:
        return self.order.needs(setting, self._shown, now, failing=failing)

    def command(self, setting: Setting, priority: Priority, deadline: float, *, needs_undo: bool) -> Command:
        assert self.report
        dial, ends = self.report.dial, dict(setting)
        for way, value in self.report.unused.items():
            clear = way * min(way * value, way * setting[Direction(-way)] - _RANGE_GAP)
            ends[way] = dial.nearest(clear, dial.celsius(dial.lowest), dial.celsius(dial.highest))
        shown = {way: dial.shown(value) for way, value in ends.items()}
        if len(shown) == 1:
            data = {"temperature": next(iter(shown.values()))}
        else:
            data = {"target_temp_low": shown[Direction.HEAT], "target_temp_high": shown[Direction.COOL]}
        temperature = self.report.temperature
        runs = any(way * (value - temperature) > 0 for way, value in setting.items())
        return Command(
            self.name,
            "climate.set_temperature",
            data,
            priority,
            deadline,
            running=None if math.isnan(temperature) else runs,
            needs_undo=needs_undo,
            on_send=partial(self._note_sent, dict(setting)),
        )

    def _note_sent(self, setting: Setting, now: float) -> None:
        self.order.note_sent(setting, self._shown, now)
        self.author = Author.US

    def _heeding_preset(self, report: Report, now: float) -> Report:
        """A preset takes it out of our hands, unless it shows only because the setpoint equals its own."""
        shown, last_seen = report.setting, self._absence.last_seen or {}
        still_ours = report.preset == self.harmless_preset and same(shown, self.order.sent)
        if report.preset is None:
            self.harmless_preset = None
        elif shown and not same(shown, last_seen) and not still_ours:
            called_for = any(self.witnesses[way].was_just_asked(value, now) for way, value in shown.items())
            is_harmless = shown.keys() == last_seen.keys() and (called_for or self.order.is_obeyed(shown))
            self.harmless_preset = report.preset if is_harmless else None
        return report if report.preset == self.harmless_preset else replace(report, setting={})

    def _mode_change(self, origin: Origin, now: float) -> Change:
        for witness in self.witnesses.values():
            witness.unsettle(now)
        if (
            origin is Origin.DEVICE
            and not self._absence.last_seen
            and self._absence.is_booting(self._shown, now)
        ):
            return Change(Cause.RETURN)
        return Change(Cause.PROGRAMME if origin is Origin.AUTOMATION else Cause.PERSON)

    def _setpoint_change(
        self, seen: Change, before: Report, origin: Origin, now: float, *, had_obeyed: bool
    ) -> Change:
        """Weigh what the witnesses say against what has gone before. In doubt, it was a person."""
        assert self.report
        order, shown, moved = self.order, self._shown, seen.setting
        if seen.cause is Cause.ECHO and self.author is Author.PERSON:
            return Change(Cause.PERSON, moved, restores=True)
        if seen.cause is Cause.PERSON and origin is not Origin.USER:
            if order.is_reverted(shown, now):
                # An answer to our command comes as punctually as the command, and is no schedule for that.
                for recurrence in filter(None, (self.witnesses[way].recurrence for way in moved)):
                    recurrence.retract(now)
                return replace(seen, reverts=True)
            ran_out = self.report.scheduled and not before.scheduled
            return replace(seen, restores=ran_out or same(shown, order.sent))
        if seen.cause is Cause.PROGRAMME or (seen.cause is Cause.ECHO and had_obeyed):
            if order.is_defied(shown, now):
                return Change(Cause.PERSON, moved, reverts=True)
            order.note_doubt(shown)
            if origin is Origin.DEVICE:
                risen = (way for way in moved if way * (moved[way] - before.setting[way]) > 0)
                return replace(seen, doubtful=tuple(risen))
        return seen

    def _take_note(self, change: Change, report: Report) -> None:
        shown, last_seen = report.setting, self._absence.last_seen or {}
        self._absence.note_seen(shown)
        if change.cause is Cause.ECHO:
            self.author = Author.US
            self.order.note_echo(change.setting, shown)
        elif change.cause is Cause.RETURN and self.follows_us:
            self.order.note_echo(shown, shown)
        elif change.cause is not Cause.RETURN or not same(shown, last_seen):
            self.order.drop()
        if change.setting and change.cause in (Cause.PERSON, Cause.PROGRAMME) and not change.reverts:
            self.author = Author.PERSON if change.cause is Cause.PERSON else Author.PROGRAMME
        stop = min(report.dial.celsius(report.dial.lowest), OFF_BY_DIAL) + SAME
        at_the_stop = len(shown) == 1 and shown.get(Direction.HEAT, math.inf) <= stop
        not_ours = self.author is Author.PERSON or not (change.reverts or same(shown, self.order.sent))
        by_hand = self.author is None or (change.cause is Cause.PERSON and not_ours)
        self.turned_off = at_the_stop and (self.turned_off or by_hand)
