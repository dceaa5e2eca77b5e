"""Registers that take turns, such as day and night."""

from dataclasses import replace

import numpy as np

from hearthwise.core.history.series import ENERGY

from .column import Column
from .document import last_of_each
from .numbers import no_words
from .roles import EXPORT, IMPORT, TARIFF_WORDS, mentions, role_of, unit_in


def fill_idle_registers(columns: list[Column]) -> list[Column]:
    """Give a register zero for the times at which only another one has a value."""
    by_role: dict[str, list[int]] = {}
    for at, column in enumerate(columns):
        role = role_of(column.name, unit_in(column.name) or column.unit)
        is_register = role in (ENERGY, IMPORT, EXPORT) and mentions(column.name, TARIFF_WORDS)
        if is_register and column.known.any() and not column.cells.words.count():
            by_role.setdefault(role, []).append(at)
    filled = dict(enumerate(columns))
    for group in by_role.values():
        filled.update(zip(group, _on_shared_times([columns[at] for at in group]), strict=True))
    return list(filled.values())


def _on_shared_times(registers: list[Column]) -> list[Column]:
    starts = np.concatenate([one.starts[one.known] for one in registers])
    order = last_of_each(starts)
    if len({one.name for one in registers}) < 2 or len(order) < len(starts):
        return registers
    starts = starts[order]
    ends = np.concatenate([one.ends[one.known] for one in registers])[order]
    ends = np.minimum(ends, np.append(starts[1:], np.inf))
    rows = np.concatenate([one.rows[one.known] for one in registers])[order]
    filled = []
    for one in registers:
        numbers = np.zeros(len(starts))
        numbers[np.searchsorted(starts, one.starts[one.known])] = one.cells.numbers[one.known]
        cells = replace(one.cells, numbers=numbers, words=no_words(len(starts)))
        filled.append(replace(one, starts=starts, ends=ends, cells=cells, rows=rows))
    return filled
