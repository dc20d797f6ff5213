"""The verifier's verdict, for people."""

import json
from collections import Counter
from typing import Any

from sweepcheck.certificates.saving import Verification
from sweepcheck.output.page import Page
from sweepcheck.output.words import Style, size_line

_VERDICTS = {"holds": "holds", "fails": "fails", "not-applicable": "does not apply"}


def _says(statement: dict[str, Any], style: Style) -> str:
    given = statement.get("start", "worst")
    start = "the worst start" if given == "worst" else f"the start {style.listing(given)}"
    here = "on this instance" + ("" if given == "worst" else f", from {start},")
    if statement["claim"] == "theorem":
        eps = statement["eps"]
        asked = f"ε = {eps}" if eps != "every" else "some ε" if statement["verdict"] == "fails" else "every ε"
        verdict, d = _VERDICTS[statement["verdict"]], statement["degree_bound"]
        return f"Theorem 8.1 {verdict} here, with d = {d}, for {asked}, from {start}."
    if statement["claim"] == "mixing-time":
        steps, eps = statement["steps"], statement["eps"]
        if steps == "never":
            return f"from {start}, the chain never comes within ε = {eps}."
        return f"from {start}, the number of steps needed to come within ε = {eps} is {steps}."
    if statement["claim"] == "expression":
        return f"{here} {statement['condition']} is true, and {statement['expression']} is false."
    if statement["claim"] == "values":
        return (
            f"{here} the values listed are right. The certificate holds nothing else, "
            "so it does not show that any claim is false, or that any value is a record."
        )
    return f"this instance refutes the claim {statement['claim']}."


def _chain(instance: dict[str, Any], style: Style) -> str:
    """The certificate's own fields, so that nothing but what was verified is said."""
    shown = {name: value for name, value in instance.items() if name not in ("vertices", "edges", "q")}
    if "scan" not in shown and "order" in shown:
        shown = {"sweep order": shown.pop("order"), **shown}
    words = (f"{name.replace('_', ' ')} {_plain(value, style)}" for name, value in shown.items())
    return ", ".join([f"q = {instance['q']}", *words])


def _plain(value: Any, style: Style) -> str:
    if not isinstance(value, list):
        return str(value)
    return json.dumps(value) if any(isinstance(item, list | dict) for item in value) else style.listing(value)


def page(result: Verification, style: Style) -> Page:
    if result.verdict != "valid":
        opening = "Invalid" if result.verdict == "invalid" else "Too large, so neither valid nor invalid"
        return [f"{opening}: {result.reason}."]
    certificate = result.certificate
    instance = certificate["instance"]
    degrees = Counter(v for edge in instance["edges"] for v in edge)
    size = size_line(len(instance["vertices"]), len(instance["edges"]), max(degrees.values(), default=0))
    evidence = (f"{name} = {_plain(value, style)}" for name, value in certificate["evidence"].items())
    return [
        f"{size} {_chain(instance, style)}.",
        f"Valid: {_says(certificate['evidence'] | certificate['statement'], style)}",
        f"Evidence replayed: {'; '.join(evidence)}.",
    ]
