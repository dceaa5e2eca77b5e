"""The room model's error on the three real rooms of ../shared/data/history/flat.csv.

    python -m benchmarks.room_model

The model is refitted every three days on what came before, and asked every two hours. It is told the
setpoints that followed, as a planner would know them, and nothing else: not even the weather.
"""

import sys
from pathlib import Path

import numpy as np
import pandas as pd

from hearthwise.core.control.climate.fitting import fit_room
from hearthwise.core.control.climate.horizon import QUARTER, weather
from hearthwise.core.control.climate.inputs import Direction, HeatSource, Reading, Settings
from hearthwise.core.control.climate.operation import Surroundings
from hearthwise.core.control.outlook import Outlook, Place
from hearthwise.core.history.clock import DAY, HOUR
from hearthwise.core.history.grid import closing_by_step, mean_by_step
from hearthwise.core.history.log import STEP, Channel, Past

FLAT = Path(__file__).resolve().parents[2] / "shared/data/history/flat.csv"
PLACE = Place("Europe/Berlin", 49.5, 11.1)
ROOMS = ("bathroom", "kitchen", "room_1")
AHEAD = {"1 h": HOUR, "6 h": 6 * HOUR}
FIRST, REFIT, EVERY = 7 * DAY // STEP, 3 * DAY // STEP, 2 * HOUR // STEP


def read_room(rows, room):
    edges = np.arange(rows.time.min() // HOUR * HOUR + HOUR, rows.time.max(), STEP)

    def on_grid(entity, column, reduce):
        own = rows[rows.entity_id == entity]
        return reduce(own.time.to_numpy(), pd.to_numeric(own[column], errors="coerce").to_numpy(float), edges)

    columns = {
        Channel.TEMPERATURE: on_grid(f"sensor.{room}_temperature", "state", mean_by_step),
        Channel.OUTDOOR_TEMPERATURE: on_grid("sensor.outdoor_temperature", "state", mean_by_step),
        Channel.HEAT_SETPOINT: on_grid(f"climate.{room}", "temperature", closing_by_step),
    }
    readings = on_grid(f"sensor.{room}_temperature", "state", closing_by_step)
    return Past(int(edges[0]), len(edges) - 1, columns), readings


def errors(whole, readings):
    """Yield the errors of the model and of "nothing changes" at each origin."""
    fit, quarters = None, max(AHEAD.values()) // QUARTER
    for step in range(FIRST, whole.steps - quarters * QUARTER // STEP, EVERY):
        past = Past(whole.start, step, {name: values[:step] for name, values in whole.columns.items()})
        if (step - FIRST) % REFIT == 0:
            fit = fit_room(past, PLACE, Direction.HEAT, Settings(HeatSource.GAS), fit) or fit
        fit.model.follow(past)
        edges, now = past.end + QUARTER * np.arange(quarters + 1.0), readings[step - 1]
        outdoor, sun = weather(Outlook(), past, edges, PLACE, Reading(), Direction.HEAT)
        setpoints = whole[Channel.HEAT_SETPOINT][step:][: quarters * QUARTER // STEP].reshape(quarters, -1)
        response = fit.model.respond(edges, Surroundings(outdoor, sun, 0 * sun), now)
        expected = response.play(setpoints.mean(axis=1)[None])[1][0]
        row = {"trusted": fit.model.trusted}
        for name, ahead in AHEAD.items():
            truth = readings[step - 1 + ahead // STEP]
            row |= {f"model {name}": expected[ahead // QUARTER - 1] - truth, f"unchanged {name}": now - truth}
        yield row


def main():
    if not FLAT.exists():
        sys.exit("This benchmark needs ../shared/data/history/flat.csv.")
    rows = pd.read_csv(FLAT, low_memory=False)
    rows["time"] = (pd.to_datetime(rows.last_changed) - pd.Timestamp(0, tz="UTC")).dt.total_seconds()
    rmse, mae = {}, {}
    for room in ROOMS:
        table = pd.DataFrame(errors(*read_room(rows, room))).dropna()
        counts = {"trusted": table.pop("trusted").mean(), "origins": len(table)}
        rmse[room], mae[room] = dict((table**2).mean() ** 0.5) | counts, table.abs().mean()
    for title, scores in (("Root mean square error, K", rmse), ("Mean absolute error, K", mae)):
        print(title, pd.DataFrame(scores).T.round(3).to_string(), sep="\n")


if __name__ == "__main__":
    main()
