"""Time `hearthwise inspect` on generated files, beside pandas on the same History download.

    python benchmarks/reading.py [--rows 10000000] [--folder DIR]

Each reader is a process of its own, and its start-up is included. Files in --folder are kept for next time.
"""

import argparse
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

ENTITIES = 100
PANDAS = """
import sys, pandas as pd
rows = pd.read_csv(sys.argv[1], usecols=["entity_id", "state", "last_changed"], dtype=str)
rows["value"] = pd.to_numeric(rows.state.replace({"on": "1", "off": "0"}), errors="coerce")
rows["hour"] = pd.to_datetime(rows.last_changed, format="ISO8601").dt.floor("h")
rows.groupby(["entity_id", "hour"]).value.mean()
"""


def write_history(path: Path, rows: int) -> None:
    """A power sensor with half of the rows, then thermostats, lights and sensors. A year is ten million."""
    import numpy as np
    import polars as pl

    random = np.random.default_rng(0)
    kinds = ("climate.room_{}", "light.lamp_{}", "binary_sensor.motion_{}", "sensor.room_{}_temperature")
    entities = {"sensor.home_power": rows // 2}
    entities |= {kinds[at % 4].format(at): rows // 2 // ENTITIES for at in range(ENTITIES)}
    with path.open("wb") as file:
        file.write(b"entity_id,state,last_changed,current_temperature,hvac_action,")
        file.write(b"target_temp_high,target_temp_low,temperature\n")
        for entity, count in entities.items():
            times = 1_750_000_000_000 + np.sort(random.integers(0, rows * 3150, count))
            level = pl.Series(random.uniform(16, 24, count).round(2))
            state = (level * 40).round(1).cast(pl.String)
            attributes = {}
            if entity.startswith("climate"):
                state = pl.repeat("heat", count, eager=True)
                attributes = {"now": level, "action": pl.lit("idle"), "high": None, "low": None}
                attributes["wanted"] = level.round()
            elif not entity.startswith("sensor"):
                state = (level > 20).replace_strict({True: "on", False: "off"})
            pl.select(
                entity=pl.lit(entity),
                state=state.set(pl.Series(random.random(count) < 0.001), "unavailable"),
                time=pl.Series(times).cast(pl.Datetime("ms")),
                **attributes,
            ).write_csv(file, include_header=False, datetime_format="%Y-%m-%dT%H:%M:%S%.3fZ")


def write_table(path: Path, rows: int) -> None:
    """Power and temperature every ten seconds, with semicolons, decimal commas and the day first."""
    import numpy as np
    import polars as pl

    random = np.random.default_rng(0)
    pl.DataFrame(
        {
            "Zeit": pl.Series(1_750_000_000_000 + 10_000 * np.arange(rows)).cast(pl.Datetime("ms")),
            "Leistung (W)": random.uniform(100, 3000, rows).round(1),
            "Temperatur": random.uniform(0, 30, rows).round(1),
        }
    ).write_csv(path, separator=";", decimal_comma=True, datetime_format="%d.%m.%Y %H:%M:%S")


def measure(label: str, command: list[str | Path]) -> float:
    started = time.perf_counter()
    process = subprocess.Popen(command, stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        raise SystemExit(f"{label} failed")
    cpu, wall = usage.ru_utime + usage.ru_stime, time.perf_counter() - started
    megabytes = usage.ru_maxrss / (1e6 if sys.platform == "darwin" else 1e3)
    print(f"{label:<40} {cpu:6.1f} s CPU {wall:6.1f} s wall {megabytes:6.0f} MB", flush=True)
    return cpu


def main() -> None:
    from concurrent.futures import ProcessPoolExecutor

    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--rows", type=int, default=10_000_000)
    parser.add_argument("--folder", type=Path)
    arguments = parser.parse_args()
    inspect = [Path(sys.executable).with_name("hearthwise"), "inspect", "--json", "--time-zone", "UTC"]

    with tempfile.TemporaryDirectory() as scratch:
        folder, large = arguments.folder or Path(scratch), arguments.rows
        cases = [("History", write_history, rows) for rows in (1000, large // 10, large)]
        cases += [("table", write_table, rows) for rows in (large // 30, large // 3)]
        seconds = {}
        for kind, write, rows in cases:
            path = folder / f"{kind}-{rows}.csv"
            if not path.exists():
                # A child's peak memory starts from its parent's, so this process must stay small.
                with ProcessPoolExecutor(1) as writer:
                    writer.submit(write, path, rows).result()
            seconds[kind, rows] = measure(f"{kind}, {rows:,} rows", [*inspect, path])
        peer = [sys.executable, "-c", PANDAS, folder / f"History-{large}.csv"]
        peer_seconds = measure(f"pandas, History, {large:,} rows", peer)

    start_up, tenth, whole = (seconds["History", rows] for rows in (1000, large // 10, large))
    print(f"A tenth of the rows takes {tenth / whole:.2f} of the CPU time, ", end="")
    print(f"or {(tenth - start_up) / (whole - start_up):.2f} without the fixed cost.")
    print(f"pandas takes {peer_seconds / whole:.1f} times as long.")


if __name__ == "__main__":
    main()
