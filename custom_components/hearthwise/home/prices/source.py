"""One price curve from whichever sources the home has."""

from collections.abc import Iterable, Mapping
from typing import Any

import numpy as np
from homeassistant.core import HomeAssistant
from homeassistant.util import dt as dt_util

from ...const import CONF_PRICE_ENTITIES, CONF_PRICE_SURCHARGE
from ...core.control.outlook import Curve
from ...core.history.clock import HOUR
from ...core.history.log import Channel
from ..probes import Probe
from .entities import current_price, is_current_price, listed_prices, state_price, with_their_lists
from .markets import Market, market_of
from .tariff import tariff_prices

_PATIENCE = HOUR


class PriceSource:
    """The price entities where they have a price for now, else the tariff."""

    def __init__(self, hass: HomeAssistant, options: Mapping[str, Any]) -> None:
        self._hass = hass
        self._options = options
        self._chosen: list[str] = options.get(CONF_PRICE_ENTITIES) or []
        self._entity_ids = with_their_lists(self._chosen)
        self._surcharge: float = options.get(CONF_PRICE_SURCHARGE) or 0.0
        self._markets: dict[str, Market] = {}
        self._known: Curve | None = None
        self._failing_since: float | None = None
        self.problem: str | None = None
        """The first price entity, once the entities have had no current price for an hour."""

    def probes(self) -> list[Probe]:
        """Return how to read past prices, where an entity's state is the current price."""
        return [
            Probe(Channel.PRICE, [state.entity_id], lambda one: state_price(one) + self._surcharge)
            for state in filter(None, map(self._hass.states.get, self._chosen))
            if is_current_price(state) and not market_of(self._hass, state.entity_id)
        ][:1]

    async def async_curve(self, now: float) -> Curve | None:
        """Return the price of a kWh in the main currency unit, from the start of today as far as known."""
        today = dt_util.start_of_local_day(dt_util.as_local(dt_util.utc_from_timestamp(now))).timestamp()
        known = self._known = _overlay([*await self._async_read(today, now), self._known], today)
        if known is not None:
            known = Curve(known.edges, known.values + self._surcharge)
            if np.isfinite(known.at(np.array([now]))[0]):
                self._failing_since = self.problem = None
                return known

        if self._failing_since is None:
            self._failing_since = now
        if self._entity_ids and now - self._failing_since >= _PATIENCE:
            self.problem = self._entity_ids[0]
        tariff = tariff_prices(self._options, today, self._hass.config.time_zone)
        return _overlay([known, tariff], today)

    async def _async_read(self, today: float, now: float) -> list[Curve | None]:
        """Return what each entity says, published prices before current ones."""
        published: list[Curve | None] = []
        current: list[Curve | None] = []
        for entity_id in self._entity_ids:
            state = self._hass.states.get(entity_id)
            if state and (listed := listed_prices(state)):
                published.append(listed)
            elif market := self._markets.get(entity_id) or market_of(self._hass, entity_id):
                self._markets[entity_id] = market
                published += await market.async_days(today, now)
            elif state and entity_id in self._chosen and is_current_price(state):
                current.append(current_price(state, now))
        return published + current


def _overlay(layers: Iterable[Curve | None], since: float) -> Curve | None:
    """Return one curve from `since` on, with each period's price from the first layer that has one."""
    curves = [curve for curve in layers if curve is not None and curve.edges[-1] > since]
    if not curves:
        return None
    edges = np.unique(np.maximum(np.concatenate([curve.edges for curve in curves]), since))
    prices = np.full(len(edges) - 1, np.nan)
    for curve in curves:
        prices = np.where(np.isnan(prices), curve.at(edges[:-1]), prices)
    if not len(priced := np.flatnonzero(np.isfinite(prices))):
        return None
    return Curve(edges[priced[0] : priced[-1] + 2], prices[priced[0] : priced[-1] + 1])
