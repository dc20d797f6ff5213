"""One period of the chain as a linear map on colour orbits: a sweep, or one step of the random scan.

Permuting colours commutes with every step, so each eigenvalue and singular value of the map is one of P's.
"""

import math
from collections import Counter
from functools import cached_property, reduce
from typing import Any

import numpy as np
from flint import fmpz_mat
from scipy import sparse

from exact.errors import TooLarge
from exact.fibres import KIND, ROWS, WIDTH, Layer
from exact.instance import Instance
from exact.orbits import Array
from exact.steps import Gather, Space


def names_for_spectrum(instance: Instance) -> int:
    """So many named colours show every eigenvalue and singular value other than 0.

    Let I be the vertices at one height of the sweep's orientation. They can be updated together, so P factors
    through the functions of the other k − |I| colours, and recolouring turns each of those into a sum of
    functions that need k − |I| names. So P vanishes on each representation of the colour permutations that the
    quotient lacks. The random scan is a sum of such maps with |I| = 1. A last colour needs no name.
    """
    height: dict[int, int] = {}
    for v in instance.order:
        height[v] = 1 + max((height.get(w, 0) for w in instance.graph.adjacency[v]), default=0)
    together = max(Counter(height.values()).values()) if instance.scan == "sweep" else 1
    return min(instance.k - together, instance.q - 1)


class Quotient:
    """The period that leads from `layer` back to it."""

    def __init__(self, space: Space) -> None:
        self.space = space
        self.period = len(space.schedule.updates or (None,))
        self.layer = space.layer(self.period)
        self.gathers = [g for step in range(1, self.period + 1) for g in space.step(self.period + step)]

    def _sparse(self, i: int, weights: Array) -> tuple[Array, Array, Array]:
        """Gather i in compressed rows, with the given pair of weights for each kind of row."""
        gather = self.gathers[i]
        kinds, widths = (np.repeat(gather.segments[:, c], gather.segments[:, ROWS]) for c in (KIND, WIDTH))
        ends = np.cumsum(widths)
        values = np.repeat(weights[kinds, 0], widths)
        values[ends - 1] = weights[kinds, 1]
        return values, gather.sources.astype(np.int32), np.append(0, ends).astype(np.int32)

    def integers(self) -> tuple[fmpz_mat, int]:
        """The map exactly, as a dense matrix over one denominator."""
        product = np.identity(self.layer.rows, object)
        for i, gather in enumerate(self.gathers):
            values, columns, starts = self._sparse(i, np.array(gather.weights, object))
            product = np.add.reduceat(values[:, None] * product[columns], starts[:-1])
        return fmpz_mat(product.tolist()), math.prod(gather.scale for gather in self.gathers)

    @cached_property
    def _floats(self) -> list[Any]:
        def matrix(i: int, gather: Gather) -> Any:
            weights = np.array([(a / gather.scale, b / gather.scale) for a, b in gather.weights])
            return sparse.csr_array(self._sparse(i, weights), shape=(gather.rows, self.gathers[i - 1].rows))

        return [matrix(i, gather) for i, gather in enumerate(self.gathers)]

    def _root(self, layer: Layer) -> Array:
        """√ρ of each row, as a column. Scaling by it makes the Euclidean norm that of L²(ρ)."""
        total = self.space.orbits.colorings
        if total.bit_length() > 900:
            raise TooLarge("the number of colourings is beyond the range of floating point.")
        return np.sqrt([size / total for size in layer.sizes])[layer.kind_of_rows(), None]

    def centered(self, *, whole: bool) -> "CenteredMap":
        """The map in floats, less its part on the constants.

        The whole period has P's eigenvalues. For its singular values a sweep begins after the first update,
        which is an orthogonal projection.
        """
        skip = not whole and self.space.schedule.updates is not None
        source = self.space.layer(1) if skip else self.layer
        return CenteredMap(self.space, self._floats[skip:], self._root(source), self._root(self.layer))


class CenteredMap:
    """Acts on the columns of an array, and books its work."""

    def __init__(self, space: Space, factors: list[Any], source: Array, target: Array) -> None:
        self.budget, self.factors, self.source, self.target = space.budget, factors, source, target
        self._operations = sum(2 * factor.nnz for factor in factors) + 20 * len(source)

    def __call__(self, x: Array, *, transposed: bool = False) -> Array:
        self.budget.spend("finding eigenvalues", 20_000 * len(self.factors) + self._operations * x.shape[1])
        if transposed:
            y = reduce(lambda y, factor: factor.T @ y, self.factors[::-1], x * self.target) / self.source
        else:
            y = reduce(lambda y, factor: factor @ y, self.factors, x / self.source) * self.target
        unit = self.source if transposed else self.target
        return y - unit * (unit * y).sum(axis=0)  # type: ignore[no-any-return]
