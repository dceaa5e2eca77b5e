"""Scale a scene so that it gives just the light that the daylight lacks."""

import math
from collections.abc import Collection

from .lamp_share import LampShare
from .scene import Scene, is_known

_VISIBLE_LUX = 3.0
_LOWEST_LEVEL = 0.02
# The least of a scene's light that is kept. A guess from the sky deserves less trust than a sensor.
_LEAST_MEASURED, _LEAST_GUESSED = 0.15, 0.5


def top_up(
    scene: Scene, lacking: float, share: LampShare, dimmable: Collection[str], *, measured: bool
) -> Scene:
    """Dim or raise the lamps in proportion, so that the scene keeps its look."""
    dimming = {lamp: level for lamp, level in scene.items() if lamp in dimmable}
    if math.isnan(lacking) or not is_known(scene) or (dimming_lux := share.lux(dimming)) < _VISIBLE_LUX:
        return scene
    if measured and not share.is_measured(scene):
        return scene
    light = (lacking - share.lux(scene) + dimming_lux) / dimming_lux
    scale = max(light, _LEAST_MEASURED if measured else _LEAST_GUESSED) ** (1 / share.curve)
    return {**scene} | {
        lamp: round(min(max(level * scale, min(level, _LOWEST_LEVEL)), 1.0), 3)
        for lamp, level in dimming.items()
    }
