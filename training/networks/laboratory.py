"""Run one target's trials: in parallel, here or on a cluster, and never twice."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import batched
from pathlib import Path
from threading import get_ident
from zipfile import BadZipFile

import jax
import joblib
import numpy as np

from .compiled import TEAM
from .examples import Examples
from .network import blank
from .trainer import Candidate, Schedule, Trained, Trial, run_trial


@dataclass
class Laboratory:
    examples: Examples
    seed: int = 0
    backend: str = "threading"  # joblib's. Threads share compiled code, and JAX runs it without the GIL.
    checkpoints: Path | None = None  # a folder for finished trials, from which an interrupted search resumes
    steps: int = field(default=0, init=False)  # taken so far, summed over the candidates

    def seeds(self, count: int = TEAM, batch: int = 0) -> range:
        first = 1000 * self.seed + count * batch
        return range(first, first + count)

    def train(self, candidates: Iterable[Candidate], schedule: Schedule) -> list[Trained]:
        """Return a result for each candidate. Each run of TEAM candidates must share a type and a depth."""
        trials = [Trial(team, schedule) for team in batched(candidates, TEAM)]
        return [one for team in self.run(trials) for one in team]

    def run(self, trials: Sequence[Trial]) -> list[list[Trained]]:
        results = [self._recall(trial) for trial in trials]
        waiting = [index for index, result in enumerate(results) if not result]
        with joblib.parallel_config(self.backend):
            parallel = joblib.Parallel(n_jobs=-1, return_as="generator", batch_size=1)
        runs = parallel(joblib.delayed(run_trial)(trials[index], self.examples) for index in waiting)
        for result, index in zip(runs, waiting, strict=True):
            self._remember(trials[index], result)
            results[index] = result
        self.steps += sum(one.steps for result in results for one in result)
        return results

    @cached_property
    def _fingerprint(self) -> str:
        return str(joblib.hash(self.examples))

    def _path(self, folder: Path, trial: Trial) -> Path:
        recipes = [(str(one.structure), one.features, one.seed) for one in trial.candidates]
        parents = [weights.tobytes() for one in trial.candidates for weights in jax.tree.leaves(one.parent)]
        return (
            folder
            / f"{joblib.hash((self._fingerprint, repr((trial.schedule, recipes)), b''.join(parents)))}.npz"
        )

    def _remember(self, trial: Trial, result: Sequence[Trained]) -> None:
        if self.checkpoints is None:
            return
        path = self._path(self.checkpoints, trial)
        draft = path.with_suffix(f".{get_ident()}.npz")  # two targets may be the very same
        weights = jax.tree.leaves([one.network for one in result])
        np.savez(draft, np.array([(one.error, one.best_step, one.steps) for one in result]), *weights)
        draft.replace(path)

    def _recall(self, trial: Trial) -> list[Trained]:
        if self.checkpoints is None:
            return []
        try:
            with self._path(self.checkpoints, trial).open("rb") as file:
                scores, *weights = np.load(file).values()
        except (FileNotFoundError, EOFError, ValueError, BadZipFile):  # not run yet, or cut short by a crash
            return []
        shapes = [blank(one.structure, self.examples.width) for one in trial.candidates]
        networks = jax.tree.unflatten(jax.tree.structure(shapes), weights)
        return [
            Trained(network, float(error), int(best_step), int(steps))
            for network, (error, best_step, steps) in zip(networks, scores, strict=True)
        ]
