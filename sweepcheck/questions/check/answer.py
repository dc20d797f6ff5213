"""Checking Theorem 8.1 on a chain."""

from sweepcheck.chains import inputs
from sweepcheck.chains.chain import Chain, instance_of
from symbolic.bounds import theorem
from symbolic.bounds.theorem import Check


def check(
    chain: Chain,
    eps: inputs.Rational | None = None,
    degree_bound: int | None = None,
    start: inputs.Start = "worst",
    *,
    exact_only: bool = False,
) -> Check:
    """Whether the theorem's bound holds on this chain for ε, or for every ε in (0, 1) if none is given.

    `degree_bound` is the theorem's d, taken literally; by default it is the maximum degree. Where exact TV is
    out of reach Dobrushin's bound on the graph settles the question, unless `exact_only` is set.
    """
    instance = instance_of(chain, "checking Theorem 8.1")
    d = (
        instance.graph.max_degree
        if degree_bound is None
        else inputs.integer(degree_bound, "the degree bound")
    )
    epsilon = None if eps is None else inputs.epsilon(eps)
    return theorem.check(instance, epsilon, d, *chain.resolve_start(start), chain.limits, exact_only)
