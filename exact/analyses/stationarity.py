"""Whether steps keep ρ, found by pushing ρ through them, and which laws they keep instead."""

from collections.abc import Sequence
from fractions import Fraction

import numpy as np
from flint import fmpq_mat, fmpz_mat

from exact.analyses.classes import Classes
from exact.arithmetic.integers import ExactRun, Integers, dense, push, target_values
from exact.budget import Budget
from exact.graph import Coloring
from exact.instance import Instance
from exact.process.compile import with_names
from exact.process.process import Process
from exact.rationals import fraction
from exact.spaces.layer import Layer, Site
from exact.spaces.step import Step


def moved(process: Process, layer: Layer, steps: Sequence[Step]) -> tuple[int, Fraction] | None:
    """None if the steps, which lead from the layer back to it, keep ρ.

    Otherwise the row whose probability changes most, and its new value, as a share of the total weight.
    """
    space, rho = process.space, target_values(process, layer)
    run, after = ExactRun(process, rho), push(space, steps, rho)
    if run.mass(after, layer) == after.denominator and not run.heavy(after, layer)[2]:
        # A density stays constant under any average, so also check that these steps lose no probability.
        uneven = Integers(
            np.append(np.arange(len(layer), dtype=np.uint64) ** 2 % 65_521, np.uint64(0))[:, None], 1, 16
        )
        pushed = push(space, steps, uneven)
        if run.mass(pushed, layer) == run.mass(uneven, layer) * pushed.denominator:
            return None
    scale = after.denominator // rho.denominator
    changes = [abs(new - old * scale) for new, old in zip(after.numerators(), rho.numerators(), strict=True)]
    rows = np.flatnonzero(np.array(changes, object) == max(changes))
    row = int(rows[np.lexsort(layer.labels(rows).T[::-1])[0]]) if layer.vertices else 0
    return row, fraction(after.numerators([row])[0], after.denominator)


def unbalanced(instance: Instance, budget: Budget) -> list[Site]:
    """The sites whose own step does not keep ρ, under a rule that does not promise to."""
    if instance.rule.reversible:
        return []
    process = with_names(instance, None, budget)
    full = process.origin.vertices
    return [
        site
        for site in instance.sites
        if moved(process, process.layer(full), [process.site_step(full, site, full)])
    ]


def stationary_laws(classes: Classes) -> tuple[dict[Coloring, Fraction], ...]:
    """The law that P keeps on each closed class, under a rule that is not reversible. Every other is a mixture."""
    space, layer, task = classes.space, classes.layer, "finding the stationary laws"
    bits = sum(step.scale.bit_length() for step in classes.steps)
    operations = sum(size**3 * (2 + bits // 8) for size in classes.states)
    space.book(task, operations, len(layer) ** 2 * (200 + bits))
    (matrix, scale), states, laws = dense(space, classes.steps, len(layer)), space.states(layer), []
    for c in np.flatnonzero(classes.found.closed):
        rows = sorted(np.flatnonzero(classes.found.of == c).tolist(), key=states.__getitem__)
        # One of the equations πP = π follows from the others, and gives way to Σπ = 1.
        equations = matrix[np.ix_(rows, rows)] - np.identity(len(rows), object) * scale
        equations[0] = 1
        solved = fmpq_mat(fmpz_mat(equations.tolist())).solve(
            fmpq_mat(len(rows), 1, [1] + [0] * (len(rows) - 1))
        )
        laws.append({states[row]: fraction(p.p, p.q) for row, p in zip(rows, solved.entries(), strict=True)})
    return tuple(laws)
