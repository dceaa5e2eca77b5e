import itertools
import os
import pickle
import subprocess
import sys

import numpy as np
import pytest
from onnx import TensorProto, helper, numpy_helper

from hearthwise.core.forecast.errors import ModelError, Refusal
from hearthwise.core.forecast.network_inputs import INPUT
from hearthwise.core.forecast.onnx import Network
from tests.core.graphs import graph, layered, mutate

CELLS = ["Relu", "Tanh", "RNN", "LSTM", "GRU"]
ROUNDS = int(os.environ.get("FUZZ_ROUNDS", "1000"))


def refusal(model):
    with pytest.raises(ModelError) as caught:
        Network(model if isinstance(model, bytes) else model.SerializeToString())
    return caught.value.reason


def both_engines_agree(network, rng, batch):
    feeds = {name: rng.normal(size=(batch, *shape)) for name, shape in network.input_shapes.items()}
    ours = network.run(feeds, "numpy")
    assert ours.shape == (batch, *network.output_shape)
    return np.allclose(ours, network.run(feeds, "onnxruntime"), atol=2e-5)


@pytest.mark.parametrize("cell", CELLS)
def test_numpy_computes_what_onnxruntime_does(cell):
    rng = np.random.default_rng(0)
    for _ in range(8):
        steps, width, units, batch = rng.integers(1, 12, 4).tolist()
        assert both_engines_agree(
            Network(layered(cell, rng, steps, width, units).SerializeToString()), rng, batch
        )


def test_a_large_batch_gives_what_single_rows_do():
    rng = np.random.default_rng(1)
    network = Network(layered("GRU", rng, steps=25, width=400).SerializeToString())
    rows = rng.normal(size=(250, 25, 400))
    assert network.run({INPUT: rows}, "numpy")[-1] == pytest.approx(
        network.run({INPUT: rows[-1:]})[0], abs=1e-4
    )


def test_a_network_can_be_sent_to_another_process():
    network = Network(layered("LSTM", np.random.default_rng(0)).SerializeToString())
    network.run({INPUT: np.zeros((1, 5, 4))})
    assert {pickle.loads(pickle.dumps(network))} == {network}


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("sys.modules['onnxruntime'] = None", "True"),
        ("", "'onnxruntime' in sys.modules and os.environ['ORT_DISABLE_TELEMETRY'] == '1'"),
    ],
    ids=["without onnxruntime", "with onnxruntime, whose telemetry is off"],
)
def test_a_network_runs_in_a_fresh_process(before, after):
    script = f"""
import os, sys, numpy
os.environ.pop('ORT_DISABLE_TELEMETRY', None)
sys.modules['onnx'] = sys.modules['google'] = None
{before}
from hearthwise.core.forecast.onnx import Network
assert Network(sys.stdin.buffer.read()).run({{'{INPUT}': numpy.ones((2, 5, 4))}}).shape == (2, 5, 3)
assert {after}
"""
    data = layered("LSTM", np.random.default_rng(0)).SerializeToString()
    subprocess.run([sys.executable, "-c", script], input=data, check=True)


def attribute(name, value):
    return lambda model: model.graph.node[1].attribute.append(helper.make_attribute(name, value))


def constant(name, values):
    def change(model):
        tensor = next(one for one in model.graph.initializer if one.name == name)
        tensor.CopyFrom(numpy_helper.from_array(values, name))

    return change


def external_data(model):
    model.graph.initializer[0].data_location = TensorProto.EXTERNAL
    model.graph.initializer[0].external_data.add(key="location", value="weights.bin")


UNSUPPORTED = {
    "operator": lambda model: setattr(model.graph.node[1], "op_type", "Loop"),
    "domain": lambda model: setattr(model.graph.node[1], "domain", "com.microsoft"),
    "opset": lambda model: setattr(model.opset_import[0], "version", 18),
    "direction": attribute("direction", "reverse"),
    "clip": attribute("clip", 1.0),
    "layout": attribute("layout", 1),
    "subgraph": attribute("body", helper.make_graph([], "body", [], [])),
    "reset before the product": lambda model: setattr(model.graph.node[1].attribute[1], "i", 0),
    "initial state": lambda model: model.graph.node[1].input.extend(["b", "b"]),
    "second output": lambda model: model.graph.node[1].output.append("last"),
    "external data": external_data,
    "function": lambda model: model.functions.add(name="f"),
    "doubles": constant("read", np.ones((3, 3))),
    "weights of another shape": constant("read", np.ones((4, 3), np.float32)),
    "bias of another shape": constant("bias", np.ones(2, np.float32)),
    "squeezing a wide axis": constant("axis", np.array([0])),
    "fixed batch": lambda model: setattr(model.graph.input[0].type.tensor_type.shape.dim[0], "dim_value", 1),
}
DAMAGED = {
    "NaN": constant("bias", np.full(3, np.nan, np.float32)),
    "empty tensor": constant("bias", np.ones(0, np.float32)),
    "short tensor": lambda model: model.graph.initializer[0].dims.append(2),
    "unsorted nodes": lambda model: model.graph.node.reverse(),
    "repeated name": lambda model: model.graph.initializer.append(model.graph.initializer[0]),
    "no input": lambda model: model.graph.input.pop(),
    "two outputs": lambda model: model.graph.output.append(model.graph.output[0]),
    "wrong output shape": lambda model: model.graph.node.pop(),
}


@pytest.mark.parametrize("case", [*UNSUPPORTED, *DAMAGED])
def test_anything_but_what_we_export_is_refused(case):
    model = layered("GRU", np.random.default_rng(0))
    (UNSUPPORTED | DAMAGED)[case](model)
    assert refusal(model) is (Refusal.UNSUPPORTED if case in UNSUPPORTED else Refusal.DAMAGED)


def test_a_second_graph_that_protobuf_would_merge_in_is_refused():
    data = layered("RNN", np.random.default_rng(0)).SerializeToString()
    assert refusal(data + data) is Refusal.DAMAGED


def test_a_graph_whose_cost_is_the_square_of_the_batch_is_refused():
    nodes = [
        helper.make_node("Transpose", [INPUT], ["t"], perm=[1, 0]),
        helper.make_node("Add", [INPUT, "t"], ["out"]),
    ]
    assert refusal(graph(nodes, {}, (1,), (1,))) is Refusal.UNSUPPORTED


def chain(length):
    names = [INPUT, *map(str, range(length - 1)), "out"]
    return graph([helper.make_node("Relu", [a], [b]) for a, b in itertools.pairwise(names)], {}, (1,), (1,))


OVERSIZED = {
    "nodes": lambda rng: chain(1001),
    "fields": lambda rng: chain(3000),
    "axes": lambda rng: graph([helper.make_node("Relu", [INPUT], ["out"])], {}, (1,) * 9, (1,) * 9),
    "input": lambda rng: layered("Relu", rng, steps=2**40),
    "steps": lambda rng: layered("RNN", rng, steps=50_000, width=1, units=1),
    "weights": lambda rng: layered("Relu", rng, steps=1, width=2000, units=2000),
    "broadcast": lambda rng: graph(
        [helper.make_node("Add", [INPUT, "row"], ["out"])], {"row": np.ones(9000)}, (9000, 1), (9000, 9000)
    ),
}


@pytest.mark.parametrize("case", OVERSIZED)
def test_a_graph_past_a_limit_is_refused_before_it_runs(case):
    assert refusal(OVERSIZED[case](np.random.default_rng(0))) is Refusal.OVERSIZED


@pytest.mark.parametrize("cell", CELLS)
def test_a_corrupted_graph_is_refused_or_runs(cell):
    rng = np.random.default_rng(CELLS.index(cell))
    data, accepted = layered(cell, rng, steps=2, width=1, units=1).SerializeToString(), 0
    for _ in range(ROUNDS):
        try:
            network = Network(mutate(data, rng))
        except ModelError:
            continue
        accepted += 1
        feeds = {name: np.ones((2, *shape)) for name, shape in network.input_shapes.items()}
        assert network.run(feeds).shape == network.run(feeds, "numpy").shape == (2, *network.output_shape)
    assert 0 < accepted < ROUNDS


def test_a_rewired_graph_is_refused_or_means_the_same_to_both_engines():
    rng, accepted = np.random.default_rng(0), 0
    for _ in range(ROUNDS):
        model = layered(rng.choice(CELLS), rng, *rng.choice([1, 3], 3).tolist())
        nodes = model.graph.node
        node = nodes[rng.integers(len(nodes))]
        match rng.integers(4):
            case 0:
                node.op_type = rng.choice([*CELLS, "Add", "MatMul", "Squeeze", "Transpose"])
            case 1:
                nodes[rng.choice([0, -1])].attribute[0].ints[:] = rng.permutation(3).tolist()
            case _:
                node.input[rng.integers(len(node.input))] = rng.choice(
                    [name for one in nodes for name in one.input]
                )
        try:
            network = Network(model.SerializeToString())
        except ModelError:
            continue
        accepted += 1
        assert both_engines_agree(network, rng, batch=rng.integers(1, 4))
    assert 0 < accepted < ROUNDS
