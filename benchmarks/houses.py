"""The simulated houses of ../shared/bench, for the climate benchmarks."""

import importlib
import sys
from pathlib import Path

BENCH = Path(__file__).resolve().parents[2] / "shared/bench"


def load_bench():
    """Return the module `control`, which holds the houses and scores a controller on them."""
    if not BENCH.exists():
        sys.exit("This benchmark needs ../shared/bench.")
    sys.path.insert(0, str(BENCH))
    return importlib.import_module("control")
