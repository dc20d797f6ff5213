"""What a report holds."""

from dataclasses import dataclass, field
from fractions import Fraction

from exact.analyses.matrix import TransitionMatrix
from exact.analyses.mixing import MixingTime
from exact.analyses.structure import Structure
from exact.instance import Instance
from exact.shown import Shown
from sweepcheck.chains.chain import Curve
from sweepcheck.questions.audit.answer import Audit
from symbolic.bounds.table import Bounds
from symbolic.bounds.theorem import Check, Verdict
from symbolic.proof.derivation import Derivation


@dataclass(frozen=True)
class Report(Shown):
    """`verdict` is on Theorem 8.1 for every ε, and `mixing` is the truth at `eps`. `html` is the page.

    A part that is None has its reason in `out_of_reach`, except `matrix`, which only a tiny chain has, and
    `audit` and `derivation`, which only the theorem's own chain has.
    """

    instance: Instance
    eps: Fraction
    path: str | None
    verdict: Verdict
    mixing: MixingTime
    out_of_reach: dict[str, str]
    check: Check = field(repr=False)
    bounds: Bounds = field(repr=False)
    structure: Structure | None = field(repr=False)
    matrix: TransitionMatrix | None = field(repr=False)
    curve: Curve | None = field(repr=False)
    audit: Audit | None = field(repr=False)
    derivation: Derivation | None = field(repr=False)
    html: str = field(repr=False, default="")
