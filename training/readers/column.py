"""A column's cells with their times, and what the options say about it."""

from dataclasses import dataclass, field
from typing import Any

import numpy as np

from hearthwise.core.arrays import Booleans, Floats, Integers
from hearthwise.core.history.series import ENERGY

from ..errors import UserError
from ..options import ReadOptions
from .numbers import Cells
from .roles import ROLES
from .track import Track
from .units import UNITS, Unit, find_unit, squash


@dataclass(frozen=True)
class Column:
    """A table's column or an entity's rows, oldest first, with no time repeated."""

    name: str
    starts: Floats
    ends: Floats
    cells: Cells
    rows: Integers  # in the file
    step: float | None = None  # None where the times are irregular
    stamped_at_end: bool = False
    stamps_in_doubt: bool = False
    logged: bool = False  # Home Assistant wrote a row at each change, so silence means no change
    unit: Unit | None = None
    role: str | None = None

    @property
    def known(self) -> Booleans:
        """Which cells hold a number."""
        return np.isfinite(self.cells.numbers)

    def track(self, role: str, values: Floats, **details: Any) -> Track:
        details = {"name": self.name, "step": self.step} | details
        whole = Track(role=role, starts=self.starts, ends=self.ends, values=values, **details)
        known = np.isfinite(values)
        return whole if known.all() else whole.only(known)

    def strange_words(self, values: Floats) -> Integers:
        """Return the cells with a word that gave no value."""
        return np.flatnonzero(self.cells.words.is_not_null().to_numpy() & np.isnan(values))

    def refuse_words(self, values: Floats, expected: str) -> None:
        """Stop at the first strange word. In Home Assistant's log, such words mean "unknown"."""
        if not self.logged and len(strange := self.strange_words(values)):
            at = int(strange[0])
            raise UserError(
                f"row {self.rows[at]} has {self.cells.words[at][:40]!r} under {self.name!r}, which isn't "
                f"{expected}. Correct it, or pass --column '{self.name}=ignore'."
            )


@dataclass
class Context:
    """The options, looked up by column, and the notes for the user that reading gathers."""

    options: ReadOptions
    notes: list[str] = field(default_factory=list)
    names_seen: list[str] = field(default_factory=list)

    def __post_init__(self) -> None:
        self._roles = dict.fromkeys(self.options.energy or (), ENERGY)
        for given in self.options.columns or ():
            name, _, role = given.rpartition("=")
            if not name or (role := role.strip().lower()) not in ROLES:
                raise UserError(f"--column takes NAME=ROLE, not {given!r}. The roles are {', '.join(ROLES)}.")
            self._roles[name] = role
        self._units: dict[str, Unit] = {}
        for given in self.options.units or ():
            name, _, symbol = given.rpartition("=")
            if not (unit := find_unit(symbol)):
                raise UserError(f"--unit takes NAME=UNIT, not {given!r}. The units are {', '.join(UNITS)}.")
            self._units[name] = unit

    def role(self, name: str) -> str | None:
        self.names_seen.append(name)
        return next((role for given, role in self._roles.items() if squash(given) == squash(name)), None)

    def unit(self, name: str) -> Unit | None:
        return next((unit for given, unit in self._units.items() if squash(given) == squash(name)), None)

    @property
    def unnamed_unit(self) -> Unit | None:
        """The unit given without a name, for each column that shows none."""
        return self._units.get("")

    def check_names(self) -> None:
        seen = {"", *map(squash, self.names_seen)}
        for name in (*self._roles, *self._units):
            if squash(name) not in seen:
                raise UserError(
                    f"No column or entity is called {name!r}. There are {listed(self.names_seen)}."
                )


def listed(names: list[str]) -> str:
    distinct = list(dict.fromkeys(names))
    return ", ".join(map(repr, distinct[:12])) + (" and more" if len(distinct) > 12 else "")
