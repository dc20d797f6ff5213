"""The transition matrix written out over all proper colourings: a view for tiny cases."""

import math
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from fractions import Fraction
from functools import cached_property, partial, reduce
from numbers import Integral
from typing import Any, SupportsInt

import numpy as np
from flint import fmpz_mat
from scipy import sparse

from exact.analyses.products import Dense, M, dense_operations, dense_product, power, sparse_product
from exact.budget import Budget, Limits, rough
from exact.errors import InputError
from exact.fibres import fibre_layers
from exact.graph import Coloring
from exact.instance import Instance
from exact.orbits import Array, Cost, Orbits, Size
from exact.rationals import fraction
from exact.shown import Shown

_WORD = 2**63


@dataclass(frozen=True, eq=False)
class Factor:
    """One step's matrix in compressed sparse rows, as integers over one denominator.

    `numerators` holds 64-bit integers if the denominator is below 2⁶³, and Python integers otherwise.
    """

    indptr: Array
    columns: Array
    numerators: Array
    denominator: int

    @staticmethod
    def from_rows(rows: Sequence[dict[int, Fraction]]) -> "Factor":
        """From each state's law, given as probabilities by the index of the next state."""
        denominator = math.lcm(*{p.denominator for row in rows for p in row.values()})
        numerators = [p.numerator * (denominator // p.denominator) for row in rows for p in row.values()]
        return Factor(
            np.cumsum([0, *map(len, rows)]),
            np.array([column for row in rows for column in row]),
            np.array(numerators, np.int64 if denominator < _WORD else object),
            denominator,
        )

    def sparse(self, values: Array) -> Any:
        size = len(self.indptr) - 1
        return sparse.csr_array((values, self.columns, self.indptr), shape=(size, size))

    def dense(self) -> fmpz_mat:
        size = len(self.indptr) - 1
        entries = np.zeros((size, size), self.numerators.dtype)
        entries[np.repeat(np.arange(size), np.diff(self.indptr)), self.columns] = self.numerators
        return fmpz_mat(entries.tolist())


@dataclass(frozen=True, eq=False)
class TransitionMatrix(Shown):
    """The matrix of `steps` steps from the beginning of a sweep. Rows are the from-state.

    With `vertex` set it is that vertex's single-site factor instead. Entries are worked out when first asked for.
    """

    instance: Instance
    states: tuple[Coloring, ...]
    steps: int
    singles: tuple[Factor, ...] = field(repr=False)
    """The single-site factors, by vertex index."""
    limits: Limits = field(repr=False, default_factory=Limits)
    vertex: Hashable | None = None
    read: Callable[[Any], Coloring] = field(repr=False, default=tuple)
    """Checks a start that a user gives."""

    def __repr__(self) -> str:
        return f"TransitionMatrix(states={len(self.states)}, steps={self.steps}, vertex={self.vertex!r})"

    def factor(self, vertex: Hashable) -> "TransitionMatrix":
        """P_v, for the vertex with that label."""
        if vertex not in self.instance.graph.labels:
            raise InputError(f"{vertex!r} is not a vertex")
        return replace(self, steps=1, vertex=vertex)

    @property
    def factors(self) -> tuple["TransitionMatrix", ...]:
        """The single-site factors in sweep order."""
        return tuple(self.factor(self.instance.graph.labels[v]) for v in self.instance.order)

    def power(self, m: SupportsInt) -> "TransitionMatrix":
        if not isinstance(m, Integral) or int(m) < 0:
            raise InputError(f"the power must be a whole number, at least 0, not {m!r}")
        if self.vertex is None and self.instance.scan == "sweep" and self.steps % self.instance.k:
            raise InputError("a matrix that stops in mid-sweep has no powers that belong to the chain")
        return replace(self, steps=self.steps * int(m))

    @cached_property
    def _cycle(self) -> tuple[Factor, ...]:
        """The factors that repeat."""
        if self.vertex is not None:
            return (self.singles[self.instance.graph.labels.index(self.vertex)],)
        if self.instance.scan == "sweep":
            return tuple(self.singles[v] for v in self.instance.order)
        common, k = math.lcm(*(f.denominator for f in self.singles)), self.instance.k
        total: Any = sum(f.sparse(f.numerators * (common // f.denominator)) for f in self.singles)
        return (Factor(total.indptr, total.indices, total.data, common * k),)

    def _multiply(self, convert: Callable[[Sequence[Factor]], Iterable[M]], times: Callable[[M, M], M]) -> M:
        """Pᵐ times the j steps after it, for n = mk + j > 0. `convert` gives factors the form that `times` takes."""
        m, j = divmod(self.steps, len(self._cycle))
        sweeps = [power(reduce(times, convert(self._cycle)), m, times)] if m else []
        return reduce(times, [*sweeps, *convert(self._cycle[:j])])

    @cached_property
    def _exact(self) -> Dense:
        size, (m, j) = len(self.states), divmod(self.steps, len(self._cycle))
        scales = [f.denominator for f in self._cycle]
        bits = m * (math.prod(scales) - 1).bit_length() + math.prod(scales[:j]).bit_length()
        words, budget = bits // 60 + 1, Budget(self.limits)
        # Each squaring costs about half as much as the next.
        products = (2 if m > 1 else 0) + (m.bit_count() > 1) + (m > 0 and j > 0)
        budget.require(
            f"writing out a {size} × {size} matrix",
            memory=size**2 * (120 + 60 * words),
            operations=size**2 * (700 + 100 * words * math.isqrt(words))
            + products * dense_operations(size, bits),
        )
        if not self.steps:
            return fmpz_mat(np.eye(size, dtype=np.int64).tolist()), 1
        product: Dense = self._multiply(partial(_dense_runs, budget), partial(dense_product, budget))
        return product

    @cached_property
    def rows(self) -> tuple[tuple[Fraction, ...], ...]:
        """The exact entries."""
        numerators, denominator = self._exact
        entries, size = list(map(int, numerators.entries())), len(self.states)
        reduced = {n: fraction(n, denominator) for n in set(entries)}
        return tuple(tuple(map(reduced.__getitem__, entries[i : i + size])) for i in range(0, size**2, size))

    def row(self, start: Any = "first") -> dict[Coloring, Fraction]:
        """μ⁽ⁿ⁾ from that start, by matrix powers."""
        start = self.read(start)
        (numerators, denominator), i = self._exact, self.states.index(start)
        return {y: fraction(numerators[i, j], denominator) for j, y in enumerate(self.states)}

    def to_sympy(self) -> Any:
        """A sympy Matrix of exact rationals."""
        import sympy

        rationals = {p: sympy.Rational(p.numerator, p.denominator) for p in set().union(*self.rows)}
        return sympy.Matrix([[rationals[p] for p in row] for row in self.rows])

    def to_numpy(self, dtype: Any = object) -> Array:
        """An array of exact Fractions, or with `dtype=float` of the nearest floats."""
        return np.array(self.rows, dtype)

    def to_scipy(self) -> Any:
        """A sparse array of floats, so approximate. It reaches further than the exact forms do."""
        if not self.steps:
            return sparse.eye_array(len(self.states), format="csr")

        def floats(factors: Sequence[Factor]) -> Iterator[Any]:
            return (f.sparse((f.numerators / f.denominator).astype(float)) for f in factors)

        return self._multiply(floats, partial(sparse_product, Budget(self.limits)))

    def as_data(self) -> dict[str, Any]:
        return {name: getattr(self, name) for name in ("instance", "steps", "vertex", "states", "rows")}


def _dense_runs(budget: Budget, factors: Sequence[Factor]) -> Iterator[Dense]:
    """No entry of a product exceeds its denominator, so sparse 64-bit products are safe while that fits."""
    runs = list(factors[:1])
    for factor in factors[1:]:
        run = runs[-1]
        if run.denominator * factor.denominator < _WORD:
            both = sparse_product(budget, run.sparse(run.numerators), factor.sparse(factor.numerators))
            runs[-1] = Factor(both.indptr, both.indices, both.data, run.denominator * factor.denominator)
        else:
            runs.append(factor)
    return ((run.dense(), run.denominator) for run in runs)


def plain_states(
    instance: Instance, budget: Budget, bytes_each: int
) -> tuple[Orbits, Array, tuple[Coloring, ...]]:
    """The plain space, its orbits in lexicographic order, and their colourings."""
    graph, q = instance.graph, instance.q

    def cost(size: Size) -> Cost:
        each = bytes_each + 100 + 20 * graph.k
        return Cost(size.orbits * each, size.orbits * each * 5)

    total = Orbits(graph, q, 0, budget).colorings
    memory, operations = cost(Size(total, total))
    budget.require(f"listing all {rough(total)} colourings", memory=memory, operations=operations)
    orbits = Orbits(graph, q, q, budget)
    rows = orbits.rows()
    ascending = np.lexsort(rows.T[::-1])
    return orbits, ascending, tuple(map(tuple, (rows[ascending] + 1).tolist()))


def transition_matrix(instance: Instance, steps: int, budget: Budget) -> TransitionMatrix:
    k = instance.k
    orbits, ascending, states = plain_states(instance, budget, 16 * k * instance.q)
    singles = []
    for layer in fibre_layers(orbits, range(k)):
        fibre = layer.row_of[ascending]
        member = sparse.csr_array((np.ones(len(states), np.int8), fibre, np.arange(len(states) + 1)))
        together, free = member @ member.T, np.bincount(fibre)[fibre]
        scale = math.lcm(*np.unique(free).tolist())
        singles.append(Factor(together.indptr, together.indices, np.repeat(scale // free, free), scale))
    return TransitionMatrix(instance, states, steps, tuple(singles), budget.limits)
