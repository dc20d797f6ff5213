from collections import Counter
from random import Random

import coupling_oracle as oracle
import pytest
from scipy.stats import binomtest, chisquare

from exact.budget import Budget
from exact.coupling.chain import CoupledChain
from exact.coupling.trace import trace, uniform_coloring
from exact.instance import Instance
from sweepcheck.graphs import as_graph


def instance(graph, q):
    graph = as_graph(graph)
    return Instance(graph, q, tuple(reversed(range(graph.k))))


@pytest.mark.parametrize("q", [3, 5, 30, 10**30])
@pytest.mark.parametrize("seed", range(4))
def test_each_step_follows_from_its_permutation(q, seed):
    case = instance("cycle:5", q)
    run = trace(case, (1, 2, 1, 2, 3), 3, seed, Budget())
    assert [step.vertex for step in run.steps] == [4, 3, 2, 1, 0] * 3
    before = run.start, run.start_prime
    for step in run.steps:
        v, after = step.vertex, (step.x, step.x_prime)
        taken = [{x[w] for w in case.graph.adjacency[v]} for x in before]
        assert len(set(step.permutation)) == len(step.permutation) == (q if q < 25 else 3)
        for x, y, blocked in zip(before, after, taken, strict=True):
            assert y == (*x[:v], next(c for c in step.permutation if c not in blocked), *x[v + 1 :])
        blockers = Counter(Counter([*taken[0], *taken[1]]).values())
        assert (step.b0, step.b1, step.b2) == (q - blockers.total(), blockers[1], blockers[2])
        assert step.success == (step.x[v] == step.x_prime[v])
        assert (step.x == step.x_prime) == (run.met is not None and step.step >= run.met)
        before = after


@pytest.mark.parametrize("tries", [0, 1, 2000])
def test_both_ways_to_draw_from_rho_are_uniform(tries):
    case, random = instance("path:3", 3), Random(1)
    counts = Counter(uniform_coloring(case, random, Budget(), tries) for _ in range(600))
    assert sorted(counts) == oracle.colorings(case.graph, 3)
    assert chisquare(list(counts.values())).pvalue > 0.001


def test_runs_stay_apart_as_often_as_the_exact_chain_says():
    case = instance("path:3", 5)
    apart = next(CoupledChain(case).sweeps((1, 2, 1))).apart
    seen = sum(trace(case, (1, 2, 1), 1, seed, Budget()).met is None for seed in range(2000))
    assert binomtest(seen, 2000, float(apart)).pvalue > 0.001
