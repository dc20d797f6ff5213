import subprocess
import sys
from fractions import Fraction
from xml.etree import ElementTree

import networkx as nx
import numpy as np
import pytest
from matplotlib.figure import Figure

import sweepcheck
from sweepcheck import Chain, InputError, TooLarge, plot
from sweepcheck.output import figures as plots
from sweepcheck.output.scale import log10
from sweepcheck.questions.curve.envelopes import envelopes
from sweepcheck.questions.states.drawing import draw_coloring
from sweepcheck.results import save_plot


def drawn(result):
    ax = Figure().add_subplot()
    assert plot(result, ax) is ax
    return ax


def lines(ax):
    return {line.get_label(): line for line in ax.lines}


def tick_labels(ax):
    return ax.yaxis.get_major_formatter().format_ticks(ax.get_yticks())


def test_the_curve_is_on_a_log_scale_under_its_bounds():
    chain = Chain("cycle:4", 9)
    ax = drawn(chain.tv(sweeps=3, start="worst"))
    shown = lines(ax)
    assert ax.get_yscale() == "log"
    assert list(shown["exact TV"].get_xdata()) == [0, 4, 8, 12]
    assert shown["exact TV"].get_ydata() == pytest.approx(list(map(float, chain.tv_curve(3, start="worst"))))
    assert shown["Theorem 8.1"].get_ydata() == pytest.approx([2 * (8 / 9) ** m for m in (1, 2, 3)])
    assert shown["Dobrushin by degree"].get_ydata() == pytest.approx([4 * (2 / 7) ** m for m in range(4)])


@pytest.mark.parametrize("scan", ["sweep", "random"])
@pytest.mark.parametrize(
    ("graph", "q"), [("path:2", 3), ("path:3", 9), ("0-1,1-2,0-2,2-3", 7), ("complete:1", 2)]
)
def test_every_envelope_lies_over_the_worst_curve_at_every_step(graph, q, scan):
    chain = Chain(graph, q, scan=scan)
    tv = chain.tv_curve(steps=14, start="worst")
    over = envelopes(chain.instance, list(range(15)), Fraction(1, 10**20))
    assert over
    for envelope in over:
        assert all(log10(tv[n]) <= x + 1e-9 for n, x in zip(envelope.steps, envelope.logs, strict=True))


def test_dobrushins_envelope_crosses_epsilon_in_mid_sweep():
    *_, envelope = envelopes(Chain("cycle:4", 9).instance, list(range(20)), Fraction(1, 100))
    assert next(n for n, x in enumerate(envelope.logs) if x <= -2) == 13


def test_no_bound_is_drawn_where_it_does_not_apply():
    assert list(lines(drawn(Chain("cycle:5", 3).tv(sweeps=3)))) == ["exact TV"]
    assert list(lines(drawn(Chain("cycle:4", 9).tv(updates="0,0,0,0,0")))) == ["exact TV"]
    assert "Theorem 8.1" not in lines(drawn(Chain("cycle:4", 8).tv(sweeps=2)))
    assert list(lines(drawn(Chain("cycle:4", 9, scan="random").tv(steps=3)))) == ["path coupling", "exact TV"]


def test_zero_has_a_floor_of_its_own():
    ax = drawn(Chain("complete:1", 3).tv(steps=2))
    floor = ax.get_yticks()[tick_labels(ax).index("0")]
    assert lines(ax)["exact TV"].get_ydata() == pytest.approx([2 / 3, floor, floor])
    assert ax.get_ylim()[0] < floor


def test_values_far_below_the_floats_keep_their_place():
    ax = drawn(Chain("path:2", 10**40).tv(steps=30))
    assert lines(ax)["exact TV"].get_ydata()[2:] == pytest.approx([-40 * (n - 1) for n in range(2, 31)])
    assert "0" not in tick_labels(ax) and any("10^{-1200}" in label for label in tick_labels(ax))


def test_bounds_are_marked_on_the_line_of_epsilon():
    shown = lines(drawn(sweepcheck.bounds(Chain("cycle:4", 9), "1/100")))
    assert shown["Dobrushin on the graph: ≤ 13"].get_xydata() == pytest.approx(np.array([[13, 0.01]]))
    assert {"Theorem 8.1: ≤ 183", "exact TV", "ε = 1/100"} <= set(shown)


def test_bounds_without_exact_tv_show_the_bracket():
    result = sweepcheck.bounds(Chain("grid:12x12", 33))
    ax = drawn(result)
    assert "exact TV" not in lines(ax)
    assert f"{result.mixing.lower} to {result.mixing.upper}" in ax.get_title()


def test_the_ladder_shows_each_quantity():
    audit = sweepcheck.audit(Chain("path:3", 9), 3)
    ax = drawn(audit)
    for line, name in zip(ax.lines, ["theorem", "counting", "union", "coupling", "tv"], strict=True):
        assert line.get_ydata() == pytest.approx([float(getattr(row, name)) for row in audit.rows])
        assert ("costliest" in line.get_label()) == (name == audit.costliest)
    assert "theorem: not applicable" in lines(drawn(sweepcheck.audit(Chain("path:3", 4), 1)))


def test_the_heat_map_is_grouped_by_class():
    matrix = Chain("cycle:5", 3).matrix()
    ax = drawn(matrix)
    cells = ax.images[0].get_array().filled(0)
    order = [matrix.states.index(tuple(map(int, label.get_text()))) for label in ax.get_yticklabels()]
    assert cells == pytest.approx(matrix.to_numpy(float)[np.ix_(order, order)])
    assert not cells[:15, 15:].any() and not cells[15:, :15].any()
    assert "30 colourings in 2 classes" in ax.get_title()
    assert "2 classes" in drawn(matrix.factor(0)).get_title()


def test_a_large_heat_map_shows_means():
    cells = drawn(Chain("cycle:4", 6).matrix()).images[0].get_array().filled(0)
    assert cells.shape == (500, 500)
    assert cells.mean() == pytest.approx(1 / 630, rel=0.05)


def test_a_samplers_classes_are_its_own():
    lazy = sweepcheck.Sampler("path:2", 3, lambda x, v: {x[v]: 1})
    assert "6 colourings in 6 classes" in drawn(lazy.matrix()).get_title()


@pytest.mark.parametrize(
    ("graph", "q", "moves"), [("path:2", 3, 6), ("cycle:5", 3, 30), ("K4", 4, 0), ("K1", 4, 6)]
)
def test_the_recoloring_graph(graph, q, moves):
    structure = Chain(graph, q).structure()
    ax = drawn(structure)
    edges, nodes = ax.collections
    assert len(edges.get_segments()) == moves
    assert len(np.unique(nodes.get_offsets(), axis=0)) == structure.colorings
    assert f"in {structure.classes} component" in ax.get_title()


def test_what_has_no_picture(tmp_path):
    with pytest.raises(TooLarge, match="at most 400 colourings"):
        save_plot(Chain("petersen", 19), tmp_path / "a.png")
    with pytest.raises(InputError, match="a MixingTime has no picture"):
        plot(Chain("path:2", 3).mixing_time())
    with pytest.raises(InputError, match=r"must end in \.png"):
        save_plot(Chain("path:2", 3), tmp_path / "a.doc")
    assert not list(tmp_path.iterdir())


def test_a_search_shows_its_counterexample():
    assert "q = 2" in drawn(sweepcheck.search("irreducible-at-d+1", workers=1)).get_title()


@pytest.mark.filterwarnings("ignore:Glyph")
def test_labels_stay_text():
    labels = ["$a_1$", "$\\frac{", "東京", "<b>&"]
    graph = nx.path_graph([*labels, "x\x01y"])
    svg = plots.image(lambda ax: draw_coloring(graph, None, ax), "svg", outlines=False)
    assert set(ElementTree.fromstring(svg).itertext()) >= {*labels, "x y"}


@pytest.mark.parametrize(
    ("command", "name", "magic"),
    [
        ("tv", "a.png", b"\x89PNG"),
        ("matrix", "a.PDF", b"%PDF"),
        ("chain", "a.svg", b"<?xml"),
        ("audit", "a.svg", b"<?xml"),
        ("bounds", "a.svg", b"<?xml"),
    ],
)
def test_the_commands_save_pictures(cli, tmp_path, command, name, magic):
    assert cli(command, "path:2", "-q", 3, "--plot", tmp_path / name).status == 0
    assert (tmp_path / name).read_bytes().startswith(magic)


def test_a_trace_alone_has_no_picture(cli, tmp_path):
    run = cli("audit", "path:2", "-q", 3, "--trace-only", "--plot", tmp_path / "a.png")
    assert run.status == 2 and "--plot draws the ladder" in run.err


def test_saving_leaves_matplotlib_as_it_was(tmp_path):
    script = """
import sys, sweepcheck
from sweepcheck.results import save_plot
assert "matplotlib" not in sys.modules
import matplotlib
before = dict(matplotlib.rcParams.copy())
for name in "a.svg", "b.svg":
    save_plot(sweepcheck.Chain("path:2", 3).tv(steps=3), name)
assert "matplotlib.pyplot" not in sys.modules and dict(matplotlib.rcParams.copy()) == before
"""
    subprocess.run([sys.executable, "-c", script], cwd=tmp_path, check=True)
    assert (tmp_path / "a.svg").read_bytes() == (tmp_path / "b.svg").read_bytes()


def test_a_long_label_does_not_cover_its_vertex():
    graph = nx.path_graph(["Kristiansund", "Longyearbyen", "Mo i Rana"])
    ax = draw_coloring(graph, [1, 2, 1], Figure().add_subplot())
    ax.figure.draw_without_rendering()
    boxes = [text.get_window_extent() for text in ax.texts]
    assert len(boxes) == 6
    assert not any(label.overlaps(color) for label, color in zip(boxes[::2], boxes[1::2], strict=True))


def test_a_curve_gets_only_its_own_chains_bounds():
    def legend(**options):
        ax = sweepcheck.plot(Chain("path:2", 9, **options).tv(sweeps=2), Figure().subplots())
        return {text.get_text() for text in ax.get_legend().get_texts()}

    assert "Theorem 8.1" in legend()
    assert legend(rule="metropolis") == {"exact TV"}
    assert "Theorem 8.1" not in legend(model="potts:2") | legend(scan="permutation") | legend(
        lists={0: [1, 2]}
    )


def test_the_moves_are_the_rules_own():
    def edges(chain):
        ax = sweepcheck.plot(chain, Figure().subplots())
        return len(ax.collections[0].get_segments()), sum(text.arrow_patch is not None for text in ax.texts)

    assert (edges(Chain("K3", 3)), edges(Chain("K3", 3, rule="kempe"))) == ((0, 0), (9, 0))
    assert edges(Chain.from_matrix([[0, 1, 0], ["1/2", 0, "1/2"], [1, 0, 0]])) == (3, 2)


@pytest.mark.parametrize("scan", ["sweep", "random", "permutation", "back-and-forth"])
@pytest.mark.parametrize(
    "options",
    [
        {"model": "ising:3/2", "lists": {0: [1]}},
        {"model": "hardcore:1/2"},
        {"model": "potts:2", "q": 4, "blocks": [(0, 1), (1, 2), (3,)]},
    ],
    ids=str,
)
def test_dobrushins_envelopes_hold_for_other_models(options, scan):
    chain = Chain("path:4", scan=scan, **options)
    tv, over = (
        chain.tv_curve(steps=16, start="worst"),
        envelopes(chain.instance, [*range(17)], Fraction(1, 10**9)),
    )
    assert len(over) == 1 + chain.instance.schedule.ordered
    for envelope in over:
        assert envelope.logs[-1] < envelope.logs[0]
        assert all(log10(tv[n]) <= x + 1e-9 for n, x in zip(envelope.steps, envelope.logs, strict=True))
