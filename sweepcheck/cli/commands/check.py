from pathlib import Path
from typing import Annotated, Any

import sweepcheck
from exact.budget import Limits
from exact.errors import InputError
from exact.graph import Graph
from sweepcheck.cli.options import Start, option, ranged
from sweepcheck.cli.output import Output


@ranged
def check(
    graph: Graph,
    parts: dict[str, Any],
    limits: Limits,
    page_out: Output,
    eps: Annotated[str | None, option("E", "The distance ε. By default every ε in (0, 1).")] = None,
    degree_bound: Annotated[
        int | None, option("D", "The theorem's d, taken literally. By default the maximum degree.")
    ] = None,
    start: Start = "worst",
    certificate: Annotated[Path | None, option("FILE", "Save the verdict for `verify`.")] = None,
) -> None:
    """Whether Theorem 8.1 holds on this instance.

    With -q all, for every q > 2d² at once. The theorem is about the Gibbs sweep on plain colourings, and does
    not apply to any other model, rule or scan.

    Example: sweepcheck check petersen -q 19 --eps 1/100
    """
    if parts.get("q", "").lower() == "all":
        if eps is not None or start != "worst" or certificate is not None:
            raise InputError(
                "-q all covers every ε and every start, and takes no --eps, --start or --certificate"
            )
        own = {"model": "colorings", "rule": "gibbs", "scan": "sweep"}
        if any(value != own.get(name) for name, value in parts.items() if name not in ("q", "order")):
            raise InputError("-q all is about the theorem's own chain, the Gibbs sweep on plain colourings")
        proof = sweepcheck.check_all_q(
            graph, order=parts.get("order"), degree_bound=degree_bound, limits=limits
        )
        page_out.show(proof, proof.verdict)
    result = sweepcheck.check(sweepcheck.Chain(graph, limits=limits, **parts), eps, degree_bound, start)
    with page_out.saving():
        if certificate is not None:
            sweepcheck.save_certificate(result, certificate)
    page_out.show(result, result.verdict)
