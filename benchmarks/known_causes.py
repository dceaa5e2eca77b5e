"""A generated home whose energy use has known causes, and series that are known to cause nothing."""

import numpy as np
import pandas as pd
from scipy.signal import lfilter

from hearthwise.core.history.series import ENERGY, WEATHER, History, Kind, Series

CAUSES = {"humidity", "precipitation"}
LATE_CAUSE = "wind_speed"


def table(days, seed=0, draughty_from=None):
    """Return hourly rows. From the day `draughty_from` on, wind raises the use too."""
    random = np.random.default_rng(seed)
    times = pd.date_range("2026-01-05", periods=24 * days, freq="h", tz="UTC")
    draws = random.normal(size=(len(times), 7)).T  # row by row, so that a longer table starts the same
    damp, rain, wind, pressure, cloud, radon = lfilter([0.44], [1, -0.9], draws[:6])
    draughty = np.arange(len(times)) >= 24 * (days if draughty_from is None else draughty_from)
    energy = (
        0.8
        + 0.6 * np.exp(-0.5 * ((times.hour.to_numpy() - 19) / 2) ** 2)
        + 0.7 * (damp > 0.4)  # a dehumidifier
        + 0.8 * (rain > 0.6)  # a sump pump
        + 0.6 * draughty * np.maximum(wind, 0)
        + 0.12 * draws[6]
    )
    columns = {
        "time": times,
        "energy_kwh": energy,
        "humidity": (60 + 12 * damp).clip(5, 100),
        "precipitation": 2 * np.maximum(rain - 0.5, 0),
        "wind_speed": np.maximum(20 + 7 * wind, 0),
        "pressure": 1013 + 8 * pressure,
        "cloud_coverage": (50 + 20 * cloud).clip(0, 100),
        "radon": 80 + 10 * radon,
    }
    return pd.DataFrame(columns).round(dict.fromkeys(list(columns)[1:], 3))


def history(days, seed=0, draughty_from=None):
    rows = table(days, seed, draughty_from)
    series = {ENERGY: Series(Kind.ENERGY, rows.energy_kwh.to_numpy())} | {
        name: Series(Kind.WEATHER if name in WEATHER else Kind.MEASUREMENT, rows[name].to_numpy())
        for name in rows.columns[2:]
    }
    return History(int(rows.time[0].timestamp()), "UTC", series)
