"""Random small chains, and their answers from the plain definition in the standalone verifier."""

import json
import math
from fractions import Fraction
from itertools import combinations, islice
from pathlib import Path

import networkx as nx
from hypothesis import assume
from hypothesis import strategies as st

from sweepcheck import Chain, verifier
from sweepcheck.graphs import as_graph

KNOWN = json.loads(Path(__file__).with_name("known_values.json").read_text())


def known_name(case):
    return f"{case['graph']}-q{case['q']}"


def definition(
    graph, q=None, order=(), scan="sweep", *, model="colorings", rule="gibbs", lists=None, blocks=None, **more
):
    """The verifier's chain for the arguments of a `Chain`, on a graph whose vertices are 0…k−1.

    `more` may give `edge_weights` and `vertex_weights` as `verifier.Chain` takes them.
    """
    graph, (name, _, weight) = as_graph(graph), model.partition(":")
    if weight and name == "hardcore":
        more = {"vertex_weights": {v: {1: Fraction(weight)} for v in range(graph.k)}, **more}
    elif weight:
        more = {"edge_weights": dict.fromkeys(graph.edges, Fraction(weight)), **more}
    lists = {int(v): values for v, values in (lists or {}).items()}
    settings = {"model": name, "rule": rule, "scan": scan, "lists": lists, "blocks": blocks}
    return verifier.Chain(graph.adjacency, q or 2, order or (), **settings, **more)


def plain(chain):
    """The verifier's chain for a `Chain`."""
    if isinstance(chain, verifier.Chain):
        return chain
    instance = chain.instance
    return definition(
        instance.graph,
        None if instance.model.fixed_values else instance.q,
        instance.order,
        instance.scan,
        model=instance.model.text,
        rule=instance.rule.name,
        lists=dict(instance.lists),
        blocks=instance.blocks,
    )


@st.composite
def graphs(draw, max_vertices):
    k = draw(st.sampled_from([1, *range(2, max_vertices + 1), max_vertices, max_vertices]))
    graph = nx.empty_graph(k)
    graph.add_edges_from(edge for edge in combinations(range(k), 2) if draw(st.booleans()))
    return graph


@st.composite
def chains(draw, max_vertices=5, max_states=400, scan="sweep"):
    graph = draw(graphs(max_vertices))
    sizes = {q: len(definition(graph, q).weights) for q in range(1, 8) if q ** len(graph) < 20 * max_states}
    choices = [q for q, size in sizes.items() if 0 < size <= max_states]
    assume(choices)
    order = draw(st.permutations(list(graph))) if scan == "sweep" else None
    return Chain(graph, draw(st.sampled_from(choices[::-1])), order, scan)


@st.composite
def arguments(draw, max_vertices=4, max_states=100):
    """Keywords for both `Chain` and `definition`, with any model, lists, rule, blocks and scan."""
    graph = draw(graphs(max_vertices))
    name, vertices = draw(st.sampled_from(["colorings", "potts", "ising", "hardcore"])), list(graph)
    weight = "" if name == "colorings" else ":" + draw(st.sampled_from(["2", "1/3", "3/2", "1", "7"]))
    chosen = {"graph": graph, "model": name + weight}
    if name in ("colorings", "potts"):
        chosen["q"] = draw(st.integers(2, 5))
    values = st.sampled_from(definition(**chosen).values)
    lists = st.lists(values, min_size=1, unique=True)
    chosen["lists"] = draw(st.none() | st.dictionaries(st.sampled_from(vertices), lists, min_size=1))
    assume(0 < len(definition(**chosen).weights) <= max_states)
    plain_colorings = name == "colorings" and not chosen["lists"]
    chosen["rule"] = draw(st.sampled_from(["gibbs", "metropolis", *["kempe"] * plain_colorings]))
    chosen["scan"] = draw(st.sampled_from(["sweep", "random", "permutation", "back-and-forth"]))
    if chosen["rule"] != "kempe" and draw(st.booleans()):
        block = st.lists(st.sampled_from(vertices), min_size=1, max_size=3, unique=True).map(tuple)
        blocks = draw(st.lists(block, min_size=1, max_size=3))
        chosen["blocks"] = blocks + [(v,) for v in vertices if not any(v in block for block in blocks)]
    elif chosen["scan"] in ("sweep", "back-and-forth"):
        chosen["order"] = draw(st.permutations(vertices))
    return chosen


# Each of these takes a `Chain` or the verifier's own.


def states(chain):
    return plain(chain).states


def laws(chain, start, updates=None):
    """μ⁽⁰⁾, μ⁽¹⁾, …"""
    if updates is None:
        return plain(chain).run(start)
    return islice(plain(chain).but(scan="sweep", blocks=[(v,) for v in updates]).run(start), len(updates) + 1)


def law(chain, start, steps):
    return plain(chain).law(start, steps)


def curve(chain, start, steps, updates=None):
    chain = plain(chain)
    return [chain.distance(mu) for mu in islice(laws(chain, start, updates), steps + 1)]


def mixing_steps(chain, start, eps):
    """None for never. A start of None is the worst one."""
    steps = verifier.t_mix(plain(chain).but(start=start), eps)
    return None if steps == math.inf else steps


def matrix(chain):
    """P, for one period of the scan, with the states in lexicographic order."""
    chain = plain(chain)
    return [[row.get(y, 0) for y in chain.states] for row in map(chain.row, chain.states)]


def distinct_starts(chain):
    """One for each way to split the vertices into colour classes, if the colours are interchangeable."""
    return plain(chain).starts
