"""Day-ahead prices that an integration gives only through an action."""

import asyncio
import math
from abc import ABC, abstractmethod
from datetime import date, datetime, time, timedelta
from typing import Any
from zoneinfo import ZoneInfo

from homeassistant.config_entries import ConfigEntryState
from homeassistant.core import HomeAssistant
from homeassistant.helpers import device_registry as dr
from homeassistant.helpers import entity_registry as er

from ...const import LOGGER
from ...core.control.outlook import Curve
from ...core.history.clock import MINUTE
from .entities import unit_scale
from .rows import curve_from_rows

_MARKET_ZONE = ZoneInfo("Europe/Oslo")
_AUCTION_RESULTS = time(12, 45)
_RETRY = 15 * MINUTE
_TIMEOUT = 10
_ONE_DAY = timedelta(days=1)


class Market(ABC):
    """Asks for each delivery day until it is published, and then never again."""

    def __init__(self, hass: HomeAssistant, sensor: er.RegistryEntry) -> None:
        self._hass = hass
        self._sensor = sensor
        self._days: dict[date, Curve | None] = {}
        self._next_try = -math.inf

    async def async_days(self, since: float, now: float) -> list[Curve | None]:
        """Return the prices of each delivery day from the one that holds `since`."""
        first = datetime.fromtimestamp(since, _MARKET_ZONE).date()
        clock = datetime.fromtimestamp(now, _MARKET_ZONE)
        count = (clock.date() - first).days + 1 + (clock.time() >= _AUCTION_RESULTS)
        self._days = {day: self._days.get(day) for day in (first + n * _ONE_DAY for n in range(count))}

        missing = [day for day, prices in self._days.items() if prices is None]
        if missing and now >= self._next_try and self._is_loaded():
            self._next_try = now + _RETRY
            fetched = await asyncio.gather(*map(self._async_try, missing))
            self._days.update(zip(missing, fetched, strict=True))
        return list(self._days.values())

    @abstractmethod
    async def _async_fetch(self, day: date) -> Curve | None: ...

    async def _async_try(self, day: date) -> Curve | None:
        try:
            async with asyncio.timeout(_TIMEOUT):
                return await self._async_fetch(day)
        except Exception as error:  # Another integration's action may raise anything.
            LOGGER.debug("No prices for %s from %s: %r", day, self._sensor.entity_id, error)
            return None

    async def _async_call(self, action: str, data: dict[str, Any]) -> Any:
        return await self._hass.services.async_call(
            self._sensor.platform, action, data, blocking=True, return_response=True
        )

    def _is_loaded(self) -> bool:
        entry = self._hass.config_entries.async_get_entry(self._sensor.config_entry_id or "")
        return entry is not None and entry.state is ConfigEntryState.LOADED


class NordPool(Market):
    """Home Assistant's own Nord Pool integration, which answers per MWh."""

    async def _async_fetch(self, day: date) -> Curve | None:
        area = self._sensor.unique_id.split("-")[-2]
        request = {"config_entry": self._sensor.config_entry_id, "date": day.isoformat(), "areas": [area]}
        response = await self._async_call("get_prices_for_date", request)
        return curve_from_rows(response[area], 1e-3)


class Tibber(Market):
    """Tibber answers for every home of the account, by the name that the home's device has too."""

    async def _async_fetch(self, day: date) -> Curve | None:
        start, end = (datetime.combine(one, time(), _MARKET_ZONE) for one in (day, day + _ONE_DAY))
        response = await self._async_call("get_prices", {"start": start.isoformat(), "end": end.isoformat()})
        homes = response["prices"]
        device = dr.async_get(self._hass).async_get(self._sensor.device_id or "")
        rows = next(iter(homes.values())) if len(homes) == 1 else homes[device and device.name]
        state = self._hass.states.get(self._sensor.entity_id)
        scale = unit_scale(state) if state else 1.0
        return None if math.isnan(scale) else curve_from_rows(rows, scale)


def market_of(hass: HomeAssistant, entity_id: str) -> Market | None:
    """Return the market behind an entity, if its integration has an action for prices."""
    if (sensor := er.async_get(hass).async_get(entity_id)) is None:
        return None
    # The custom Nord Pool integration has the same domain, but not this action.
    if sensor.platform == "nordpool" and hass.services.has_service("nordpool", "get_prices_for_date"):
        return NordPool(hass, sensor)
    return Tibber(hass, sensor) if sensor.platform == "tibber" else None
