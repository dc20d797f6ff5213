"""One period of the chain as a linear map on orbits, in floats.

Renaming values commutes with every step, so each eigenvalue and singular value of the map is one of P's.
"""

from collections import Counter
from collections.abc import Sequence
from functools import reduce

import numpy as np

from exact.budget import Budget
from exact.errors import TooLarge
from exact.instance import Instance
from exact.machine import Array
from exact.process.compile import with_names
from exact.process.process import Process
from exact.rationals import FLOAT_BITS
from exact.spaces.layer import Layer
from exact.spaces.palette import named_counts
from exact.spaces.step import Step

_TASK = "finding eigenvalues"
_PRODUCTS = 200
"""About how many products Arnoldi's method takes."""


def names_for_spectrum(instance: Instance) -> int:
    """So many named values in each group show every eigenvalue and singular value other than 0.

    A function of j vertices is a sum of functions that need j names. Under a rule that forgets, let I be the vertices
    at one height of the sweep's orientation. They can be updated together, so P factors through the functions of the
    other k − |I| vertices, and vanishes on each representation of the renamings that the quotient lacks. A drawn
    scan is a sum of such maps with |I| = 1.
    """
    height: dict[int, int] = {}
    for v in instance.order if instance.schedule.updates and not instance.blocks else instance.order[:1]:
        height[v] = 1 + max((height.get(w, 0) for w in instance.graph.adjacency[v]), default=0)
    together = max(Counter(height.values()).values()) if instance.rule.forgets else 0
    return min(instance.k - together, max(instance.weights.sizes) - 1)


def quotient(instance: Instance, names: int, budget: Budget) -> Process:
    return with_names(instance, named_counts(instance.weights, [names] * len(instance.weights.sizes)), budget)


def kept_in_cycle(instance: Instance, budget: Budget) -> int:
    """The vertices of the layer that a period leads back to. So many names show every eigenvalue other than 0."""
    return quotient(instance, 0, budget).cycle_moves()[0][0].bit_count()


class CenteredMap:
    """Some steps, less their part on the constants. It acts on the columns of an array, and books its work.

    With `weighted`, the coordinates are those in which the Euclidean norm is that of L²(ρ).
    """

    def __init__(
        self, process: Process, source: Layer, steps: Sequence[Step], target: Layer, weighted: bool
    ) -> None:
        entries, self.space = sum(len(step.sources) for step in steps), process.space
        self.rows, self._operations = len(target), 2 * entries + 20 * len(source)
        self.space.book(_TASK, 20 * entries, 40 * entries + 800 * len(target))
        self.space.budget.require(_TASK, operations=_PRODUCTS * (self._operations + 100 * len(target)))
        self._factors = [step.to_scipy() for step in steps]
        self._source, self._target = (self._scales(process, layer, weighted) for layer in (source, target))

    def _scales(self, process: Process, layer: Layer, weighted: bool) -> tuple[Array, Array]:
        """As columns: what turns values into coordinates, and the unit vector on which probability is conserved."""
        (kinds, masses, total), probabilities = self.space.census(layer), process.factors(layer)
        if probabilities and not weighted:
            return np.ones((len(layer), 1)), np.full((len(layer), 1), len(layer) ** -0.5)
        if total.bit_length() > FLOAT_BITS:
            raise TooLarge("the total weight of the states is beyond the range of floating point.")
        root = np.sqrt([mass / total for mass in masses])[kinds, None]
        return 1 / root if probabilities else root, root

    def __call__(self, x: Array, *, transposed: bool = False) -> Array:
        self.space.budget.spend(_TASK, 20_000 * len(self._factors) + self._operations * x.shape[1])
        (source, source_unit), (target, target_unit) = self._source, self._target
        if transposed:
            y = reduce(lambda y, factor: factor.T @ y, self._factors[::-1], x * target) / source
        else:
            y = reduce(lambda y, factor: factor @ y, self._factors, x / source) * target
        unit = source_unit if transposed else target_unit
        return y - unit * (unit * y).sum(axis=0)  # type: ignore[no-any-return]


def cyclic_map(process: Process) -> CenteredMap:
    """It has P's eigenvalues."""
    layer, steps = process.cycle()
    return CenteredMap(process, layer, steps, layer, weighted=False)


def period_map(process: Process) -> CenteredMap:
    """It has P's singular values. A first step that forgets is an orthogonal projection, so it can be left out."""
    skipped = int(process.instance.shortcuts.dropping and process.scan.updates is not None)
    return CenteredMap(process, *process.between(process.cut_at(skipped), process.scan.period), weighted=True)
