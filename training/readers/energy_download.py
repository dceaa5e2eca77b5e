"""Read the download of Home Assistant's Energy dashboard: a row for each source, a column for each period."""

from dataclasses import replace

import numpy as np
import polars as pl

from hearthwise.core.history.clock import DAY, HOUR

from ..errors import UserError
from ..options import Readings
from .column import Column, Context
from .document import Document, last_of_each
from .flows import read_flow
from .numbers import read_cells
from .roles import APPLIANCE, CHARGE, DISCHARGE, EXPORT, FLOWS, IMPORT, SOLAR
from .sheet import ENERGY_HEADER, HEAD_ROWS, Sheet
from .times import read_times
from .track import Track
from .units import find_unit
from .zones import instants

_ROLES = {
    "grid_consumption": IMPORT,
    "grid_return": EXPORT,
    "solar_production": SOLAR,
    "battery_in": CHARGE,
    "battery_out": DISCHARGE,
    "device_consumption": APPLIANCE,
}


def read_energy_download(sheet: Sheet, context: Context) -> Document:
    labels = [int(sheet.position(key) or 0) for key in ENERGY_HEADER]
    periods = [at for at, name in enumerate(sheet.header) if name and at not in labels]
    written = read_times(pl.Series([sheet.header[at] for at in periods]), context.options.date_order)
    if len(bad := np.flatnonzero(np.isnan(written.wall))):
        raise UserError(f"its header has {sheet.header[periods[bad[0]]]!r} where a time should be.")
    steps = np.diff(np.unique(written.wall))
    if not len(steps) or steps.min() > HOUR:
        period = "period" if not len(steps) else "month" if steps.min() > 27 * DAY else "day"
        raise UserError(
            f"this Energy download has one value for each {period}, and hourly values are needed. The Energy "
            "dashboard gives those for three days or fewer at a time; several downloads can be given "
            "together. For longer periods, download the meter from the History panel, or give Home "
            "Assistant's address."
        )
    # Sources come before devices, so the first rows are enough even in a very large home.
    rows = [row + [""] * len(sheet.header) for row in sheet.head[sheet.first_data_row : HEAD_ROWS]]
    rows = [row for row in rows if row[labels[1]].lower() in _ROLES]
    if not rows:
        raise UserError("this Energy download has no electricity in it.")
    texts = [pl.Series([row[at] or None for at in periods], dtype=pl.String) for row in rows]
    cells = read_cells(texts, sheet.separator, context.options.decimal)
    metered = np.any([np.isfinite(one.numbers) for one in cells], axis=0)
    imports = [
        np.isfinite(c.numbers) for c, r in zip(cells, rows, strict=True) if "grid_cons" in r[labels[1]]
    ]
    metered = np.any(imports, axis=0) if imports else metered

    def tracks(zone: str) -> list[Track]:
        times = instants(written, zone)
        order, step = last_of_each(times), float(steps.min())
        found = []
        for row, own in zip(rows, cells, strict=True):
            name, kind, symbol = (row[at] for at in labels)
            role = context.role(name) or _ROLES[kind.lower()]
            number = np.full(len(order), sheet.head.index(row[: -len(sheet.header)]) + 1)
            column = Column(name, times[order], times[order] + step, own[order], number, step)
            column.refuse_words(column.cells.numbers, "a number")
            # As on the dashboard, a source without a value counts as zero while the grid meter has one.
            filled = np.where(metered, np.nan_to_num(own.numbers), np.nan)[order]
            if role in FLOWS and metered.any():
                column = replace(column, cells=replace(column.cells, numbers=filled))
                track = read_flow(column, role, context.unit(name) or find_unit(symbol), Readings.INTERVAL)
                found.append(replace(track, stated=role != APPLIANCE))
        return found

    return Document("Energy download", written, tracks)
