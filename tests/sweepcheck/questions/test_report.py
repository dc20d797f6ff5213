import base64
import html
import os
import re
import shutil
import subprocess
from xml.etree import ElementTree

import networkx as nx
import pytest

import sweepcheck
from sweepcheck import Chain, InputError, report
from symbolic.bounds import bracket

SECTIONS = ["graph", "verdict", "structure", "curve", "bounds", "audit", "derivation"]
LABELS = ["<script>alert(1)</script>", '"><img src=x>', "$a_1$ & {{ 7*7 }}", "東京"]


def sections(page):
    return dict(re.findall(r'<section id="(\w+)">(.*?)</section>', page, re.DOTALL))


def text(fragment):
    return html.unescape(re.sub(r"<[^>]*>", " ", fragment))


@pytest.fixture(scope="module")
def square():
    """The 4-cycle at q = 9, with labels that look like markup."""
    return report(Chain(nx.cycle_graph(LABELS), 9, order=LABELS), sweeps=2)


def test_every_section_has_its_figures(square):
    found = sections(square.html)
    assert list(found) == SECTIONS and not square.out_of_reach
    for name, expected in {
        "verdict": "holds on this instance for every ε",
        "structure": "Proper colourings: 4104",
        "curve": "1555/4104",
        "bounds": "exactly 10 steps",
        "audit": "≈ 1.58025",
        "derivation": "at most 183 steps",
    }.items():
        assert expected in text(found[name])


def test_formulas_are_typeset(square):
    formulas = re.findall(r"<math.*?</math>", square.html)
    assert sum(ElementTree.fromstring(f).find(".//mfrac") is not None for f in formulas) > 10
    assert not any("\\" in html.unescape(formula) for formula in formulas)


def test_the_page_refers_to_nothing_outside(square):
    targets = re.findall(r'<[^>]* (?:src|href)="([^"]*)"', square.html)
    assert all(target.startswith(("data:", "#")) for target in targets)
    assert not re.search(r"https?:|url\(|@import|<script", square.html)


def test_labels_stay_text(square):
    graph = sections(square.html)["graph"]
    (picture,) = re.findall(r'<img src="data:image/svg\+xml;base64,([^"]*)"', graph)
    assert set(ElementTree.fromstring(base64.b64decode(picture)).itertext()) >= set(LABELS)
    assert all(label in text(graph) for label in LABELS)


@pytest.mark.skipif(not shutil.which("chromium"), reason="needs chromium")
def test_a_browser_reads_the_labels_as_text(square, tmp_path):
    (tmp_path / "page.html").write_text(square.html, encoding="utf-8")
    flags = "headless disable-gpu disable-quic no-first-run disable-background-networking disable-sync"
    flags += " disable-component-update dump-dom" + " no-sandbox" * (os.name == "posix" and os.geteuid() == 0)
    command = [
        "chromium",
        *(f"--{flag}" for flag in flags.split()),
        f"--user-data-dir={tmp_path / 'profile'}",
    ]
    page = (tmp_path / "page.html").as_uri()
    dom = subprocess.run(
        [*command, page], capture_output=True, encoding="utf-8", check=True, timeout=120
    ).stdout
    assert list(sections(dom)) == SECTIONS and "<mfrac>" in dom
    assert "<script" not in dom and dom.count("<img") == 4
    assert all(label in text(sections(dom)["graph"]) for label in LABELS)


def test_a_reducible_chain():
    result = report(Chain("cycle:5", 3), sweeps=1)
    found = sections(result.html)
    assert (result.verdict, result.mixing.status) == ("not-applicable", "never")
    assert "TV falls only to 1/2" in text(found["bounds"]) and "theorem allows" not in result.html
    assert "Classes: 2" in found["structure"] and found["structure"].count("<figure>") == 2


@pytest.mark.parametrize(("q", "steps"), [(1, 0), (3, 1)])
def test_one_vertex(q, steps):
    result = report(Chain("complete:1", q), sweeps=1)
    assert (result.verdict, result.mixing.steps, result.out_of_reach) == ("not-applicable", steps, {})
    assert "the formula is undefined" in sections(result.html)["verdict"]


def test_sections_out_of_reach_say_so(cli, tmp_path):
    run = cli("report", "grid:21x21", "-q", 33, "-o", tmp_path / "grid.html", "--json")
    assert (run.status, run.json["verdict"], run.json["mixing"]["status"]) == (0, "holds", "bracket")
    assert list(run.json["out_of_reach"]) == ["structure", "curve", "audit"]
    found = sections((tmp_path / "grid.html").read_text(encoding="utf-8"))
    refused = [name for name in found if "Out of reach:" in found[name]]
    assert refused == ["graph", "structure", "curve", "audit"]


def test_the_curve_falls_back_on_one_start_and_says_so(monkeypatch):
    def refuse(*_):
        raise sweepcheck.TooLarge("too many starts")

    monkeypatch.setattr("sweepcheck.chains.chain.worst_curve", refuse)
    result = report(Chain("path:2", 3), sweeps=1)
    assert result.curve.start == result.mixing.start
    assert "The worst start is out of reach" in sections(result.html)["curve"]


def test_the_command_finds_each_mixing_time_once(cli, tmp_path, monkeypatch):
    scans, original = [], bracket.mixing_time
    monkeypatch.setattr(
        bracket, "mixing_time", lambda i, *rest, **keys: scans.append(i.scan) or original(i, *rest, **keys)
    )
    sweepcheck.derive()
    scans.clear()
    run = cli("report", "path:2", "-q", 3, "--eps", "1/12", "--start", "3,1", "-o", tmp_path / "edge.html")
    assert "From the start 3,1 the chain needs exactly 4 steps" in run.out
    assert "from the start 3,1" in sections((tmp_path / "edge.html").read_text(encoding="utf-8"))["curve"]
    assert sorted(scans) == ["random", "sweep"]


@pytest.mark.parametrize(
    ("name", "options", "message"),
    [
        ("a.pdf", {}, "must end in .html"),
        ("missing/a.html", {}, "no such folder"),
        ("a.html", {"eps": 2}, "strictly between"),
        ("a.html", {"start": "1,1"}, "not a proper colouring"),
    ],
)
def test_bad_input_writes_nothing(tmp_path, name, options, message):
    with pytest.raises(InputError, match=message):
        report(Chain("path:2", 3), tmp_path / name, **options)
    assert not list(tmp_path.iterdir())


def test_a_label_with_a_comma_is_quoted_among_the_edges():
    chain = sweepcheck.Chain(nx.Graph([("a, b", "c")]), 3)
    assert "Edges: &quot;a, b&quot;–c." in sweepcheck.report(chain, sweeps=1).html


@pytest.mark.parametrize(
    ("chain", "sections"),
    [
        (lambda: Chain("path:3", model="ising:2", scan="permutation"), "graph structure curve bounds"),
        (lambda: Chain("path:2", 3, rule=sweepcheck.biased), "graph structure curve bounds"),
        (lambda: Chain.from_matrix([[0, 1], ["1/2", "1/2"]]), "structure curve bounds"),
    ],
)
def test_another_chain_has_no_section_on_the_theorem(chain, sections):
    result = sweepcheck.report(chain())
    assert re.findall(r'<section id="(\w+)"', result.html) == sections.split()
    assert (result.verdict, result.out_of_reach) == ("not-applicable", {})
    assert result.mixing.steps == chain().mixing_time("1/100").steps
