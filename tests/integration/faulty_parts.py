"""The parts of a faulty home. Each has things that may happen to it, and promises that must hold for it."""

import math
import time

import numpy as np
from pytest_homeassistant_custom_component.common import async_mock_service

from custom_components.hearthwise.core.history.clock import HOUR, MINUTE
from custom_components.hearthwise.core.history.log import Author, Channel
from custom_components.hearthwise.tasks.lights import LightsTask
from tests.integration.fake_humidity import FakeHygrostat, FakePlug
from tests.integration.fake_lights import FakeLamp
from tests.integration.fake_thermostat import FakeThermostat

LOWEST, HIGHEST = 16, 24
HOLD = 2 * HOUR
ECHO_WINDOW = 16 * MINUTE


class Part:
    """`home` is the FaultyHome. `holds` gives the time until which a person has the say over each device."""

    devices = ()
    sensors = ()
    deeds = ()

    def __init__(self, home):
        self.home, self.rng = home, home.rng
        self.holds = {}
        self.touched_at = -math.inf

    def drift(self):
        """Let the sensors report."""

    def check_call(self, device, when, what):
        pass

    def check(self):
        pass

    def asked_lately(self, device):
        return [what for when, what in device.calls if time.time() - when < ECHO_WINDOW]

    def touch(self, device):
        self.touched_at = time.time()
        if self.home.in_control:
            self.holds[device] = time.time() + HOLD


class Heating(Part):
    sensors = ("sensor.temperature", "binary_sensor.window")

    def __init__(self, home):
        super().__init__(home)
        self.devices = [FakeThermostat()]
        self.deeds = [self.turn_dial, self.air]
        self.settings = {
            "thermostats": ["climate.radiator"],
            "temperature_sensor": "sensor.temperature",
            "windows": ["binary_sensor.window"],
            "min_temperature": LOWEST,
            "max_temperature": HIGHEST,
        }
        self._temperature, self._aired_until, self._dialled = 20.0, 0, {20.0}

    def drift(self):
        self._temperature += 0.3 * (self.devices[0].setpoint - self._temperature) + self.rng.gauss(0, 0.1)
        self.home.sense("sensor.temperature", round(self._temperature, 1), unit_of_measurement="°C")
        self.home.sense("binary_sensor.window", "on" if time.time() < self._aired_until else "off")

    def air(self):
        self._aired_until = time.time() + 15 * MINUTE

    def turn_dial(self):
        thermostat = self.devices[0]
        # A turn to about what we have just sent can't be told from a late answer.
        taken = [thermostat.setpoint, *(data["temperature"] for data in self.asked_lately(thermostat))]
        free = [half / 2 for half in range(30, 52) if all(abs(half / 2 - one) > 0.7 for one in taken)]
        if self.home.is_within_reach(thermostat):
            thermostat.turn_dial(setpoint := self.rng.choice(free))
            self._dialled.add(setpoint)
            self.touch(thermostat)
            return setpoint
        return None

    def check_call(self, device, when, what):
        assert what.keys() == {"temperature"}
        assert LOWEST <= what["temperature"] <= HIGHEST, "a setpoint outside the limits"
        if device.echo_delay:
            # An answer out of turn may be a cold person's hand, and gets a hold that teaches nothing.
            self.touched_at = max(self.touched_at, when + device.echo_delay)

    def check(self):
        if self.home.state("sensor.room_hold_end") not in ("unknown", "unavailable"):
            assert time.time() <= self.touched_at + HOLD + 5 * MINUTE, "a hold that nobody started"
        past = self.home.room.past()
        lessons = np.concatenate([past[Channel.HEAT_CORRECTION], past[Channel.HEAT_PROGRAMME]])
        theirs = past[Channel.HEAT_SETPOINT][past[Channel.SETPOINT_AUTHOR] < Author.US]
        for values in (lessons, theirs):
            assert set(values[np.isfinite(values)].tolist()) <= self._dialled, "our setpoint taken for a wish"


class Humidity(Part):
    sensors = ("sensor.humidity",)

    def __init__(self, home):
        super().__init__(home)
        self.devices = self.mist, self.dryer = FakeHygrostat(target=45), FakePlug("dryer")
        self.deeds = [self.turn_dial, self.press, self.change_weather]
        self.settings = {
            "humidifiers": ["humidifier.mist"],
            "dehumidifiers": ["switch.dryer"],
            "humidity_sensor": "sensor.humidity",
        }
        self._humidity = self._untended = 40.0
        self._is_left_off = self._is_our_run = False

    def drift(self):
        work = 2 * (self.mist.is_on and self.mist.action == "humidifying") - 3 * self.dryer.is_on
        self._humidity += 0.3 * (self._untended - self._humidity) + work
        self.home.sense("sensor.humidity", round(self._humidity), unit_of_measurement="%")
        self.mist.report(current_humidity=round(self._humidity))

    def change_weather(self):
        self._untended = self.rng.choice([25, 45, 80])

    def turn_dial(self):
        taken = [
            self.mist.target_humidity,
            *(one for one in self.asked_lately(self.mist) if one not in ("on", "off")),
        ]
        free = [target for target in range(32, 62) if all(abs(target - one) > 5 for one in taken)]
        if self.home.is_within_reach(self.mist) and self.mist.is_on and free:
            self.mist.turn_dial(target := self.rng.choice(free))
            self.touch(self.mist)
            return target
        return None

    def press(self):
        # A press that does what we have just asked for can't be told from a late answer.
        wanted = "off" if self.dryer.is_on else "on"
        if self.home.is_within_reach(self.dryer) and wanted not in self.asked_lately(self.dryer)[-1:]:
            self.dryer.press(wanted == "on")
            self._is_our_run = False
            self.touched_at = time.time()
            self.holds.pop(self.dryer, None)
            if wanted == "on":
                self.touch(self.dryer)
            return wanted
        return None

    def check_call(self, device, when, what):
        if device is self.dryer:
            self._is_our_run |= what == "on"
            is_misting = self.mist.available and self.mist.is_on and self.mist.action == "humidifying"
            assert not (what == "on" and is_misting), "drying while the humidifier runs"
        elif what not in ("on", "off") and self.home.in_control:
            assert what <= 70, "a humidity that grows mould"

    def check(self):
        attributes = self.home.hass.states.get("humidifier.room_humidity").attributes
        if attributes.get("held_until"):
            assert time.time() <= self.touched_at + HOLD + 5 * MINUTE, "a hold that nobody started"
        # After an hour, any back-off from failed calls has run out.
        is_blind = (
            self.home.dead_for("sensor.humidity") > 15 * MINUTE
            and self.home.sound_for(self.dryer) > 1.2 * HOUR
        )
        if is_blind and self._is_our_run and self.home.in_control and not self.asked_lately(self.dryer):
            assert not self.dryer.is_on, "our dehumidifier runs on without a sensor"


class Lights(Part):
    sensors = ("binary_sensor.motion", "sensor.lux")

    def __init__(self, home):
        super().__init__(home)
        self.devices = [FakeLamp()]
        self.lamp = self.devices[0]
        self.lamp.whole_percents = True
        self.deeds = [self.come_or_go, self.come_or_go, self.come_or_go, self.switch, self.dim]
        self.settings = {
            "lights": ["light.lamp"],
            "motion_sensors": ["binary_sensor.motion"],
            "illuminance_sensor": "sensor.lux",
        }
        self._is_moving, self._quiet_since = False, time.time()
        self._settled, self._settled_at = None, 0
        self._chosen, self._switch_ons = {255}, 0

    def drift(self):
        daylight = self.rng.uniform(0, 25) * (7 < time.time() / HOUR % 24 < 15)
        self.home.sense("sensor.lux", round(daylight + self.lamp.is_on * self.lamp.brightness))
        self.home.sense("binary_sensor.motion", "on" if self._is_moving else "off")
        if self.home.state("binary_sensor.motion") != "off":
            self._quiet_since = math.inf
        else:
            self._quiet_since = min(self._quiet_since, time.time())

    def come_or_go(self):
        self._is_moving = not self._is_moving
        if (
            self._is_moving
            and self.home.state("binary_sensor.motion") == "off"
            and self._is_empty(time.time())
        ):
            self._settled = None
        self.drift()
        if self._is_moving and not self.home.in_control and not self.lamp.is_on:
            self.switch()
        return self._is_moving

    def switch(self):
        if self._is_within_reach():
            self.lamp.press(not self.lamp.is_on)
            self._switch_ons += self.lamp.is_on
            self._settled, self._settled_at = None if self.lamp.is_on else "off", time.time()
            return self.lamp.is_on
        return None

    def dim(self):
        taken = [
            self.lamp.brightness,
            *(one for one in self.asked_lately(self.lamp) if one not in ("on", "off")),
        ]
        free = [level for level in range(60, 250, 10) if all(abs(level - one) > 8 for one in taken)]
        if self._is_within_reach() and self.lamp.is_on:
            self.lamp.press(True, level := self.rng.choice(free))
            self._chosen.add(level)
            self._settled, self._settled_at = level, time.time()
            return level
        return None

    def _is_within_reach(self):
        """Dimming or switching off while our own off is on its way can't be told from its fade."""
        is_racing = self.lamp.is_on and self.asked_lately(self.lamp)[-1:] == ["off"]
        return self.home.is_within_reach(self.lamp) and not is_racing

    def _is_empty(self, when):
        return when - max(self._quiet_since, self._settled_at) >= MINUTE

    def check_call(self, device, when, what):
        assert self.lamp.last_data.keys() <= {"brightness", "transition"}, "colour isn't ours"
        if what == "off":
            assert self._is_empty(when), "switched off on people"
            self._settled = None
        else:
            assert self._settled is None, f"a write after a person set {self._settled}"
            assert self.lamp.last_was_on or not self.home.is_armed_away, (
                "a light in a house that is armed away"
            )

    def check(self):
        learned = self.home.room.task(LightsTask).senses.learner
        assert learned.by_sky.switch_ons <= self._switch_ons, "our switching taken for a habit"
        levels = {
            round(255 * one[2]["light.lamp"]) for one in learned.wishes.stored() if one[2]["light.lamp"]
        }
        assert levels <= self._chosen, "our brightness taken for a wish"


class Alarm(Part):
    def __init__(self, home):
        super().__init__(home)
        self.settings = {}
        actions = (
            "disarm",
            "arm_away",
            "arm_home",
            "arm_night",
            "arm_vacation",
            "arm_custom_bypass",
            "trigger",
        )
        self._calls = [
            async_mock_service(home.hass, "alarm_control_panel", f"alarm_{one}") for one in actions
        ]

    def check(self):
        assert not any(self._calls), "a call to the alarm panel"
