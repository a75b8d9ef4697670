"""The causal diagram, against partial correlations of linear models and against the simulator."""

from itertools import combinations

import numpy as np
import pytest
from nudgelab import sim
from nudgelab.sim.diagram import ARROWS, KICKS, Diagram

NODES = sorted({node for arrow in ARROWS for node in arrow})
MEASURED = [node for node in NODES if node not in KICKS]
CUTS = [{}, {"who": "coin"}, {"cancel": 0}, {"noise": 0}, {"who": "coin", "noise": 0}]


def covariance(arrows):
    """Of a linear model with these arrows, random weights and independent errors."""
    weights, random = np.zeros((len(NODES), len(NODES))), np.random.default_rng(1)
    for cause, effect in arrows:
        weights[NODES.index(effect), NODES.index(cause)] = random.uniform(0.5, 1.5)
    mixing = np.linalg.inv(np.eye(len(NODES)) - weights)
    return mixing @ mixing.T


def associated(matrix, one, other, given):
    places = [NODES.index(name) for name in (one, other, *given)]
    return abs(np.linalg.inv(matrix[np.ix_(places, places)])[0, 1]) > 1e-9


def questions(nodes):
    """Every pair, with every choice of the rest to hold fixed."""
    for one, other in combinations(nodes, 2):
        rest = [node for node in nodes if node not in (one, other)]
        for size in range(len(rest) + 1):
            for given in combinations(rest, size):
                yield one, other, given


@pytest.mark.parametrize("settings", CUTS, ids=str)
def test_a_path_is_open_exactly_where_a_partial_correlation_is_not_zero(settings):
    graph = Diagram.of(sim.LogSetup(**settings))
    matrix = covariance(graph.arrows)
    for one, other, given in questions(MEASURED):
        assert bool(graph.open_paths(given, one, other)) == associated(matrix, one, other, given)


@pytest.mark.parametrize(
    "settings",
    [{}, {"who": "coin", "noise": 0.5}, {"noise": 0}, {"cancel": -0.5, "watched": 16, "walls": False}],
    ids=str,
)
def test_every_independence_that_it_implies_holds_in_a_long_log(settings):
    log = sim.make_log(episodes=100_000, **settings)
    graph, tested = Diagram.of(log.setup), 0
    matrix = np.cov([getattr(log, name) for name in MEASURED])
    for one, other, given in questions(MEASURED):
        if graph.open_paths(given, one, other):
            continue
        pair, held = [MEASURED.index(one), MEASURED.index(other)], [MEASURED.index(name) for name in given]
        across = matrix[np.ix_(pair, held)]
        left = matrix[np.ix_(pair, pair)] - across @ np.linalg.pinv(matrix[np.ix_(held, held)], 1e-10) @ across.T
        if left.diagonal().min() > 1e-9:  # Otherwise what is held fixes one of the two.
            assert abs(left[0, 1]) / np.sqrt(left.diagonal().prod()) * np.sqrt(100_000) < 4.5, (one, other, given)
            tested += 1
    assert tested > 10


@pytest.mark.parametrize("settings", [*CUTS, {"cancel": -0.5, "gust": 0.5, "friction": 0.7}], ids=str)
def test_the_diagram_tells_which_adjustments_find_the_simulators_effect(settings):
    results = sim.adjustments(**{"noise": 0.2, "episodes": 20_000, "walls": False} | settings)
    graph = Diagram.of(results.setup)
    for given, estimate in results.estimates.items():
        assert graph.loses_positivity(given) == (estimate.slope is None), given
        if estimate.slope is not None:
            finds_it = abs(estimate.slope - results.true_effect) < 4 * estimate.robust_error
            assert finds_it == (not graph.back_doors(given) and not graph.blocks_effect(given)), given
