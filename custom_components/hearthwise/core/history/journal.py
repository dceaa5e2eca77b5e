"""The household's record on disk: a SQLite file of five-minute steps.

New values are appended to `recent`, which touches few pages of a memory card. Folding moves them into
`days`, which holds one compressed row for each channel and UTC day.
"""

import sqlite3
import threading
import zlib
from collections.abc import Iterable, Iterator, Mapping
from contextlib import closing, contextmanager
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from ..arrays import Floats
from .clock import DAY
from .log import STEP

RETENTION_DAYS = 731

_VERSION = 1
_DAY_STEPS = DAY // STEP
_SCHEMA = f"""
BEGIN;
CREATE TABLE days (scope TEXT, channel TEXT, day INTEGER, data BLOB, UNIQUE (scope, channel, day));
CREATE TABLE recent (scope TEXT, channel TEXT, step INTEGER, data BLOB);
PRAGMA user_version = {_VERSION};
COMMIT;
"""


class JournalError(Exception):
    """The journal can't be used just now, as on a full disk. What it holds is intact."""


class DamagedJournalError(JournalError):
    """The file is not what we wrote."""


class NewerJournalError(JournalError):
    """A later release wrote the file."""


@dataclass(frozen=True)
class Run:
    """Consecutive steps of some channels of one scope."""

    scope: str
    start: int
    channels: Mapping[str, Floats]


class Journal:
    """Every call is one transaction, and may come from any thread."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self._lock = threading.Lock()

    def append(self, runs: Iterable[Run]) -> None:
        """Store runs. They replace what the journal holds for the same steps."""
        rows = (
            (run.scope, str(channel), run.start // STEP, values.astype("<f4").tobytes())
            for run in runs
            for channel, values in run.channels.items()
        )
        with self._transaction() as db:
            db.executemany("INSERT INTO recent VALUES (?, ?, ?, ?)", rows)

    def read(self, wanted: Mapping[str, Iterable[str] | None], start: int, end: int) -> Iterator[Run]:
        """Yield a run from `start` to `end` for each scope, with the named channels, or all of them."""
        with self._transaction() as db:
            unfolded = _fold_in_memory(db)
        first_day, steps = start // DAY, (end - start) // STEP
        days = -(-end // DAY) - first_day
        for scope, channels in wanted.items():
            with self._transaction() as db:
                changed = unfolded.get(scope, {})
                columns = {}
                for channel in {*_channels(db, scope), *changed} if channels is None else channels:
                    grid = np.full((days, _DAY_STEPS), np.nan, np.float32)
                    for day, data in db.execute(
                        "SELECT day, data FROM days WHERE scope = ? AND channel = ? AND day BETWEEN ? AND ?",
                        (scope, str(channel), first_day, first_day + days - 1),
                    ):
                        grid[day - first_day] = _unpack(data)
                    for day, values in changed.get(channel, {}).items():
                        if 0 <= day - first_day < days:
                            grid[day - first_day] = values
                    columns[channel] = grid.ravel()[start % DAY // STEP :][:steps]
            yield Run(scope, start, columns)

    def tidy(self, now: float, scopes: Iterable[str]) -> None:
        """Fold recent values in, and drop what is past retention or belongs to none of `scopes`."""
        with self._transaction() as db:
            rows = [
                (scope, channel, day, _pack(values))
                for scope, channels in _fold_in_memory(db).items()
                for channel, days in channels.items()
                for day, values in days.items()
            ]
            db.executemany("REPLACE INTO days VALUES (?, ?, ?, ?)", rows)
            db.execute("DELETE FROM recent")
            gone = {scope for (scope,) in db.execute("SELECT DISTINCT scope FROM days")} - set(scopes)
            db.executemany("DELETE FROM days WHERE scope = ?", [(scope,) for scope in gone])
            db.execute("DELETE FROM days WHERE day < ?", (now // DAY - RETENTION_DAYS,))

    def set_aside(self, now: float) -> Path:
        """Rename a damaged file, so that the next call starts a new one. Return where it went."""
        with self._lock:
            stamp = int(now)
            while (aside := self.path.with_name(f"{self.path.name}.damaged-{stamp}")).exists():
                stamp += 1
            return self.path.rename(aside)

    @contextmanager
    def _transaction(self) -> Iterator[sqlite3.Connection]:
        try:
            with self._lock:
                self.path.parent.mkdir(parents=True, exist_ok=True)
                with closing(sqlite3.connect(self.path)) as db, db:
                    (version,) = db.execute("PRAGMA user_version").fetchone()
                    if version > _VERSION:
                        raise NewerJournalError(f"format {version}")
                    if not version:
                        db.executescript(_SCHEMA)
                    yield db
        except OSError as error:
            raise JournalError(str(error)) from error
        except sqlite3.OperationalError as error:
            # A plain error is SQL that doesn't fit the file. The others are about the disk.
            plain = getattr(error, "sqlite_errorcode", sqlite3.SQLITE_ERROR) == sqlite3.SQLITE_ERROR
            raise (DamagedJournalError if plain else JournalError)(str(error)) from error
        except (sqlite3.DatabaseError, zlib.error, ValueError, TypeError) as error:
            raise DamagedJournalError(str(error)) from error


def _channels(db: sqlite3.Connection, scope: str) -> list[str]:
    return [name for (name,) in db.execute("SELECT DISTINCT channel FROM days WHERE scope = ?", (scope,))]


def _pack(values: Floats) -> bytes:
    """Group the floats' first bytes, then their second, and so on: the high ones hardly change."""
    return zlib.compress(values.view(np.uint8).reshape(-1, 4).T.tobytes())


def _unpack(data: bytes) -> Floats:
    planes = np.frombuffer(zlib.decompress(data), np.uint8).reshape(4, _DAY_STEPS)
    return planes.T.copy().view("<f4").ravel()


def _fold_in_memory(db: sqlite3.Connection) -> dict[str, dict[str, dict[int, Floats]]]:
    """Return the days that `recent` changes, by scope, channel and day. It writes nothing."""
    scopes: dict[str, dict[str, dict[int, Floats]]] = {}
    for scope, channel, step, data in db.execute("SELECT * FROM recent ORDER BY rowid"):
        days = scopes.setdefault(scope, {}).setdefault(channel, {})
        values = np.frombuffer(data, "<f4")
        day, offset = divmod(step, _DAY_STEPS)
        while len(values):
            part, values = values[: _DAY_STEPS - offset], values[_DAY_STEPS - offset :]
            if day not in days:
                stored = db.execute(
                    "SELECT data FROM days WHERE scope = ? AND channel = ? AND day = ?", (scope, channel, day)
                ).fetchone()
                days[day] = _unpack(stored[0]) if stored else np.full(_DAY_STEPS, np.nan, "<f4")
            days[day][offset : offset + len(part)] = part
            day, offset = day + 1, 0
    return scopes
