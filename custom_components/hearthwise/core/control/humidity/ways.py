"""The two ways in which a room's humidity is worked on."""

from enum import StrEnum

from ...history.clock import MINUTE
from ..commands import Rules


class Way(StrEnum):
    """What a device does to the air."""

    HUMIDIFY = "humidify"
    DRY = "dry"

    @property
    def sign(self) -> int:
        return 1 if self is Way.HUMIDIFY else -1

    @property
    def running_channel(self) -> str:
        """The share of the step that its devices ran."""
        return f"{self}_running"

    @property
    def wish_channel(self) -> str:
        """The target that the household set on its devices; NaN while the target is ours."""
        return f"{self}_wish"

    @property
    def rules(self) -> Rules:
        """A dehumidifier has a compressor, which short cycles wear out."""
        run, rest = (10, 5) if self is Way.HUMIDIFY else (15, 10)
        return Rules(repeat_after=10 * MINUTE, min_run=run * MINUTE, min_rest=rest * MINUTE)
