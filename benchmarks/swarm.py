"""VB-PSO on real planning problems, against pyswarms and against a linear programme.

    python -m benchmarks.swarm

The problems are those that the advisor meets in each simulated house, at four times of one day.
All times are CPU time in this run.
"""

import pickle
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from unittest.mock import patch

import numpy as np
import pandas as pd
from scipy.optimize import linprog

from benchmarks.controller import Adapter
from benchmarks.houses import load_bench
from hearthwise.core.control.climate import planner
from hearthwise.core.control.climate.advice import Advice, Reason, Setpoints, Why
from hearthwise.core.control.climate.relaxation import best_loads
from hearthwise.core.control.swarm import Search, minimise

PEER = Path(__file__).with_name("pyswarms_peer.py")
ASKED_AT = [12 * (14 * 24 + hour) for hour in (2, 8, 14, 20)]  # in five-minute steps
PEER_SEARCH = Search(particles=32, iterations=200)
THOROUGH = Search(particles=64, iterations=2000)


def timed(function, *arguments):
    started = time.process_time()
    return function(*arguments), time.process_time() - started


class Listener:
    """Stands in the advisor's place, and keeps what it is asked."""

    def __init__(self):
        self.questions = []

    def advise(self, now, past, reading, outlook):
        self.questions.append((now, past, replace(reading, in_control=True), outlook))
        if len(self.questions) > ASKED_AT[-1]:
            raise StopIteration
        return Advice(Setpoints(), Setpoints(), Setpoints(), Reason(Why.LEARNING))


def planning_problems(bench):
    """Yield the arguments of `optimise` for each problem, and the time of the whole replan."""
    for house in bench.HOUSES.values():
        adapter, listener = Adapter(house.setup), Listener()
        advisor, adapter.controller.advisor = adapter.controller.advisor, listener
        with suppress(StopIteration):
            bench.simulate(house, bench.timeline(house, 0), adapter)
        advisor.advise(*listener.questions[ASKED_AT[0] - 12])  # This one fits the room model.
        for step in ASKED_AT:
            with patch(
                "hearthwise.core.control.climate.advisor.optimise", wraps=planner.optimise
            ) as optimise:
                seconds = timed(advisor.advise, *listener.questions[step])[1]
            yield optimise.call_args.args, seconds


def run_peer(problems):
    """Importing pyswarms takes over logging and writes a file, so it gets a process and a folder."""
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "problems").write_bytes(pickle.dumps((problems, PEER_SEARCH)))
        subprocess.run([sys.executable, PEER], cwd=folder, check=True)
        return pickle.loads(Path(folder, "results").read_bytes())


def against_peer(arguments, peer_cost, peer_seconds):
    problem = arguments[0]
    row = {}
    for name, boost in (("cold VB-PSO", True), ("cold plain PSO", False)):
        search = replace(PEER_SEARCH, boost=boost)
        best, seconds = timed(minimise, problem.cost, problem.lowest, problem.highest, None, search)
        reached = np.flatnonzero(best.progress <= peer_cost)
        share = (reached[0] + 1) / len(best.progress) if len(reached) else np.inf
        row[name] = share * seconds / peer_seconds
    setpoints, seconds = timed(planner.optimise, *arguments)
    reached = problem.cost(setpoints[None])[0] <= peer_cost
    return row | {"planner": seconds / peer_seconds if reached else np.inf}


def against_programme(problem):
    """Make the problem linear: free loads, one efficiency, and sharp edges to the comfort band."""
    free, by_load = problem.response.free, problem.response.by_load
    rows = (problem.sides[..., None] * by_load).reshape(-1, len(free))
    room, weights = (problem.sides * (problem.bounds - free)).ravel(), problem.weights.ravel()
    optimum = linprog(
        np.append(problem.linear, weights),
        A_ub=np.hstack([rows, -np.eye(len(room))]),
        b_ub=room,
        bounds=[(0, 1)] * len(free) + [(0, None)] * len(room),
    ).fun

    def cost(loads):
        return loads @ problem.linear + np.maximum(loads @ rows.T - room, 0) @ weights

    low, high = np.zeros(len(free)), np.ones(len(free))
    start = best_loads(problem)
    costs = {
        "cold VB-PSO": minimise(cost, low, high, None, THOROUGH).cost,
        "cold plain PSO": minimise(cost, low, high, None, replace(THOROUGH, boost=False)).cost,
        "warm start alone": cost(start[None])[0],
        "warm VB-PSO": minimise(cost, low, high, start, THOROUGH).cost,
    }
    return {name: 100 * (value - optimum) / abs(optimum) for name, value in costs.items()}


def show(title, rows):
    table = pd.DataFrame(rows)
    print(f"\n{title}", pd.DataFrame({"median": table.median(), "worst": table.max()}).round(2), sep="\n")


def main():
    calls, seconds = zip(*planning_problems(load_bench()), strict=True)
    problems = [arguments[0] for arguments in calls]
    peer = run_peer(problems)
    print(f"{len(problems)} problems. pyswarms takes {1000 * np.median([one[1] for one in peer]):.0f} ms.")
    show("One replan, ms", {"advise": 1000 * np.array(seconds)})
    rows = [against_peer(arguments, *result) for arguments, result in zip(calls, peer, strict=True)]
    show("Time to reach pyswarms' final cost, as a share of its time (inf: never)", rows)
    show("Cost over the linear programme's optimum, %", map(against_programme, problems))


if __name__ == "__main__":
    main()
