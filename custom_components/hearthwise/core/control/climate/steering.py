"""The fuzzy stage: between plans, correct the planned setpoint when the room leaves its comfort band."""

import numpy as np

from ...history.log import Channel, Past
from ..fuzzy import FuzzyController, Quantity
from .dial import Dial
from .room_model import RoomModel

_OVERLAP = 0.25
_TOLERANCE = 0.1
_FULL_PUSH = 1.0  # K inside the band's edge
_LEAST_PUSH = 0.5  # someone who is cold finds the dial at their wish, at least


class Steering:
    """Temperatures are times the direction's sign."""

    def __init__(self) -> None:
        self._fuzzy = FuzzyController(Quantity.TEMPERATURE, _OVERLAP)
        self._push = 0.0

    @property
    def catching_up(self) -> bool:
        return self._push > 0

    def steer(
        self,
        planned: float,
        temperature: float,
        band: tuple[float, float],
        past: Past,
        model: RoomModel,
        dial: Dial,
    ) -> float:
        """Return the setpoint to send in place of the planned one."""
        low, high = band
        before = past[Channel.TEMPERATURE][-3:] * model.device.direction
        trend = temperature - float(before[0]) if len(before) else np.nan
        felt, slack = temperature - model.sensor_offset, _TOLERANCE + model.thermostat.ripple
        inside = float(np.clip(felt, low + _TOLERANCE, high - _TOLERANCE))
        push = self._fuzzy.decide(felt, low - slack, inside, high + slack, trend).push
        # An action keeps its greatest strength until it ends, since every change is a write.
        self._push = max(push, self._push, key=abs) if push * self._push > 0 else push
        if self._push > 0:
            return max(
                planned, float(dial.nearest(min(low + max(_FULL_PUSH * self._push, _LEAST_PUSH), high)))
            )
        if self._push < 0:
            return min(planned, float(dial.below(max(high + _FULL_PUSH * self._push, low))))
        return planned
