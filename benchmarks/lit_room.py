"""A simulated room with a lamp, its sensors, and a household that reacts when the light is wrong."""

import math
from collections import deque
from dataclasses import dataclass
from typing import Protocol

import numpy as np

from hearthwise.core.history.clock import DAY, HOUR, MINUTE

TICK = 10
LAMP = "light.lamp"

# Each kind of room: the lux that people want, the median seconds that they keep still, and their visits as
# (first hour, last hour, visits a day, median minutes).
KINDS = {
    "living room": (180, 35, [(7, 17, 2, 20), (17, 19.5, 1.5, 30), (19.5, 21, 1.6, 80)]),
    "kitchen": (300, 10, [(6.5, 8.5, 2, 12), (9, 17, 3, 6), (17, 19, 2, 25), (19, 23, 3, 3)]),
    "hallway": (100, 4, [(6.5, 9, 7, 0.6), (9, 17, 8, 0.6), (17, 23.5, 14, 0.6), (0, 6, 0.7, 0.4)]),
    "bathroom": (220, 18, [(6.5, 8.5, 3, 8), (9, 21, 5, 3), (21.5, 23.5, 2.5, 7), (0, 6, 0.7, 2.5)]),
    "study": (350, 28, [(8.5, 15, 1.5, 75), (15, 21, 1, 40)]),
    "bedroom": (130, 14, [(8, 21, 3, 4)]),
}


@dataclass(frozen=True)
class Site:
    """Hourly weather and prices, from a local midnight."""

    start: int
    irradiance: np.ndarray
    cloud_coverage: np.ndarray
    price: np.ndarray


@dataclass
class Result:
    """What a stretch of days came to."""

    kwh: float = 0.0
    cost: float = 0.0
    badly_lit_minutes: float = 0.0
    interventions: int = 0  # reaching for the switch or the dimmer because the light was wrong, or waving
    left_in_the_dark: int = 0

    @property
    def discomfort(self) -> float:
        return self.badly_lit_minutes + self.interventions


class Policy(Protocol):
    """What runs the lamp. Levels are shares of full brightness, and 0 is off."""

    def see_person(self, now: float, level: float, chosen: bool) -> None: ...

    def step(self, now: float, room: "LitRoom", acting: bool) -> float | None:
        """Return a level to set, or NaN for the lamp's last one."""


class LitRoom:
    """The same seed gives the same room and the same comings and goings, whatever runs the lamp."""

    def __init__(self, kind: str, seed: int, site: Site, days: int) -> None:
        rng = np.random.default_rng([seed, list(KINDS).index(kind)])
        lux, stillness, visits = KINDS[kind]
        self.kind, self.site, self._days = kind, site, days
        self.usual_lux = lux * rng.uniform(0.7, 1.3)
        self.dimmable = rng.random() < 0.7
        self._lamp_lux = self.usual_lux * rng.uniform(1.1, 1.7 if self.dimmable else 1.3)
        self._kw = self._lamp_lux * (0.05 if kind in ("hallway", "bathroom") else 0.12) / 1000
        self._curve = rng.uniform(1.0, 2.2)
        self._glare = rng.uniform(1.5, 3.0)  # times the wanted light, above which people dim
        self._thrift = rng.uniform(0.5, 0.95)  # the chance of switching off on leaving, if nothing else will
        self._sensor_scale, self._sensor_lag = rng.uniform(0.3, 1.0), int(rng.integers(1, 7))
        self._motion_hold = int(rng.choice([30, 60, 90, 120]))
        self._shift = np.random.default_rng(seed).uniform(-0.75, 0.75)  # early birds and night owls

        windowless = kind in ("hallway", "bathroom") and rng.random() < 0.4
        minutes = np.arange(days * DAY // MINUTE + 1)
        sky = np.interp(minutes, 60 * np.arange(len(site.irradiance)) + 30, site.irradiance)
        clouds = np.exp(np.interp(minutes, minutes[::12], rng.normal(0, 0.2, len(minutes[::12]))))
        self._daylight = ((0 if windowless else 115 * rng.uniform(0.006, 0.025)) * sky * clouds).tolist()

        ticks = days * DAY // TICK
        wanted, moves = np.full(ticks, np.nan), np.zeros(ticks, bool)
        for day in range(days):
            for hour, length, asleep in self._visits(rng, day, visits):
                first = int((day * DAY + hour * HOUR) // TICK) % ticks
                stop = min(first + 1 + int(length // TICK), ticks)
                wanted[first:stop] = 0 if asleep else self._taste(hour - self._shift) * rng.lognormal(0, 0.08)
                pauses = rng.lognormal(math.log(900 if asleep else stillness), 1.15, stop - first)
                inside = first + (np.cumsum(pauses) // TICK).astype(int)
                moves[[first, stop - 1, *inside[inside < stop]]] = True
        self._wanted, self._moves = wanted.tolist(), moves.tolist()
        self._reactions = np.random.default_rng([seed, 99])

        self.level, self._last_level = 0.0, 1.0
        self.motion, self.reading, self.daylight = False, 0.0, 0.0

    def _visits(self, rng: np.random.Generator, day: int, visits: list) -> list[tuple[float, float, bool]]:
        day_off = day % 7 >= 5
        late = self._shift + 0.8 * day_off
        found = [
            (rng.uniform(first, last) + late, rng.lognormal(math.log(minutes * MINUTE), 0.55), False)
            for first, last, count, minutes in visits
            for _ in range(rng.poisson(count * (0.5 if 8 < first < 15 and not day_off else 1)))
        ]
        if self.kind == "bedroom":
            bedtime, rising = rng.normal(23, 0.4) + late, rng.normal(30.7, 0.25) + late
            found += [(bedtime, (rising - bedtime) * HOUR, True), (bedtime - 0.3, 0.3 * HOUR, False)]
            found.append((rising, 8 * MINUTE, False))
        return found

    def _taste(self, hour: float) -> float:
        if hour % 24 < 5.5:
            return 0.25 * self.usual_lux
        winding_down = hour % 24 > 20 and self.kind in ("living room", "bedroom", "hallway")
        return self.usual_lux * (0.6 if winding_down else 1.0)

    def run(self, policy: Policy, watched_days: int) -> Result:
        """Let the household run the lamp alone for some days, and score the rest."""
        result, seen = Result(), deque([0.0], maxlen=self._sensor_lag)
        moved_at, was_in, was_served, wrong_for = -math.inf, False, False, 0
        for tick, wanted in enumerate(self._wanted):
            second, is_in = tick * TICK, not math.isnan(wanted)
            if not (is_in or was_in or self.motion or self.level or any(seen) or tick % 30 == 0):
                continue
            now, acting = self.site.start + second, second >= watched_days * DAY
            scored = result if acting else Result()
            self.daylight = self._daylight[second // MINUTE]
            if is_in and was_served and not self.level and self.daylight < 0.6 * wanted:
                moved_at = now
                scored.left_in_the_dark += 1
                scored.interventions += 1
            if self._moves[tick]:
                moved_at = now
            self.motion = now - moved_at < self._motion_hold
            lux = self._sensor_scale * (self.daylight + seen[0])
            if abs(lux - self.reading) > 0.03 * self.reading + 0.5:
                self.reading = round(lux)

            was_served = bool(self.level) and is_in
            if (level := policy.step(now, self, acting)) is not None:
                self._set(level)

            if is_in:
                wrong_for = wrong_for + 1 if self._is_wrong(wanted) else 0
                scored.badly_lit_minutes += bool(wrong_for) * TICK / MINUTE
                if wrong_for >= 2 or (wrong_for and not self.level and not was_in and not acting):
                    self._correct(now, wanted, policy)
                    scored.interventions += 1
                    moved_at, was_served, wrong_for = now, False, 0
            elif was_in and self.level and self._reactions.random() < (0.05 if acting else self._thrift):
                self._set(0.0)
                policy.see_person(now, 0.0, chosen=False)
            was_in = is_in

            seen.append(self._lamp())
            kwh = self._kw * (0.05 + 0.95 * self._lamp() / self._lamp_lux) * bool(self.level) * TICK / HOUR
            scored.kwh += kwh
            scored.cost += kwh * self.site.price[second // HOUR]
        return result

    def _lamp(self) -> float:
        return self._lamp_lux * self.level**self._curve

    def _set(self, level: float) -> None:
        self.level = self._last_level if math.isnan(level) or (level and not self.dimmable) else level
        self._last_level = self.level or self._last_level

    def _is_wrong(self, wanted: float) -> bool:
        if not wanted:
            return bool(self.level)
        lamp = self._lamp()
        is_glaring = self.dimmable and lamp > self._glare * wanted
        return is_glaring or (self.daylight + lamp < 0.6 * wanted and self.level < 1)

    def _correct(self, now: float, wanted: float, policy: Policy) -> None:
        chosen = bool(wanted and self.level)
        if chosen:
            lacking = max(wanted * self._reactions.lognormal(0, 0.1) - self.daylight, 0.2 * wanted)
            self._set(min(lacking / self._lamp_lux, 1.0) ** (1 / self._curve))
        else:
            self._set(math.nan if wanted else 0.0)
        policy.see_person(now, self.level, chosen)
