"""A hall with lamps and sensors, and the things that people do in it."""

from collections import deque
from datetime import timedelta

from homeassistant.core import Context
from homeassistant.util import dt as dt_util

from tests.integration.fake_lights import FakeLamp
from tests.integration.household import set_mode, set_up, wait

MOTION, LUX = "binary_sensor.motion", "sensor.lux"
ROOM_LIGHT = "light.hall_lights"
LAMP_LUX = 200


class Hall:
    """It starts on a January evening. Each lamp at full brightness gives the sensor its part of 200 lx."""

    def __init__(self, hass, freezer):
        self.hass, self._freezer = hass, freezer
        self.lamps, self.daylight = [], 0
        freezer.move_to("2027-01-11 19:00:10+01:00")
        hass.states.async_set(MOTION, "off")
        hass.states.async_set(LUX, 0)

    @property
    def lamp(self):
        return self.lamps[0]

    @property
    def status(self):
        return self.hass.states.get("sensor.hall_light_status").state

    @property
    def off_delay(self):
        return self.hass.states.get(ROOM_LIGHT).attributes["off_delay"]

    @property
    def lux(self):
        lit = [getattr(lamp, "brightness", 255) / 255 for lamp in self.lamps if lamp.is_on]
        return round(self.daylight + LAMP_LUX * sum(lit) / len(self.lamps))

    async def add(self, *lamps):
        self.lamps += [await lamp.add_to(self.hass) for lamp in lamps]

    async def set_up(self, *, lights=None, motion=(MOTION,), lux=False, home=None):
        if not self.lamps:
            await self.add(FakeLamp())
        room = {"lights": lights or [lamp.entity_id for lamp in self.lamps]}
        room |= {"motion_sensors": list(motion)} if motion else {}
        room |= {"illuminance_sensor": LUX} if lux else {}
        self.entry = await set_up(self.hass, home, {"Hall": room})

    async def take_control(self, brightness=200, **settings):
        """Set up, watch two visits, and go to Control with the hall empty and dark."""
        await self.set_up(**settings)
        for _ in range(2):
            await self.visit(brightness)
        await set_mode(self.hass, "hall", "control")

    async def visit(self, brightness=None, *, lamps=None, stays=3, away=40):
        """Come in, switch on, stay a little, switch off and leave."""
        await self.motion(True)
        await self.wait(seconds=4)
        for lamp in lamps or self.lamps:
            lamp.press(True, *([brightness] if brightness else []))
        await self.measure()
        await self.wait(minutes=stays)
        for lamp in self.lamps:
            lamp.press(False)
        await self.measure()
        await self.motion(False)
        await self.wait(minutes=away)

    async def motion(self, moving, sensor=MOTION):
        self.hass.states.async_set(sensor, {True: "on", False: "off"}.get(moving, moving))
        await self.hass.async_block_till_done()

    async def stir(self):
        await self.motion(False)
        await self.wait(seconds=2)
        await self.motion(True)

    async def measure(self, lux=None):
        self.hass.states.async_set(LUX, self.lux if lux is None else lux)
        await self.hass.async_block_till_done()

    async def stay(self, minutes, *, lag=0):
        """Let time pass in half minutes, with the lux sensor `lag` seconds behind."""
        seen = deque([self.hass.states.get(LUX).state] * (lag // 30))
        for _ in range(2 * minutes):
            seen.append(self.lux)
            await self.measure(seen.popleft())
            await self.wait(seconds=30)

    async def wait(self, **duration):
        await self.hass.async_block_till_done()
        await wait(self.hass, self._freezer, jump=True, **duration)

    async def until(self, hour):
        """Wait for the next time that the clock shows this hour."""
        now = dt_util.now()
        await self.wait(seconds=((dt_util.start_of_local_day() + timedelta(hours=hour) - now).seconds))

    async def call(self, action, entity_id=None, user=None, **data):
        target = {"entity_id": entity_id} if entity_id else {}
        await self.hass.services.async_call(
            *action.split("."), target | data, blocking=True, context=Context(user_id=user and user.id)
        )
        await self.hass.async_block_till_done()
