"""A TV curve, for people."""

from typing import TYPE_CHECKING

from sweepcheck.output.blocks import Block, Style, Table, instance_line, plural, steps_and_sweeps

if TYPE_CHECKING:
    from sweepcheck.chains.chain import Curve


def describe(result: "Curve", style: Style) -> list[Block]:
    instance, last, worst = result.instance, result.curve[-1], result.start == "worst"
    in_sweeps = instance.scan == "sweep" and result.updates is None
    length = steps_and_sweeps(last.step, instance.k) if in_sweeps else plural(last.step, "step")
    start = "the worst start" if worst else f"the start {style.listing(result.start)}"
    blocks: list[Block] = [
        instance_line(instance, style),
        f"After {length} from {start}, the TV distance to the uniform law is {style.number(last.tv)}.",
        f"Proper colourings: {style.number(result.colorings)}.",
    ]
    columns = {"step": [str(point.step) for point in result.curve]}
    if result.updates is not None:
        blocks.append(f"Updates, in place of the sweep: {style.listing(result.updates)}.")
        columns["vertex"] = ["", *map(str, result.updates)]
    elif in_sweeps:
        columns["sweep"] = ["" if p.step % instance.k else str(p.step // instance.k) for p in result.curve]
    columns["TV"] = [style.number(point.tv) for point in result.curve]
    if worst:
        columns["worst start"] = [style.listing(point.start) for point in result.curve]
    blocks.append(Table(list(columns), list(zip(*columns.values(), strict=True))))
    if result.distribution is not None:
        title = f"The law after {plural(last.step, 'step')} from {style.listing(last.start)}"
        header = ["colouring", "probability"]
        rows = [[style.listing(o.coloring), style.number(o.probability)] for o in result.distribution]
        if len(rows) < result.colorings:
            title += ". A line stands for every renaming of the colours that the start does not use."
            header = ["colouring", "probability of each", "colourings"]
            rows = [[*row, style.number(o.count)] for row, o in zip(rows, result.distribution, strict=True)]
        blocks.append(Table(header, rows, title))
    if any(text.startswith("≈") for text in columns["TV"]):
        blocks.append("Every value is computed exactly; --exact writes out those marked ≈.")
    return blocks
