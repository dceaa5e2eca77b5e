"""The operators that we accept: for each, what it may be given, what that costs, and how numpy runs it."""

import math
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import partial
from itertools import zip_longest

import numpy as np

from ..errors import ModelError, Refusal
from . import recurrent
from .graph import Attributes, Shape, Tensor

BATCH = -1
"""Stands for the batch axis in a shape."""

CALL_WORK = 10_000
"""What a node, or a recurrent step, costs beside its arithmetic, in multiplications."""

type Operand = Shape | Tensor
"""The shape of a float32 tensor, or the values of an int64 constant."""


@dataclass(frozen=True)
class Step:
    """A node whose operands fit. `work` counts the multiplications for one row of the batch."""

    run: Callable[..., Tensor]
    shape: Shape
    work: int = 0


def size(shape: Shape) -> int:
    """Return the number of values for one row of the batch."""
    return abs(math.prod(shape))


def plan_step(operator: str, operands: list[Operand], attributes: Attributes) -> Step:
    if operator not in _OPERATORS:
        raise ModelError(Refusal.UNSUPPORTED, f"the operator {operator!r}")
    plan, names = _OPERATORS[operator]
    if attributes.keys() != set(names):
        raise ModelError(Refusal.UNSUPPORTED, f"{operator} with the attributes {sorted(attributes)}")
    step = plan(operands, attributes)
    if step is None or step.shape.count(BATCH) != 1:
        raise ModelError(Refusal.UNSUPPORTED, f"the inputs or attributes of a {operator} node")
    return step


def _activation(run: Callable[[Tensor], Tensor], operands: list[Operand], _: Attributes) -> Step | None:
    match operands:
        case [tuple(shape)]:
            return Step(run, shape)
    return None


def _add(operands: list[Operand], _: Attributes) -> Step | None:
    match operands:
        case [tuple(left), tuple(right)]:
            pairs = list(zip_longest(left[::-1], right[::-1], fillvalue=1))[::-1]
            if all(a == b or 1 in (a, b) for a, b in pairs):
                return Step(np.add, tuple(b if a == 1 else a for a, b in pairs))
    return None


def _matmul(operands: list[Operand], _: Attributes) -> Step | None:
    match operands:
        case [tuple((*leading, width)), tuple((rows, columns))] if width == rows != BATCH != columns:
            shape = (*leading, columns)
            return Step(recurrent.dense, shape, size(shape) * width)
    return None


def _transpose(operands: list[Operand], attributes: Attributes) -> Step | None:
    match operands, attributes["perm"]:
        case [tuple(shape)], tuple(order) if sorted(order) == list(range(len(shape))):
            return Step(partial(np.transpose, axes=order), tuple(shape[axis] for axis in order))
    return None


def _squeeze(operands: list[Operand], _: Attributes) -> Step | None:
    match operands:
        case [tuple(shape), np.ndarray(shape=(1,)) as axes]:
            axis = int(axes[0])
            if 0 <= axis < len(shape) and shape[axis] == 1:
                return Step(lambda x, _: x.squeeze(axis), shape[:axis] + shape[axis + 1 :])
    return None


def _recurrent(
    run: Callable[..., Tensor], gates: int, operands: list[Operand], attributes: Attributes
) -> Step | None:
    if attributes.get("linear_before_reset", 1) != 1:
        return None
    match operands, attributes["hidden_size"]:
        case [tuple((steps, batch, width)), tuple(w), tuple(r), tuple(b)], int(units) if batch == BATCH:
            rows = gates * units
            if units > 0 and (w, r, b) == ((1, rows, width), (1, rows, units), (1, 2 * rows)):
                return Step(run, (steps, 1, BATCH, units), steps * (CALL_WORK + rows * (width + units)))
    return None


_OPERATORS: Mapping[str, tuple[Callable[[list[Operand], Attributes], Step | None], tuple[str, ...]]] = {
    "Add": (_add, ()),
    "MatMul": (_matmul, ()),
    "Relu": (partial(_activation, partial(np.maximum, 0)), ()),
    "Tanh": (partial(_activation, np.tanh), ()),
    "Squeeze": (_squeeze, ()),
    "Transpose": (_transpose, ("perm",)),
    "RNN": (partial(_recurrent, recurrent.rnn, 1), ("hidden_size",)),
    "LSTM": (partial(_recurrent, recurrent.lstm, 4), ("hidden_size",)),
    "GRU": (partial(_recurrent, recurrent.gru, 3), ("hidden_size", "linear_before_reset")),
}
