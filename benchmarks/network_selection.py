"""Run network selection on the second paper's tasks, and score each one hour ahead in its test period.

    python -m benchmarks.network_selection [--effort normal]

The thermostats and lights are real. The alarm is simulated, as is everything else in its household.
"""

import argparse
import tempfile
from pathlib import Path

import pandas as pd

from benchmarks import household
from hearthwise.training.learning.effort import Effort
from hearthwise.training.learning.outcome import HABIT, NETWORK
from hearthwise.training.learning.target import Job, train_target
from hearthwise.training.options import ReadOptions
from hearthwise.training.readers import read_history

HISTORY = Path(__file__).resolve().parents[2] / "shared" / "data" / "history"
REAL = {
    "flat.csv": ("Europe/Berlin", ["climate.kitchen", "climate.room_1", "climate.bathroom"]),
    "lights.csv": (
        "Europe/Lisbon",
        ["switch.hallway_light", "switch.bedroom_light", "switch.bathroom_light"],
    ),
}
SIMULATED = ["Room Temp. 1", "Room Light 1", "Move in the Room 1", "Security Mode"]
PAPERS_RECORDS = 7510


def rows(path, zone, targets, effort, source):
    history = read_history([str(path)], ReadOptions(time_zone=zone))
    for target in targets:
        outcome = train_target(Job(history, effort), target)
        scores = outcome.evaluation.scores
        habit, network = scores[HABIT], scores.get(NETWORK)
        served = network if outcome.model.network else habit
        types = outcome.findings.selection.types if outcome.findings else {}
        yield {
            "target": f"{target} ({source})",
            "serves": outcome.model.description or HABIT,
            "error %": served.next_hour_percentage,
            "habit error %": habit.next_hour_percentage,
            "habit MSE": habit.next_hour_rmse**2,
            "network MSE": network and network.next_hour_rmse**2,
            "day-ahead RMSE ratio": network and network.rmse / habit.rmse,
        } | {str(cell): pd.Series([one.error for one in seeds]).mean() for cell, seeds in types.items()}


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--effort", type=Effort, default=Effort.NORMAL)
    effort = parser.parse_args().effort
    with tempfile.TemporaryDirectory() as folder:
        household.table(365, seed=1)[:PAPERS_RECORDS].to_csv(path := Path(folder, "table.csv"), index=False)
        results = list(rows(path, "UTC", SIMULATED, effort, "simulated"))
    if HISTORY.is_dir():
        for name, (zone, targets) in REAL.items():
            results += rows(HISTORY / name, zone, targets, effort, "real")
    else:
        print(f"The real histories are not at {HISTORY}, so they are skipped.")
    print("A state's MSE is its Brier score. The last columns are each type's validation RMSE.")
    print(pd.DataFrame(results).round(4).to_string(index=False))


if __name__ == "__main__":
    main()
