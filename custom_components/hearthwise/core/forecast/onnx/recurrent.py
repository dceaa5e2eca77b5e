"""ONNX's recurrent layers, forward in time from a zero state.

Each takes `x` (steps, batch, width), and the weights `w` (1, gates × units, width), `r` (1, gates × units,
units) and `b` (1, 2 × gates × units). Each returns the state after every step: (steps, 1, batch, units).
"""

import numpy as np

from .graph import Tensor


def rnn(x: Tensor, w: Tensor, r: Tensor, b: Tensor) -> Tensor:
    state, states = _zeros(x, r)
    for step, drive in enumerate(dense(x, w[0].T) + b.reshape(2, -1).sum(axis=0)):
        states[step] = state = np.tanh(drive + state @ r[0].T)
    return states


def lstm(x: Tensor, w: Tensor, r: Tensor, b: Tensor) -> Tensor:
    state, states = _zeros(x, r)
    cell, units = state, state.shape[1]
    # As sigmoid(x) = (1 + tanh(x / 2)) / 2, one tanh serves all four gates.
    halve = np.repeat(np.array([0.5, 0.5, 0.5, 1], x.dtype), units)
    recurrent, lift = r[0].T * halve, 1 - halve
    for step, drive in enumerate((dense(x, w[0].T) + b.reshape(2, -1).sum(axis=0)) * halve):
        gates = np.tanh(drive + state @ recurrent) * halve + lift
        admit, emit, keep, news = gates.reshape(-1, 4, units).swapaxes(0, 1)
        cell = keep * cell + admit * news
        states[step] = state = emit * np.tanh(cell)
    return states


def gru(x: Tensor, w: Tensor, r: Tensor, b: Tensor) -> Tensor:
    """The variant that ONNX calls `linear_before_reset`."""
    state, states = _zeros(x, r)
    input_bias, state_bias = b.reshape(2, -1)
    units = state.shape[1]
    for step, drive in enumerate(dense(x, w[0].T) + input_bias):
        echo = state @ r[0].T + state_bias
        gates = _sigmoid(drive[:, : 2 * units] + echo[:, : 2 * units])
        keep, reset = gates[:, :units], gates[:, units:]
        fresh = np.tanh(drive[:, 2 * units :] + reset * echo[:, 2 * units :])
        states[step] = state = fresh + keep * (state - fresh)
    return states


def dense(x: Tensor, weights: Tensor) -> Tensor:
    """Return `x @ weights` as one matrix product, where numpy would make one for each leading index."""
    product: Tensor = x.reshape(-1, x.shape[-1]) @ weights
    return product.reshape(*x.shape[:-1], -1)


def _zeros(x: Tensor, r: Tensor) -> tuple[Tensor, Tensor]:
    steps, batch, _ = x.shape
    return np.zeros((batch, r.shape[2]), x.dtype), np.zeros((steps, 1, batch, r.shape[2]), x.dtype)


def _sigmoid(x: Tensor) -> Tensor:
    result: Tensor = 0.5 + 0.5 * np.tanh(0.5 * x)
    return result
