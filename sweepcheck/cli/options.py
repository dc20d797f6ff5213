"""The options that commands share, each declared once.

A function under `@command` asks for shared values by parameter name, and gains the options that make them:

    out        an Output    --json, --exact, --digits
    page_out   an Output    those, --format and -o
    table_out  an Output    the same, and the format may be CSV
    limits     Limits       --max-memory, --effort
    graph      a Graph      GRAPH, --graph-format
    parts      a dict       -q, --model, --list, --rule, --block, --scan, --order: those given, as keywords of Chain
    chain      a Chain      the options of `graph`, `parts` and `limits`

Under `@ranged` in its place, a range in GRAPH, -q or --model makes the command a call of `sweepcheck.table`.
"""

import functools
import inspect
import shlex
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import Annotated, Any

import typer

import sweepcheck
from exact.budget import Limits
from exact.errors import InputError, TooLarge
from exact.graph import Graph
from sweepcheck.cli.output import Output
from sweepcheck.cli.paths import protect_files
from sweepcheck.output.figures import picture_format
from sweepcheck.output.words import Style

GRAPH_HELP = (
    "A name (petersen, cube, cycle:6, grid:3x3, K4), edges (0-1,1-2), g6:TEXT, a file, or - for stdin."
)
FORMAT_HELP = (
    "How to read an ambiguous GRAPH: edges, adjacency, matrix, header, no-header, counts, skip=N, … joined by "
    "commas. The error message names the value to give."
)


def option(metavar: str, help: str, *names: str) -> Any:
    return typer.Option(*names, metavar=metavar, help=help)


GraphFormat = Annotated[str | None, option("FORMAT", FORMAT_HELP, "--graph-format")]
Order = Annotated[
    str | None, option("V,V,…", "The sweep order, or chequerboard. By default labels ascend.", "--order")
]
Start = Annotated[str, option("START", "first, worst, or values C,C,… by ascending vertex.", "--start")]
Eps = Annotated[str, option("E", "The distance ε, such as 1/4, 0.01 or 1e-30.", "--eps")]
Model = Annotated[
    str | None, option("MODEL", "colorings (the default), potts:W, ising:W or hardcore:λ.", "--model")
]
Lists = Annotated[
    list[str] | None, option("V=C,C,…", "The values allowed at V; one pins it. Repeatable.", "--list")
]
Rule = Annotated[str | None, option("RULE", "gibbs (the default), metropolis or kempe.", "--rule")]
Blocks = Annotated[
    list[str] | None, option("V,V,…", "Vertices that one step redraws. Repeat in sweep order.", "--block")
]
Scan = Annotated[
    str | None, option("SCAN", "sweep (the default), random, permutation or back-and-forth.", "--scan")
]
Plot = Annotated[Path | None, option("FILE", "Save a picture: .png, .svg or .pdf.", "--plot")]
File = Annotated[Path | None, option("FILE", "Write to a file.", "-o", "--output")]

_FORMS = ("text", "markdown", "html", "latex", "json")
_TABLE_FORMS = (*_FORMS, "csv")


def _format(forms: tuple[str, ...]) -> Any:
    return option("FORMAT", f"{', '.join(forms)}. By default as FILE's ending, or text.", "--format")


def _out(
    output: Output,
    as_json: Annotated[bool, typer.Option("--json", help="Print one JSON object.")] = False,
    exact: Annotated[bool, typer.Option("--exact", help="Write long fractions and lists in full.")] = False,
    digits: Annotated[
        int, typer.Option("--digits", metavar="N", min=1, max=10**6, help="Digits of a value marked ≈.")
    ] = 6,
) -> Output:
    output.style = replace(output.style, exact=exact, digits=digits)
    return output


def _page_out(out: Output, form: Annotated[str | None, _format(_FORMS)] = None, file: File = None) -> Output:
    out.choose(form, file, _FORMS)
    return out


def _table_out(
    out: Output, form: Annotated[str | None, _format(_TABLE_FORMS)] = None, file: File = None
) -> Output:
    out.choose(form, file, _TABLE_FORMS)
    return out


def _limits(
    output: Output,
    max_memory: Annotated[
        str | None, option("SIZE", "Such as 500M or 4G. By default half the machine's.")
    ] = None,
    effort: Annotated[float, option("X", "Multiplies the work budget.")] = 1,
) -> Limits:
    return Limits(Limits().max_memory if max_memory is None else max_memory, effort, progress=output.progress)


def _graph(
    source: Annotated[str, typer.Argument(metavar="GRAPH", help=GRAPH_HELP)], graph_format: GraphFormat = None
) -> Graph:
    from sweepcheck.graphs import as_graph

    return as_graph(source, format=graph_format)


def _parts(
    q: Annotated[
        str | None, option("Q", "The number of colours. Ising and hard-core have none.", "-q")
    ] = None,
    model: Model = None,
    lists: Lists = None,
    rule: Rule = None,
    blocks: Blocks = None,
    scan: Scan = None,
    order: Order = None,
) -> dict[str, Any]:
    given = {
        "q": q,
        "model": model,
        "lists": lists,
        "rule": rule,
        "blocks": blocks,
        "scan": scan,
        "order": order,
    }
    return {name: value for name, value in given.items() if value is not None}


def _chain(graph: Graph, parts: dict[str, Any], limits: Limits) -> "sweepcheck.Chain":
    return sweepcheck.Chain(graph, limits=limits, **parts)


_PROVIDERS: dict[str, Callable[..., Any]] = {
    provider.__name__[1:]: provider
    for provider in (_out, _page_out, _table_out, _limits, _graph, _parts, _chain)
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


def _spread(
    plot: Plot = None,
    workers: Annotated[
        int | None, option("N", "For a range: local processes. By default one for each core.")
    ] = None,
    scheduler: Annotated[str | None, option("ADDRESS", "For a range: run on this Dask cluster.")] = None,
) -> None:
    """The options of a table. A command that lacks one of them refuses it without a range."""


def _tabulate(function: Callable[..., None], values: dict[str, Any]) -> None:
    """Answer with a table, if there is a range. The command's options keep their names as keywords."""
    from sweepcheck.tables.ranges import graphs, is_range

    source, own = values["source"], _options(function)
    if values.get("updates") is not None and values["order"] is not None:
        raise InputError("--updates takes the place of the sweep, so --order cannot be given with it")
    if not is_range(source, values["q"], values.get("model")):
        if extra := [name for name in _options(_spread) if name not in own and values[name] is not None]:
            raise InputError(f"--{extra[0]} needs a range, such as cycle:4..8 or -q 3..9")
        return
    out, limits = (_call(provider, values) for provider in (_table_out, _limits))
    if values["plot"]:
        from sweepcheck.tables.picture import require_picture

        require_picture(function.__name__)
        picture_format(values["plot"])
    family = graphs(source)
    used = {name for provider in (_table_out, _limits, _graph) for name in _options(provider)} | {"plot"}
    given = {name: values[name] for name in {*own, *_options(_spread)} - used if values[name] is not None}
    named = {source: _call(_graph, values)} if family == [source] or values["graph_format"] else family
    result = sweepcheck.table(function.__name__, named, limits=limits, **given)
    out.show(result, result.status, values["plot"])


def ranged(function: Callable[..., None]) -> Callable[..., None]:
    return command(function, tables=True)


def command(function: Callable[..., None], tables: bool = False) -> Callable[..., None]:
    """Give a command its shared options, and turn refusals into messages and exit statuses."""
    options = _options(function) | (_options(_spread) if tables else {})

    @functools.wraps(function)
    def run(**values: Any) -> None:
        output = values["output"] = Output()
        output.form = "json" if values.get("as_json") else "text"
        if source := values.get("source"):
            layout = ["--graph-format", values["graph_format"]] if values.get("graph_format") else []
            output.style = Style(graph=shlex.join([str(source), *layout]))
        try:
            protect_files(values)
            if tables:
                _tabulate(function, values)
            # The output's options come first, so that a refusal is written in the form asked for.
            for name in {"page_out", "table_out"} & inspect.signature(function).parameters.keys():
                values[name] = _call(_PROVIDERS[name], values)
            _call(function, values)
        except (InputError, TooLarge) as error:
            output.refuse(error)
        except MemoryError:
            output.refuse(TooLarge("the machine ran out of memory. Try a smaller instance."))
        except KeyboardInterrupt:
            raise typer.Exit(130) from None
        except typer.Exit:
            raise
        except Exception as error:
            output.crash(error)
        finally:
            output.close()
            if output.postponed:
                output.refuse(output.postponed)

    shared = [*_options(_limits), *_options(_out), "graph_format"]
    run.__signature__ = inspect.Signature(sorted(options.values(), key=lambda p: p.name in shared))  # type: ignore[attr-defined]
    run.__annotations__ = {name: parameter.annotation for name, parameter in options.items()}
    return run
