"""A network's type and size."""

from dataclasses import dataclass
from enum import StrEnum


class Cell(StrEnum):
    """The type of a network's hidden layers."""

    FEED_FORWARD = "Feed-forward"
    RNN = "RNN"
    LSTM = "LSTM"
    GRU = "GRU"

    @property
    def gates(self) -> int:
        return {Cell.LSTM: 4, Cell.GRU: 3}.get(self, 1)


@dataclass(frozen=True)
class Structure:
    cell: Cell
    widths: tuple[int, ...]  # neurons in each hidden layer

    def __str__(self) -> str:
        return f"{self.cell} {'-'.join(map(str, self.widths))}"


FIRST_WIDTHS = (16,)
"""The size at which the types compete."""
FIRST_LSTM = Structure(Cell.LSTM, FIRST_WIDTHS)
