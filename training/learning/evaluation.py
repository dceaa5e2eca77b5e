"""Score the habit model, the network and two naive forecasts on the test period."""

import numpy as np

from hearthwise.core.arrays import Floats
from hearthwise.core.forecast.bands import Bands
from hearthwise.core.history.clock import HOUR
from hearthwise.core.history.series import Series

from ..networks.examples import Examples
from ..networks.measures import percentage_error, rmse
from .outcome import HABIT, NETWORK, Evaluation, Score

_PICTURED_DAYS = 7


def evaluate(
    examples: Examples, series: Series, outputs: Floats | None, *, network_serves: bool
) -> Evaluation:
    """`outputs` are the network's for the test period, if one was trained."""
    test = examples.test
    habit = examples.forecasts(test)
    network = habit if outputs is None else examples.forecasts(test, outputs)
    latest = (series.values if series.closing is None else series.closing)[test.rows - 1, None]
    yesterday = series.values[test.hours - 24]
    values = {
        "Nothing changes": np.where(np.isnan(latest), habit.value, latest),
        "Same as yesterday": np.where(np.isnan(yesterday), habit.value, yesterday),
        HABIT: habit.value,
    } | ({} if outputs is None else {NETWORK: network.value})
    scores = {
        name: Score(
            float(rmse(value, test.truth)),
            float(rmse(value[:, :1], test.truth[:, :1])),
            percentage_error(value[:, 0], test.truth[:, 0], state=examples.kind.is_share),
        )
        for name, value in values.items()
    }
    served = network if network_serves else habit
    inside = (served.low - 1e-6 <= test.truth) & (test.truth <= served.high + 1e-6)
    days = np.unique((test.rows - test.rows[0]) // 24, return_index=True)[1][-_PICTURED_DAYS:]
    hours, once = np.unique(test.hours[days], return_index=True)
    truth, *bands = (one[days].ravel()[once] for one in (test.truth, served.value, served.low, served.high))
    coverage = float(inside[np.isfinite(test.truth)].mean())
    return Evaluation(scores, coverage, examples.start + HOUR * hours, truth, Bands(*bands))
