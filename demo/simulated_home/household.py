"""What the two simulated people do: the same on working days, later at weekends, never to the minute."""

from dataclasses import dataclass
from datetime import date, datetime
from functools import lru_cache
from random import Random

from .outdoors import TIME_ZONE

AWAY = "away"
ASLEEP = "asleep"


@dataclass(frozen=True)
class Doing:
    """`activity` is AWAY, ASLEEP or awake in some way, and `rooms` are the kinds of room in use."""

    activity: str
    rooms: tuple[str, ...] = ()

    @property
    def is_awake_at_home(self) -> bool:
        return self.activity not in (AWAY, ASLEEP)


_SLEEPING = Doing(ASLEEP)
_OUT = Doing(AWAY)
_SHOWERING = Doing("showering", ("Bathroom", "Bedroom"))
_COOKING = Doing("cooking", ("Living room",))
_RELAXING = Doing("relaxing", ("Living room",))
_WORKING = Doing("working", ("Study",))
_APART = Doing("relaxing", ("Living room", "Study"))
_TURNING_IN = Doing("turning in", ("Bathroom", "Bedroom"))

_EVENING = ((17.5, _COOKING), (19, _APART), (20.5, _RELAXING), (22.3, _TURNING_IN), (22.8, _SLEEPING))
_OFFICE_DAY = ((6.7, _SHOWERING), (7.2, _COOKING), (8.2, _OUT), *_EVENING)
_HOME_OFFICE_DAY = ((6.9, _SHOWERING), (7.4, _COOKING), (8.5, _WORKING), *_EVENING)
_WEEKEND = ((8.4, _SHOWERING), (9, _COOKING), (10, _RELAXING), (13, _OUT), (15.5, _APART), *_EVENING)
_WEEK = (_OFFICE_DAY, _OFFICE_DAY, _HOME_OFFICE_DAY, _OFFICE_DAY, _OFFICE_DAY, _WEEKEND, _WEEKEND)


@lru_cache(maxsize=4)
def _timetable(day: date) -> list[tuple[float, Doing]]:
    chance = Random(day.toordinal())
    return [(hour + chance.uniform(-0.17, 0.17), doing) for hour, doing in _WEEK[day.weekday()]]


def doing_at(time: float) -> Doing:
    moment = datetime.fromtimestamp(time, TIME_ZONE)
    hour = moment.hour + moment.minute / 60
    begun = [doing for start, doing in _timetable(moment.date()) if start <= hour]
    return begun[-1] if begun else _SLEEPING
