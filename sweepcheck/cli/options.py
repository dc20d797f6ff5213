"""The options that commands share, each declared once.

A function under `@command` asks for shared values by parameter name, and gains the options that make them:

    out        an Output    --json, --exact, --digits
    limits     Limits       --max-memory, --effort
    graph      a Graph      GRAPH, --graph-format
    chain      a Chain      the options of `graph` and `limits`, -q, --order
    any_chain  a Chain      those and --scan
"""

import functools
import inspect
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

import sweepcheck
from exact.budget import Limits
from exact.errors import InputError, TooLarge
from exact.graph import Graph
from sweepcheck.chains import inputs
from sweepcheck.cli.output import Output
from sweepcheck.cli.paths import protect_files
from sweepcheck.output.blocks import Style

if TYPE_CHECKING:
    from sweepcheck.chains.chain import Chain

GRAPH_HELP = (
    "A name (petersen, cube, cycle:6, grid:3x3, K4), edges (0-1,1-2), g6:TEXT, a file, or - for stdin."
)
FORMAT_HELP = (
    "How to read an ambiguous GRAPH: edges, adjacency, matrix, header, no-header, counts, skip=N, … joined by "
    "commas. The error message names the value to give."
)

GraphFormat = Annotated[str | None, typer.Option("--graph-format", metavar="FORMAT", help=FORMAT_HELP)]
Q = Annotated[str, typer.Option("-q", metavar="Q", help="The number of colours.")]
Order = Annotated[
    str | None, typer.Option("--order", metavar="V,V,…", help="The sweep order. By default labels ascend.")
]
Start = Annotated[
    str, typer.Option("--start", metavar="START", help="first, worst, or colours C,C,… by ascending vertex.")
]
Eps = Annotated[str, typer.Option("--eps", metavar="E", help="The distance ε, such as 1/4, 0.01 or 1e-30.")]
Scan = Annotated[str, typer.Option("--scan", metavar="sweep|random", help="How each step picks its vertex.")]
Plot = Annotated[
    Path | None, typer.Option("--plot", metavar="FILE", help="Save a picture: .png, .svg or .pdf.")
]


def _out(
    output: Output,
    as_json: Annotated[bool, typer.Option("--json", help="Print one JSON object.")] = False,
    exact: Annotated[bool, typer.Option("--exact", help="Write long fractions and lists in full.")] = False,
    digits: Annotated[
        int, typer.Option("--digits", metavar="N", min=1, max=10**6, help="Digits of a value marked ≈.")
    ] = 6,
) -> Output:
    output.as_json, output.style = as_json, Style(exact, digits)
    return output


def _limits(
    output: Output,
    max_memory: Annotated[
        str | None, typer.Option(metavar="SIZE", help="Such as 500M or 4G. By default half the machine's.")
    ] = None,
    effort: Annotated[float, typer.Option(metavar="X", help="Multiplies the work budget.")] = 1,
) -> Limits:
    memory = Limits().max_memory if max_memory is None else inputs.memory(max_memory)
    return Limits(memory, effort, progress=output.progress)


def _graph(
    source: Annotated[str, typer.Argument(metavar="GRAPH", help=GRAPH_HELP)], graph_format: GraphFormat = None
) -> Graph:
    from sweepcheck.graphs import as_graph

    return as_graph(source, format=graph_format)


def _chain(graph: Graph, q: Q, limits: Limits, order: Order = None) -> "Chain":
    return sweepcheck.Chain(graph, q, order=order, limits=limits)


def _any_chain(graph: Graph, q: Q, limits: Limits, order: Order = None, scan: Scan = "sweep") -> "Chain":
    return sweepcheck.Chain(graph, q, order=order, scan=scan, limits=limits)


_PROVIDERS: dict[str, Callable[..., Any]] = {
    provider.__name__[1:]: provider for provider in (_out, _limits, _graph, _chain, _any_chain)
}


def _options(function: Callable[..., Any]) -> dict[str, inspect.Parameter]:
    found: dict[str, inspect.Parameter] = {}
    for name, parameter in inspect.signature(function).parameters.items():
        if name in _PROVIDERS:
            found |= _options(_PROVIDERS[name])
        elif name != "output":
            found[name] = parameter.replace(kind=inspect.Parameter.KEYWORD_ONLY)
    return found


def _call(function: Callable[..., Any], values: dict[str, Any]) -> Any:
    names = inspect.signature(function).parameters
    for name in names:
        if name not in values:
            values[name] = _call(_PROVIDERS[name], values)
    return function(**{name: values[name] for name in names})


def command(function: Callable[..., None]) -> Callable[..., None]:
    """Give a command its shared options, and turn refusals into messages and exit statuses."""
    options = _options(function)

    @functools.wraps(function)
    def run(**values: Any) -> None:
        output = values["output"] = Output()
        output.as_json = values.get("as_json", False)
        try:
            protect_files(values)
            _call(function, values)
        except (InputError, TooLarge) as error:
            output.refuse(error)
        except MemoryError:
            output.refuse(TooLarge("the machine ran out of memory. Try a smaller instance."))
        except KeyboardInterrupt:
            raise typer.Exit(130) from None
        finally:
            output.close()
            if output.postponed:
                output.refuse(output.postponed)

    shared = [*_options(_limits), *_options(_out), "graph_format"]
    run.__signature__ = inspect.Signature(sorted(options.values(), key=lambda p: p.name in shared))  # type: ignore[attr-defined]
    run.__annotations__ = {name: parameter.annotation for name, parameter in options.items()}
    return run
