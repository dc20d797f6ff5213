"""Checking Theorem 8.1 on a chain."""

from exact.instance import Instance
from sweepcheck.chains import inputs, parts
from sweepcheck.chains.chain import Chain, instance_of
from symbolic.bounds import theorem
from symbolic.bounds.theorem import Check, Hypothesis


def is_the_theorems(instance: Instance) -> bool:
    """Whether this is the chain that Theorem 8.1 speaks of, at any q."""
    return instance.is_classic and instance.scan == "sweep"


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
    For any other model, rule or scan than the theorem's own, the verdict is `not-applicable`.
    """
    instance = instance_of(chain, "checking Theorem 8.1", any_scan=True, any_chain=True)
    d = (
        instance.graph.max_degree
        if degree_bound is None
        else inputs.integer(degree_bound, "the degree bound")
    )
    epsilon = None if eps is None else inputs.epsilon(eps)
    x, worst = chain.resolve_start(start)
    if is_the_theorems(instance):
        return theorem.check(instance, epsilon, d, x, worst, chain.limits, exact_only)
    other = f"the {instance.scan} scan" if instance.is_classic else parts.departure(instance)
    own = Hypothesis("the chain is the Gibbs sweep on plain colourings", False, other)
    reason = "The theorem is about its own chain, and says nothing of this one."
    return Check(instance, epsilon, d, "worst" if worst else x, (own,), "not-applicable", reason=reason)
