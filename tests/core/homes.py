"""Simulated hourly histories with known habits."""

from dataclasses import replace
from datetime import datetime
from zoneinfo import ZoneInfo

import numpy as np

from hearthwise.core.history.clock import HOUR, local_time
from hearthwise.core.history.series import ENERGY, History, Kind, Series

ZONE = "Europe/Berlin"


def instant(text, zone=ZONE):
    return int(datetime.fromisoformat(text).replace(tzinfo=ZoneInfo(zone)).timestamp())


def calendar(days, start="2027-05-03", zone=ZONE):
    """Return an empty history, which by default starts on a Monday, and its hours' wall clock."""
    first = instant(start, zone)
    return History(first, zone, {}), local_time(first + HOUR * np.arange(24 * days), zone)


def holding(history, **series):
    return replace(history, series={**history.series, **series})


def energy_home(days, seed=0, cooling=0.0):
    """Return a home with an evening peak and busier weekends, and its true expected use."""
    rng = np.random.default_rng(seed)
    history, clock = calendar(days)
    spells = np.interp(np.arange(24 * days) / 24, np.arange(days), rng.normal(0, 5, days))
    temperature = 22 + spells - 4 * np.cos(2 * np.pi * (clock.hour - 3) / 24)
    daytime = (clock.hour >= 9) & (clock.hour < 17)
    expected = 0.3 + np.exp(-0.5 * ((clock.hour - 19) / 1.5) ** 2) + 0.6 * daytime * clock.weekend
    expected += cooling * (temperature - 21).clip(0)
    energy = Series(Kind.ENERGY, expected * rng.gamma(12, 1 / 12, len(expected)))
    return holding(history, **{ENERGY: energy}, temperature=Series(Kind.WEATHER, temperature)), expected


def blinded(history, row):
    """Return the history with nothing but weather from `row` on."""
    cut = history.rows(0, row).rows(0, len(history))
    return holding(cut, **{name: one for name, one in history.series.items() if one.kind is Kind.WEATHER})


def rmse(guess, truth):
    return np.sqrt(np.nanmean((guess - truth) ** 2))
