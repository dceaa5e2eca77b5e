"""Climate control with each of its stages switched off in turn, on the houses of ../shared/bench.

    python -m benchmarks.climate [--variants N ...] [--only ABLATION ...] [--json FILE]

Scores are those of ../shared/bench/control.py, averaged over the variants.
"""

import argparse
import json
from pathlib import Path

import pandas as pd

from benchmarks.controller import Adapter
from benchmarks.houses import load_bench

ABLATIONS = {
    "full": {},
    "no_prediction": {"prediction": False},
    "no_fuzzy": {"fuzzy": False},
    "plain_pso": {"boost": False},
}
UNTUNED_VARIANT = 1


def run(variants, ablations):
    """Return a row of scores for each house, variant and ablation."""
    bench, rows = load_bench(), []
    for variant in variants:
        for name, kind in bench.HOUSES.items():
            house = bench.vary(kind, variant)
            timeline = bench.timeline(house, variant)
            programme, state = bench.simulate(house, timeline)
            least = bench.lowest_cost(house, timeline, state, programme["discomfort"])
            known = {"variant": variant, "house": name, "mode": house.setup.mode}
            known |= {"programme_cost": programme["cost"], "programme_discomfort": programme["discomfort"]}
            for ablation in ablations:
                ours = bench.simulate(house, timeline, Adapter(house.setup, **ABLATIONS[ablation]))[0]
                savings = {
                    "saving": 1 - ours["cost"] / programme["cost"],
                    "limit": 1 - least / programme["cost"],
                }
                rows.append({"ablation": ablation} | known | ours | savings)
    return pd.DataFrame(rows)


def summarise(table):
    return pd.Series(
        {
            "saving": table.saving.mean(),
            "share_of_limit": table.saving.mean() / table.limit.mean(),
            "discomfort_ratio": table.discomfort.sum() / table.programme_discomfort.sum(),
            "complaints": table.complaints.sum(),
            "most_writes_per_day": table.writes_per_day.max(),
        }
    )


def prediction_ablation(table=None):
    """Return the heaters' and the chiller's (cost, discomfort), with costs as shares of the programme's."""
    if table is None:
        table = run([UNTUNED_VARIANT], ["full", "no_prediction"])
    results = {}
    for actuator, mode in (("heater", "heat"), ("chiller", "cool")):
        means = table[table["mode"] == mode].groupby("ablation").mean(numeric_only=True)
        results[actuator] = {
            "baseline": (1.0, means.programme_discomfort["full"]),
            "without_prediction": (1 - means.saving["no_prediction"], means.discomfort["no_prediction"]),
            "with_prediction": (1 - means.saving["full"], means.discomfort["full"]),
        }
    return results


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--variants", type=int, nargs="+", default=[UNTUNED_VARIANT])
    parser.add_argument("--only", nargs="+", choices=list(ABLATIONS), default=list(ABLATIONS))
    parser.add_argument("--json", type=Path, help="write the comparison with and without prediction here")
    arguments = parser.parse_args()
    table = run(arguments.variants, arguments.only)
    print(table.pivot_table(["saving", "discomfort"], "house", "ablation").round(3).to_string(), end="\n\n")
    by_variant = table.groupby(["ablation", "variant"], sort=False).apply(summarise, include_groups=False)
    print(by_variant.groupby("ablation", sort=False).mean().round(3).to_string())
    if arguments.json:
        arguments.json.write_text(json.dumps(prediction_ablation(table), indent=2))


if __name__ == "__main__":
    main()
