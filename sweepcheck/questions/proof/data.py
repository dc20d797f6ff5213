"""Links and their proofs as JSON."""

from typing import Any

from sweepcheck.output.data import to_data
from sweepcheck.output.maths import relation
from sweepcheck.questions.proof.page import certificate_line
from symbolic.prover.decide import ChainProof, Proof
from symbolic.prover.relations import Link, Relation
from symbolic.prover.signs import Line


@to_data.register
def _(stated: Relation) -> Any:
    return relation(stated).text


@to_data.register
def _(line: Line) -> Any:
    text = "".join(part if isinstance(part, str) else part.text for part in certificate_line(line))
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
    return to_data(proof.link) | to_data({**fields, "by": proof.by, "values": proof.values})


@to_data.register
def _(chain: ChainProof) -> Any:
    return to_data({**vars(chain), "values": chain.values})
