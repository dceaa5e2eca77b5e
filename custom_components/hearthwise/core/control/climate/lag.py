"""First-order lags over logged steps."""

import numpy as np
from scipy.linalg.lapack import dtbtrs

from ...arrays import Floats
from ...history.clock import HOUR
from ...history.log import STEP


def lag(goals: Floats, rates: Floats, starts: Floats) -> Floats:
    """Return values (lags, steps) that leave `starts` (lags,) and chase `goals` at `rates` an hour.

    The recurrence is one banded solve. scipy.signal's filter would cost 26 MB to import.
    """
    kept = np.exp(-rates * STEP / HOUR)
    given = (1 - kept)[:, None] * goals
    given[:, 0] += kept * starts
    bands = np.ones((*given.shape, 2))
    bands[:, :-1, 1], bands[:, -1, 1] = -kept[:, None], 0
    solved, _ = dtbtrs(bands.reshape(-1, 2).T, given.reshape(-1, 1), uplo="L", diag="U")
    return np.asarray(solved).reshape(given.shape)
