"""A History as one file, for carrying it from Home Assistant to training.

The file is gzip: a line of JSON that lists the series, then their values as little-endian float32.
"""

import gzip
import io
import json
import zlib
from zoneinfo import ZoneInfo

import numpy as np

from .series import History, Kind, Series

SUFFIX = ".hearthwise-history"
MAX_UNPACKED_BYTES = 512 * 2**20

_FORMAT = "hearthwise-history"
_VERSION = 1
_MAX_HEADER_BYTES = 4 * 2**20


class ArchiveError(ValueError):
    """The bytes are not a history that this release can read."""


def dump_history(history: History) -> bytes:
    header = {
        "format": _FORMAT,
        "version": _VERSION,
        "start": history.start,
        "hours": len(history),
        "time_zone": history.time_zone,
        "series": [
            {"name": name, "kind": series.kind, "closing": series.closing is not None}
            for name, series in history.series.items()
        ],
    }
    columns = [
        column.astype("<f4").tobytes()
        for series in history.series.values()
        for column in (series.values, series.closing)
        if column is not None
    ]
    return gzip.compress(b"".join([json.dumps(header).encode(), b"\n", *columns]), compresslevel=1)


def load_history(data: bytes) -> History:
    try:
        with gzip.GzipFile(fileobj=io.BytesIO(data)) as file:
            return _read(file)
    except ArchiveError:
        raise
    except (OSError, EOFError, zlib.error, ValueError, LookupError, TypeError, OverflowError) as error:
        raise ArchiveError(f"the history is damaged or incomplete ({error})") from error
    except RecursionError as error:
        raise ArchiveError("the history's header is nested too deeply") from error


def _read(file: gzip.GzipFile) -> History:
    header = json.loads(file.readline(_MAX_HEADER_BYTES))
    if header["format"] != _FORMAT:
        raise ArchiveError("this is not a Hearthwise history")
    if header["version"] > _VERSION:
        raise ArchiveError("the history comes from a newer Hearthwise: update the hearthwise command")
    hours, count = int(header["hours"]), sum(1 + bool(one["closing"]) for one in header["series"])
    size = 4 * hours * count
    if not 0 <= size <= MAX_UNPACKED_BYTES:
        raise ArchiveError(f"the history unpacks to more than {MAX_UNPACKED_BYTES >> 20} MB")
    # Asking for one byte more reaches the checksum.
    columns = iter(np.frombuffer(file.read(size + 1), "<f4").reshape(count, hours).astype(float))
    series = {
        str(one["name"]): Series(Kind(one["kind"]), next(columns), next(columns) if one["closing"] else None)
        for one in header["series"]
    }
    return History(int(header["start"]), ZoneInfo(header["time_zone"]).key, series)
