"""Read the download of Home Assistant's History panel: a row for each change of each entity."""

from dataclasses import replace
from functools import partial

import numpy as np
import polars as pl

from hearthwise.core.history.series import Kind

from ..errors import UserError
from .column import Column, Context
from .document import Document, last_of_each
from .interpret import read_column
from .numbers import Cells, no_words, read_cells
from .sheet import HISTORY_HEADER, ROW, Sheet
from .times import Written, read_times
from .track import Track
from .units import UNITS
from .zones import instants

MOST_ENTITIES = 5_000

# For each kind of device: the attributes that may hold its setting, and the one with what it measures.
_DEVICES = {
    "climate": (("temperature", "target_temp_low"), "current_temperature"),
    "humidifier": (("humidity",), "current_humidity"),
}
_ATTRIBUTES = [name for settings, measured in _DEVICES.values() for name in (*settings, measured)]
_ENTITY_ID = r"^[a-z0-9_]+\.[a-z0-9_]+$"


def read_history_download(sheet: Sheet, context: Context) -> Document:
    # Each domain adds its own columns, so a water heater's `temperature` may come before a thermostat's.
    positions = {key: found for key in (*HISTORY_HEADER, *_ATTRIBUTES) if (found := sheet.positions(key))}
    named = {key: pl.coalesce(found) for key, found in positions.items()}
    wanted = [at for found in positions.values() for at in found]
    batches = [_parse(batch.select(ROW, **named), sheet, context) for batch in sheet.batches(wanted)]
    rows = pl.concat(batches, how="diagonal", rechunk=False)
    if (count := rows["entity"].n_unique()) > MOST_ENTITIES:
        raise UserError(f"it has {count:,} entities, and the limit is {MOST_ENTITIES:,}. Download fewer.")
    written = Written(rows["wall"].to_numpy(), rows["offset"].to_numpy())
    tracks = partial(_tracks, rows.drop("wall", "offset"), written, context)
    return Document("History download", written, tracks)


def _parse(batch: pl.DataFrame, sheet: Sheet, context: Context) -> pl.DataFrame:
    """Turn a batch's text into numbers and categories, which take a fraction of the memory."""
    entity = pl.col("entity_id")
    names = batch["entity_id"].unique()
    if (names != names.str.to_lowercase()).any():
        batch, names = batch.with_columns(entity.str.to_lowercase()), names.str.to_lowercase()
    # Files that were joined by hand repeat the header, and spreadsheets add totals. Neither has a time.
    timed = pl.col("last_changed").str.contains("[0-9]").fill_null(False)
    if len(odd := names.filter(~names.str.contains(_ENTITY_ID).fill_null(False))):
        is_odd = entity.is_in(odd.to_list()).fill_null(True)
        if len(wrong := batch.filter(is_odd & timed)):
            raise UserError(f"row {wrong[ROW][0]} has {wrong['entity_id'][0]!r}, which isn't an entity id.")
        batch = batch.filter(~is_odd)

    written = read_times(batch["last_changed"], context.options.date_order)
    if len(bad := np.flatnonzero(np.isnan(written.wall))):
        row = batch.row(int(bad[0]), named=True)
        raise UserError(f"row {row[ROW]} has {row['last_changed'] or ''!r} where a time should be.")

    attributes = [name for name in _ATTRIBUTES if name in batch.columns and batch[name].count()]
    texts = [batch[name] for name in ("state", *attributes)]
    state, *others = read_cells(texts, sheet.separator, context.options.decimal)
    return pl.DataFrame(
        {
            ROW: batch[ROW],
            "entity": batch.select(entity.cast(pl.Categorical)).to_series(),
            "wall": written.wall,
            "offset": written.offset.astype(np.float32),
            "number": state.numbers,
            "word": state.words.cast(pl.Categorical),
            **{
                name: cells.numbers.astype(np.float32) for name, cells in zip(attributes, others, strict=True)
            },
        }
    )


def _tracks(rows: pl.DataFrame, written: Written, context: Context, zone: str) -> list[Track]:
    groups = rows.select("entity").with_row_index("at").group_by("entity", maintain_order=True).agg("at")
    end = float(instants(written[np.argmax(written.wall, keepdims=True)], zone)[0])
    tracks: list[Track] = []
    # Thermostats come first, because their setpoints show whether the home uses Fahrenheit.
    for number in sorted(range(len(groups)), key=lambda at: not groups["entity"][at].startswith("climate.")):
        entity, at = groups["entity"][number], groups["at"][number].to_numpy()
        times = instants(written[at], zone)
        if not len(order := last_of_each(times)):
            continue
        own, starts = rows[at[order]], times[order]
        fahrenheit = any(track.unit == "°F" for track in tracks)
        column = Column(
            entity,
            starts,
            np.append(starts[1:], np.fmax(end, starts[-1])),
            Cells(own["number"].to_numpy(), own["word"].cast(pl.String)),
            own[ROW].to_numpy(),
            logged=True,
            unit=UNITS["°F"] if fahrenheit and entity.endswith(("temperature", "dew_point")) else None,
        )
        for one in _with_attributes(column, own):
            tracks += [track.held(end) for track in read_column(one, context)]
    return tracks


def _with_attributes(column: Column, rows: pl.DataFrame) -> list[Column]:
    if (device := _DEVICES.get(column.name.partition(".")[0])) is None:
        return [column]

    def cells(*attributes: str) -> Cells:
        present = [pl.col(name).fill_nan(None) for name in attributes if name in rows.columns]
        numbers = rows.select(pl.coalesce(present)).to_series() if present else rows["number"] * np.nan
        return Cells(numbers.to_numpy().astype(float).round(3), no_words(len(rows)))

    settings, measured = device
    return [
        replace(column, cells=cells(*settings)),
        replace(column, name=f"{column.name}:{measured}", cells=cells(measured), role=Kind.MEASUREMENT),
    ]
