"""One thermostat: what it shows, who set that, and what it would take to move it."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import partial
from typing import Any

from ...history.clock import MINUTE
from ...history.log import Author
from ..authorship import Cause, Origin, Witness
from ..climate.inputs import Direction
from ..commands import Command, Priority
from .report import SAME, Report, Setting, from_json, same, to_json

ECHO_SECONDS = 15 * MINUTE
_ROUNDING = 0.6  # a whole °F, or half a °C
_OFF_BY_DIAL = 8.0  # on many valves, "off" is the lowest setpoint
_LEAST_CHANGE = 0.25
_IGNORED_TO_REPORT = 3
# A device may push its other setpoint aside to keep a gap, so an echo on one side explains both.
_WEIGHTIEST_FIRST = (Cause.ECHO, Cause.PERSON, Cause.PROGRAMME)


@dataclass(frozen=True)
class Change:
    """Something that happened to a thermostat's setting."""

    cause: Cause
    setting: Setting = field(default_factory=dict)  # the setpoints that moved; none if the mode changed
    # A person's, though it only went back to before our latest command, as a stale poll also does.
    reverts: bool = False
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
        self._last_seen = from_json(stored.get("last_seen"))
        self._asked = from_json(stored.get("asked"))
        self._asked_at: float = stored.get("asked_at", 0.0)
        self._before = from_json(stored.get("before"))
        self._answer = from_json(stored.get("answer"))  # how it settled after our latest command
        self._ignored: int = stored.get("ignored", 0)
        self._watching = False

    def stored(self) -> dict[str, Any]:
        return {
            "author": self.author and int(self.author),
            "turned_off": self.turned_off,
            "last_seen": to_json(self._last_seen),
            "asked": to_json(self._asked),
            "asked_at": self._asked_at,
            "before": to_json(self._before),
            "answer": to_json(self._answer),
            "ignored": self._ignored,
            **{way.name: witness.stored() for way, witness in self.witnesses.items()},
        }

    @property
    def setting(self) -> Setting:
        """Empty while it is away or off, so that there is nothing for us to drive."""
        return self.report.setting if self.report and not self.turned_off else {}

    @property
    def ignores_us(self) -> bool:
        return self._ignored >= _IGNORED_TO_REPORT

    @property
    def follows_us(self) -> bool:
        """Whether it stands where our latest command put it."""
        return self._has_obeyed()

    def observe(self, report: Report | None, origin: Origin, now: float) -> Change | None:
        """Take a new state, which is None while the device is unavailable."""
        before, watching = self.report, self._watching
        if before and report and report.setting == before.setting:
            self.report = report
            return None
        had_obeyed = self._has_obeyed()
        self.report, self._watching = report, True
        shown = report.setting if report else {}
        if not had_obeyed and same(shown, self._asked):
            # A valve on batteries may sleep for longer than any echo takes.
            self._expect(now)
        causes = {way: one.report(shown.get(way), origin, now) for way, one in self.witnesses.items()}
        if report is None:
            return None
        if before is None:
            change = Change(Cause.PERSON if not watching and self._turned_unseen() else Cause.RETURN)
        elif shown.keys() != before.setting.keys():
            for witness in self.witnesses.values():
                witness.unsettle(now)
            change = Change(Cause.PROGRAMME if origin is Origin.AUTOMATION else Cause.PERSON)
        else:
            cause = next((one for one in _WEIGHTIEST_FIRST if one in causes.values()), Cause.TRANSIENT)
            moved = {way: value for way, value in shown.items() if causes[way] is not Cause.UNCHANGED}
            just_asked = origin is not Origin.USER and now - self._asked_at <= ECHO_SECONDS
            unproven = cause is Cause.PROGRAMME or (cause is Cause.ECHO and had_obeyed)
            risen = tuple(way for way in moved if way * (moved[way] - before.setting[way]) > 0)
            change = Change(
                cause,
                moved,
                reverts=cause is Cause.PERSON and just_asked and same(shown, self._before),
                doubtful=risen if unproven and origin is Origin.DEVICE else (),
            )
        self._take_note(change, report)
        return change

    def fit(self, targets: Setting, lowest: float, highest: float, *, steady: bool) -> Setting:
        """Round targets to the dial. A steady one stays put while it wavers between two steps."""
        assert self.report
        dial, fitted = self.report.dial, {}
        slack = max(dial.step_kelvin / 2 + 0.05, _LEAST_CHANGE) if steady else 0.0
        for way, shown in self.report.setting.items():
            if way not in targets:
                fitted[way] = shown
                continue
            asked = self._asked.get(way, math.nan)
            fitted[way] = dial.nearest(
                asked if abs(targets[way] - asked) <= slack else targets[way], lowest, highest
            )
        return fitted

    def needs(self, setting: Setting, now: float, *, failing: bool) -> bool:
        """Tell whether it takes a call to get there. One that it ignores is repeated ever more rarely."""
        patience = 0 if failing else ECHO_SECONDS * 2 ** min(self._ignored, 5)
        on_its_way = bool(self._asked) and now - self._asked_at < patience and not self._has_obeyed()
        if same(setting, self._asked):
            return not on_its_way and not self._has_obeyed()
        return on_its_way or not same(setting, self.setting)

    def command(self, setting: Setting, priority: Priority, deadline: float, *, needs_undo: bool) -> Command:
        assert self.report
        shown = {way: self.report.dial.shown(value) for way, value in setting.items()}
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
        if not self._asked or self._has_obeyed():
            self._ignored = 0
        elif now - self._asked_at >= ECHO_SECONDS:
            self._ignored += 1
        self._before = dict(self.setting)
        self._asked, self._asked_at, self._answer = dict(setting), now, {}
        self.author = Author.US
        self._expect(now)

    def _expect(self, now: float) -> None:
        for way, value in self._asked.items():
            self.witnesses[way].expect(value, now)

    def _has_obeyed(self) -> bool:
        shown = self.report.setting if self.report else {}
        if not shown or shown.keys() != self._asked.keys():
            return False
        return same(shown, self._answer) or all(self._answers(way, value) for way, value in shown.items())

    def _answers(self, way: Direction, shown: float) -> bool:
        return self.witnesses[way].answers(self._asked.get(way, math.nan), shown)

    def _turned_unseen(self) -> bool:
        """Tell whether someone moved the dial while Home Assistant was restarting."""
        shown = self.setting
        return (
            shown.keys() == self._last_seen.keys()
            and not same(shown, self._last_seen)
            and not self._has_obeyed()
        )

    def _take_note(self, change: Change, report: Report) -> None:
        shown, last_seen = report.setting, self._last_seen
        self._last_seen = dict(shown)
        if change.cause is Cause.ECHO:
            self.author = Author.US
            if any(self._answers(way, value) for way, value in change.setting.items()):
                self._answer, self._ignored = dict(shown), 0
        elif change.cause is not Cause.RETURN or not (same(shown, last_seen) or self._has_obeyed()):
            self._asked, self._ignored = {}, 0
        if change.setting and change.cause in (Cause.PERSON, Cause.PROGRAMME) and not change.reverts:
            self.author = Author.PERSON if change.cause is Cause.PERSON else Author.PROGRAMME
        stop = min(report.dial.celsius(report.dial.lowest), _OFF_BY_DIAL) + SAME
        at_the_stop = len(shown) == 1 and shown.get(Direction.HEAT, math.inf) <= stop
        by_hand = self.author is None or (self.author is Author.PERSON and change.cause is Cause.PERSON)
        self.turned_off = at_the_stop and (self.turned_off or by_hand)
