"""A checked ONNX graph, and the two engines that run it."""

import logging
import os
from collections.abc import Mapping
from functools import cache, cached_property
from types import ModuleType
from typing import Any, Literal

import numpy as np

from ...arrays import Floats
from ..errors import ModelError, Refusal
from .graph import Graph, Shape, Tensor, read_graph
from .operators import BATCH, CALL_WORK, Operand, Step, plan_step, size

MAX_VALUES = 1_000_000
"""In all tensors together, for one forecast."""

MAX_WORK = 400_000_000
"""Multiplications for one forecast."""

_VALUES_AT_ONCE = 2_000_000
_LOGGER = logging.getLogger(__name__)

type Engine = Literal["numpy", "onnxruntime"]


class Network:
    """Raises ModelError unless every shape in the graph is known to fit, within our limits."""

    def __init__(self, data: bytes) -> None:
        self.data = data
        self._graph = graph = read_graph(data)
        self._steps = _plan(graph)
        self._values = sum(map(size, [*graph.inputs.values(), *(step.shape for step in self._steps)]))
        if self._values > MAX_VALUES:
            raise ModelError(Refusal.OVERSIZED, f"a network holds over {MAX_VALUES:,} values at a time")
        if sum(CALL_WORK + step.work for step in self._steps) > MAX_WORK:
            raise ModelError(Refusal.OVERSIZED, f"a network needs over {MAX_WORK:,} multiplications")

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Network) and other.data == self.data

    def __hash__(self) -> int:
        return hash(self.data)

    def __reduce__(self) -> tuple[type["Network"], tuple[bytes]]:
        """Training passes networks between processes."""
        return Network, (self.data,)

    @property
    def input_shapes(self) -> Mapping[str, Shape]:
        return self._graph.inputs

    @property
    def output_shape(self) -> Shape:
        return self._graph.output_shape

    @property
    def nodes(self) -> int:
        return len(self._steps)

    def run(self, feeds: Mapping[str, Floats], engine: Engine | None = None) -> Floats:
        """Return the output for a batch. By default onnxruntime runs it, where it is installed."""
        if engine == "onnxruntime" and self._session is None:
            raise RuntimeError("onnxruntime is not installed, or does not accept this network")
        run = self._run_numpy if engine == "numpy" or self._session is None else self._run_onnxruntime
        inputs = {name: np.ascontiguousarray(feeds[name], np.float32) for name in self._graph.inputs}
        rows, chunk = len(next(iter(inputs.values()))), _VALUES_AT_ONCE // self._values
        output = np.empty((rows, *self.output_shape), np.float32)
        for at in range(0, rows, chunk):
            output[at : at + chunk] = run({name: values[at : at + chunk] for name, values in inputs.items()})
        return output

    def _run_numpy(self, inputs: Mapping[str, Tensor]) -> Tensor:
        tensors = {**self._graph.constants, **inputs}
        with np.errstate(all="ignore"):
            for node, step in zip(self._graph.nodes, self._steps, strict=True):
                tensors[node.outputs[0]] = step.run(*(tensors[name] for name in node.inputs))
        return tensors[self._graph.output]

    def _run_onnxruntime(self, inputs: Mapping[str, Tensor]) -> Tensor:
        output: Tensor = self._session.run(None, inputs)[0]
        return output

    @cached_property
    def _session(self) -> Any:
        if (runtime := _onnxruntime()) is None:
            return None
        options = runtime.SessionOptions()
        # Our networks are too small for thread pools and arenas, and a home may have hundreds of them.
        options.intra_op_num_threads = options.inter_op_num_threads = 1
        options.enable_cpu_mem_arena = False
        options.graph_optimization_level = runtime.GraphOptimizationLevel.ORT_DISABLE_ALL
        options.log_severity_level = 4
        try:
            return runtime.InferenceSession(
                self.data, options, providers=["CPUExecutionProvider"], enable_fallback=False
            )
        except Exception:  # its errors share no base class
            _LOGGER.debug("onnxruntime does not accept a network, so numpy runs it", exc_info=True)
            return None


@cache
def _onnxruntime() -> ModuleType | None:
    # Its official builds report to Microsoft unless this is set before they load.
    os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")
    try:
        import onnxruntime
    except ImportError:
        return None
    module: ModuleType = onnxruntime
    return module


def _plan(graph: Graph) -> list[Step]:
    """Work out the shape of every tensor, before any is allocated."""
    known: dict[str, Operand] = {name: (BATCH, *shape) for name, shape in graph.inputs.items()}
    known |= {name: one.shape if one.dtype.kind == "f" else one for name, one in graph.constants.items()}
    steps, made = [], {}
    for node in graph.nodes:
        if not known.keys() >= set(node.inputs):
            raise ModelError(Refusal.DAMAGED, f"a {node.operator!r} node reads a tensor that nothing makes")
        step = plan_step(node.operator, [known[name] for name in node.inputs], node.attributes)
        if len(node.outputs) != 1 or not node.outputs[0] or node.outputs[0] in known:
            raise ModelError(Refusal.UNSUPPORTED, f"a {node.operator} node must make one new tensor")
        known[node.outputs[0]] = made[node.outputs[0]] = step.shape
        steps.append(step)
    if made.get(graph.output) != (BATCH, *graph.output_shape):
        raise ModelError(Refusal.DAMAGED, "a graph's output does not have the shape that it states")
    return steps
