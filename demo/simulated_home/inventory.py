"""Which entities the simulated home has."""

from collections.abc import Iterator

from .devices import AlarmPanel, Hygrostat, Lamp, Thermostat
from .entity import SimulatedEntity
from .house import House, Room
from .outdoors import weather_at
from .readings import Contact, Outdoors, Person, Price, Sensor


def entities_of(house: House) -> Iterator[SimulatedEntity]:
    yield Sensor("Energy meter", "energy", "kWh", lambda: round(house.meter, 3))
    yield Sensor(
        "Outdoor temperature", "temperature", "°C", lambda: round(weather_at(house.time).temperature, 1)
    )
    yield from (Price(house), Outdoors(house), AlarmPanel(house))
    yield from (Person("Resident 1", house), Person("Resident 2", house))
    for room in house.rooms:
        yield from _entities_in(room)


def _entities_in(room: Room) -> Iterator[SimulatedEntity]:
    yield from (Thermostat(room), Lamp(room))
    yield Sensor("temperature", "temperature", "°C", lambda: round(room.temperature, 1), room)
    yield Sensor("heater power", "power", "W", lambda: round(1000 * room.heater_power), room)
    yield Contact("motion", lambda: room.motion, room)
    if room.kind.dimmable:
        yield Sensor("illuminance", "illuminance", "lx", lambda: round(room.illuminance), room)
    if room.kind.moisture_device:
        yield Hygrostat(room, room.kind.moisture_device)
        yield Sensor("humidity", "humidity", "%", lambda: round(room.humidity), room)
    if room.kind_name == "Bedroom":
        yield Contact("window", lambda: room.window_open, room)
