"""The two compiled functions: a step of training and a forecast, each for a team of networks at once.

Compiling costs as much as hundreds of steps. So no shape here depends on the length of the history, on the
features or on a network's exact widths: only on the type, the depth and a few block sizes.
"""

from collections.abc import Sequence
from functools import partial
from typing import Any, NamedTuple

import jax
import jax.numpy as jnp
import numpy as np
import optax
from jax import Array

from hearthwise.core.arrays import Floats

from .measures import TAIL
from .network import Network

TEAM = 4
BATCH = 32

_NEURON_BLOCK = 16
_FORECAST_BATCH = 64
_LEARNING_RATE = 0.01
_WEIGHT_DECAY = 1.5
_AVERAGING = 0.95
_OPTIMISER = optax.chain(
    optax.scale_by_adam(), optax.add_decayed_weights(_WEIGHT_DECAY), optax.scale(-_LEARNING_RATE)
)
# Threads gain nothing on matrices this small; whole trials run in parallel instead.
_compile = partial(jax.jit, compiler_options={"xla_cpu_multi_thread_eigen": False})


class Learners(NamedTuple):
    """A team in training. Every array has the team as its first axis."""

    current: Network
    average: Network  # of the recent weights: steadier than the last step's, so this is what we keep
    optimiser: Any


def team_of(networks: Sequence[Network]) -> Network:
    """Stack up to TEAM networks of one type and depth, padded to the same shape."""
    widest = max(max(network.structure.widths) for network in networks)
    widths = [-(-widest // _NEURON_BLOCK) * _NEURON_BLOCK] * len(networks[0].layers)
    members = [networks[index % len(networks)].resized(widths) for index in range(TEAM)]
    team: Network = jax.tree.map(lambda *weights: np.stack(weights), *members)
    return team


def member(team: Network, index: int, widths: Sequence[int]) -> Network:
    padded: Network = jax.tree.map(lambda weights: np.asarray(weights)[index], team)
    return padded.resized(widths)


def learners(team: Network) -> Learners:
    shapes = jax.eval_shape(_OPTIMISER.init, team)
    return Learners(team, team, jax.tree.map(lambda one: np.zeros(one.shape, one.dtype), shapes))


@_compile
def step(state: Learners, columns: Array, inputs: Array, wanted: Array, weights: Array) -> Learners:
    """Learn from one batch. `columns` is (TEAM, width); the others start with (hours, BATCH)."""

    def loss(network: Network, read: Array) -> Array:
        masked = network.with_incoming(network.layers[0].incoming * read[:, None, None])
        value, low, high = jnp.moveaxis(wanted - masked(inputs), -1, 0)
        pinball = jnp.maximum(TAIL * low, (TAIL - 1) * low) + jnp.maximum((1 - TAIL) * high, -TAIL * high)
        return jnp.mean(weights * (value**2 + 2 * pinball))

    gradients = jax.vmap(jax.grad(loss))(state.current, columns)
    updates, optimiser = _OPTIMISER.update(gradients, state.optimiser, state.current)
    current = optax.apply_updates(state.current, updates)
    return Learners(current, optax.incremental_update(current, state.average, 1 - _AVERAGING), optimiser)


@_compile
def _forward(team: Network, inputs: Array) -> Array:
    return jax.vmap(Network.__call__, in_axes=(0, None))(team, inputs)


def team_outputs(team: Network, inputs: Floats) -> Floats:
    """Map (origins, hours, width) to (TEAM, origins, hours, 3)."""
    parts = []
    for first in range(0, len(inputs), _FORECAST_BATCH):
        batch = inputs.take(np.arange(first, first + _FORECAST_BATCH), axis=0, mode="clip")
        parts.append(np.asarray(_forward(team, batch.swapaxes(0, 1))))
    by_hour: Floats = np.concatenate(parts, axis=2)
    return by_hour.swapaxes(1, 2)[:, : len(inputs)]


def outputs(networks: Sequence[Network], inputs: Floats) -> Floats:
    """Map (origins, hours, width) to (networks, origins, hours, 3)."""
    teams = (team_of(networks[first : first + TEAM]) for first in range(0, len(networks), TEAM))
    return np.concatenate([team_outputs(team, inputs) for team in teams])[: len(networks)]
