"""Time from a motion sensor's state to the lamp's command inside Home Assistant, beside an automation's.

    pytest -qs benchmarks/motion_latency.py

Each of 50 rooms has learned for four weeks, and has four lamps. The time is that to the last of them.
"""

import math
import statistics
import time

from homeassistant.setup import async_setup_component

from custom_components.hearthwise.runtime.state_store import with_renames
from hearthwise.core.control.lights.lamp import Change
from hearthwise.core.control.lights.learner import LightLearner
from hearthwise.core.control.outlook import Place
from hearthwise.core.history.clock import HOUR, WEEK
from tests.integration.conftest import hass_config_dir, home_assistant  # noqa: F401 (fixtures)
from tests.integration.fake_lights import FakeLamp
from tests.integration.household import set_up

ROOMS, LAMPS = 50, 4


class TimedLamp(FakeLamp):
    called_at = (math.nan, math.nan)

    async def async_turn_on(self, **data):
        self.called_at = clocks()
        await super().async_turn_on(**data)


def clocks() -> tuple[float, float]:
    return time.perf_counter(), time.thread_time()


def learned(lamps: list[str]) -> dict:
    """Return what a windowless room knows after a visit every two hours."""
    learner = LightLearner(lamps, Place("Europe/Berlin", 52.5, 13.4))
    start = time.time() - 4 * WEEK
    learner.see_motion(start, False)
    learner.meter.see_reading(start, 0)
    for visit, now in enumerate(range(int(start) + HOUR, int(time.time()) - HOUR, 2 * HOUR - 600)):
        learner.see_motion(now, True)
        learner.see_lamps(now + 5, dict.fromkeys(lamps, 0.5 + visit % 5 / 10), Change.CHOSEN)
        learner.see_lamps(now + 100, {}, Change.SWITCHED)
        learner.see_motion(now + 110, False)
    return learner.stored()


async def test_motion_to_command(hass, hass_storage):
    spent = {"hearthwise": [], "automation": []}
    turns = [(who, f"{who}_{number}") for number in range(ROOMS) for who in spent]
    lamps, rooms, automations = {}, {}, []
    memory = learned([f"lamp_{number}" for number in range(LAMPS)])
    hass.states.async_set("sensor.lux", 0)
    for who, name in turns:
        lamps[name] = [await TimedLamp(f"{name}_{number}").add_to(hass) for number in range(LAMPS)]
        lights, motion = [lamp.entity_id for lamp in lamps[name]], f"binary_sensor.{name}"
        hass.states.async_set(motion, "off")
        if who == "hearthwise":
            rooms[name] = {"lights": lights, "motion_sensors": [motion], "illuminance_sensor": "sensor.lux"}
            own = with_renames(memory, {f"lamp_{number}": lamp for number, lamp in enumerate(lights)})
            data = {"in_control": True, "tasks": {"lights": {"learner": own, "has_read_recorder": True}}}
            hass_storage[f"hearthwise.{name}"] = {"version": 1, "data": data}
        else:
            automations.append(
                {
                    "triggers": {"trigger": "state", "entity_id": motion, "to": "on"},
                    "conditions": {"condition": "numeric_state", "entity_id": "sensor.lux", "below": 50},
                    "actions": {"action": "light.turn_on", "entity_id": lights, "data": {"brightness": 180}},
                }
            )
    assert await async_setup_component(hass, "automation", {"automation": automations})
    await set_up(hass, rooms=rooms)

    for who, name in turns:
        start = clocks()
        hass.states.async_set(f"binary_sensor.{name}", "on")
        await hass.async_block_till_done()
        assert all(lamp.is_on for lamp in lamps[name])
        end = max(lamp.called_at for lamp in lamps[name])
        spent[who].append([1000 * (after - before) for before, after in zip(start, end, strict=True)])
    for who, times in spent.items():
        for clock, values in zip(("wall", "CPU"), zip(*times, strict=True), strict=True):
            print(
                f"\n{who:10} {clock:4} median {statistics.median(values):.2f} ms, worst {max(values):.2f} ms",
                end="",
            )
