"""The mixing time of a chain with few states and very many steps, by squaring P in ball arithmetic.

The cost grows with the logarithm of the answer. A comparison with ε counts only where the balls decide it.
"""

from contextlib import suppress
from dataclasses import replace

from flint import arb, arb_mat, ctx

from exact.analyses.matrix import transition_matrix
from exact.analyses.mixing import MixingTime
from exact.analyses.stationarity import unbalanced
from exact.budget import Budget
from exact.errors import TooLarge
from exact.rationals import to_fmpq
from exact.spaces.space import total_weight

_TASK, _TITLE = "squaring P", "powers of P"
_MOST_VERTICES, _COUNTING_SHARE = 20, 300


def by_powers(result: MixingTime, budget: Budget) -> MixingTime:
    """A bracket, narrowed if P is small enough. TV must never rise, so every step has to keep ρ."""
    with suppress(TooLarge):
        if result.status == "bracket" and result.instance.k <= _MOST_VERTICES:
            return _narrowed(result, budget)
    return result


def _narrowed(result: MixingTime, budget: Budget) -> MixingTime:
    instance, eps, stride = result.instance, result.eps, result.instance.schedule.stride
    with budget.at_most(_COUNTING_SHARE):
        size = total_weight(instance.weights.counted, budget)
    # A weight enters P as often as a vertex has edges, and a squaring loses about one bit.
    weights = [w for table in instance.weights.edge_tables for row in table for pair in row for w in pair]
    bits = (
        256
        + (eps.denominator // eps.numerator).bit_length()
        + max(weights, default=0).bit_length() * instance.k
    )
    product = size**2 * (size + 30) * (30 + bits // 8 + bits**2 // 10_000)
    budget.require(_TASK, memory=size**2 * bits * (60 + bits // 8), operations=20 * product)
    if unbalanced(instance, budget):
        return result
    states = transition_matrix(instance, instance.period, budget).states
    masses, starts = [*map(instance.weights.of, states)], states if result.worst else [result.start]

    def matrix(steps: int) -> arb_mat:
        return arb_mat([[*map(to_fmpq, row)] for row in transition_matrix(instance, steps, budget).rows])

    def is_far(laws: arb_mat, steps: int) -> bool:
        """Takes what the laws after so many steps prove into the result."""
        nonlocal result
        budget.spend(_TASK, product + 2000 * size**2)
        distances = [sum(abs(p - r) for p, r in zip(law, rho, strict=True)) for law in laws.tolist()]
        far = next((x for x, twice in zip(starts, distances, strict=True) if twice > level), None)
        if far is not None and steps + stride > (result.lower or 0):
            result = replace(result, start=far).at_least(steps + stride, "powers", _TITLE)
        elif all(twice <= level for twice in distances):
            result = result.at_most(steps, "powers", _TITLE)
        return far is not None

    with ctx.workprec(bits), suppress(TooLarge):
        total, level = sum(masses), arb(to_fmpq(2 * eps))
        rho, powers = [arb(to_fmpq(mass / total)) for mass in masses], [matrix(instance.period)]
        laws, steps = arb_mat([[int(x == y) for y in states] for x in starts]), 0
        while len(powers) < bits and is_far(laws * powers[-1], instance.period << len(powers) - 1):
            powers.append(powers[-1] * powers[-1])
        for i in reversed(range(len(powers) - 1)):
            if is_far(later := laws * powers[i], steps + (instance.period << i)):
                laws, steps = later, steps + (instance.period << i)
        for more in range(stride, instance.period, stride):
            if not is_far(laws * matrix(more), steps + more):
                break
    return result
