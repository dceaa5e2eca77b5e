"""Suggest the alarm mode that the household usually has now. Nothing here, or anywhere, sets it."""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np

from ..arrays import Floats
from ..history.clock import DAY, HOUR, MINUTE, WEEK, local_time
from ..history.log import Channel, Past

DISARMED = "disarmed"
ARMED_MODES = ("armed_home", "armed_away", "armed_night", "armed_vacation", "armed_custom_bypass")
MODES = (DISARMED, *ARMED_MODES)
ARMED = "alarm"
"""The channel of the share of each step that the panel was armed."""

CONFIDENT = 0.85

_PATIENCE = 10 * MINUTE
_ASK_AGAIN_AFTER = 6 * HOUR
_HALF_LIFE = 4 * WEEK
_NEARBY_HOURS = 1 / 3
_OTHER_KIND_OF_DAY = 0.05
_ANY_ABSENCE = 0.1
_FULL_DAY = 5.0  # the likeness, summed over its steps, with which a day counts in full


def mode_channel(mode: str) -> str:
    return f"{ARMED}:{mode}"


@dataclass(frozen=True)
class Suggestion:
    mode: str
    probability: float


def suggest(
    now: float, past: Past, someone_home: bool | None, forecast: Mapping[str, float], time_zone: str
) -> Suggestion | None:
    """Weigh this hour's `forecast`, by channel, as one day beside the earlier days at moments like this one.

    A forecast expects the panel to stay as it is, even when somebody has forgotten it. Earlier days don't.
    """
    shares = _with_disarmed(np.array([past[mode_channel(mode)] for mode in ARMED_MODES]))
    known = np.isfinite(shares).all(axis=0) & (past.times < now - DAY / 4)
    if not known.any():
        return None
    times, shares = past.times[known], shares[:, known]
    clock = local_time(np.append(times, now), time_zone)
    apart = (clock.hour[:-1] - clock.hour[-1] + 12) % 24 - 12
    alike = np.exp(-0.5 * (apart / _NEARBY_HOURS) ** 2)
    alike *= np.where(clock.weekend[:-1] == clock.weekend[-1], 1, _OTHER_KIND_OF_DAY)
    if someone_home is not None:
        at_home = past[Channel.SOMEONE_HOME][known]
        # An empty house is armed, or not, whatever the hour.
        alike = alike * ~(at_home < 0.5) if someone_home else (alike + _ANY_ABSENCE) * (at_home < 0.5)

    days_ago = np.round((now - times) / DAY).astype(int)
    weights = alike / np.maximum(np.bincount(days_ago, alike), _FULL_DAY)[days_ago]
    votes = shares @ (weights * 0.5 ** ((now - times) / _HALF_LIFE)) + _expected(forecast)
    # Half a vote is held back for doubt, so that a day or two make nothing certain.
    return Suggestion(MODES[int(votes.argmax())], float(votes.max() / (votes.sum() + 0.5)))


def _with_disarmed(armed: Floats) -> Floats:
    return np.concatenate([np.maximum(1 - armed.sum(axis=0, keepdims=True), 0), armed])


def _expected(forecast: Mapping[str, float]) -> Floats:
    if ARMED not in forecast:
        return np.zeros(len(MODES))
    by_mode = np.array([forecast.get(mode_channel(mode), 0.0) for mode in ARMED_MODES]) + 1e-6
    return _with_disarmed(forecast[ARMED] * by_mode / by_mode.sum())


class Reminder:
    """Decides when a difference between the panel and the suggestion is worth the owner's attention."""

    def __init__(self, stored: Mapping[str, Any]) -> None:
        self._difference: str | None = stored.get("difference")
        self._since: float = stored.get("since", 0.0)
        self._asked: dict[str, float] = dict(stored.get("asked", {}))

    def stored(self) -> dict[str, Any]:
        return {"difference": self._difference, "since": self._since, "asked": dict(self._asked)}

    def is_due(self, now: float, panel: str | None, suggestion: Suggestion | None) -> bool:
        """Return True once for each difference that lasts. A panel that is between modes has none."""
        difference = None
        if panel in MODES and suggestion and suggestion.probability >= CONFIDENT and suggestion.mode != panel:
            difference = f"{panel} for {suggestion.mode}"
        if difference != self._difference:
            self._difference, self._since = difference, now
        if difference is None or now - self._since < _PATIENCE - MINUTE:
            return False
        if self._asked.get(difference, -math.inf) > self._since - _ASK_AGAIN_AFTER:
            return False
        self._asked[difference] = now
        return True
