"""What the household has said by changing a setting: a hold to respect, and lessons for the journal."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from typing import Any

from ...history.clock import DAY, HOUR, MINUTE
from ...history.log import STEP
from .report import Setting, from_json, to_json

HOLD_SECONDS = 2 * HOUR
_DIAL_SETTLES = MINUTE
_PROGRAMME_FORGOTTEN = 8 * DAY


@dataclass(frozen=True)
class Hold:
    """A person's setting, which we leave alone."""

    until: float
    setting: Setting  # on the dial
    devices: frozenset[str]  # those that the person set
    provisional: bool = False  # it may yet turn out to have been a stale report


@dataclass(frozen=True)
class Programme:
    """The latest change that a schedule or an automation made while we were in Control."""

    device: str
    time: float
    setpoint: float


class Household:
    """However often the dial clicks on its way, only where it comes to rest is a lesson."""

    def __init__(self, stored: Mapping[str, Any]) -> None:
        self.hold: Hold | None = None
        if hold := stored.get("hold"):
            self.hold = Hold(hold["until"], from_json(hold["setting"]), frozenset(hold["devices"]))
        self.programme = Programme(*stored["programme"]) if stored.get("programme") else None
        self._someone_home: bool | None = stored.get("someone_home")
        self._correction = from_json(stored.get("correction"))
        self._corrected_at: float = stored.get("corrected_at", 0.0)
        # A correction stays stored until its step has ended, so that a restart can't lose it.
        self._logged_at: float | None = None
        self._programmed: dict[str, float] = {}
        self._programmed_step = 0

    def stored(self) -> dict[str, Any]:
        hold, programme = self.hold, self.programme
        return {
            "hold": hold
            and {"until": hold.until, "setting": to_json(hold.setting), "devices": sorted(hold.devices)},
            "programme": programme and [programme.device, programme.time, programme.setpoint],
            "someone_home": self._someone_home,
            "correction": to_json(self._correction),
            "corrected_at": self._corrected_at,
        }

    def start_hold(
        self, setting: Setting, devices: Iterable[str], now: float, *, provisional: bool = False
    ) -> None:
        earlier = self.hold
        self.hold = Hold(
            now + HOLD_SECONDS,
            {**(earlier.setting if earlier else {}), **setting},
            frozenset(devices) | (earlier.devices if earlier else frozenset()),
            provisional and (earlier is None or earlier.provisional),
        )

    def follow_dial(self, device: str, setting: Setting) -> None:
        """Keep the hold at what the person's thermostat has come to show."""
        if self.hold and device in self.hold.devices:
            self.hold = replace(self.hold, setting={**self.hold.setting, **setting})

    def note_correction(self, setting: Setting, now: float) -> None:
        unlogged = self._correction if self._logged_at is None else {}
        self._correction, self._corrected_at, self._logged_at = {**unlogged, **setting}, now, None

    def retract_correction(self, now: float) -> None:
        """What the device showed just before it went off, or back, was no wish."""
        if now - self._corrected_at < _DIAL_SETTLES:
            self._correction = {}

    def note_programme(self, setting: Setting, now: float) -> None:
        self._programmed = self.programme_channels(now) | {
            way.programme: value for way, value in setting.items()
        }
        self._programmed_step = int(now // STEP)

    def pass_time(self, someone_home: bool | None, now: float) -> None:
        # A hold that began in an empty home is someone on their way back.
        emptied = someone_home is False and self._someone_home is True
        if someone_home is not None:
            self._someone_home = someone_home
        if self.hold and (emptied or now >= self.hold.until):
            self.hold = None
        if self.programme and now - self.programme.time > _PROGRAMME_FORGOTTEN:
            self.programme = None

    def programme_channels(self, now: float) -> dict[str, float]:
        return self._programmed if now // STEP == self._programmed_step else {}

    def correction_channels(self, now: float) -> dict[str, float]:
        """Return the lesson to log in this step. Call it once the last step has been logged."""
        if self._logged_at is not None and self._logged_at // STEP != now // STEP:
            self._correction, self._logged_at = {}, None
        if not self._correction or now - self._corrected_at < _DIAL_SETTLES:
            return {}
        self._logged_at = now
        return {way.correction: value for way, value in self._correction.items()}
