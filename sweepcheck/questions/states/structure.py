"""A chain's structure, for people."""

from exact.analyses.structure import Structure
from sweepcheck.output.page import Page, Table
from sweepcheck.output.records import Records, fields
from sweepcheck.output.words import Style, instance_line


def page(result: Structure, style: Style) -> Page:
    found, show = result.witnesses, style.listing
    witnesses = {
        "stationary": found.not_stationary and f"the probability of {show(found.not_stationary)} changes",
        "irreducible": found.reducible
        and f"{show(found.reducible[0])} cannot reach {show(found.reducible[1])}",
        "aperiodic": found.periodic and f"{show(found.periodic)} is periodic",
        "reversible": (pair := found.irreversible)
        and f"x = {show(pair.x)} and y = {show(pair.y)} have P(x, y) {style.equals(pair.forward)} "
        f"but P(y, x) {style.equals(pair.backward)}",
    }
    answers = {name: bool(getattr(result, name)) for name in witnesses}
    frozen = f", such as {show(found.frozen)}" if found.frozen else ""
    return [
        instance_line(result.instance, style),
        f"The chain is {'irreducible' if result.irreducible else 'reducible'}, "
        f"{'aperiodic' if result.aperiodic else 'periodic'} and {'' if result.reversible else 'not '}reversible, "
        f"and the uniform law is {'' if result.stationary else 'not '}stationary.",
        Table(
            ["property", "answer", "witness"],
            [[name, "yes" if answers[name] else "no", text or ""] for name, text in witnesses.items()],
        ),
        f"Proper colourings: {style.number(result.colorings)}. Classes: {style.number(result.classes)}. "
        f"Frozen colourings: {style.number(result.frozen)}{frozen}.",
        Table(
            ["class size", "classes", "example"],
            [[style.number(c.size), style.number(c.count), show(c.example)] for c in result.class_sizes],
        ),
    ]


def records(result: Structure) -> Records:
    return fields(result.class_sizes, "size", "count", "example")
