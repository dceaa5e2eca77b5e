"""A seeded week of restarts, dead sensors, late echoes, failing calls and people, through Home Assistant.

Set HEARTHWISE_SEEDS, for example to "1-20", to run other weeks. A failure prints its story.
"""

import math
import os
import random
import time

import pytest
from homeassistant.util import dt as dt_util

from custom_components.hearthwise.core.history.clock import DAY, HOUR, MINUTE, WEEK
from tests.integration.faulty_parts import Alarm, Heating, Humidity, Lights
from tests.integration.household import set_mode, set_up, wait

FIRST_SEED, _, LAST_SEED = os.environ.get("HEARTHWISE_SEEDS", "0").partition("-")
PERSON, PANEL = "person.ada", "alarm_control_panel.house"
HOME = {
    "people": [PERSON],
    "alarm": PANEL,
    "flat_price": 0.2,
    "peak_price": 0.5,
    "peak_start": "16:00:00",
    "peak_end": "20:00:00",
}
PAUSES = (2, 20, 45, 3 * MINUTE, 5 * MINUTE, 12 * MINUTE, 30 * MINUTE, 80 * MINUTE)
ECHO_DELAYS = (0, 0, 4, 45, 7 * MINUTE)


class FaultyHome:
    """One room with every kind of device."""

    def __init__(self, hass, freezer, seed):
        self.hass, self._freezer, self.rng = hass, freezer, random.Random(seed)
        self.parts = [kind(self) for kind in (Heating, Humidity, Lights, Alarm)]
        self.owners = {device: part for part in self.parts for device in part.devices}
        self.in_control = self.is_armed_away = False
        self.story = []
        self._is_home = True
        self._checked = dict.fromkeys(self.owners, 0)
        self._echoes = []
        self._broken_until, self._mended_at, self._died_at = {}, {}, {}
        self._handed_back = None  # since leaving Control, what has got through to each device

    @property
    def room(self):
        return self.entry.runtime_data.rooms["room"]

    def state(self, entity_id):
        return self.hass.states.get(entity_id).state

    def sense(self, entity_id, value, **attributes):
        self.hass.states.async_set(
            entity_id, "unavailable" if entity_id in self._died_at else value, attributes
        )

    def dead_for(self, sensor):
        return time.time() - self._died_at.get(sensor, math.inf)

    def sound_for(self, device):
        return 0 if device in self._broken_until else time.time() - self._mended_at.get(device, 0)

    def is_within_reach(self, device):
        """What a device shows just after it returns is taken as stale, not as a person's doing."""
        return self._is_home and device.available and time.time() - self._mended_at.get(device, 0) > MINUTE

    async def set_up(self):
        for device in self.owners:
            await device.add_to(self.hass)
        self.sense(PERSON, "home")
        self.sense(PANEL, "disarmed")
        for part in self.parts:
            part.drift()
        settings = {key: value for part in self.parts for key, value in part.settings.items()}
        self.entry = await set_up(self.hass, HOME, {"Room": settings})
        self._mended_at = dict.fromkeys(self.owners, time.time())

    async def live(self, seconds, *, may_control):
        end = time.time() + seconds
        mishaps = [self.kill_sensor, self.break_device, self.slow_device, self.leave_or_return]
        deeds = [deed for part in self.parts for deed in part.deeds]
        while time.time() < end:
            await self._pass(self.rng.choice(PAUSES))
            self._mend()
            await self._settle()
            for part in self.parts:
                part.drift()
                await self._settle()
            if (luck := self.rng.random()) < 0.03:
                await self._restart()
            elif may_control and luck < (0.045 if self.in_control else 0.2):
                await self._change_mode()
            else:
                happening = self.rng.choice(mishaps if luck > 0.75 else deeds)
                self._tell(happening.__qualname__, happening())
            await self._settle()
            for part in self.parts:
                part.check()

    def kill_sensor(self):
        sensor = self.rng.choice([sensor for part in self.parts for sensor in part.sensors])
        self._died_at.setdefault(sensor, time.time())
        self._broken_until[sensor] = time.time() + self.rng.uniform(MINUTE, 4 * HOUR)
        return sensor

    def break_device(self):
        device, vanishes = self.rng.choice(list(self.owners)), self.rng.random() < 0.5
        self._broken_until[device] = time.time() + self.rng.uniform(MINUTE, 2 * HOUR)
        if vanishes:
            device.report(available=False)
        else:
            device.failing = True
        return device.entity_id, "vanishes" if vanishes else "fails"

    def slow_device(self):
        if not self._echoes:
            device = self.rng.choice(list(self.owners))
            device.echo_delay = self.rng.choice(ECHO_DELAYS)
            return device.entity_id, device.echo_delay
        return None

    def leave_or_return(self):
        self._is_home = not self._is_home or self.rng.random() < 0.5
        self.is_armed_away = not self._is_home and self.rng.random() < 0.7
        if not self._is_home:
            self._end_holds()
        self.sense(PANEL, "armed_away" if self.is_armed_away else "disarmed")
        self.sense(PERSON, "home" if self._is_home else "not_home")
        return self.state(PERSON), self.state(PANEL)

    def _mend(self):
        for thing in [thing for thing, until in self._broken_until.items() if until <= time.time()]:
            del self._broken_until[thing]
            self._tell("mended", getattr(thing, "entity_id", thing))
            if self._died_at.pop(thing, None) is None:
                thing.failing, self._mended_at[thing] = False, time.time()
                thing.report(available=True)

    async def _restart(self):
        self._tell("stop")
        assert await self.hass.config_entries.async_unload(self.entry.entry_id)
        await self._settle()
        await self._pass(self.rng.choice([2, 90, 20 * MINUTE]))
        self._tell("start")
        assert await self.hass.config_entries.async_setup(self.entry.entry_id)
        self._mended_at = dict.fromkeys(self.owners, time.time())

    async def _change_mode(self):
        self.in_control = not self.in_control
        self._handed_back = {device: [] for device in self.owners}
        self._tell("mode", mode := "control" if self.in_control else "watch")
        await set_mode(self.hass, "room", mode)
        await self._settle()
        self._end_holds()

    def _end_holds(self):
        for part in self.parts:
            part.holds.clear()

    async def _pass(self, seconds):
        """Leap ahead, which is cheaper than every cycle, but stop wherever a device answers."""
        end = time.time() + seconds
        while (now := time.time()) < end - 0.01:
            await wait(self.hass, self._freezer, jump=True, seconds=min([end, *self._echoes]) - now)
            self._echoes = [echo for echo in self._echoes if echo > time.time() + 0.01]
            await self._settle()

    async def _settle(self):
        await self.hass.async_block_till_done()
        for device, part in self.owners.items():
            calls, self._checked[device] = device.calls[self._checked[device] :], len(device.calls)
            for when, what in calls:
                self._tell("  call", device.entity_id, what, "refused" if device.failing else "")
                if device.echo_delay:
                    self._echoes.append(when + device.echo_delay + 0.1)
                assert when >= part.holds.get(device, 0), "a write during a hold"
                if not self.in_control:
                    self._check_hand_back(device, what)
                part.check_call(device, when, what)

    def _check_hand_back(self, device, what):
        assert self._handed_back is not None, "a write in Watch mode"
        # A humidifier that we had paused needs both its power and its target back.
        kind = isinstance(what, str)
        assert kind not in self._handed_back[device], "a write in Watch mode, after handing back"
        if not device.failing:
            self._handed_back[device].append(kind)

    def _tell(self, *words):
        if words[-1] is not None:
            self.story.append(f"{dt_util.now():%a %H:%M:%S} {' '.join(map(str, words))}")


@pytest.fixture
def recorder_config():
    """Recording takes a third of the time, and a real recorder has nothing from its downtime either."""
    return {"exclude": {"entity_globs": ["*.*"], "event_types": ["call_service"]}}


@pytest.mark.parametrize("seed", range(int(FIRST_SEED), int(LAST_SEED or FIRST_SEED) + 1))
async def test_a_faulty_week_never_fights_the_household_nor_learns_from_itself(hass, freezer, seed):
    freezer.move_to("2027-01-11 06:00:10+01:00")
    home = FaultyHome(hass, freezer, seed)
    await home.set_up()
    try:
        await home.live(DAY, may_control=False)
        await home.live(WEEK - DAY, may_control=True)
    finally:
        print(*home.story[-60:], sep="\n")
    assert all(device.calls for device in home.owners), (
        "a device was never driven, so nothing was shown for it"
    )
