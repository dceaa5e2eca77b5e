"""Write networks as ONNX graphs, and check that both engines compute what JAX does."""

from collections.abc import Sequence
from typing import Any, get_args

import numpy as np
from onnx import NodeProto, TensorProto, helper, numpy_helper

from hearthwise.core.arrays import Floats
from hearthwise.core.forecast import onnx
from hearthwise.core.forecast.network_inputs import HOURS, INPUT

from ..errors import UserError
from .network import OUTPUTS, Layer, Network
from .structure import Cell

TOLERANCE = 1e-4

_OPSET, _IR_VERSION = 17, 8


class _Graph:
    def __init__(self) -> None:
        self.nodes: list[NodeProto] = []
        self.constants: list[TensorProto] = []

    def add(self, operator: str, *operands: str | np.ndarray, **attributes: Any) -> str:
        """Add a node, and return its output's name."""
        names = [one if isinstance(one, str) else self._constant(one) for one in operands]
        output = f"{operator.lower()}_{len(self.nodes)}"
        self.nodes.append(helper.make_node(operator, names, [output], **attributes))
        return output

    def layer(self, cell: Cell, layer: Layer, inputs: str) -> str:
        incoming, recurrent = (one.reshape(len(one), -1) for one in (layer.incoming, layer.recurrent))
        bias = layer.bias.ravel()
        if cell is Cell.FEED_FORWARD:
            return self.add("Relu", self.add("Add", self.add("MatMul", inputs, incoming), bias))
        weights = incoming.T[None], recurrent.T[None], np.append(bias, np.zeros_like(bias))[None]
        attributes = {"linear_before_reset": 1} if cell is Cell.GRU else {}
        by_direction = self.add(cell.name, inputs, *weights, hidden_size=len(recurrent), **attributes)
        return self.add("Squeeze", by_direction, np.array([1], np.int64))

    def _constant(self, values: np.ndarray) -> str:
        self.constants.append(numpy_helper.from_array(values, f"weights_{len(self.constants)}"))
        return self.constants[-1].name


def to_onnx(branches: Sequence[Network]) -> bytes:
    """Return a graph from (origins, HOURS, inputs) to the sum of the networks' outputs."""
    graph = _Graph()
    by_hour = graph.add("Transpose", INPUT, perm=[1, 0, 2])
    total: str | np.ndarray = np.sum([branch.bias for branch in branches], axis=0)
    for branch in branches:
        hidden = by_hour
        for layer in branch.layers:
            hidden = graph.layer(branch.cell, layer, hidden)
            total = graph.add("Add", graph.add("MatMul", hidden, layer.outgoing), total)
    output = graph.add("Transpose", total, perm=[1, 0, 2])
    source, result = (
        helper.make_tensor_value_info(name, TensorProto.FLOAT, ["origins", HOURS, width])
        for name, width in ((INPUT, branches[0].inputs), (output, OUTPUTS))
    )
    model = helper.make_model(
        helper.make_graph(graph.nodes, "corrections", [source], [result], graph.constants),
        opset_imports=[helper.make_opsetid("", _OPSET)],
        ir_version=_IR_VERSION,
        producer_name="hearthwise",
    )
    data: bytes = model.SerializeToString()
    return data


def verified(graph: bytes, inputs: Floats, expected: Floats) -> onnx.Network:
    """Return the graph as Home Assistant loads it, provided that both engines give the expected outputs."""
    network = onnx.Network(graph)
    for engine in get_args(onnx.Engine.__value__):
        gap = np.abs(network.run({INPUT: inputs}, engine) - expected).max()
        if not gap <= TOLERANCE:
            raise UserError(
                f"An exported network differs from the trained one by {gap:.1e} in {engine}, "
                "so no model was written. Please report this; --effort none needs no network."
            )
    return network
