"""Solve the pickled problems in the working directory with pyswarms. benchmarks/swarm.py runs this."""

import pickle
import time
from pathlib import Path

import numpy as np
from pyswarms.single import GlobalBestPSO

CONSTRICTION = {"w": 0.7298, "c1": 1.49618, "c2": 1.49618}


def solve(problem, search):
    np.random.seed(0)  # noqa: NPY002 (pyswarms draws from the global generator)
    started = time.process_time()
    bounds = problem.lowest, problem.highest + 1e-9
    swarm = GlobalBestPSO(search.particles, len(problem.lowest), CONSTRICTION, bounds, bh_strategy="nearest")
    cost, _ = swarm.optimize(problem.cost, search.iterations, verbose=False)
    return cost, time.process_time() - started


if __name__ == "__main__":
    problems, search = pickle.loads(Path("problems").read_bytes())
    Path("results").write_bytes(pickle.dumps([solve(problem, search) for problem in problems]))
