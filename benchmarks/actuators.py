"""Cost and discomfort of the five actuators, with and without prediction, on homes that none was tuned on.

    python -m benchmarks.actuators [--only climate humidity lights]

Everything is simulated. Costs are shares of the baseline's.
"""

import argparse

from benchmarks import climate, humidity, lights
from benchmarks.humid_room import SITE

ABLATIONS = {
    "climate": climate.prediction_ablation,
    "humidity": humidity.prediction_ablation,
    "lights": lambda: {"lights": lights.prediction_ablation()},
}
CASES = ("baseline", "without_prediction", "with_prediction")


def table_row(actuator: str, results: dict[str, tuple[float, float]]) -> str:
    costs, discomforts = zip(*(results[case] for case in CASES), strict=True)
    cells = [
        actuator.capitalize(),
        *(f"{cost / costs[0]:.3f}" for cost in costs[1:]),
        f"{1 - costs[2] / costs[1]:.1%}",
        *(f"{discomfort:.1f}" for discomfort in discomforts),
    ]
    return f"| {' | '.join(cells)} |"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--only", nargs="+", choices=list(ABLATIONS), default=list(ABLATIONS))
    chosen = parser.parse_args().only
    if not SITE.exists():
        raise SystemExit(f"This benchmark needs {SITE.parent}")
    print(
        "| Actuator | Cost without | Cost with | Prediction saves | Baseline's discomfort | Without | With |"
    )
    print("|---|---|---|---|---|---|---|")
    for name in chosen:
        for actuator, results in ABLATIONS[name]().items():
            print(table_row(actuator, results), flush=True)


if __name__ == "__main__":
    main()
