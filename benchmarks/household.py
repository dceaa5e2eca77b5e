"""A simulated household, as a table shaped like the second paper's Table 1.

Two rooms have motion, a light and a thermostat; the house has an alarm. Waking, leaving, returning and
bedtime vary from day to day. An early riser leaves early, and the alarm is sometimes forgotten.
"""

import numpy as np
import pandas as pd

START = 1_767_571_200  # Monday 2026-01-05, UTC
_STEPS_AN_HOUR = 6


def table(days, seed=0):
    """Return a row for each change."""
    random = np.random.default_rng(seed)
    rows = pd.concat([_day(day, random) for day in range(days)], ignore_index=True)
    states = rows.drop(columns="Timestamp")
    return rows[(states != states.shift()).any(axis=1)]


def _day(day, random):
    hour = np.arange(24 * _STEPS_AN_HOUR) / _STEPS_AN_HOUR
    at_work = day % 7 < 5 and random.random() < 0.85
    wake = random.normal(6.5, 0.5) if day % 7 < 5 else random.normal(8.5, 0.8)
    if at_work:
        leave = wake + random.normal(1.5, 0.2)
        back = leave + random.normal(9.3, 0.7)
    else:
        leave = random.uniform(11, 16)
        back = leave + random.choice([0, 2, 4])
    bed = min(random.normal(22.7, 0.5), 23.8)
    away, awake = (leave <= hour) & (hour < back), (wake <= hour) & (hour < bed)
    about = awake & ~away
    in_bedroom = about & ((hour < wake + 0.5) | (hour > bed - 0.5))
    in_living_room = about & ~in_bedroom
    dark = np.abs(hour - 12) > 6 - 2 * np.cos(2 * np.pi * (day + 15) / 365)
    return pd.DataFrame(
        {
            "Timestamp": START + 86400 * day + np.rint(3600 * hour).astype(int),
            "Move in the Room 1": in_living_room & (random.random(len(hour)) < 0.85),
            "Move in the Room 2": in_bedroom,
            "Room Light 1": in_living_room & dark,
            "Room Light 2": in_bedroom & dark,
            "Room Temp. 1": np.where(about, 21 + (random.random() < 0.2), 18),
            "Room Temp. 2": np.where(away, 17, np.where(awake, 20, 18)),
            "Security Mode": away & (random.random() < 0.9),
        }
    )
