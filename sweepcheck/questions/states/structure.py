"""A chain's structure, for people."""

from typing import TYPE_CHECKING

from sweepcheck.output.blocks import Block, Style, Table, instance_line

if TYPE_CHECKING:
    from exact.analyses.structure import Structure


def describe(result: "Structure", style: Style) -> list[Block]:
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
