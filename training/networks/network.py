"""Feed-forward, RNN, LSTM and GRU networks that step through the hours of a forecast.

A neuron whose weights are all zero outputs zero and gets no gradient. So padding with zeros masks a narrow
network inside a wide one, and networks of different widths can train in one `vmap`.

Outside compiled code the weights are numpy arrays, since JAX would compile every small operation on them.
Gates are in ONNX's order.
"""

from collections.abc import Sequence
from typing import Any

import equinox as eqx
import jax
import jax.numpy as jnp
import numpy as np
from jax import Array
from jax.nn import relu, sigmoid

from .structure import Cell, Structure

OUTPUTS = 3

type Weights = Any  # a numpy array, or a JAX array while compiling
type _State = tuple[Array, Array]


class Layer(eqx.Module):
    incoming: Weights  # (inputs, gates, neurons)
    recurrent: Weights  # (neurons, gates, neurons); unused in a feed-forward layer
    bias: Weights  # (gates, neurons)
    outgoing: Weights  # (neurons, OUTPUTS): each layer adds to the output, so a new one disturbs nothing

    def __call__(self, cell: Cell, inputs: Array) -> Array:
        """Map (hours, origins, inputs) to (hours, origins, neurons)."""
        gates, neurons = self.bias.shape
        drive = inputs @ self.incoming.reshape(-1, gates * neurons) + self.bias.ravel()
        if cell is Cell.FEED_FORWARD:
            return relu(drive)
        recurrent = self.recurrent.reshape(neurons, -1)

        def step(state: _State, drive: Array) -> tuple[_State, Array]:
            state = _STEPS[cell](drive, state[0] @ recurrent, *state)
            return state, state[0]

        rest = jnp.zeros((inputs.shape[1], neurons))
        return jax.lax.scan(step, (rest, rest), drive)[1]


def _rnn(drive: Array, echo: Array, hidden: Array, memory: Array) -> _State:
    return jnp.tanh(drive + echo), memory


def _lstm(drive: Array, echo: Array, hidden: Array, memory: Array) -> _State:
    admit, emit, keep, news = jnp.split(drive + echo, 4, axis=-1)
    memory = sigmoid(keep) * memory + sigmoid(admit) * jnp.tanh(news)
    return sigmoid(emit) * jnp.tanh(memory), memory


def _gru(drive: Array, echo: Array, hidden: Array, memory: Array) -> _State:
    keep, recall, _ = jnp.split(sigmoid(drive + echo), 3, axis=-1)
    news = jnp.tanh(jnp.split(drive, 3, axis=-1)[2] + recall * jnp.split(echo, 3, axis=-1)[2])
    return keep * hidden + (1 - keep) * news, memory


_STEPS = {Cell.RNN: _rnn, Cell.LSTM: _lstm, Cell.GRU: _gru}


class Network(eqx.Module):
    cell: Cell = eqx.field(static=True)
    layers: tuple[Layer, ...]
    bias: Weights  # (OUTPUTS,)

    def __call__(self, inputs: Array) -> Array:
        """Map (hours, origins, inputs) to (hours, origins, OUTPUTS)."""
        output: Array = self.bias
        for layer in self.layers:
            inputs = layer(self.cell, inputs)
            output = output + inputs @ layer.outgoing
        return output

    @property
    def structure(self) -> Structure:
        return Structure(self.cell, tuple(layer.bias.shape[-1] for layer in self.layers))

    @property
    def inputs(self) -> int:
        return len(self.layers[0].incoming)

    def with_incoming(self, weights: Weights) -> "Network":
        """Return the network with other weights from the inputs."""
        first, *others = self.layers
        return Network(
            self.cell, (Layer(weights, first.recurrent, first.bias, first.outgoing), *others), self.bias
        )

    def scaled(self, factors: Weights) -> "Network":
        """Return the network with each output multiplied by its factor."""
        factors = np.asarray(factors, np.float32)
        layers = tuple(
            Layer(one.incoming, one.recurrent, one.bias, one.outgoing * factors) for one in self.layers
        )
        return Network(self.cell, layers, self.bias * factors)

    def resized(self, widths: Sequence[int]) -> "Network":
        """Return the network with neurons cut off, or with silent ones added."""
        return _overlaid(blank(Structure(self.cell, tuple(widths)), self.inputs), self)


def blank(structure: Structure, inputs: int) -> Network:
    """Return a network whose weights are all zero."""
    gates, layers = structure.cell.gates, []
    for before, width in zip((inputs, *structure.widths), structure.widths, strict=False):
        shapes = (before, gates, width), (width, gates, width), (gates, width), (width, OUTPUTS)
        layers.append(Layer(*(np.zeros(shape, np.float32) for shape in shapes)))
    return Network(structure.cell, tuple(layers), np.zeros(OUTPUTS, np.float32))


def initial(structure: Structure, inputs: int, seed: int, parent: Network | None = None) -> Network:
    """Return a network that outputs zero, or one that outputs what a smaller `parent` does."""
    random = np.random.default_rng(seed)
    network = blank(structure, inputs)
    for layer in network.layers:
        layer.incoming[:] = random.normal(0, 0.7 / np.sqrt(len(layer.incoming)), layer.incoming.shape)
        if structure.cell is not Cell.FEED_FORWARD:
            layer.recurrent[:] = random.normal(0, 0.3 / np.sqrt(len(layer.recurrent)), layer.recurrent.shape)
    if parent is None:
        return network
    for layer, width in zip(network.layers, parent.structure.widths, strict=False):
        layer.incoming[..., :width] = layer.recurrent[..., :width] = 0  # old neurons ignore new ones at first
    return _overlaid(network, parent)


def averaged(networks: Sequence[Network]) -> Network:
    """Return one wide network that outputs the mean of several, which have the same type and depth."""
    first = networks[0]
    widths = np.array([network.structure.widths for network in networks])
    whole = blank(Structure(first.cell, tuple(widths.sum(axis=0).tolist())), first.inputs)
    for network, stops in zip(networks, widths.cumsum(axis=0), strict=True):
        before = slice(None)
        for layer, part, stop in zip(whole.layers, network.layers, stops, strict=True):
            own = slice(stop - len(part.outgoing), stop)
            layer.incoming[before, :, own] = part.incoming
            layer.recurrent[own, :, own] = part.recurrent
            layer.bias[:, own] = part.bias
            layer.outgoing[own] = part.outgoing / len(networks)
            before = own
        whole.bias[:] += network.bias / len(networks)
    return whole


def _overlaid(network: Network, source: Network) -> Network:
    """Copy into `network` the weights that it has in common with `source`."""
    for new, old in zip(jax.tree.leaves(network.layers), jax.tree.leaves(source.layers), strict=False):
        common = tuple(map(slice, np.minimum(new.shape, old.shape)))
        new[common] = old[common]
    network.bias[:] = source.bias
    return network
