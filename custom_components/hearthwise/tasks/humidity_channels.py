"""What a room's humidity devices write to the journal, and the wishes that are read back from it."""

import math
from collections.abc import Iterator, Mapping, Sequence
from functools import partial

import numpy as np

from ..const import CONF_HUMIDITY_SENSOR
from ..core.arrays import Booleans, Floats
from ..core.control.humidity.ways import Way
from ..core.control.humidity.wish import Wish
from ..core.control.outlook import Curve
from ..core.history.clock import HOUR
from ..core.history.log import Channel
from ..core.history.series import Kind
from ..home.probes import Probe
from ..runtime.room import Room
from ..runtime.task import Target
from .humidity_devices import Device, humidity_at, is_hygrostat, is_running, target_of


class Channels:
    """Of several devices with a dial, the first of each way speaks for the household."""

    def __init__(self, room: Room, devices: Sequence[Device]) -> None:
        self._room = room
        self._devices = {one.entity_id: one for one in devices}
        self._by_way = {
            way: ids for way in Way if (ids := [one.entity_id for one in devices if one.way is way])
        }

    def probes(self) -> Iterator[Probe]:
        for way, entity_ids in self._by_way.items():
            yield Probe(way.running_channel, entity_ids, partial(is_running, way))
            if dials := self._dials(way):
                yield Probe(way.wish_channel, dials[:1], target_of, closing=True)
        if not self._room.options.get(CONF_HUMIDITY_SENSOR) and (dials := self._dials(*self._by_way)):
            yield Probe(Channel.HUMIDITY, dials, humidity_at)

    def targets(self) -> Iterator[Target]:
        for way in self._by_way:
            if dials := self._dials(way):
                yield Target(way.wish_channel, Kind.WANTED_HUMIDITY, dials)

    def reviewed(self, recorded: Mapping[str, Floats], in_control: Booleans) -> Mapping[str, Floats]:
        """Drop the targets that the recorder saw in Control, since they were ours."""
        wishes = recorded.keys() & {way.wish_channel for way in self._by_way}
        return {**recorded, **{name: np.where(in_control, np.nan, recorded[name]) for name in wishes}}

    def read_wishes(self, wishes: Mapping[Way, Wish], now: float) -> None:
        """Follow the household's settings until we take over, and then keep ours out of the journal."""
        room, past = self._room, self._room.past()
        for way, wish in wishes.items():
            standing = room.value(way.wish_channel)
            if dials := self._dials(way):
                wish.read_dial(standing, past, self._forecast(way), now)
            else:
                wish.read_switching(past)
            if room.in_control and not wish.settled and (not dials or math.isfinite(standing)):
                wish.settled = True
                room.save()
            if room.in_control and dials and self._devices[dials[0]].held_until <= now:
                room.record(way.wish_channel, math.nan)

    def _dials(self, *ways: Way) -> list[str]:
        return [entity_id for way in ways for entity_id in self._by_way[way] if is_hygrostat(entity_id)]

    def _forecast(self, way: Way) -> Curve | None:
        if forecast := self._room.home.forecasts.get(self._room, way.wish_channel):
            return Curve(np.append(forecast.times, forecast.times[-1] + HOUR), forecast.value)
        return None
