"""The pages of a link, of its proof and of a chain of links."""

from collections.abc import Iterable, Mapping
from fractions import Fraction

from sweepcheck.output.maths import COMMA, equals, formula, name, number, relation
from sweepcheck.output.page import RELATIONS, Heading, Items, Math, Page, Paragraph, Sentence, paragraph
from sweepcheck.output.words import Style
from symbolic.prover.decide import ChainProof, Countermodel, Proof
from symbolic.prover.notation import NAMES
from symbolic.prover.relations import ZERO, Link, Relation
from symbolic.prover.signs import Line
from symbolic.prover.worksheet import Worksheet

_PROVERS = {
    ("rocq",): " in Rocq",
    ("certificate", "z3"): " by a certificate, and confirmed by z3",
    ("certificate",): " by a certificate; z3 could not decide it",
    ("z3",): " by z3, with no certificate",
}


def link_page(link: Link, style: Style) -> Page:
    blocks: Page = [relation(link.statement)]
    if link.hypotheses:
        blocks.append(paragraph("Given ", *listed(link.hypotheses), "."))
    return [*blocks, paragraph(link.reason)] if link.reason else blocks + _integers([link])


def proof_page(proof: Proof, style: Style) -> Page:
    title = f"Link {proof.name}" if proof.name else "Claim"
    blocks: Page = [Heading(f"{title}: {verdict(proof)}", 3), *link_page(proof.link, style)]
    if proof.lemma:
        blocks.append(paragraph(f"The lemma is {proof.lemma}."))
    blocks += map(Paragraph, _remarks(proof, style))
    if proof.certificate is not None:
        lines = [certificate_line(line) for line in proof.certificate if line.hypothesis is None]
        blocks += [paragraph("Certificate:"), Items(lines or [["a hypothesis"]])]
    if proof.needs:
        blocks += [paragraph("Without a hypothesis:"), Items([_need(*need, style) for need in proof.needs])]
    return blocks


def chain_page(chain: ChainProof, style: Style) -> Page:
    first = next((proof.name for proof in chain.links if proof.status == "refuted"), None)
    opening = {
        "proved": "The chain is proved, and gives",
        "refuted": f"Link {first} is false, so the chain does not show that",
    }.get(chain.status, "It is undecided whether the chain shows that")
    blocks: Page = [paragraph(opening), *link_page(chain.conclusion, style)]
    blocks += [paragraph(chain.note)] if chain.note else []
    return blocks + [block for proof in chain.links for block in proof_page(proof, style)]


def worksheet_page(sheet: Worksheet, style: Style) -> Page:
    answer = {
        "proved": "Every line is proved.",
        "refuted": f"Line {sheet.line} is the first that fails.",
    }.get(sheet.status, f"No line is refuted. Line {sheet.line} is the first that is undecided.")
    items: list[Sentence] = []
    given: tuple[Relation, ...] = ()
    for chain in sheet.chains:
        for proof in chain.links:
            if proof.link.hypotheses != given:
                given = proof.link.hypotheses
                items.append(["Given ", *(listed(given) or ["nothing"]), ":"])
            line: Sentence = [f"Line {proof.name} [{proof.status}]  ", relation(proof.link.statement), "."]
            items.append([*line, *(part for said in _remarks(proof, style) for part in (" ", *said))])
        if chain.note:
            items.append([chain.note])
        elif len(chain.links) > 1 and chain.status == "proved":
            items.append(["So ", relation(chain.conclusion.statement), "."])
    links = [proof.link for chain in sheet.chains for proof in chain.links]
    return [paragraph(answer), Items(items), *_integers(links)]


def _remarks(proof: Proof, style: Style) -> list[Sentence]:
    """Why a link is not proved, and any name that may have been meant otherwise."""
    remarks: list[Sentence] = [[proof.note]] if proof.note else []
    remarks += [["It fails at ", *failure(proof.countermodel, style)]] if proof.countermodel else []
    for text in map(str, proof.link.symbols) if proof.status in ("refuted", "undecided") else ():
        if text in ("e", "pi", "π"):
            remarks.append(
                [f"Here {text} is an unknown." + " For the exponential, write exp(x)." * (text == "e")]
            )
        elif text.isalpha() and len(text) > 1 and text not in NAMES and proof.link.kind == "algebraic":
            remarks.append([f"{text} was read as one name. For a product, write *."])
    return remarks


def _integers(links: Iterable[Link]) -> Page:
    whole = sorted({str(x) for link in links for x in link.symbols if x in link.integers})
    return [paragraph("Integers: ", COMMA.join([name(x) for x in whole]), ".")] if whole else []


def listed(relations: Iterable[Relation]) -> list[str | Math]:
    return [part for stated in relations for part in (", ", relation(stated))][1:]


def verdict(proof: Proof) -> str:
    if proof.status == "checked":
        return "checked in small cases, not proved"
    if proof.status == "conditional":
        return "conditional: true, but resting on links that are not proved"
    return proof.status + _PROVERS[proof.by] if proof.status == "proved" else proof.status


def certificate_line(line: Line) -> Sentence:
    shown = formula(line.expr)
    if line.form is not None and (form := formula(line.form)) != shown:
        shown += RELATIONS["=="] + form
    if line.form != ZERO:
        shown += RELATIONS[line.relation] + formula(ZERO)
    return [shown, f" ({line.why})"] if line.why else [shown]


def assignment(values: Mapping[str, Fraction], style: Style) -> Math:
    return COMMA.join([equals(name(symbol), x, style) for symbol, x in values.items()])


def failure(found: Countermodel, style: Style) -> Sentence:
    """What follows "It fails at"."""
    parts: list[str | Math] = [assignment(found.values, style) if found.values else "every point"]
    parts += [f" ({found.instance})"] if found.instance else []
    if found.undefined:
        return [*parts, f": {found.undefined}."]
    if found.left is None or found.right is None:
        return [*parts, "."]
    return [*parts, ": the sides are ", number(found.left, style), " and ", number(found.right, style), "."]


def _need(hypothesis: Relation, found: Countermodel | None, style: Style) -> Sentence:
    if found is None:
        return [relation(hypothesis), ": no failure was found at values that could occur."]
    return [relation(hypothesis), ": it fails at ", *failure(found, style)]
