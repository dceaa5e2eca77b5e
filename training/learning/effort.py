"""How far each effort searches."""

from dataclasses import dataclass
from enum import StrEnum

from ..networks.structure import Cell


class Effort(StrEnum):
    NONE = "none"
    QUICK = "quick"
    NORMAL = "normal"
    PAPER = "paper"


@dataclass(frozen=True)
class Budget:
    steps: int  # at most, for a network that starts from nothing
    features: int = 0  # candidates at most; with none, the network reads just the weather
    cycles: int = 0  # of feature learning, at most
    cells: tuple[Cell, ...] = (Cell.LSTM,)
    teams: int = 1  # of seeds, for each type
    widths: tuple[int, ...] = ()  # that a growing layer passes through
    layers: int = 0  # at most


BUDGETS = {
    Effort.QUICK: Budget(steps=200),
    Effort.NORMAL: Budget(
        steps=300, features=12, cycles=8, cells=tuple(Cell), widths=tuple(range(2, 17, 2)), layers=2
    ),
    Effort.PAPER: Budget(
        steps=2000, features=32, cycles=40, cells=tuple(Cell), teams=2, widths=tuple(range(1, 33)), layers=17
    ),
}
