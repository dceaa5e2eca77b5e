"""Tell cheaply whether a stretch of history has changed, so that what was computed from it can be kept."""

import numpy as np

from ..arrays import Floats


def digest(*arrays: Floats) -> int:
    """The same values give the same number, within one process."""
    return hash(tuple(np.asarray(array, float).tobytes() for array in arrays))
