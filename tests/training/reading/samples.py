"""Small files, generated."""

from datetime import UTC, datetime, timedelta
from zoneinfo import ZoneInfo

import numpy as np

START = datetime(2026, 1, 20, tzinfo=UTC)
USE = np.random.default_rng(0).uniform(0.1, 2, 72).round(2)
"""Three days of hourly kWh."""


def times(count, minutes=60, start=START, zone="UTC"):
    return [(start + timedelta(minutes=minutes * at)).astimezone(ZoneInfo(zone)) for at in range(count)]


def table(header, *columns, minutes=60, start=START, zone="UTC", form="%Y-%m-%d %H:%M", separator=","):
    stamps = (time.strftime(form) for time in times(len(columns[0]), minutes, start, zone))
    rows = (separator.join(map(str, row)) for row in zip(stamps, *columns, strict=True))
    return "\n".join([header, *rows, ""])


def spans(header, line, values=USE, minutes=60, start=START, zone="UTC"):
    """`line` makes a row from an interval's start, its end and its value."""
    edges = times(len(values) + 1, minutes, start, zone)
    return "\n".join([header, *map(line, edges, edges[1:], values), ""])


def stamp(hours):
    return (START + timedelta(hours=hours)).isoformat(timespec="milliseconds").replace("+00:00", "Z")


def history_download(*rows):
    """Each row is (entity, state, hours after START, attributes...)."""
    header = (
        "entity_id,state,last_changed,current_temperature,hvac_action,target_temp_high,target_temp_low,"
        "temperature,action,current_humidity,humidity"
    )
    lines = (",".join(map(str, (entity, state, stamp(at), *rest))) for entity, state, at, *rest in rows)
    return "\n".join([header, *lines, ""])


def energy_download(rows, hours):
    lines = (",".join(map(str, (f"sensor.{name}", kind, unit, *values))) for name, kind, unit, values in rows)
    return "\n".join([f"entity_id,type,unit,{','.join(map(stamp, hours))}", *lines, ""])
