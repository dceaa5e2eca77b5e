"""The rule where tasks conflict: security, then temperature, then humidity, then light.

An automatic action waits while it would work against something earlier in that order. What a person does
never waits.
"""

from enum import StrEnum

_NOBODY_SHOULD_BE_IN = ("armed_away", "armed_vacation")


class Conflict(StrEnum):
    """What an action is waiting for."""

    ARMED_AWAY = "armed_away"
    WINDOW_OPEN = "window_open"
    COOLING = "cooling"


def is_armed_away(alarm: str | None) -> bool:
    """Tell from an alarm panel's state whether the house counts as empty, whatever moves in it."""
    return alarm in _NOBODY_SHOULD_BE_IN


def against_lighting(alarm: str | None) -> Conflict | None:
    """Motion in a house that is armed away is a pet or an intruder, and neither gets the light."""
    return Conflict.ARMED_AWAY if is_armed_away(alarm) else None


def against_humidifying(*, window_open: bool, cooling: bool) -> Conflict | None:
    """An air conditioner would pay to condense the water that the humidifier adds."""
    return against_drying(window_open=window_open) or (Conflict.COOLING if cooling else None)


def against_drying(*, window_open: bool) -> Conflict | None:
    return Conflict.WINDOW_OPEN if window_open else None
