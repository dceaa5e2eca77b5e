"""Write a recorder database, as if Home Assistant had been running for a while."""

import json
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from homeassistant.components.recorder import db_schema as schema
from homeassistant.components.recorder.migration import LIVE_DATA_MIGRATORS, NON_LIVE_DATA_MIGRATORS
from homeassistant.components.recorder.statistics import STATISTIC_UNIT_TO_UNIT_CONVERTER
from numpy.typing import NDArray
from sqlalchemy import Connection, create_engine, insert

STEP = 300
_STEPS_AN_HOUR = 12
_SHORT_TERM_STEPS = 10 * 24 * _STEPS_AN_HOUR


class Recorded(NamedTuple):
    """An entity's state from `time` on."""

    time: float
    state: str
    attributes: Mapping[str, Any]


@dataclass(frozen=True)
class Statistic:
    """A value for each five minutes from `start`, a whole hour: the mean, or a meter's last reading."""

    start: int
    values: NDArray[np.float64]
    unit: str
    is_meter: bool = False


def write_database(
    folder: Path, states: Mapping[str, Sequence[Recorded]], statistics: Mapping[str, Statistic], end: int
) -> None:
    """Store what happened until `end`, the end of a five-minute step."""
    engine = create_engine(f"sqlite:///{folder / 'home-assistant_v2.db'}")
    with engine.begin() as database:
        schema.Base.metadata.create_all(database)
        _insert(database, schema.SchemaChanges, [{"schema_version": schema.SCHEMA_VERSION}])
        _insert(database, schema.StatisticsRuns, [{"start": datetime.fromtimestamp(end - STEP, UTC)}])
        migrations = (
            {"migration_id": one.migration_id, "version": one.migration_version}
            for one in (*NON_LIVE_DATA_MIGRATORS, *LIVE_DATA_MIGRATORS)
        )
        _insert(database, schema.MigrationChanges, migrations)
        _write_states(database, states)
        for number, (name, statistic) in enumerate(statistics.items(), 1):
            _write_statistic(database, number, name, statistic)
    engine.dispose()


def _insert(database: Connection, table: type[schema.Base], rows: Iterable[dict[str, Any]]) -> None:
    if listed := list(rows):
        database.execute(insert(table), listed)


def _write_states(database: Connection, states: Mapping[str, Sequence[Recorded]]) -> None:
    attribute_ids: dict[str, int] = {}
    rows = []
    for number, (entity_id, changes) in enumerate(states.items(), 1):
        _insert(database, schema.StatesMeta, [{"metadata_id": number, "entity_id": entity_id}])
        previous, changed = None, 0.0
        for time, state, attributes in changes:
            if state != previous:
                previous, changed = state, time
            attributes_id = attribute_ids.setdefault(json.dumps(attributes), len(attribute_ids) + 1)
            rows.append((time, None if changed == time else changed, state, number, attributes_id))
    shared = (
        {"attributes_id": number, "shared_attrs": text, "hash": 0} for text, number in attribute_ids.items()
    )
    _insert(database, schema.StateAttributes, shared)
    columns = ("last_updated_ts", "last_changed_ts", "state", "metadata_id", "attributes_id")
    rows.sort(key=lambda row: row[0])
    _insert(database, schema.States, (dict(zip(columns, row, strict=True)) for row in rows))


def _write_statistic(database: Connection, number: int, name: str, statistic: Statistic) -> None:
    converter = STATISTIC_UNIT_TO_UNIT_CONVERTER.get(statistic.unit)
    description = {
        "id": number,
        "statistic_id": name,
        "source": name.partition(":")[0] if ":" in name else "recorder",
        "unit_of_measurement": statistic.unit,
        "unit_class": converter and converter.UNIT_CLASS,
        "has_sum": statistic.is_meter,
        "mean_type": int(not statistic.is_meter),
    }
    _insert(database, schema.StatisticsMeta, [description])
    for table, steps, kept in (
        (schema.Statistics, _STEPS_AN_HOUR, len(statistic.values)),
        (schema.StatisticsShortTerm, 1, _SHORT_TERM_STEPS),
    ):
        periods = statistic.values[: len(statistic.values) // steps * steps].reshape(-1, steps)
        columns = {"start_ts": statistic.start + STEP * steps * np.arange(len(periods))}
        if statistic.is_meter:
            columns |= {"state": periods[:, -1], "sum": periods[:, -1] - statistic.values[0]}
        else:
            columns |= {"mean": periods.mean(axis=1), "min": periods.min(axis=1), "max": periods.max(axis=1)}
        rows = np.column_stack(list(columns.values()))[-kept:].tolist()
        _insert(database, table, (dict(zip(columns, row, strict=True), metadata_id=number) for row in rows))
