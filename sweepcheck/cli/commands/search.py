import inspect
import re
from pathlib import Path
from typing import Annotated, Any

import typer
from typer.core import TyperCommand

import sweepcheck
from exact.budget import Limits
from exact.errors import InputError
from sweepcheck.cli.options import Blocks, Lists, Model, Plot, Rule, Scan, command, option
from sweepcheck.cli.output import Output
from sweepcheck.output.files import require_writable


class Command(TyperCommand):
    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        """--list gives a vertex its list if V=C,C,… follows. Otherwise it is --claims."""
        followed = [bool(re.match(r"[^-=<>!]*=(?!=)", following)) for following in [*args[1:], ""]]
        read = ["--claims" if arg == "--list" and not followed[i] else arg for i, arg in enumerate(args)]
        return super().parse_args(ctx, read)


@command
def search(
    out: Output,
    limits: Limits,
    claim: Annotated[
        str | None, typer.Argument(metavar="CLAIM", help="A name from --list, or an expression.")
    ] = None,
    listing: Annotated[
        bool,
        typer.Option(
            "--claims", help="Show the claims, and the names for expressions. So does a bare --list."
        ),
    ] = False,
    maximize: Annotated[str | None, option("EXPR", "In place of a claim: find its largest value.")] = None,
    minimize: Annotated[str | None, option("EXPR", "Find its smallest value.")] = None,
    where: Annotated[str | None, option("CONDITION", "Only instances where this holds: 'q >= d+2'.")] = None,
    min_vertices: Annotated[int | None, option("K", "By default 2.")] = None,
    max_vertices: Annotated[int | None, option("K", "By default the claim's own, or 4.")] = None,
    connected: Annotated[bool, typer.Option("--connected", help="Only connected graphs.")] = False,
    max_degree: Annotated[int | None, option("D", "Only graphs with no larger degree.")] = None,
    q: Annotated[str | None, option("Q", "One q: a number, or an expression such as d+2.", "-q")] = None,
    min_q: Annotated[str | None, option("Q", "A number or an expression.")] = None,
    max_q: Annotated[str | None, option("Q", "The same. By default the claim's own, or d+3.")] = None,
    model: Model = None,
    lists: Lists = None,
    rule: Rule = None,
    blocks: Blocks = None,
    scan: Scan = None,
    orders: Annotated[str | None, option("all|default", "By default all, where the order matters.")] = None,
    starts: Annotated[str | None, option("worst|all", "For an expression. By default the worst.")] = None,
    eps: Annotated[str | None, option("E,E,…", "For claims that compare mixing times.", "--eps")] = None,
    depth: Annotated[
        int | None, option("N", "How many updates, sweeps or weights, for claims that range over them.")
    ] = None,
    graphs: Annotated[
        Path | None, option("FILE", "Search these graphs: graph6 or sparse6, or - for stdin.")
    ] = None,
    table: Annotated[
        Path | None, option("FILE", "Go through every instance, into a .csv or .jsonl file.", "--all")
    ] = None,
    certificate: Annotated[Path | None, option("FILE", "Save the counterexample for `verify`.")] = None,
    plot: Plot = None,
    workers: Annotated[int | None, option("N", "Local processes. By default one for each core.")] = None,
    scheduler: Annotated[str | None, option("ADDRESS", "Run on this Dask cluster.")] = None,
    resume: Annotated[Path | None, option("FILE", "Keep progress in this file, and go on from it.")] = None,
) -> None:
    """Find the smallest counterexample to a claim, or say exactly how far it holds.

    Smaller means fewer vertices, then fewer edges, then listed earlier, then smaller q, then an earlier
    order. The answer is found, exhausted or incomplete. An instance that is too large is listed, and never
    counts as checked. With --maximize or --minimize the answer is a record, for each number of vertices too.

    Example: sweepcheck search "t_mix(1/4) <= 2*k" --where "q >= d+2"
    """
    given = dict(locals())
    from sweepcheck.output.figures import picture_format
    from sweepcheck.searching.page import claims_page
    from sweepcheck.searching.table import save_table, table_format

    if listing:
        claims = {"claims": list(sweepcheck.claims().values())}
        out.show(claims, page=claims_page(claims, out.style))
    if (claim, maximize, minimize) == (None, None, None):
        raise InputError("give a claim, --maximize or --minimize, or --list to see the claims")
    for path in filter(None, [table, certificate, plot, resume]):  # A search may take hours.
        require_writable(path)
    if table:
        table_format(table)
    if plot:
        picture_format(plot)
    # The options that `search` takes have its keywords' names.
    keywords = {name: given[name] for name in given.keys() & inspect.signature(sweepcheck.search).parameters}
    result = sweepcheck.search(**keywords, all=table is not None)
    if table:
        save_table(result, table)
    if certificate and result.witness:
        with out.saving():
            sweepcheck.save_certificate(result, certificate)
    if (certificate or plot) and not result.witness:
        out.close()
        typer.echo("There is no counterexample, so no certificate or picture was written.", err=True)
    out.show(result, result.status, plot if result.witness else None)
