"""The proof's coupling on an instance: what each inequality loses, and one run step by step."""

from dataclasses import dataclass
from typing import Literal

from exact.budget import Budget
from exact.coupling import trace as coupling_trace
from exact.coupling.ladder import Ladder, ladders, theorem_applies
from exact.coupling.trace import Trace
from exact.graph import Coloring
from exact.instance import Instance
from exact.shown import Shown
from sweepcheck.chains import inputs
from sweepcheck.chains.chain import Chain, instance_of


@dataclass(frozen=True)
class Audit(Shown):
    """The ladder after sweeps 1, 2, …, computed on `pair_orbits` orbits of pairs.

    `status` is `fails` if some rung whose hypothesis holds runs downwards. `costliest` is the last row's.
    """

    instance: Instance
    start: Coloring | Literal["worst"]
    status: Literal["exact", "fails"]
    theorem_applies: bool
    costliest: str | None
    pair_orbits: int
    rows: tuple[Ladder, ...]
    trace: Trace | None


def audit(
    chain: Chain, sweeps: int = 5, start: inputs.Start = "first", *, trace: bool = False, seed: int = 0
) -> Audit:
    """Compute TV ≤ P(X ≠ X′) ≤ the union bound ≤ the counting bound ≤ the theorem's bound after each sweep.

    With `start="worst"` each quantity is its own maximum over the starts. `trace` adds one run with that
    `seed`; from the worst start it begins where P(X ≠ X′) is greatest after the last sweep.
    """
    instance, sweeps, seed = _checked(chain, sweeps, seed)
    coloring, worst = chain.resolve_start(start)
    budget = Budget(chain.limits)
    size, rows = ladders(instance, None if worst else coloring, sweeps, budget)
    return Audit(
        instance,
        "worst" if worst else coloring,
        "fails" if any(rung.status == "fails" for row in rows for rung in row.rungs) else "exact",
        theorem_applies(instance),
        rows[-1].costliest,
        size,
        tuple(rows),
        coupling_trace.trace(instance, rows[-1].starts["coupling"], sweeps, seed, budget) if trace else None,
    )


def trace_coupling(chain: Chain, sweeps: int = 5, start: inputs.Start = "first", *, seed: int = 0) -> Trace:
    """One run of the coupling, with X′ drawn exactly from ρ. It reaches far larger graphs than `audit`."""
    instance, sweeps, seed = _checked(chain, sweeps, seed)
    coloring, worst = chain.resolve_start(start)
    if worst:
        coloring = audit(chain, sweeps, start).rows[-1].starts["coupling"]
    return coupling_trace.trace(instance, coloring, sweeps, seed, Budget(chain.limits))


def _checked(chain: Chain, sweeps: int, seed: int) -> tuple[Instance, int, int]:
    instance = instance_of(chain, "the coupling in the proof of Theorem 8.1")
    return instance, inputs.integer(sweeps, "the number of sweeps", 1), inputs.integer(seed, "the seed")
