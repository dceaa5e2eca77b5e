"""Time a day-ahead forecast, features included, on a simulated home.

    uv run --with skforecast python -m benchmarks.forecast_speed

The peer is the forecaster inside EMHASS with its defaults: skforecast's recursive k-nearest neighbours on a
day of lags and the date. It is left out unless skforecast is installed. All times are CPU times.
"""

import statistics
import time
from functools import partial
from importlib.util import find_spec
from itertools import cycle

import numpy as np
import pandas as pd

from hearthwise.core.forecast.forecaster import Forecaster
from hearthwise.core.forecast.model_file import Model, TargetModel, model_bytes, read_model
from hearthwise.core.forecast.network_inputs import Encoding, Feature, NetworkInputs
from hearthwise.core.forecast.onnx import Network
from hearthwise.core.history.clock import DAY, HOUR
from hearthwise.core.history.series import ENERGY, History, Kind, Series
from hearthwise.training.networks.export import to_onnx
from hearthwise.training.networks.network import initial
from hearthwise.training.networks.structure import Cell, Structure

START = 1_767_225_600
LIGHT = "light.hall"


class NumpyNetwork(Network):
    """As on Home Assistant OS, which has no onnxruntime."""

    def run(self, feeds, engine="numpy"):
        return super().run(feeds, engine)


def home(days):
    random, hours = np.random.default_rng(0), np.arange(24 * days)
    evening = np.exp(-0.5 * ((hours % 24 - 19) / 2) ** 2)
    light = random.random((2, len(hours))) < evening
    series = {
        ENERGY: Series(Kind.ENERGY, (0.3 + evening) * random.gamma(4, 0.25, len(hours))),
        LIGHT: Series(Kind.LIGHT, light.mean(axis=0), light[1].astype(float)),
        "temperature": Series(Kind.WEATHER, 12 - 12 * np.cos(hours / 1400) + random.normal(size=len(hours))),
        "humidity": Series(Kind.WEATHER, random.uniform(30, 90, len(hours))),
    }
    return History(START, "UTC", series)


def lstm_model(engine, trained_until):
    """Return an untrained LSTM of 64 neurons, which serves until three days after `trained_until`."""
    inputs = NetworkInputs(
        0.3, tuple(Feature(name, Encoding.NUMBER, 10, 10) for name in ("temperature", "humidity"))
    )
    network = engine(to_onnx([initial(Structure(Cell.LSTM, (64,)), inputs.width, seed=0)]))
    return Model("UTC", {ENERGY: TargetModel(Kind.ENERGY, trained_until, network, inputs)})


def milliseconds(call, repeats):
    times = []
    for _ in range(repeats):
        started = time.process_time()
        call()
        times.append(1000 * (time.process_time() - started))
    return statistics.median(times)


def within_the_day(history, midnight, model=None, target=ENERGY, hours=24):
    forecaster, origins = Forecaster(model), cycle(range(midnight, midnight + DAY, HOUR))
    forecaster.forecast(history, target, midnight)
    return milliseconds(lambda: forecaster.forecast(history, target, next(origins), hours), 96)


def hourly_update(forecaster, history, target, origin):
    """What the integration asks for each target."""
    forecaster.forecast(history, target, origin, 48)
    forecaster.standing(history, target, origin)


def integration(history, midnight, target):
    """Return the time of an update on start-up, at midnight, and in any other hour."""
    update = partial(hourly_update, Forecaster(), history, target)
    days = iter(range(midnight - 5 * DAY, midnight + 1, DAY))
    start_up = milliseconds(lambda: update(next(days)), 1)
    return start_up, milliseconds(lambda: update(next(days)), 5), milliseconds(lambda: update(midnight), 24)


def peer(history):
    from skforecast.recursive import ForecasterRecursive
    from sklearn.neighbors import KNeighborsRegressor

    index = pd.date_range(pd.Timestamp(START, unit="s"), periods=len(history), freq="h")
    energy = pd.Series(history.series[ENERGY].values, index)[:-24]
    parts = ("year", "month", "dayofweek", "dayofyear", "day", "hour")
    dates = pd.DataFrame({part: getattr(index, part) for part in parts}, index)
    forecaster = ForecasterRecursive(KNeighborsRegressor(), lags=24)
    forecaster.fit(energy, exog=dates[:-24])
    return milliseconds(lambda: forecaster.predict(24, last_window=energy[-24:], exog=dates[-24:]), 24)


def main():
    columns = {}
    for days in (14, 365, 3650):
        history, midnight = home(days), START + (days - 3) * DAY
        times = columns[f"{days} days"] = {
            "24 h, habit model": within_the_day(history, midnight),
            "24 h, LSTM in onnxruntime": within_the_day(history, midnight, lstm_model(Network, midnight)),
            "24 h, LSTM in numpy": within_the_day(history, midnight, lstm_model(NumpyNetwork, midnight)),
        }
        if find_spec("skforecast"):
            times["24 h, peer"] = peer(history)
        for target in (ENERGY, LIGHT):
            names = (f"{target}: {when}" for when in ("start-up", "midnight", "other hours"))
            times |= dict(zip(names, integration(history, midnight, target), strict=True))
    table = pd.DataFrame(columns)
    print("Median milliseconds, by the length of the history:", table.round(1).to_string(), sep="\n")
    if "24 h, peer" in table.index:
        print(
            "\nTimes as fast as the peer:",
            (table.loc["24 h, peer"] / table[:3]).round(1).to_string(),
            sep="\n",
        )
    data = model_bytes(lstm_model(Network, START))
    print(f"\nReading a model of {len(data) // 1000} kB: {milliseconds(lambda: read_model(data), 9):.1f} ms")


if __name__ == "__main__":
    main()
