"""The physics of the simulated home, and how its people work the devices by hand."""

import math
from dataclasses import dataclass

from .household import ASLEEP, AWAY, Doing, doing_at
from .outdoors import HOUR, Weather, drift, weather_at

_DEVICE_POWER = 0.25  # kW of a humidifier or dehumidifier
_DRYER_POWER = 0.8  # kW
_APPLIANCES = {AWAY: 0.14, ASLEEP: 0.18, "showering": 0.9, "cooking": 1.3, "working": 0.35}  # kW


@dataclass(frozen=True)
class RoomKind:
    awake: float  # °C that the household sets
    asleep: float
    heater: float  # kW
    dimmable: bool
    moisture_device: str | None = None  # "humidifier" or "dehumidifier"


ROOM_KINDS = {
    "Living room": RoomKind(awake=21, asleep=17, heater=2.0, dimmable=True, moisture_device="humidifier"),
    "Bedroom": RoomKind(awake=19, asleep=17, heater=1.2, dimmable=False),
    "Bathroom": RoomKind(awake=21.5, asleep=18, heater=0.8, dimmable=False, moisture_device="dehumidifier"),
    "Study": RoomKind(awake=20, asleep=16, heater=1.0, dimmable=True),
}
AWAY_SETPOINT = 16.5


def _saturation(temperature: float) -> float:
    """Return the grams of water that a cubic metre of air can hold."""
    return 5.02 * math.exp(0.0617 * temperature)


@dataclass
class Room:
    name: str
    kind_name: str
    temperature: float = 19.0
    walls: float = 18.5
    emitted: float = 0.0  # the radiator's output, as a share of its power
    water: float = 7.0  # g/m³
    daylight: float = 0.0  # lx
    motion: bool = False
    window_open: bool = False
    heating_on: bool = True
    setpoint: float = 19.0
    heating: bool = False
    light_on: bool = False
    brightness: int = 255
    moisture_on: bool = True
    wanted_humidity: float = 45.0
    moisture_running: bool = False

    @property
    def kind(self) -> RoomKind:
        return ROOM_KINDS[self.kind_name]

    @property
    def humidity(self) -> float:
        return min(100 * self.water / _saturation(self.temperature), 99)

    @property
    def illuminance(self) -> float:
        return self.daylight + self.light_on * self.brightness * 0.9

    @property
    def heater_power(self) -> float:
        return self.kind.heater * self.heating

    @property
    def power(self) -> float:
        lamp = 0.03 * self.light_on * self.brightness / 255
        return self.heater_power + lamp + _DEVICE_POWER * self.moisture_running

    def regulate(self) -> None:
        """Switch as an on/off thermostat and a hygrostat do."""
        margin = 0.25 if self.heating else -0.25
        self.heating = self.heating_on and self.temperature < self.setpoint + margin
        need = (self.wanted_humidity - self.humidity) * self._wetting
        self.moisture_running = self.moisture_on and need > (-2 if self.moisture_running else 2)

    def advance(self, hours: float, weather: Weather, doing: Doing) -> None:
        in_use = self.kind_name in doing.rooms
        draught = 6 if self.window_open else 1
        self.emitted += (self.heating - self.emitted) * min(hours / 0.25, 1)
        gain = 4.2 * self.emitted + 0.0012 * weather.sunshine + 0.2 * in_use
        loss = 0.075 * draught * (self.temperature - weather.temperature)
        stored = 0.45 * (self.temperature - self.walls)
        self.temperature += hours * (gain - loss - stored)
        self.walls += hours * stored / 5

        shower = 9 * (in_use and self.kind_name == "Bathroom" and doing.activity == "showering")
        outside = _saturation(weather.temperature) * weather.humidity / 100
        released = 0.4 + 0.3 * in_use + shower + 2 * self.moisture_running * self._wetting
        self.water += hours * (released - 0.35 * draught * (self.water - outside))
        self.daylight = 1.1 * weather.sunshine

    def work_by_hand(self, doing: Doing, before: Doing) -> None:
        """Turn the dial on getting up, leaving, coming home and going to bed, and light the room in use."""
        if doing.is_awake_at_home != before.is_awake_at_home:
            resting = {AWAY: AWAY_SETPOINT, ASLEEP: self.kind.asleep}
            self.setpoint = resting.get(doing.activity, self.kind.awake)
        self.light_on = self.kind_name in doing.rooms and self.daylight < 90
        if self.kind.dimmable:
            self.brightness = 150 if doing.activity == "relaxing" else 220

    @property
    def _wetting(self) -> int:
        return {"humidifier": 1, "dehumidifier": -1, None: 0}[self.kind.moisture_device]


@dataclass
class House:
    time: float
    rooms: list[Room]
    meter: float = 8250.0  # kWh
    power: float = 0.0  # kW
    alarm: str = "armed_night"

    @classmethod
    def build(cls, time: float, size: int) -> "House":
        kinds = list(ROOM_KINDS)
        rooms = []
        for number in range(size):
            floor, place = divmod(number, len(kinds))
            room = Room(f"{kinds[place]} {floor + 1}" if floor else kinds[place], kinds[place])
            room.wanted_humidity = 60 if room.kind.moisture_device == "dehumidifier" else 42
            rooms.append(room)
        return cls(time, rooms)

    def advance(self, time: float, *, by_hand: bool) -> None:
        """Move on to `time`, a few minutes at most. With `by_hand`, people work the heating and lights."""
        hours, before, doing = (time - self.time) / HOUR, doing_at(self.time), doing_at(time)
        weather = weather_at(time)
        self.meter += self.power * hours
        self.time = time
        if doing != before:
            self.alarm = {AWAY: "armed_away", ASLEEP: "armed_night"}.get(doing.activity, "disarmed")
        for room in self.rooms:
            room.advance(hours, weather, before)
            room.motion = room.kind_name in doing.rooms and drift(room.name, time, 150) < 0.6
            room.window_open = room.kind_name == "Bedroom" and doing.activity == "turning in"
            if by_hand:
                room.work_by_hand(doing, before)
            room.regulate()
        appliances = _APPLIANCES.get(doing.activity, 0.45) * (1 + 0.4 * drift("appliances", time, HOUR / 2))
        # In damp weather, the washing is dried indoors.
        dryer = _DRYER_POWER * (weather.cloud_coverage > 75)
        self.power = appliances + dryer + sum(room.power for room in self.rooms)
