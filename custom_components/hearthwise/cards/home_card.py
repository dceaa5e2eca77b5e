"""What the home card shows."""

from statistics import fmean
from typing import Any

import numpy as np

from ..core.arrays import Floats
from ..core.control.outlook import Curve
from ..core.history.clock import HOUR
from ..core.history.log import HOME, Channel
from ..runtime.home import Home
from ..tasks.climate import ClimateTask
from .curves import drawn, known_price
from .entities import entity_ids
from .track_record import RECORD_HOURS, TrackRecord

_ENTITIES = {period: f"sensor.energy_{period}" for period in ("next_hour", "rest_of_today", "next_24_hours")}
_LEAST_SCORED_HOURS = 24


async def async_home_card(home: Home, now: float) -> dict[str, Any]:
    record = home.task(TrackRecord)
    card = {
        "now": now,
        "ready": home.ready and bool(home.forecasts.origin),
        "entities": entity_ids(home, _ENTITIES),
        "has_meter": record is not None,
        "price": drawn(known_price(home), now, digits=4),
        "saving": _saving(home),
    }
    if record is None or (forecast := home.forecasts.get(home, Channel.ENERGY)) is None:
        return card
    origin, used = home.forecasts.origin, home.forecasts.series[HOME, Channel.ENERGY].values
    said = await record.async_week()

    def hourly(before: Floats, ahead: Floats) -> Any:
        edges = origin + HOUR * np.arange(-len(before), len(ahead) + 1.0)
        return drawn(Curve(edges, np.append(before, ahead)), now, digits=3, merge=False)

    # Just as the hour turns, the forecast can still be the last hour's.
    ahead = np.stack([forecast.value, forecast.low, forecast.high])[:, (origin - forecast.start) // HOUR :]
    return card | {
        **{
            name: hourly(*bands)
            for name, *bands in zip(("forecast", "low", "high"), said, ahead, strict=True)
        },
        "used": hourly(used[-RECORD_HOURS:], np.empty(0)),
        "accuracy": _accuracy(said[0], used),
    }


def _saving(home: Home) -> dict[str, float | None] | None:
    """Return the rooms' total money or, unless each has a price, their mean share. Hours are means."""
    advice = (task.controller.advice for room in home.rooms.values() if (task := room.task(ClimateTask)))
    if not (savings := [one.saving for one in advice if one and one.saving]):
        return None
    money = [one.money for one in savings if one.money is not None]
    priced = len(money) == len(savings)
    return {
        "since": min(one.since for one in savings),
        "money": sum(money) if priced else None,
        "share": None if priced else fmean(one.share for one in savings),
        "hours_outside_comfort": fmean(one.hours_outside_comfort for one in savings),
        "baseline_hours_outside_comfort": fmean(one.baseline_hours_outside_comfort for one in savings),
    }


def _accuracy(expected: Floats, used: Floats) -> dict[str, float] | None:
    """Return our mean absolute error and that of "same as yesterday", on the same hours."""
    misses = np.abs([expected, used[-RECORD_HOURS - 24 : -24]] - used[-RECORD_HOURS:])
    scored = misses[:, np.isfinite(misses).all(axis=0)]
    if scored.shape[1] < _LEAST_SCORED_HOURS:
        return None
    return dict(zip(("error", "yesterday"), scored.mean(axis=1).tolist(), strict=True))
