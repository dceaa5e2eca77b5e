"""The four network types: export, masking, growth and averaging."""

import jax
import numpy as np
import onnx
import pytest

from hearthwise.core.forecast.network_inputs import HOURS
from hearthwise.training.errors import UserError
from hearthwise.training.learning.selection import has_stalled
from hearthwise.training.networks.export import to_onnx, verified
from hearthwise.training.networks.network import averaged, initial
from hearthwise.training.networks.structure import Cell, Structure

INPUTS = np.random.default_rng(0).normal(size=(3, HOURS, 7)).astype(np.float32)
compiled = jax.jit(lambda network: network(INPUTS.swapaxes(0, 1)).swapaxes(0, 1))


def random_network(cell, widths, seed=0):
    random = np.random.default_rng(seed)
    network = initial(Structure(cell, widths), INPUTS.shape[-1], seed)
    return jax.tree.map(lambda weights: random.normal(0, 0.4, weights.shape).astype(np.float32), network)


def run(network):
    """Every network is padded to one shape, so each type compiles once."""
    return np.asarray(compiled(network.resized((12, 12))))


@pytest.mark.parametrize("cell", Cell)
def test_both_engines_compute_from_the_narrow_graph_what_jax_does_from_the_padded_network(cell):
    network = random_network(cell, (5, 3))
    graph = to_onnx([network])
    onnx.checker.check_model(onnx.load_from_string(graph), full_check=True)
    assert verified(graph, INPUTS, run(network)).output_shape == (HOURS, 3)


def test_an_export_that_differs_is_refused():
    network = random_network(Cell.RNN, (4,))
    with pytest.raises(UserError, match="differs from the trained one"):
        verified(to_onnx([network]), INPUTS, run(network) + 2e-4)


@pytest.mark.parametrize("cell", Cell)
def test_a_grown_network_starts_where_its_parent_stopped(cell):
    parent = random_network(cell, (4,))
    child = initial(Structure(cell, (6, 2)), INPUTS.shape[-1], seed=1, parent=parent)
    assert child.layers[1].incoming.any()
    np.testing.assert_allclose(run(child), run(parent), atol=1e-5)


@pytest.mark.parametrize("cell", Cell)
def test_one_wide_network_gives_the_mean_of_several(cell):
    networks = [random_network(cell, widths, seed) for seed, widths in enumerate([(4, 2), (3, 5), (1, 1)])]
    np.testing.assert_allclose(run(averaged(networks)), np.mean(list(map(run, networks)), axis=0), atol=1e-5)


@pytest.mark.parametrize(
    ("errors", "stalled"),
    [
        ([1, 2, 3, 4, 5, 6, 7], False),
        ([1, 2, 3, 4, 5, 6, 7, 8], True),
        ([1, 2, 3, 4, 5, 2.5, 7, 8], False),
        ([9, 3, 2, 1, 3, 3, 3, 3, 3], True),
        ([9, 8, 7, 6, 5, 4, 3, 2, 1], False),
    ],
)
def test_growth_stops_after_five_candidates_miss_the_best_three(errors, stalled):
    assert has_stalled(errors) == stalled
