"""Links, their proofs and whole derivations as documents and as data."""

from collections.abc import Iterable, Mapping
from fractions import Fraction
from typing import Any

import sympy

from sweepcheck.output.data import to_data
from sweepcheck.output.maths import COMMA, equals, formula, name, number, relation
from sweepcheck.output.page import (
    RELATIONS,
    Heading,
    Items,
    Math,
    Page,
    Paragraph,
    Sentence,
    paragraph,
)
from sweepcheck.output.words import Style, plural
from symbolic.proof.derivation import Derivation
from symbolic.proof.figures import Filled, Numbers
from symbolic.proof.pitfalls import DEGREE, Breakage
from symbolic.prover.decide import ChainProof, Countermodel, Proof
from symbolic.prover.relations import ZERO, Expr, Link, Relation
from symbolic.prover.signs import Line


def link_page(link: Link, style: Style) -> Page:
    nodes: Page = [relation(link.statement)]
    if link.hypotheses:
        nodes.append(paragraph("Given ", *_listed(link.hypotheses), "."))
    return [*nodes, paragraph(link.reason)] if link.reason else nodes


def proof_page(proof: Proof, style: Style) -> Page:
    title = f"Link {proof.name}" if proof.name else "Link"
    nodes = [Heading(f"{title}: {_verdict(proof)}", 3), *link_page(proof.link, style)]
    if proof.note:
        nodes.append(paragraph(proof.note))
    if proof.countermodel:
        nodes.append(paragraph("It fails at ", *_countermodel(proof.countermodel, style)))
    if proof.certificate is not None:
        nodes.append(paragraph("Certificate:"))
        nodes.append(
            Items([_line(line) for line in proof.certificate if _is_news(line)] or [["a hypothesis"]])
        )
    if proof.needs:
        nodes.append(paragraph("Without a hypothesis:"))
        nodes.append(Items([_need(hypothesis, found, style) for hypothesis, found in proof.needs]))
    return nodes


def chain_page(chain: ChainProof, style: Style) -> Page:
    opening = {
        "proved": "The chain is proved, and gives",
        "refuted": "A link is false, so the chain does not show that",
    }.get(chain.status, "It is undecided whether the chain shows that")
    nodes = [paragraph(opening), *link_page(chain.conclusion, style)]
    nodes += [paragraph(chain.note)] if chain.note else []
    return nodes + [node for proof in chain.links for node in proof_page(proof, style)]


def derivation_page(result: Derivation, style: Style) -> Page:
    sound = result.status in ("checked", "not-applicable")
    nodes: Page = [
        Heading(f"{result.title}, link by link", 1),
        paragraph(
            f"{result.title}, as derived. If "
            if sound
            else f"The proof is {result.status}. It would give: if ",
            *_listed(result.hypotheses),
            ", then from any start the steps needed to come within ε of ρ are at most",
        ),
        formula(result.bound),
        paragraph("After m ≥ 1 sweeps, ", *_distance(result.distance, sound)),
    ]
    if result.implies:
        nodes.append(
            paragraph(
                "Links 12 and 13 derive Theorem 8.1 from this, where " if sound else "Theorem 8.1 is: where ",
                *_listed(h for h in result.implies.hypotheses if h not in result.hypotheses),
                ": at most ",
                formula(result.implies.bound),
                " steps.",
            )
        )
    if result.numbers:
        nodes += _numbers(result.numbers, sound, style)
    nodes += [Items(_tally(result.links)), Heading("The links"), paragraph(result.setting)]
    for proof in result.links:
        heading, statement, *rest = proof_page(proof, style)
        filled = _filled(proof, result.numbers.links[proof.name], style) if result.numbers else []
        nodes += [heading, statement, *filled, *rest]
    nodes += [
        Heading("The links' hypotheses are met"),
        paragraph("Each must follow from the hypotheses of the bound and from the counts at one step."),
        Items([_condition(proof, style) for proof in result.conditions] or [["None needs a proof."]]),
        Heading("What breaks without each hypothesis"),
        Items([_breakage(breakage, style) for breakage in result.breakages]),
        Heading("Slips in retelling the proof"),
    ]
    for slip in result.slips:
        failure = _countermodel(slip.countermodel, style)
        nodes += [
            Heading(slip.name, 3),
            relation(slip.claim),
            paragraph("It fails at ", *failure, " ", slip.remark),
        ]
    return nodes


def _listed(relations: Iterable[Relation]) -> list[str | Math]:
    return [part for stated in relations for part in (", ", relation(stated))][1:]


def _verdict(proof: Proof) -> str:
    if proof.status == "checked":
        return "probabilistic; checked in small cases, not proved"
    if proof.status != "proved":
        return proof.status
    if proof.certificate is None:
        return "proved by z3, with no certificate"
    return "proved, and confirmed by z3" if proof.z3 == "confirmed" else "proved; z3 could not decide it"


def _tally(proofs: Iterable[Proof]) -> list[Sentence]:
    names: dict[str, list[str]] = {}
    for proof in proofs:
        names.setdefault(_verdict(proof), []).append(proof.name)
    return [
        [f"Link{'s' * (len(group) > 1)} {', '.join(group)}: {verdict}."] for verdict, group in names.items()
    ]


def _is_news(line: Line) -> bool:
    return line.hypothesis is None


def _line(line: Line) -> Sentence:
    shown = formula(line.expr)
    if line.form is not None and (form := formula(line.form)) != shown:
        shown += RELATIONS["=="] + form
    if line.form != ZERO:
        shown += RELATIONS[line.relation] + formula(ZERO)
    return [shown, f" ({line.why})"] if line.why else [shown]


def _values(values: Mapping[str, Fraction], style: Style) -> Math:
    return COMMA.join([equals(name(symbol), x, style) for symbol, x in values.items()])


def _countermodel(found: Countermodel, style: Style) -> Sentence:
    parts: list[str | Math] = [_values(found.values, style) if found.values else "every point"]
    parts += [f" ({found.instance})"] if found.instance else []
    if found.undefined:
        return [*parts, f": {found.undefined}."]
    if found.left is None or found.right is None:
        return [*parts, "."]
    return [*parts, ": the sides are ", number(found.left, style), " and ", number(found.right, style), "."]


def _need(hypothesis: Relation, found: Countermodel | None, style: Style) -> Sentence:
    if found is None:
        return [relation(hypothesis), ": no counter-model was found; the certificate uses it for a sign."]
    return [relation(hypothesis), ": it fails at ", *_countermodel(found, style)]


def _condition(proof: Proof, style: Style) -> Sentence:
    parts: list[str | Math] = [relation(proof.link.statement), f", for {proof.name}: {_verdict(proof)}."]
    if proof.countermodel:
        parts += [" It fails at ", *_countermodel(proof.countermodel, style)]
    for line in filter(_is_news, proof.certificate or ()):
        if line.form is not None and formula(line.form) != formula(line.expr):
            parts += [" ", *_line(line), "."]
    return parts


def _breakage(found: Breakage, style: Style) -> Sentence:
    lacking: list[str | Math] = []
    for hypothesis in found.without:
        lacking += [" and ", "d bounding the degrees" if hypothesis == DEGREE else relation(hypothesis)]
    opening = ["Without ", *lacking[1:], f": {found.graph}, ", _values(found.values, style), ". The formula "]
    if found.bound is None:
        return [*opening, "is undefined."]
    needs = plural(found.needed, "step") if found.needed is not None else f"more than {found.more_than} steps"
    return [*opening, "gives ", number(found.bound, style), f", and the chain needs {needs}."]


def _distance(distance: Expr, sound: bool) -> Sentence:
    return ["" if sound else "it would give ", relation(Relation(sympy.Symbol("TV"), "<=", distance)), "."]


def _numbers(numbers: Numbers, sound: bool, style: Style) -> Page:
    parts: list[str | Math] = ["With ", _values(numbers.values, style), ": "]
    if numbers.unmet:
        verb = "fails" if len(numbers.unmet) == 1 else "fail"
        parts += ["the bound does not apply, since ", *_listed(numbers.unmet), f" {verb}."]
        if numbers.bound is not None:
            parts += [" The formula gives ", number(numbers.bound, style), "."]
        return [Paragraph(parts)]
    parts += _distance(numbers.distance, sound)
    if numbers.bound is not None and not sound:
        parts += [" The bound would be ", number(numbers.bound, style), "."]
    elif numbers.m0 is not None and numbers.bound is not None and numbers.sweeps and numbers.steps:
        parts += [
            " That is ε at ",
            equals(name("m0"), numbers.m0, style),
            f", so {plural(numbers.sweeps, 'sweep')}",
        ]
        parts += [
            " will do. The bound is ",
            number(numbers.bound, style),
            f": at most {plural(numbers.steps, 'step')}.",
        ]
    return [Paragraph(parts)]


def _filled(proof: Proof, filled: Filled, style: Style) -> Page:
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


@to_data.register
def _(stated: Relation) -> Any:
    return relation(stated).text


@to_data.register
def _(line: Line) -> Any:
    text = "".join(part if isinstance(part, str) else part.text for part in _line(line))
    given = to_data(line.hypothesis)
    return {
        "text": text,
        "expr": to_data(line.expr),
        "form": to_data(line.form),
        "sign": line.relation,
        "given": given,
    }


@to_data.register
def _(link: Link) -> Any:
    return {
        "name": link.name,
        "kind": link.kind,
        "statement": to_data(link.statement),
        "latex": relation(link.statement).latex,
        "left": to_data(link.left),
        "relation": link.statement.relation,
        "right": to_data(link.right),
        "hypotheses": to_data(link.hypotheses),
        "integers": [str(x) for x in link.symbols if x in link.integers],
        "reason": link.reason,
    }


@to_data.register
def _(proof: Proof) -> Any:
    fields = {key: value for key, value in vars(proof).items() if key != "link"}
    fields["needs"] = [{"hypothesis": hypothesis, "countermodel": found} for hypothesis, found in proof.needs]
    return to_data(proof.link) | to_data(fields)
