"""An ONNX file as plain values. The field numbers are those of onnx.proto."""

import math
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..errors import ModelError, Refusal
from .protobuf import Message

OPSET = 17
MAX_NODES = 1000
MAX_RANK = 4
MAX_WEIGHTS = 4_000_000

type Tensor = NDArray[Any]
type Shape = tuple[int, ...]
type Attributes = Mapping[str, int | tuple[int, ...]]

_MODEL = {1: "ir_version", 2: "producer", 3: "producer_version", 6: "doc", 7: "graph", 8: "opset_import"}
_OPSET = {1: "domain", 2: "version"}
_GRAPH = {1: "node", 2: "name", 5: "initializer", 10: "doc", 11: "input", 12: "output"}
_NODE = {1: "input", 2: "output", 3: "name", 4: "op_type", 5: "attribute", 6: "doc", 7: "domain"}
_ATTRIBUTE = {1: "name", 2: "float", 3: "int", 4: "string", 8: "ints", 9: "strings", 20: "type"}
_TENSOR = {1: "dims", 2: "data_type", 8: "name", 9: "raw_data"}
_FLOAT, _INT64 = 1, 7
_DATA_TYPES: dict[int, np.dtype[Any]] = {_FLOAT: np.dtype("<f4"), _INT64: np.dtype("<i8")}
_INT_ATTRIBUTE, _INTS_ATTRIBUTE = 2, 7
_IR_VERSION = 8


@dataclass(frozen=True)
class Node:
    """One operator's call. An empty name stands for an optional input or output that is left out."""

    operator: str
    inputs: tuple[str, ...]
    outputs: tuple[str, ...]
    attributes: Attributes


@dataclass(frozen=True)
class Graph:
    """Nodes in running order. Shapes leave out the first axis, which is the batch."""

    nodes: tuple[Node, ...]
    constants: Mapping[str, Tensor]
    inputs: Mapping[str, Shape]
    output: str
    output_shape: Shape


def read_graph(data: bytes) -> Graph:
    """Parse an ONNX model. Whether its nodes fit together is not checked here."""
    model = Message(memoryview(data), "model", _MODEL)
    opset = Message(model.blob("opset_import"), "opset", _OPSET)
    if (model.number("ir_version"), opset.text("domain"), opset.number("version")) != (
        _IR_VERSION,
        "",
        OPSET,
    ):
        raise ModelError(
            Refusal.UNSUPPORTED, f"a graph is not ONNX opset {OPSET} in IR version {_IR_VERSION}"
        )

    graph = Message(model.blob("graph"), "graph", _GRAPH)
    if len(graph.blobs("node")) > MAX_NODES:
        raise ModelError(Refusal.OVERSIZED, f"a graph has over {MAX_NODES} nodes")
    constants = _by_name(map(_constant, graph.blobs("initializer")))
    if sum(tensor.size for tensor in constants.values()) > MAX_WEIGHTS:
        raise ModelError(Refusal.OVERSIZED, f"a graph has over {MAX_WEIGHTS:,} weights")
    inputs = _by_name(map(_port, graph.blobs("input")))
    if not inputs or inputs.keys() & constants.keys():
        raise ModelError(Refusal.DAMAGED, "a graph has no input, or one that is also a weight")
    return Graph(tuple(map(_node, graph.blobs("node"))), constants, inputs, *_port(graph.blob("output")))


def _by_name[T](pairs: Iterable[tuple[str, T]]) -> dict[str, T]:
    found: dict[str, T] = {}
    for name, value in pairs:
        if not name or name in found:
            raise ModelError(Refusal.DAMAGED, f"the name {name!r} in a graph is empty or used twice")
        found[name] = value
    return found


def _node(data: memoryview) -> Node:
    node = Message(data, "node", _NODE)
    if domain := node.text("domain"):
        raise ModelError(Refusal.UNSUPPORTED, f"the operator domain {domain!r}")
    attributes = _by_name(map(_attribute, node.blobs("attribute")))
    return Node(node.text("op_type"), tuple(node.texts("input")), tuple(node.texts("output")), attributes)


def _attribute(data: memoryview) -> tuple[str, int | tuple[int, ...]]:
    attribute = Message(data, "attribute", _ATTRIBUTE)
    name, kind = attribute.text("name"), attribute.number("type")
    given = {field for field in ("float", "int", "string", "ints", "strings") if field in attribute}
    if (kind, given) == (_INT_ATTRIBUTE, {"int"}):
        return name, attribute.number("int")
    if (kind, given) == (_INTS_ATTRIBUTE, {"ints"}):
        return name, tuple(attribute.numbers("ints"))
    raise ModelError(Refusal.UNSUPPORTED, f"the attribute {name!r}")


def _constant(data: memoryview) -> tuple[str, Tensor]:
    tensor = Message(data, "tensor", _TENSOR)
    name, shape, raw = tensor.text("name"), _shape(tensor.numbers("dims")), tensor.blob("raw_data")
    if (data_type := _DATA_TYPES.get(tensor.number("data_type"))) is None:
        raise ModelError(Refusal.UNSUPPORTED, f"the data type of the tensor {name!r}")
    if math.prod(shape) * data_type.itemsize != len(raw):
        raise ModelError(Refusal.DAMAGED, f"the tensor {name!r} does not fill its shape")
    # The copy is aligned, which BLAS needs.
    values = np.frombuffer(raw, data_type).reshape(shape).copy()
    if not np.isfinite(values).all():
        raise ModelError(Refusal.DAMAGED, f"the tensor {name!r} is not finite")
    return name, values


def _port(data: memoryview) -> tuple[str, Shape]:
    """Read a graph's input or output."""
    port = Message(data, "input or output", {1: "name", 2: "type"})
    kind = Message(port.blob("type"), "type", {1: "tensor_type"})
    tensor = Message(kind.blob("tensor_type"), "tensor type", {1: "elem_type", 2: "shape"})
    axes = [
        Message(axis, "axis", {1: "size", 2: "symbol"})
        for axis in Message(tensor.blob("shape"), "shape", {1: "axis"}).blobs("axis")
    ]
    name = port.text("name")
    if tensor.number("elem_type") != _FLOAT or not axes or "size" in axes[0] or not name.isascii():
        raise ModelError(Refusal.UNSUPPORTED, f"{name!r} is not a batch of float32 values")
    return name, _shape([axis.number("size") for axis in axes[1:]])


def _shape(sizes: list[int]) -> Shape:
    if len(sizes) > MAX_RANK:
        raise ModelError(Refusal.OVERSIZED, f"a tensor has over {MAX_RANK} axes")
    if any(size < 1 for size in sizes):
        raise ModelError(Refusal.DAMAGED, "a tensor has an empty or unknown axis")
    return tuple(sizes)
