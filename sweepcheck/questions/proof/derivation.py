"""The pages of a derivation: the chain of inequalities for a reader, or every link with its evidence."""

from collections.abc import Iterable, Mapping
from itertools import groupby

import sympy

from sweepcheck.output.maths import equals, formula, name, number, prose, relation
from sweepcheck.output.page import Heading, Items, Math, Page, Paragraph, Sentence, paragraph
from sweepcheck.output.words import Style, plural
from sweepcheck.questions.proof.page import assignment, certificate_line, failure, listed, proof_page, verdict
from symbolic import formal
from symbolic.proof.derivation import Derivation, Excerpt, place
from symbolic.proof.figures import Filled, Numbers
from symbolic.proof.pitfalls import DEGREE, Breakage, Slip
from symbolic.prover.decide import Proof
from symbolic.prover.relations import Relation

_PARTS = {
    1: "How often one step fails",
    5: "From sweep to sweep",
    8: "From one vertex to TV",
    10: "The number of steps",
    12: "Theorem 8.1 follows",
}
"""The title of the part that starts at each link."""


def page(result: Derivation, style: Style) -> Page:
    blocks: Page = [Heading(f"{result.title}, link by link", 1)]
    blocks += _formal(result.formal) if result.formal else []
    blocks += _conclusion(result, style)
    filled = result.numbers.links if result.numbers else {}
    if result.full:
        blocks += [Heading("The links"), paragraph(result.setting)]
        blocks += _evidence(result.links, filled, style) + _conditions(result.conditions, style)
        blocks += [Heading("What breaks without each hypothesis")]
        blocks += [Items([_breakage(found, style) for found in result.breakages])]
    else:
        blocks += [Heading("The coupling", 3), paragraph(result.setting)]
        for title, group in groupby(result.links, _part):
            proofs = list(group)
            blocks += [Heading(title, 3), Items([_link(p, filled.get(p.name), style) for p in proofs])]
            blocks += _spelt_out(proofs[-1])
        blocks += _conditions([proof for proof in result.conditions if proof.status != "proved"], style)
    level = 2 if result.full else 3
    slips = Items([_slip(slip, result.full, style) for slip in result.slips])
    return [*blocks, Heading("Slips to avoid", level), slips, Heading("Two questions", level), _QUESTIONS]


def excerpt_page(excerpt: Excerpt, style: Style) -> Page:
    return _evidence(excerpt.links, excerpt.numbers, style) + _conditions(excerpt.conditions, style)


_QUESTIONS = Items(
    [
        prose(
            "How much smaller can the bound be? `sweepcheck bounds K4 -q 19` sets it beside the true mixing "
            "time, and `sweepcheck audit K4 -q 19` shows what the links lose."
        ),
        prose(
            "How small can q be? Theorem 8.1 needs $2d² + 1$ colours, and `sweepcheck derive --sharp` needs "
            "$2d + 1$. From $d + 2$ the chain is irreducible, and whether it always mixes fast there is an open "
            "problem: try `sweepcheck mix K4 -q 5`."
        ),
    ]
)
_EVENT_BY_EVENT = [
    paragraph(*prose(line))
    for line in (
        "Link 9, event by event. For any set A of colourings:",
        "$μ(A) − ρ(A) = P(X ∈ A) − P(X′ ∈ A)$, since X′ has the law ρ at every step.",
        "$P(X ∈ A) = P(X ∈ A, X = X′) + P(X ∈ A, X ≠ X′)$, and likewise for X′.",
        "Where $X = X′$, $X ∈ A$ and $X′ ∈ A$ are the same event, so the first terms cancel.",
        "That leaves $P(X ∈ A, X ≠ X′) − P(X′ ∈ A, X ≠ X′) ≤ P(X ≠ X′)$.",
    )
]


def _formal(check: formal.FormalCheck) -> Page:
    if check.status == "missing":
        advice = "Install it with `apt install coq` or `brew install rocq`, or see https://rocq-prover.org/install."
        return [
            paragraph("Rocq is not installed, so the formal proof was not checked here. ", *prose(advice))
        ]
    if check.status == "rejected":
        return [paragraph(f"Rocq {check.version} rejected the formal proof:"), check.error or ""]
    axioms = {theorem.name: theorem.axioms for theorem in check.theorems}
    reals = " It uses the standard library's axioms of the real numbers."
    return [
        paragraph(
            f"Rocq {check.version} has checked the formal proof, and that its lemmas prove the original links "
            "as they are printed. Nothing is admitted. For every graph, order and start:"
        ),
        Items([[f"{key}: {text}{reals * bool(axioms[key])}"] for key, text in formal.THEOREMS.items()]),
        f"The definitions are in {formal.SOURCES / 'Statements.v'}",
    ]


def _conclusion(result: Derivation, style: Style) -> Page:
    """Nothing is stated as a fact unless every link is proved."""
    if result.proved:
        opening, distance = f"{result.title}, proved. If ", "After m ≥ 1 sweeps, "
    else:
        opening = f"{result.title}, NOT proved. If all its links held, it would give: if "
        distance = "After m ≥ 1 sweeps it would give "
    tv = relation(Relation(sympy.Symbol("TV"), "<=", result.distance))
    steps = ", then from any start the steps needed to come within ε of ρ are at most"
    blocks: Page = [paragraph(opening, *listed(result.hypotheses), steps), formula(result.bound)]
    numbers = _numbers(result.numbers, result, style) if result.numbers else []
    blocks.append(paragraph(distance, tv, ".", *numbers))
    if result.full:
        return [*blocks, Items(_tally(result.links))]
    key = "[Rocq] marks a link that a formal lemma proves, and [algebra] one that is proved for all values. "
    return [
        *blocks,
        paragraph(key, *prose("`--link 4` shows the evidence for one link, and `--full` for all.")),
    ]


def _numbers(numbers: Numbers, result: Derivation, style: Style) -> Sentence:
    parts: list[str | Math] = [" With ", assignment(numbers.values, style), ": "]
    if numbers.unmet:
        verb = "fails" if len(numbers.unmet) == 1 else "fail"
        parts += ["the bound does not apply, since ", *listed(numbers.unmet), f" {verb}."]
        return parts + ([" The formula gives ", number(numbers.bound, style), "."] if numbers.bound else [])
    tv = relation(Relation(sympy.Symbol("TV"), "<=", numbers.distance))
    if not result.proved:
        bound: Sentence = [" and the bound would be ", number(numbers.bound, style)] if numbers.bound else []
        return [*parts, "it would give ", tv, *bound, "."]
    if not (numbers.m0 and numbers.bound and numbers.sweeps and numbers.steps):
        return [*parts, tv, "."]
    whole = plural(numbers.sweeps * int(numbers.values["k"]), "step")
    return [
        *parts, tv, ". That is ε at ", equals(name("m0"), numbers.m0, style),
        f", so {plural(numbers.sweeps, 'sweep')} will do: {whole}",
        *prose(", as `sweepcheck bounds` reports" if result.implies else ""),
        ". The formula has m₀ + 1 in place of ⌈m₀⌉, so it gives ", number(numbers.bound, style),
        f": at most {plural(numbers.steps, 'step')}.",
    ]  # fmt: skip


def _tally(proofs: Iterable[Proof]) -> list[Sentence]:
    names: dict[str, list[str]] = {}
    for proof in proofs:
        names.setdefault(verdict(proof), []).append(proof.name)
    return [[f"Link{'s' * (len(group) > 1)} {', '.join(group)}: {text}."] for text, group in names.items()]


def _part(proof: Proof) -> str:
    return _PARTS[max(first for first in _PARTS if first <= place(proof.link)[0])]


def _link(proof: Proof, filled: Filled | None, style: Style) -> Sentence:
    """One link in the chain of inequalities. Numbers take the place of their symbols."""
    statement = filled.statement if filled and not filled.undefined else proof.link.statement
    if proof.status == "proved":
        mark = "Rocq" if proof.lemma else "algebra"
    else:
        mark = f"rests on {', '.join(proof.rests_on)}" if proof.status == "conditional" else verdict(proof)
    parts: list[str | Math] = [f"{proof.name} [{mark}]  ", relation(statement), f".  {proof.link.reason}"]
    parts += [f" {proof.note}"] if proof.note else []
    parts += [" It fails at ", *failure(proof.countermodel, style)] if proof.countermodel else []
    return parts + ([" False with these numbers."] if filled and filled.true is False else [])


def _evidence(proofs: Iterable[Proof], filled: Mapping[str, Filled], style: Style) -> Page:
    blocks: Page = []
    for proof in proofs:
        heading, statement, *rest = proof_page(proof, style)
        blocks += [heading, statement, *(_filled(proof, filled[proof.name], style) if filled else []), *rest]
        blocks += _spelt_out(proof)
    return blocks


def _spelt_out(proof: Proof) -> Page:
    return list(_EVENT_BY_EVENT) if proof.name == "9" and proof.lemma else []


def _filled(proof: Proof, filled: Filled, style: Style) -> list[Paragraph]:
    if filled.undefined:
        return [paragraph("With the numbers it is undefined.")]
    if relation(filled.statement) == relation(proof.link.statement):
        return []
    parts: list[str | Math] = ["With the numbers: ", relation(filled.statement)]
    plain = filled.statement.left.is_Rational and filled.statement.right.is_Rational
    if filled.left is not None and filled.right is not None and not plain:
        parts += ["; the sides are ", number(filled.left, style), " and ", number(filled.right, style)]
    why = ", since they break a hypothesis" if proof.status == "proved" else ""
    return [paragraph(*parts, f". That is false{why}." if filled.true is False else ".")]


def _conditions(proofs: Iterable[Proof], style: Style) -> Page:
    items = []
    for proof in proofs:
        parts: list[str | Math] = [relation(proof.link.statement), f", for {proof.name}: {verdict(proof)}."]
        if proof.countermodel:
            parts += [" It fails at ", *failure(proof.countermodel, style)]
        for line in proof.certificate or ():
            if line.form is not None and formula(line.form) != formula(line.expr):
                parts += [" ", *certificate_line(line), "."]
        items.append(parts)
    intro = paragraph("Each must follow from the hypotheses of the bound and from the counts at one step.")
    return [Heading("The links' hypotheses"), intro, Items(items)] if items else []


def _breakage(found: Breakage, style: Style) -> Sentence:
    lacking: list[str | Math] = []
    for hypothesis in found.without:
        lacking += [" and ", "d bounding the degrees" if hypothesis == DEGREE else relation(hypothesis)]
    opening = [
        "Without ",
        *lacking[1:],
        f": {found.graph}, ",
        assignment(found.values, style),
        ". The formula ",
    ]
    if found.bound is None:
        return [*opening, "is undefined."]
    truth = (
        "never mixes: no vertex can move" if found.needed is None else f"needs {plural(found.needed, 'step')}"
    )
    return [*opening, "gives ", number(found.bound, style), f", and the chain {truth}."]


def _slip(slip: Slip, full: bool, style: Style) -> Sentence:
    shown = [" ", relation(slip.claim), " fails at ", *failure(slip.countermodel, style)] if full else []
    return [f"{slip.name}. {slip.remark}", *shown]
