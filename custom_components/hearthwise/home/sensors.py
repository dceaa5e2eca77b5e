"""The probes for the sensors that the home and its rooms are set up with."""

import math
from collections.abc import Iterator, Mapping
from functools import partial
from typing import Any

from homeassistant.core import State

from .. import const
from ..core.history.log import Channel
from ..core.history.series import WEATHER
from .probes import Probe
from .readings import is_home, is_on, measurement, room_temperature
from .weather import current_weather

NOT_AVERAGED = ("condition", "wind_bearing")


def weather_channel(name: str) -> str:
    return f"outdoor_{name}"


def home_probes(options: Mapping[str, Any]) -> Iterator[Probe]:
    if people := options.get(const.CONF_PEOPLE):
        yield Probe(Channel.SOMEONE_HOME, people, is_home, max)
    if thermometer := options.get(const.CONF_OUTDOOR_TEMPERATURE):
        yield Probe(Channel.OUTDOOR_TEMPERATURE, [thermometer], measurement, statistics="all")
    if weather := options.get(const.CONF_WEATHER):
        for name in WEATHER:
            if not (thermometer and name == "temperature"):
                read = partial(_weather_value, name)
                yield Probe(weather_channel(name), [weather], read, closing=name in NOT_AVERAGED)


def room_probes(options: Mapping[str, Any]) -> Iterator[Probe]:
    if sensor := options.get(const.CONF_TEMPERATURE_SENSOR):
        yield Probe(Channel.TEMPERATURE, [sensor], room_temperature, statistics="short_term")
    for key, channel in (
        (const.CONF_HUMIDITY_SENSOR, Channel.HUMIDITY),
        (const.CONF_ILLUMINANCE_SENSOR, Channel.ILLUMINANCE),
    ):
        if sensor := options.get(key):
            yield Probe(channel, [sensor], measurement, statistics="short_term")
    if meter := options.get(const.CONF_POWER_SENSOR):
        yield Probe(Channel.POWER, [meter], measurement, statistics="all")
    for key, channel in ((const.CONF_MOTION_SENSORS, Channel.MOTION), (const.CONF_WINDOWS, Channel.WINDOW)):
        if sensors := options.get(key):
            yield Probe(channel, sensors, is_on, max)


def _weather_value(name: str, state: State) -> float:
    return current_weather(state).get(name, math.nan)
