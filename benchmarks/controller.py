"""The integration's climate controller, for the simulated houses of ../shared/bench/control.py.

    python ../shared/bench/control.py benchmarks/controller.py

This file only adapts types. The controller, the log and the scheduler are those that Home Assistant runs.
"""

import math

import numpy as np

from hearthwise.core.control.authorship import Origin
from hearthwise.core.control.climate.inputs import Direction, HeatSource, Settings
from hearthwise.core.control.commands import Rules
from hearthwise.core.control.outlook import Curve, Outlook, Place
from hearthwise.core.control.scheduler import Scheduler
from hearthwise.core.control.thermostat.controller import Controller
from hearthwise.core.control.thermostat.driver import CALLS_PER_HOUR
from hearthwise.core.control.thermostat.report import Dial, Report
from hearthwise.core.control.thermostat.senses import Sensors
from hearthwise.core.history.clock import HOUR
from hearthwise.core.history.log import HOME, STEP, Channel, Log

ROOM = "room"
DEVICE = "climate.thermostat"


class Adapter:
    """Stands where Home Assistant does: it logs each step, runs the cycle and makes the calls."""

    def __init__(self, setup, **settings):
        self.way = Direction.HEAT if setup.mode == "heat" else Direction.COOL
        self.dial = Dial(setup.setpoint_step, setup.min_setpoint, setup.max_setpoint)
        self.log, self.scheduler = Log(), Scheduler()
        self.scheduler.set_rules(DEVICE, Rules(CALLS_PER_HOUR))
        source = HeatSource.HEAT_PUMP if setup.heat_pump else HeatSource.ELECTRIC
        place = Place(setup.time_zone, setup.latitude, setup.longitude)
        self.controller = Controller(ROOM, [DEVICE], place, Settings(source, **settings), self.scheduler)
        self.weather = self.outlook = self.open_step = None

    def step(self, seen):
        now, controller = seen.time.timestamp(), self.controller
        self._close_step(seen, now)
        if seen.weather is not self.weather:
            self.weather = seen.weather
            curves = {name: hourly(column) for name, column in seen.weather.items()}
            self.outlook = Outlook(price=hourly(seen.prices), **curves)

        controller.set_control(seen.in_control)
        sensors = Sensors(seen.temperature, now, seen.outdoor_temperature, seen.someone_home, seen.motion)
        controller.room.sense(sensors, now)
        self._show(seen.setpoint, seen, Origin.DEVICE, now)
        controller.take_advice(controller.question(now, self.log.past(ROOM), self.outlook)(), now)
        controller.steer(now)
        sent = None
        for command in self.scheduler.take(now):
            sent = command.data["temperature"]
            self.scheduler.finish(command, True, now)
            self._show(sent, seen, Origin.US, now)

        setpoint = seen.setpoint if sent is None else sent
        self.open_step = seen, {self.way.setpoint: setpoint, **controller.room.channels(now)}
        return sent

    def _show(self, setpoint, seen, origin, now):
        report = Report({self.way: setpoint}, seen.temperature, seen.running, self.dial)
        self.controller.observe(DEVICE, report, origin, now)

    def _close_step(self, seen, now):
        """Log the step that ends now. The device's action and power are reported as they were during it."""
        if self.open_step is None:
            return
        began, recorded = self.open_step
        home = {
            Channel.SOMEONE_HOME: began.someone_home,
            Channel.OUTDOOR_TEMPERATURE: began.outdoor_temperature,
            Channel.PRICE: self.outlook.price.values[0],
            Channel.CLOUD_COVERAGE: self.outlook.cloud_coverage.values[0],
        }
        room = {
            Channel.TEMPERATURE: (began.temperature + seen.temperature) / 2,
            Channel.MOTION: began.motion,
            Channel.RUNNING: self.way * seen.running,
            Channel.POWER: math.nan if seen.power_kw is None else seen.power_kw,
        }
        self.log.write(HOME, now - STEP, home)
        self.log.write(ROOM, now - STEP, room | recorded)


def hourly(series):
    return Curve(series.index[0].timestamp() + HOUR * np.arange(len(series) + 1.0), series.to_numpy(float))


def make_controller(setup, **settings):
    """`settings` switch stages off, for ablations."""
    return Adapter(setup, **settings)
