"""A room called Den with a fake thermostat, and weeks of a simulated past for it."""

from datetime import datetime, timedelta
from zoneinfo import ZoneInfo

import numpy as np
from homeassistant.util import dt as dt_util

from custom_components.hearthwise.const import DOMAIN
from custom_components.hearthwise.core.history.clock import local_time
from custom_components.hearthwise.core.history.journal import Journal, Run
from custom_components.hearthwise.core.history.log import STEP, Channel
from custom_components.hearthwise.runtime.home import running_home
from custom_components.hearthwise.runtime.journal_keeper import data_folder
from tests.integration.fake_thermostat import FakeThermostat
from tests.integration.household import set_mode, set_up, wait

BERLIN = ZoneInfo("Europe/Berlin")
DEN = "climate.den"
SENSOR = "sensor.den_temperature"


def at(hour, minute=0, day=13, month=1):
    """13 January 2027 is a Wednesday."""
    return datetime(2027, month, day, hour, minute, 1, tzinfo=BERLIN)


async def open_den(hass, freezer, *, start=None, control=True, home=None, options=None, **thermostat):
    """Set up the room a minute before `start`, and return its thermostat and the entry."""
    freezer.move_to((start or at(12)) - timedelta(minutes=1))
    device = await FakeThermostat(**thermostat).add_to(hass)
    entry = await set_up(hass, home, {"Den": {"thermostats": [device.entity_id], **(options or {})}})
    await wait(hass, freezer, minutes=1)
    if control:
        await set_mode(hass, "den", "control")
    return device, entry


async def call(hass, action, room=DEN, context=None, **data):
    domain, _, name = action.rpartition(".")
    responds = name.startswith("get_")
    response = await hass.services.async_call(
        domain or DOMAIN, name, {"entity_id": room, **data}, True, context, return_response=responds
    )
    await hass.async_block_till_done()
    return response[room] if responds else None


async def pin(hass, temperature, room=DEN, **data):
    """Fix the wish by day, which a room without a model then follows."""
    await call(hass, "pin_wish", room, state="awake", temperature=temperature, **data)


async def turn(hass, device, setpoint):
    device.turn_dial(setpoint)
    await hass.async_block_till_done()


async def show(hass, entity_id, state, **attributes):
    hass.states.async_set(entity_id, state, attributes)
    await hass.async_block_till_done()


async def measure(hass, temperature):
    await show(hass, SENSOR, temperature, unit_of_measurement="°C", device_class="temperature")


async def wait_until(hass, freezer, moment, **options):
    await wait(hass, freezer, seconds=(moment - dt_util.utcnow()).total_seconds(), **options)


def status(hass):
    return hass.states.get("sensor.den_climate_status").state


def wish(hass):
    return hass.states.get(DEN).attributes["temperature"]


def hold_end(hass):
    return dt_util.parse_datetime(hass.states.get("sensor.den_hold_end").state)


def logged(hass, channel):
    """Return a channel's known values, from the room's log."""
    values = running_home(hass).rooms["den"].past()[channel]
    return values[np.isfinite(values)].astype(float).round(2).tolist()


def lessons(hass):
    return logged(hass, Channel.HEAT_CORRECTION) + logged(hass, Channel.COOL_CORRECTION)


def steps_before(end, days):
    """Return the start of each step of the days before `end`, and the wall clock at each."""
    stop = int(end.timestamp()) // STEP * STEP - STEP
    times = np.arange(stop - days * 86400, stop, STEP)
    return times, local_time(times, BERLIN.key)


def write_past(hass, times, room, home=None):
    runs = [Run("den", int(times[0]), room), Run("home", int(times[0]), home or {})]
    Journal(data_folder(hass) / "journal.db").append(runs)


def write_programme(hass, end):
    """Write four days of 20 °C from 06:00, and 17 °C from 22:30."""
    times, clock = steps_before(end, days=4)
    by_day = (clock.hour >= 6) & (clock.hour < 22.5)
    write_past(hass, times, {Channel.HEAT_SETPOINT: np.where(by_day, 20.0, 17)})


def mirrored(celsius):
    """Turn a winter's temperature into a summer's: a wish of 20.5 °C becomes one of 26 °C."""
    return 46.5 - celsius


def live_before(hass, end, *, cooling=False, day=20.5, night=17):
    """Write a past in which a 4 kW heater followed a programme. Return its last °C and hourly kWh."""
    times, clock = steps_before(end, days=10)
    rng = np.random.default_rng(0)
    setpoint = np.where((clock.hour >= 6) & (clock.hour < 22.5), day, night)
    outdoor = 3 + 3 * np.sin((clock.hour - 9) * np.pi / 12) + 2 * np.sin(times / 2e5)
    air, walls, running, rows = 19.0, 18.5, False, []
    for target, outside in zip(setpoint.tolist(), outdoor.tolist(), strict=True):
        running = air < target + (0.2 if running else -0.2)
        rows.append((air, running))
        to_walls = 0.6 * (air - walls)
        air += (4 * running - to_walls - 0.05 * (air - outside)) / 0.8 * STEP / 3600
        walls += (to_walls - 0.04 * (walls - outside)) / 6 * STEP / 3600
    temperature, heating = np.array(rows).T
    if cooling:
        temperature, setpoint, outdoor, air = map(mirrored, (temperature, setpoint, outdoor, air))
    awake = (clock.hour >= 7) & (clock.hour < 22.5)
    room = {
        Channel.TEMPERATURE: temperature.round(1),
        Channel.COOL_SETPOINT if cooling else Channel.HEAT_SETPOINT: setpoint,
        Channel.RUNNING: -heating if cooling else heating,
        Channel.POWER: 4 * heating,
        Channel.MOTION: 1.0 * (rng.random(len(times)) < np.where(awake, 0.5, 0.005)),
    }
    home = {Channel.OUTDOOR_TEMPERATURE: outdoor, Channel.SOMEONE_HOME: np.ones(len(times))}
    write_past(hass, times, room, home)
    hours = times // 3600 - times[0] // 3600
    return round(air, 1), np.bincount(hours, 4 * heating / 12)
