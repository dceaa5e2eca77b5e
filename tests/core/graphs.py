"""ONNX graphs and models for tests, built with the onnx package."""

import numpy as np
from onnx import TensorProto, helper, numpy_helper

from hearthwise.core.forecast.model_file import Model, TargetModel
from hearthwise.core.forecast.network_inputs import HOURS, INPUT, NetworkInputs
from hearthwise.core.forecast.onnx import Network
from hearthwise.core.history.series import ENERGY, Kind

GATES = {"RNN": 1, "GRU": 3, "LSTM": 4}


def graph(nodes, constants, input_shape, output_shape):
    """Return a model from INPUT to "out". Both shapes leave out the batch."""
    tensors = [
        numpy_helper.from_array(one.astype(np.float32) if one.dtype.kind == "f" else one, name)
        for name, one in constants.items()
    ]
    source = helper.make_tensor_value_info(INPUT, TensorProto.FLOAT, ["batch", *input_shape])
    result = helper.make_tensor_value_info("out", TensorProto.FLOAT, ["batch", *output_shape])
    body = helper.make_graph(nodes, "test", [source], [result], tensors)
    return helper.make_model(body, opset_imports=[helper.make_opsetid("", 17)], ir_version=8)


def layered(cell, rng, steps=5, width=4, units=3):
    """Return one hidden layer of the type `cell` ("RNN", "LSTM", "GRU", "Relu" or "Tanh") and a read-out."""
    nodes = [helper.make_node("Transpose", [INPUT], ["x"], perm=[1, 0, 2])]
    constants = {"read": rng.normal(size=(units, 3)), "bias": rng.normal(size=3)}
    if cell in GATES:
        rows, extra = GATES[cell] * units, {"linear_before_reset": 1} if cell == "GRU" else {}
        shapes = {"w": (1, rows, width), "r": (1, rows, units), "b": (1, 2 * rows)}
        constants |= {name: rng.normal(0, units**-0.5, shape) for name, shape in shapes.items()}
        constants["axis"] = np.array([1])
        nodes.append(helper.make_node(cell, ["x", "w", "r", "b"], ["y"], hidden_size=units, **extra))
        nodes.append(helper.make_node("Squeeze", ["y", "axis"], ["hidden"]))
    else:
        constants["w"] = rng.normal(size=(width, units))
        nodes += [helper.make_node("MatMul", ["x", "w"], ["y"]), helper.make_node(cell, ["y"], ["hidden"])]
    nodes += [
        helper.make_node("MatMul", ["hidden", "read"], ["product"]),
        helper.make_node("Add", ["bias", "product"], ["sum"]),
        helper.make_node("Transpose", ["sum"], ["out"], perm=[1, 0, 2]),
    ]
    return graph(nodes, constants, (steps, width), (steps, 3))


def energy_model(time_zone, trained_until, features=(), bias=0.0, last_column=0.0):
    """Return a model whose network corrects by `bias`, plus `last_column` times its last input."""
    inputs = NetworkInputs(0.3, features)
    weights = np.zeros((inputs.width, 3))
    weights[-1] = last_column
    nodes = [helper.make_node("MatMul", [INPUT, "w"], ["y"]), helper.make_node("Add", ["y", "b"], ["out"])]
    onnx = graph(nodes, {"w": weights, "b": np.full(3, bias)}, (HOURS, inputs.width), (HOURS, 3))
    target = TargetModel(Kind.ENERGY, trained_until, Network(onnx.SerializeToString()), inputs, "Linear")
    return Model(time_zone, {ENERGY: target}, {"relevance": [1, 2.5]})


def mutate(data, rng):
    """Return the bytes with a few changed, dropped or repeated."""
    data = bytearray(data)
    for _ in range(rng.integers(1, 4)):
        at, length = rng.integers(len(data)), rng.integers(1, 9)
        match rng.integers(6):
            case 0:
                del data[at : at + length]
            case 1:
                data[at:at] = data[at : at + length]
            case 2:
                data[at] = rng.choice([0, 1, 2, 127, 128, 255])
            case _:
                data[at] ^= 1 << rng.integers(8)
    return bytes(data)
