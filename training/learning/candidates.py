"""Choose the series that feature learning starts from."""

import numpy as np

from hearthwise.core.forecast.network_inputs import Encoding, Feature
from hearthwise.core.history.series import WEATHER, Kind

from ..networks.examples import Hindcast

_LEAST_KNOWN = 0.3  # share of the training hours in which the target is known
_NOT_AMOUNTS = {"condition": Encoding.CATEGORY, "wind_bearing": Encoding.ANGLE}


def weather_features(hindcast: Hindcast) -> tuple[Feature, ...]:
    return tuple(feature for name in WEATHER if (feature := _feature(hindcast, name)))


def candidate_features(hindcast: Hindcast, most: int) -> tuple[Feature, ...]:
    """Return the weather and, where a home has too many other series, the most promising of them."""
    weather = weather_features(hindcast)
    names = sorted(hindcast.history.series.keys() - {hindcast.target, *WEATHER})
    others = [feature for name in names if (feature := _feature(hindcast, name))]
    room = max(most - len(weather), most // 2)
    if len(others) > room:
        others.sort(key=lambda feature: -_promise(hindcast, feature))
    return *weather, *others[:room]


def _feature(hindcast: Hindcast, name: str) -> Feature | None:
    """Return None for a series that is mostly unknown, or never changes, in the training period."""
    if (series := hindcast.history.series.get(name)) is None:
        return None
    # Like the habit model, only energy's network depends on there being a weather forecast.
    ahead = name in WEATHER and hindcast.history.series[hindcast.target].kind is Kind.ENERGY
    if name in _NOT_AMOUNTS and not ahead:
        return None
    encoding = _NOT_AMOUNTS.get(name, Encoding.NUMBER) if ahead else Encoding.LAGGED
    values = series.values[hindcast.rows[hindcast.rows < hindcast.bounds[1]]]
    known = values[np.isfinite(values)].astype(float)
    if len(known) < _LEAST_KNOWN * len(values) or not 1e-6 < known.std() < 1e12:
        return None
    return Feature(name, encoding, float(known.mean()), float(known.std()))


def _promise(hindcast: Hindcast, feature: Feature) -> float:
    """Return the strongest correlation of any of the feature's columns with the habit model's errors."""
    sample = slice(None, len(hindcast.training_errors), 5)
    errors = np.nan_to_num(hindcast.training_errors[sample]).ravel()
    strongest = 0.0
    for column in feature.columns(hindcast.history.series[feature.name], hindcast.rows[sample]):
        values = np.nan_to_num(np.broadcast_to(column, hindcast.truth[sample].shape)).ravel()
        values = values - values.mean()
        strongest = max(strongest, abs(values @ errors) / (np.linalg.norm(values) + 1e-9))
    return strongest
