"""The transition matrix written out over all states: a view for tiny cases."""

import math
from collections.abc import Callable, Hashable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from fractions import Fraction
from functools import cached_property, partial, reduce
from numbers import Integral
from typing import Any, SupportsInt

import numpy as np
from flint import fmpz_mat

from exact.analyses.products import Dense, M, dense_operations, dense_product, power, sparse_product
from exact.arithmetic.integers import dense
from exact.budget import Budget, Limits, rough
from exact.errors import InputError, TooLarge
from exact.graph import Coloring
from exact.instance import Instance, Shortcuts
from exact.machine import Array
from exact.process.compile import with_names
from exact.rationals import FLOAT_BITS, fraction
from exact.shown import Shown
from exact.spaces.layer import Site
from exact.spaces.space import total_weight
from exact.spaces.step import Step


class States:
    """All states in lexicographic order, and the steps on them with no shortcut."""

    def __init__(self, instance: Instance, budget: Budget) -> None:
        count, each = total_weight(instance.weights.counted, budget), 100 + 20 * instance.k
        each += 8 * instance.sweep * instance.q ** min(instance.widest, 20)
        budget.require(f"listing all {rough(count)} states", memory=count * each, operations=count * each * 5)
        self.process = with_names(instance.but(allowed=Shortcuts(orbits=False, dropping=False)), None, budget)
        self.space, self._full = self.process.space, self.process.origin.vertices
        self._layer = self.process.layer(self._full)
        self._rows = np.lexsort(self._layer.labels().T[::-1])
        listed = self.space.states(self._layer, self._rows)
        order = sorted(
            range(count), key=listed.__getitem__
        )  # Labels ascend as values do only within a group.
        self.states, self._rows = tuple(map(listed.__getitem__, order)), self._rows[order]

    def steps(self, count: int, site: Site | None) -> list[Step]:
        """Those of the scan, or that of one site."""
        if site:
            return [self.process.site_step(self._full, site, self._full)]
        return self.process.between(self.process.origin, count)[1]

    @cached_property
    def _masses(self) -> Array | None:
        """What turns a step on densities into one on probabilities, where that is needed."""
        if self.space.weights.uniform or not self.process.rule.reversible:
            return None
        kinds, masses, _ = self.space.census(self._layer)
        return np.array(masses, object)[kinds[self._rows]]

    def exact(self, steps: Sequence[Step]) -> Dense:
        entries, denominator = dense(self.space, steps, len(self.states))
        entries = entries[np.ix_(self._rows, self._rows)].T
        if self._masses is not None:
            entries = entries * self._masses // self._masses[:, None]
        return fmpz_mat(entries.tolist()), denominator

    def floats(self, steps: Sequence[Step]) -> Any:
        from scipy import sparse

        product = reduce(
            partial(sparse_product, self.space.budget), (step.to_scipy().T.tocsr() for step in steps)
        )
        product = product[self._rows][:, self._rows]
        if self._masses is None:
            return product
        if self.space.total.bit_length() > FLOAT_BITS:
            raise TooLarge("the weights are beyond the range of floating point.")
        masses = self._masses.astype(float)
        return (sparse.diags_array(1 / masses) @ product @ sparse.diags_array(masses)).tocsr()


@dataclass(frozen=True, eq=False)
class TransitionMatrix(Shown):
    """The matrix of `steps` steps from the beginning of the scan. Rows are the from-state.

    With `vertex` set it is the step at that vertex or block instead, and with `parts` it is their product. Entries
    are worked out when first asked for.
    """

    instance: Instance
    states: tuple[Coloring, ...]
    steps: int
    _plain: States = field(repr=False)
    limits: Limits = field(repr=False, default_factory=Limits)
    vertex: Hashable | None = None
    read: Callable[[Any], Coloring] = field(repr=False, default=tuple)
    """Checks a start that a user gives."""
    parts: tuple[tuple["TransitionMatrix", int], ...] = field(repr=False, default=())
    """Each with its power."""

    def __repr__(self) -> str:
        return f"TransitionMatrix(states={len(self.states)}, steps={self.steps}, vertex={self.vertex!r})"

    @cached_property
    def _sites(self) -> dict[Hashable, Site]:
        return {self.instance.name_of(site): site for site in self.instance.sites}

    def factor(self, vertex: Hashable) -> "TransitionMatrix":
        """P_v, for the vertex with that label, or for the block with that tuple of labels."""
        if not isinstance(vertex, Hashable) or vertex not in self._sites:
            raise InputError(
                f"{vertex!r} is not {'one of the blocks' if self.instance.blocks else 'a vertex'}"
            )
        return replace(self, steps=1, vertex=vertex, parts=())

    @property
    def factors(self) -> tuple["TransitionMatrix", ...]:
        """The steps of the sites, in sweep order."""
        return tuple(self.factor(self.instance.name_of(site)) for site in self.instance.sites)

    def power(self, m: SupportsInt) -> "TransitionMatrix":
        if not isinstance(m, Integral) or int(m) < 0:
            raise InputError(f"the power must be a whole number, at least 0, not {m!r}")
        if self.parts:
            return replace(self, steps=self.steps * int(m), parts=((self, int(m)),))
        if self.vertex is None and self.steps % self.instance.period:
            raise InputError("a matrix that stops in mid-sweep has no powers that belong to the chain")
        return replace(self, steps=self.steps * int(m))

    def __matmul__(self, other: Any) -> Any:
        """With another matrix on the same states, or with a function given as a dict by state or as a list."""
        if not isinstance(other, TransitionMatrix):
            return self._times(other, self.to_numpy())
        if other.states != self.states:
            raise InputError("matrices can be multiplied only if they have the same states")
        return replace(self, steps=self.steps + other.steps, vertex=None, parts=((self, 1), (other, 1)))

    __array_ufunc__ = None  # So that numpy leaves `array @ P` to the next method.

    def __rmatmul__(self, law: Any) -> Any:
        """The law after these steps, from one given as a dict by state or as a list."""
        return self._times(law, self.to_numpy().T)

    def _times(self, vector: Any, entries: Array) -> Any:
        if isinstance(vector, Mapping):
            if stray := vector.keys() - set(self.states):
                raise InputError(f"{stray.pop()!r} is not a state")
            return dict(
                zip(self.states, self._times([vector.get(x, 0) for x in self.states], entries), strict=True)
            )
        if np.shape(vector) != (len(self.states),):
            raise InputError(f"a vector needs one entry for each of the {len(self.states)} states")
        return (entries @ np.array(vector, object)).tolist()

    def _multiply(
        self,
        own: Callable[[Sequence[Step]], M],
        part: Callable[["TransitionMatrix"], M],
        times: Callable[[M, M], M],
    ) -> M:
        """Pᵐ times the j steps after it, where there are m periods and j steps, at least one in all."""
        if self.parts:
            return reduce(times, (power(part(matrix), m, times) for matrix, m in self.parts))
        site = None if self.vertex is None else self._sites[self.vertex]
        m, j = divmod(self.steps, period := 1 if site else self.instance.period)
        periods = [power(own(self._plain.steps(period, site)), m, times)] if m else []
        return reduce(times, periods + ([own(self._plain.steps(j, None))] if j else []))

    @cached_property
    def _exact(self) -> Dense:
        size, budget = len(self.states), Budget(self.limits)
        self._plain.space.budget, task = budget, f"writing out a {size} × {size} matrix"
        budget.require(task, memory=180 * size**2, operations=800 * size**2)
        bits = self._bits
        words = bits // 60 + 1
        # Each squaring costs about half as much as the next.
        products = 0 if self.steps <= self.instance.period else 3
        operations = size**2 * (700 + 100 * words * math.isqrt(words)) + products * dense_operations(
            size, bits
        )
        budget.require(task, memory=size**2 * (120 + 60 * words), operations=operations)
        if not self.steps:
            return fmpz_mat(np.eye(size, dtype=np.int64).tolist()), 1
        product: Dense = self._multiply(
            self._plain.exact, lambda part: part._exact, partial(dense_product, budget)
        )
        return product

    @property
    def _bits(self) -> int:
        """About the length of the denominator."""
        if self.parts:
            return sum(matrix._bits * m for matrix, m in self.parts)
        site = None if self.vertex is None else self._sites[self.vertex]
        period = 1 if site else self.instance.period
        return (
            (math.prod(step.scale for step in self._plain.steps(period, site)) - 1).bit_length()
            * self.steps
            // period
        )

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
        from scipy import sparse

        if not self.steps:
            return sparse.eye_array(len(self.states), format="csr")
        budget = self._plain.space.budget = Budget(self.limits)
        return self._multiply(self._plain.floats, TransitionMatrix.to_scipy, partial(sparse_product, budget))

    def as_data(self) -> dict[str, Any]:
        return {name: getattr(self, name) for name in ("instance", "steps", "vertex", "states", "rows")}


def transition_matrix(instance: Instance, steps: int, budget: Budget) -> TransitionMatrix:
    plain = States(instance, budget)
    return TransitionMatrix(instance, plain.states, steps, plain, budget.limits)
