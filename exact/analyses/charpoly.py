"""The characteristic polynomial of P, factored over the rationals, from a quotient whose size does not grow with q.

The quotient shows every irreducible factor, but not how often it divides. That follows from the traces of P's
powers, since Pᵐ(x, x) depends only on the orbit of x.
"""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from fractions import Fraction
from itertools import count

from flint import acb, acb_mat, ctx, fmpq, fmpq_mat, fmpz_mat, fmpz_poly

from exact.analyses.quotient import kept_in_cycle, quotient
from exact.arithmetic.integers import dense
from exact.budget import Budget
from exact.instance import Instance
from exact.models.first_state import by_first_appearance
from exact.rationals import fraction, to_fmpq
from exact.spaces.layer import Layer
from exact.spaces.palette import Palette, naming
from exact.spaces.space import Space, total_weight

_TASK = "the exact characteristic polynomial"


@dataclass(frozen=True)
class Factor:
    """A monic irreducible polynomial, highest coefficient first, and its power."""

    coefficients: tuple[Fraction, ...]
    multiplicity: int

    def roots(self, budget: Budget) -> list[acb]:
        """Disjoint enclosures, each good to 64 bits, and on the real axis if its root is.

        They are eigenvalues of the companion matrix: flint's root finder stalls on roots of very unlike sizes.
        """
        degree, precision = len(self.coefficients) - 1, 128
        shift = [[int(i == j) for j in range(degree)] for i in range(degree - 1)]
        companion = fmpq_mat([[-to_fmpq(c) for c in self.coefficients[1:]], *shift])
        while True:
            budget.spend(_TASK, 10 * degree**3 * (precision + 1000) * (1 + precision // 2000))
            with ctx.workprec(precision), suppress(ValueError):
                roots = acb_mat(companion).eig()
                mirrored = [[root.conjugate().overlaps(other) for other in roots] for root in roots]
                if all(r.rel_accuracy_bits() >= 64 for r in roots) and all(sum(m) == 1 for m in mirrored):
                    return [acb(root.real) if mirrored[i][i] else root for i, root in enumerate(roots)]
            precision *= 2


def characteristic_polynomial(instance: Instance, budget: Budget) -> tuple[Factor, ...]:
    """The factors of det(x − P)."""
    # With a name for each vertex of the layer, every row has a renaming that stands for itself alone.
    for names in range(kept_in_cycle(instance, budget), instance.k + 1):
        process = quotient(instance, names, budget)
        if (kept := process.cycle_moves()[0])[0].bit_count() <= names:
            break
    budget.require(_TASK, operations=process.space.size(process.shape(kept)).rows ** 4 // 40)
    layer, steps = process.cycle()
    n, bits = len(layer), sum(step.scale.bit_length() for step in steps)
    budget.spend(_TASK, n**4 * bits // 40 + n * (n * bits) ** 2 // 2000)
    entries, scale = dense(process.space, steps, n)
    matrix = fmpz_mat(entries.tolist())
    factors = [f for f, _ in matrix.charpoly().factor()[1] if f[0]]
    powers = _multiplicities(factors, _traces(process.space, layer, matrix))
    zeros = total_weight(instance.weights.counted, budget) - sum(
        f.degree() * m for f, m in zip(factors, powers, strict=True)
    )
    found = [
        Factor(tuple(fraction(c, scale**i) for i, c in enumerate(reversed(f.coeffs()))), m)
        for f, m in zip([fmpz_poly([0, 1]), *factors], [zeros, *powers], strict=True)
        if m
    ]
    return tuple(sorted(found, key=lambda f: (len(f.coefficients), -abs(f.coefficients[-1]), f.coefficients)))


def _traces(space: Space, layer: Layer, matrix: fmpz_mat) -> Iterator[int]:
    """The traces of the powers 1, 2, … of what `matrix` is a quotient of."""
    renamings = dict.fromkeys(range(len(layer)), 1)
    if space.palette.pools:
        # Take one row of each orbit under all renamings: the one that uses the first names, in order.
        nameless, renamings = Palette(space.weights, naming(space.weights), space.graph.k), {}
        for row, x in enumerate(space.states(layer)):
            if x == by_first_appearance(space.weights, x):
                renamings[row] = nameless.orbit_size(nameless.canonical(nameless.labels(x)))
    rows = fmpz_mat([[int(row == column) for column in range(matrix.ncols())] for row in renamings])
    while True:
        rows *= matrix
        yield sum(times * int(rows[i, row]) for i, (row, times) in enumerate(renamings.items()))


def _power_sums(f: fmpz_poly) -> Iterator[int]:
    """Σ λᵐ over the roots of a monic polynomial, for m = 1, 2, …, by Newton's identities."""
    a, sums = [int(c) for c in reversed(f.coeffs())][1:], list[int]()
    for m in count(1):
        own = m * a[m - 1] if m <= len(a) else 0
        sums.append(-own - sum(c * s for c, s in zip(a, reversed(sums), strict=False)))
        yield sums[-1]


def _multiplicities(factors: list[fmpz_poly], traces: Iterator[int]) -> list[int]:
    """Each trace is one linear equation. The roots are distinct and not 0, so enough of them decide."""
    equations, size = [], len(factors)
    sums = [_power_sums(f) for f in factors]
    while True:
        equations.append([*map(next, sums), next(traces)])
        if len(equations) >= size:
            solved, rank = fmpq_mat(equations).rref()
            if rank == size:
                return [int(fmpq(solved[i, size]).p) for i in range(size)]
