"""Array types, and the runs in a mask."""

import numpy as np
from numpy.typing import NDArray

type Floats = NDArray[np.floating]
type Integers = NDArray[np.integer]
type Booleans = NDArray[np.bool_]


def runs(mask: Booleans) -> Integers:
    """Return where each run of true values starts and stops, as (runs, 2)."""
    return np.flatnonzero(np.diff(mask, prepend=False, append=False)).reshape(-1, 2)
