"""The best and the worst sweep order, for people."""

from typing import TYPE_CHECKING

from sweepcheck.output.blocks import Block, Style, Table, instance_line, plural, steps_and_sweeps

if TYPE_CHECKING:
    from exact.analyses.orders import Orders


def describe(result: "Orders", style: Style) -> list[Block]:
    start = "the worst start" if result.start == "worst" else f"the start {style.listing(result.start)}"
    within = f"within ε {style.equals(result.eps)} of the uniform law"
    blocks: list[Block] = [instance_line(result.instance, style)]
    if result.limit is not None:
        return [
            *blocks,
            f"From {start} no order ever comes {within}: TV falls only to {style.number(result.limit)}.",
        ]
    k, best, worst = result.instance.k, result.best.steps or 0, result.worst.steps or 0
    if best == worst:
        blocks.append(f"From {start} every order needs exactly {steps_and_sweeps(best, k)} to come {within}.")
    else:
        blocks.append(
            f"From {start} the best order needs exactly {plural(best, 'step')} to come {within}, "
            f"and the worst {plural(worst, 'step')}."
        )
    rows = [
        [name, style.listing(o.order), steps_and_sweeps(o.steps or 0, k), style.listing(o.start)]
        for name, o in (("best", result.best), ("worst", result.worst), ("given", result.given))
    ]
    header = ("", "order", "mixing time", "a worst start" if result.start == "worst" else "start")
    return [
        *blocks,
        Table(header, rows),
        f"All {k}! orders are covered. Symmetry and commuting updates left {result.tried} to compute.",
    ]
