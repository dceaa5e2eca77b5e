"""Which journal channels make up the home's hourly history, and what each is called there."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from ..core.arrays import Floats
from ..core.history.hourly import STEPS_PER_HOUR, hourly_series
from ..core.history.journal import Run
from ..core.history.log import HOME, Channel
from ..core.history.series import WEATHER, Kind, Series
from ..home.sensors import NOT_AVERAGED, weather_channel
from .scope import Scope

type Key = tuple[str, str]
"""A scope's id and a channel. Unlike a name, it survives a rename."""

_MEASUREMENTS = (Channel.TEMPERATURE, Channel.HUMIDITY, Channel.ILLUMINANCE, Channel.POWER)


@dataclass(frozen=True)
class Source:
    """A channel that a model may predict or read."""

    key: Key
    kind: Kind
    names: Sequence[str]

    def hourly(self, steps: Floats) -> Series:
        return hourly_series(steps, self.kind, averages=self.names[0] not in NOT_AVERAGED)


def catalogue(scopes: Iterable[Scope]) -> dict[Key, Source]:
    return {source.key: source for scope in scopes for source in _sources(scope)}


def _sources(scope: Scope) -> Iterator[Source]:
    probes = {probe.channel: probe for probe in scope.probes}
    for target in scope.targets:
        yield Source((scope.id, target.channel), target.kind, target.names)
    if scope.id == HOME:
        for name in WEATHER:
            if weather_channel(name) in probes:
                yield Source((HOME, weather_channel(name)), Kind.WEATHER, [name])
    for channel in _MEASUREMENTS:
        if (probe := probes.get(channel)) and probe.entity_ids[0].startswith("sensor."):
            yield Source((scope.id, channel), Kind.MEASUREMENT, probe.entity_ids)


def name_sources(sources: Mapping[Key, Source], taken: Mapping[str, Key]) -> dict[Key, str]:
    """Give each source a name of its own. `taken` holds those that a model already knows them by."""
    names = {key: name for name, key in taken.items() if key in sources}
    used = set(taken)
    for key, source in sources.items():
        if key not in names:
            name = source.names[0]
            names[key] = name if name not in used else f"{name}@{'/'.join(key)}"
            used.add(name)
    return names


def channels_by_scope(sources: Iterable[Source]) -> dict[str, list[str]]:
    wanted: dict[str, list[str]] = {}
    for source in sources:
        wanted.setdefault(source.key[0], []).append(source.key[1])
    return wanted


def to_hours(sources: Mapping[Key, Source], hours: int, runs: Iterable[Run]) -> dict[Key, Series]:
    """Return each source's hours. One that the runs lack is all unknown."""
    found = {
        (run.scope, channel): sources[run.scope, channel].hourly(steps)
        for run in runs
        for channel, steps in run.channels.items()
    }
    unknown = np.full(hours * STEPS_PER_HOUR, np.nan)
    return {key: found.get(key) or source.hourly(unknown) for key, source in sources.items()}
