"""What the energy forecast said about each hour a day ahead, to hold against what was used."""

from collections.abc import Mapping
from contextlib import suppress
from typing import Any, override

import numpy as np

from ..const import CONF_GRID_IMPORT
from ..core.arrays import Floats
from ..core.forecast.forecaster import Forecast, Forecaster, NoHistoryError
from ..core.history.clock import HOUR
from ..core.history.log import HOME, Channel
from ..core.history.series import ENERGY, History
from ..runtime.home import Home
from ..runtime.task import Task
from ..runtime.worker import async_compute

RECORD_HOURS = 7 * 24

# "Same as yesterday" looks equally far ahead.
_LEAD_HOURS = 24
_UNKNOWN = (np.nan,) * 3


class TrackRecord(Task[Home]):
    """Each hour's expected, low and high kWh, by the time that it starts."""

    key = "track_record"
    device_options = (CONF_GRID_IMPORT,)

    def __init__(self, home: Home, scope: Home, stored: Mapping[str, Any]) -> None:
        super().__init__(home, scope, stored)
        self._said: dict[int, list[float]] = {hour: bands for hour, *bands in stored.get("said", ())}

    @override
    def stored(self) -> dict[str, Any]:
        return {"said": [[hour, *bands] for hour, bands in self._said.items()]}

    @override
    async def async_cycle(self, now: float) -> None:
        forecast = self.home.forecasts.get(self.home, Channel.ENERGY)
        if forecast and forecast.times[_LEAD_HOURS - 1] not in self._said:
            oldest = forecast.start - RECORD_HOURS * HOUR
            self._said = {start: bands for start, bands in self._said.items() if start >= oldest}
            self._note(forecast)
            await self.async_week()  # so that a card needn't wait for the replay
            self.home.save()

    async def async_week(self) -> Floats:
        """Return the rows (expected, low, high) for the hours before the present forecast's.

        For an hour that we weren't running a day before, the habit model forecasts it now, from what
        was known then and the temperature that came.
        """
        forecasts = self.home.forecasts
        hours = range(forecasts.origin - RECORD_HOURS * HOUR, forecasts.origin, HOUR)
        history = self._history()
        first_known = history.times[np.isfinite(history.series[ENERGY].values).argmax()]
        origins = [hour - (_LEAD_HOURS - 1) * HOUR for hour in hours if hour not in self._said]
        if origins := [origin for origin in origins if origin > first_known]:
            replay = Forecaster().forecasts
            with suppress(NoHistoryError):
                for forecast in await async_compute(self.hass, replay, history, ENERGY, origins, _LEAD_HOURS):
                    self._note(forecast)
        return np.array([self._said.get(hour, _UNKNOWN) for hour in hours]).T

    def _note(self, forecast: Forecast) -> None:
        hour, bands = int(forecast.times[_LEAD_HOURS - 1]), (forecast.value, forecast.low, forecast.high)
        self._said[hour] = [round(float(band[_LEAD_HOURS - 1]), 3) for band in bands]

    def _history(self) -> History:
        forecasts = self.home.forecasts
        names = {ENERGY: Channel.ENERGY, "temperature": Channel.OUTDOOR_TEMPERATURE}
        series = {name: one for name, key in names.items() if (one := forecasts.series.get((HOME, key)))}
        start = forecasts.origin - HOUR * len(series[ENERGY].values)
        return History(start, self.home.place.time_zone, series)
