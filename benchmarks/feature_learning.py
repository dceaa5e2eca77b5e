"""Compare feature learning with training on every subset of eight features, and try it on known causes.

    python -m benchmarks.feature_learning [--seed N] [--skip-subsets]

Both sides use the same trainer, the same LSTM and a team of four seeds for each training.
"""

import argparse
import time
from itertools import combinations
from pathlib import Path

import numpy as np

from benchmarks import known_causes
from hearthwise.core.history.series import ENERGY
from hearthwise.training.learning.candidates import candidate_features
from hearthwise.training.learning.effort import BUDGETS, Effort
from hearthwise.training.learning.features import learn_features
from hearthwise.training.networks.compiled import outputs
from hearthwise.training.networks.examples import Hindcast
from hearthwise.training.networks.laboratory import Laboratory
from hearthwise.training.networks.measures import rmse
from hearthwise.training.networks.structure import FIRST_LSTM
from hearthwise.training.networks.trainer import Candidate, Schedule
from hearthwise.training.options import ReadOptions
from hearthwise.training.readers import read_history

HOMES = Path(__file__).resolve().parents[2] / "shared" / "data" / "homes"
BUDGET = BUDGETS[Effort.NORMAL]
# The first paper's eight.
EIGHT = "temperature humidity dew_point precipitation pressure visibility wind_speed wind_bearing".split()  # noqa: SIM905


def laboratory(history, seed, only=None):
    hindcast = Hindcast.of(history, ENERGY)
    features = candidate_features(hindcast, BUDGET.features)
    return Laboratory(hindcast.examples(tuple(one for one in features if not only or one.name in only)), seed)


def real_home(name):
    return read_history([str(HOMES / f"{name}.csv")], ReadOptions())


def train(lab, features):
    return lab.train([Candidate(FIRST_LSTM, features, seed) for seed in lab.seeds()], Schedule(BUDGET.steps))


def error_on_test(lab, team):
    test = lab.examples.test
    mean = outputs([one.network for one in team], test.inputs).mean(axis=0)
    return float(rmse(lab.examples.forecasts(test, mean).value, test.truth))


def measured(lab, work):
    """Return what `work` does, with the training steps and CPU seconds that it took."""
    steps, seconds = lab.steps, time.process_time()
    return work(), lab.steps - steps, time.process_time() - seconds


def against_all_subsets(seed):
    lab = laboratory(real_home("massachusetts"), seed, EIGHT)
    names = lab.examples.recipe.series
    subsets = [subset for size in range(1, len(names) + 1) for subset in combinations(names, size)]
    train(lab, names)  # so that neither side pays for compiling
    learned, steps, seconds = measured(lab, lambda: learn_features(lab, BUDGET))
    teams, all_steps, all_seconds = measured(lab, lambda: {subset: train(lab, subset) for subset in subsets})
    picked = min(teams, key=lambda subset: np.mean([one.error for one in teams[subset]]))
    errors = {subset: error_on_test(lab, team) for subset, team in teams.items()}
    ours = error_on_test(lab, train(lab, learned.kept))
    habit = rmse(lab.examples.forecasts(lab.examples.test).value, lab.examples.test.truth)
    print(f"Feature learning: {learned.kept} in {len(learned.cycles)} cycles")
    print(f"  test RMSE {ours:.4f}, {steps} steps, {seconds:.1f} CPU s")
    print(f"Best on validation of {len(subsets)} subsets: {picked}")
    print(f"  test RMSE {errors[picked]:.4f}, {all_steps} steps, {all_seconds:.1f} CPU s")
    print(f"Error ratio {ours / errors[picked]:.4f}, 1/{all_steps / steps:.0f} of the steps")
    print(f"Test RMSE with all eight {errors[names]:.4f}, of the habit model {habit:.4f}")
    print(f"Over the subsets it runs from {min(errors.values()):.4f} to {max(errors.values()):.4f}")


def on_known_causes(seed):
    log = []
    for days, causes in ((56, known_causes.CAUSES), (120, known_causes.CAUSES | {known_causes.LATE_CAUSE})):
        learned = learn_features(
            laboratory(known_causes.history(days, seed, draughty_from=56), seed), BUDGET, log
        )
        log = learned.log
        print(f"Generated {seed}, {days} days: {learned.kept}; right: {set(learned.kept) == causes}")


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--skip-subsets", action="store_true", help="leave out the slow part")
    arguments = parser.parse_args()
    for home in range(1, 6):
        on_known_causes(5 * arguments.seed + home)
    if not HOMES.is_dir():
        raise SystemExit(f"The real homes are not at {HOMES}, so the rest is skipped.")
    belgium = learn_features(laboratory(real_home("belgium"), arguments.seed), BUDGET)
    print(f"Belgium: kept {belgium.kept} of {tuple(belgium.expected)}")
    if not arguments.skip_subsets:
        against_all_subsets(arguments.seed)


if __name__ == "__main__":
    main()
