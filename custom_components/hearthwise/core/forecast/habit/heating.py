"""The part of a home's use that is electric heating. It follows the cold, whoever is at home."""

from dataclasses import dataclass

import numpy as np

from ...arrays import Booleans, Floats
from .days import TINY, USUAL, blur, recency
from .weather import Cold

_DAYS = 56
_APART = 2  # days: enough for the weather to change, and too few for the habits
_DAY_STIFFNESS, _HOUR_STIFFNESS = 10, 80  # in pairs of days whose cold differs by one unit
_CHANCE = 0.02  # the share of the variance that the cold may seem to explain in a home heated by gas


@dataclass(frozen=True)
class Heating:
    """The kWh beyond those that the usual cold for each hour takes."""

    past: Floats  # (origins, DAYS, 24)
    ahead: Floats  # (origins, 24)


def heating_of(energy: Floats, cold: Cold) -> Heating:
    counted = cold.known & np.isfinite(energy)
    response = _response(energy[:, -_DAYS:], cold.past[:, :, -_DAYS:], counted[:, -_DAYS:])
    past, weight = np.einsum("koh,kodh->odh", response, cold.past) * counted, USUAL @ counted
    usual = USUAL @ past / (weight + TINY)
    ahead = (response * cold.ahead).sum(axis=0)
    return Heating((past - usual[:, None]) * counted, (ahead - usual) * (cold.known_ahead & (weight > 0)))


def _response(energy: Floats, cold: Floats, counted: Booleans) -> Floats:
    """Return the kWh for a unit of each kind of cold, (2, origins, 24).

    Each hour's response is drawn toward the whole day's, and that toward none.
    """
    series = np.concatenate([cold, np.where(counted, energy, 0)[None]])
    changes = series[:, :, _APART:] - series[:, :, :-_APART]
    changes *= (counted[:, _APART:] & counted[:, :-_APART]) * recency(60)[_APART - _DAYS :, None]
    products = np.einsum("aodh,bodh->aboh", changes, changes)
    daily = products.mean(axis=-1, keepdims=True)
    whole_day = _ridge(daily, _DAY_STIFFNESS, 0)
    explained = (whole_day * daily[:2, 2]).sum(axis=0) / (daily[2, 2] + TINY)
    belief = explained**2 / (explained**2 + _CHANCE**2)
    response: Floats = belief * _ridge(products @ blur(3), _HOUR_STIFFNESS, whole_day)
    return response


def _ridge(products: Floats, stiffness: float, prior: Floats | float) -> Floats:
    """Solve for two slopes. `products` are those of the two causes and the effect, each with each."""
    quick, slow, both = products[0, 0] + stiffness, products[1, 1] + stiffness, products[0, 1]
    pull = products[:2, 2] + stiffness * prior
    slopes: Floats = (np.array([slow, quick]) * pull - both * pull[::-1]) / (quick * slow - both**2)
    return np.maximum(slopes, 0)
