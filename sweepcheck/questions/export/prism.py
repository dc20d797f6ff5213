"""The chain in the PRISM language. One transition of the model is one step.

The model names each vertex's neighbours and lists no states, so its length is of order q·(vertices + edges).
"""

import json

from exact.graph import Coloring
from exact.instance import Instance
from sweepcheck.output.words import graph_line


def model_size(instance: Instance) -> int:
    """At most about this many characters."""
    return (instance.q + 3) * (70 * instance.k + 60 * len(instance.graph.edges))


def model(instance: Instance, start: Coloring | None) -> str:
    """With no start, every proper colouring is an initial state."""
    graph, k, sweep = instance.graph, instance.k, instance.scan == "sweep"
    lines = [
        f"// The Gibbs sampler on proper {instance.q}-colourings. Written by sweepcheck.",
        f"// {graph_line(graph)}",
        f"// One transition is one step of {f'a sweep of {k}' if sweep else 'the random scan'}.",
        "dtmc",
        "",
    ]
    for v, label in enumerate(graph.labels):
        initially = f" init {start[v]}" if start else ""
        # PRISM rejects a range of one value. As JSON, a label cannot end its comment's line.
        lines.append(
            f"global x{v} : [1..{max(instance.q, 2)}]{initially}; // vertex {json.dumps(str(label))}"
        )
    if sweep:
        lines.append(
            f"global turn : [0..{max(k - 1, 1)}]{' init 0' * bool(start)}; // steps done in this sweep"
        )
    lines += _sweep(instance) if sweep else _random_scan(instance)
    if not start:
        proper = ["turn=0"] * sweep + [f"x{v}!=x{w}" for v, w in graph.edges]
        proper += [f"x{v}=1" for v in range(k) if instance.q == 1]
        lines += ["", f"init {_all(proper)} endinit"]
    return "\n".join([*lines, "", 'rewards "steps"', "  true : 1;", "endrewards", ""])


def _sweep(instance: Instance) -> list[str]:
    # Storm's exact mode builds this several times faster than a model that spells out the probabilities.
    lines = ["", "// A DTMC picks uniformly among the modules that can move: here, the free colours."]
    for c in range(1, instance.q + 1):
        lines.append(f"module color{c}")
        for turn, v in enumerate(instance.order):
            guard = _all([f"turn={turn}", *_unlike(instance.graph.adjacency[v], c)])
            lines.append(f"  [] {guard} -> (x{v}'={c}) & (turn'={(turn + 1) % instance.k});")
        lines.append("endmodule")
    return lines


def _random_scan(instance: Instance) -> list[str]:
    lines = ["", "// How many colours no neighbour has."]
    lines += [f"formula free{v} = {_free(instance, v)};" for v in range(instance.k)]
    lines += ["", "// A DTMC picks uniformly among the modules that can move: here, the vertices."]
    for v, neighbors in enumerate(instance.graph.adjacency):
        updates = (
            f"({_all(_unlike(neighbors, c))} ? 1/free{v} : 0) : (x{v}'={c})" for c in range(1, instance.q + 1)
        )
        lines += [f"module vertex{v}", "  [] true ->", "      " + "\n    + ".join(updates) + ";", "endmodule"]
    return lines


def _free(instance: Instance, v: int) -> str:
    """Take off the neighbours that are first to have their colour or, if it is shorter, count the colours."""
    q, neighbors = instance.q, instance.graph.adjacency[v]
    if len(neighbors) > 2 * q:
        return "(" + " + ".join(f"({_all(_unlike(neighbors, c))} ? 1 : 0)" for c in range(1, q + 1)) + ")"
    new = (f" - ({_all(_unlike(neighbors[:i], f'x{w}'))} ? 1 : 0)" for i, w in enumerate(neighbors) if i)
    return f"({q - bool(neighbors)}{''.join(new)})"


def _unlike(vertices: tuple[int, ...], color: int | str) -> list[str]:
    return [f"x{w}!={color}" for w in vertices]


def _all(conditions: list[str]) -> str:
    return " & ".join(conditions) or "true"
