"""Every command and its Python call, on a small and a large input: python benchmarks/commands.py [WORD…]

The graphs are random, oddly ordered or disconnected, so that nothing here has been tuned for.
"""

import os
import random
import shlex
import sys
import tempfile
from functools import partial

import networkx as nx
import scipy.io
from timing import SWEEPCHECK, header, process, row, show, timed

import sweepcheck as sc
from sweepcheck import Chain

ODD = "5,2,8,0,9,3,7,1,6,4"
GRAPHS = {
    "small.txt": nx.house_graph(),
    "cubic10.txt": nx.random_regular_graph(3, 10, seed=4),
    "random7.txt": nx.gnm_random_graph(7, 9, seed=2),
    "apart.txt": nx.disjoint_union(nx.cycle_graph(5), nx.star_graph(3)),
    "tree18.txt": nx.random_labeled_tree(18, seed=1),
    "cubic50000.txt": nx.random_regular_graph(3, 50_000, seed=1),
}
CASES = {
    "tv small.txt -q 19": lambda: Chain("small.txt", 19).tv(sweeps=5),
    f"tv cubic10.txt -q 19 --order {ODD}": lambda: Chain("cubic10.txt", 19, ODD).tv(sweeps=5),
    "tv tree18.txt -q 3": lambda: Chain("tree18.txt", 3).tv(sweeps=5),
    "mix small.txt -q 5 --eps 1e-30": lambda: Chain("small.txt", 5).mixing_time("1e-30"),
    "mix apart.txt -q 5 --eps 1/100": lambda: Chain("apart.txt", 5).mixing_time("1/100"),
    "mix random7.txt -q 6 --scan random": lambda: Chain("random7.txt", 6, scan="random").mixing_time(),
    "matrix small.txt -q 3": lambda: Chain("small.txt", 3).matrix().rows,
    "matrix small.txt -q 5 --power 3 --format csv": lambda: Chain("small.txt", 5).matrix(3).rows,
    "chain cubic10.txt -q 19": lambda: Chain("cubic10.txt", 19).structure(),
    "chain tree18.txt -q 3": lambda: Chain("tree18.txt", 3).structure(),
    "check random7.txt -q 99 --certificate small.json": lambda: sc.check(Chain("random7.txt", 99)),
    "check cubic50000.txt -q 19 --eps 1/100 --certificate large.json": lambda: sc.check(
        Chain("cubic50000.txt", 19), "1/100"
    ),
    "check small.txt -q all": lambda: sc.check_all_q("small.txt"),
    "verify small.json": lambda: sc.verify("small.json"),
    "verify large.json": lambda: sc.verify("large.json"),
    "derive": sc.derive,
    "derive --sharp": lambda: sc.derive(sharp=True),
    "exercise cubic10.txt -q 19": lambda: sc.exercise(Chain("cubic10.txt", 19)),
    "audit small.txt -q 19": lambda: sc.audit(Chain("small.txt", 19)),
    "audit wheel:6 -q 51": lambda: sc.audit(Chain("wheel:6", 51)),
    "bounds small.txt -q 19 --eps 1/100": lambda: sc.bounds(Chain("small.txt", 19), "1/100"),
    "bounds cubic10.txt -q 19 --eps 1/100": lambda: sc.bounds(Chain("cubic10.txt", 19), "1/100"),
    "spectrum random7.txt -q 5": lambda: sc.spectrum(Chain("random7.txt", 5)),
    "orders small.txt -q 5": lambda: sc.orders(Chain("small.txt", 5)),
    "formula small.txt --sweeps 2": lambda: sc.formula("small.txt", sweeps=2),
    "formula apart.txt --sweeps 2": lambda: sc.formula("apart.txt", sweeps=2),
    "search reducible-implies-frozen": lambda: sc.search("reducible-implies-frozen"),
    "report small.txt -q 19 -o r.html": lambda: sc.report(Chain("small.txt", 19)),
    "report cubic10.txt -q 19 -o r.html": lambda: sc.report(Chain("cubic10.txt", 19)),
}
SEARCHES = ["irreducible-at-d+2 --max-vertices 7 --max-q 20", "more-colors-never-slow --max-vertices 5"]


def commands(words):
    for name, graph in GRAPHS.items():
        edges = random.Random(1).sample(list(graph.edges), len(graph.edges))
        nx.write_edgelist(nx.Graph(edges), name, data=False)
    chosen = [line for line in CASES if not words or line.split()[0] in words]
    if chosen:
        header("`sweepcheck …`", "whole process", "Python call")
    for line in chosen:
        seconds, status = process([*SWEEPCHECK, *shlex.split(line)], 2)
        assert status in (0, 1), line
        row(f"`{line}`", show(seconds), show(timed(CASES[line], 1)[0]))


def write_market(graph, name):
    scipy.io.mmwrite(name, nx.to_scipy_sparse_array(graph))


def read_market(name):
    return nx.from_scipy_sparse_array(scipy.io.mmread(name))


def readers():
    header("reading a cubic graph on 50,000 vertices", "`read_graph`", "networkx's reader", "ratio")
    forms = ("edgelist", "adjlist", "gml", "graphml", "gexf", "pajek", "sparse6")
    peers = {form: (getattr(nx, f"write_{form}"), getattr(nx, f"read_{form}")) for form in forms}
    peers |= {"mtx": (write_market, read_market), "dot": (nx.nx_pydot.write_dot, nx.nx_pydot.read_dot)}
    for form, (write, theirs) in peers.items():
        small = form == "dot"  # pydot would take minutes
        write(nx.random_regular_graph(3, 2000, 1) if small else GRAPHS["cubic50000.txt"], f"cubic.{form}")
        times = [timed(partial(read, f"cubic.{form}"), 1)[0] for read in (sc.read_graph, theirs)]
        row(form + ", 2,000 vertices" * small, *map(show, times), f"{times[0] / times[1]:.2f}")


def workers():
    header("`sweepcheck search …`, whole process", "`--workers 1`", "`--workers 2`", "gain")
    for line in SEARCHES:
        command = [*SWEEPCHECK, "search", *line.split(), "--workers"]
        one, two = (process([*command, count], check=True)[0] for count in "12")
        row(f"`{line}`", show(one), show(two), f"{one / two:.2f}×")


if __name__ == "__main__":
    words = sys.argv[1:]
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        commands(words)
        for part in (readers, workers):
            if not words or part.__name__ in words:
                part()
