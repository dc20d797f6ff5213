"""sweepcheck against its peers, side by side: python benchmarks/goals.py

Every run builds its states afresh, and only compiled code is kept. Answers are compared as well as times.
Storm takes part if the `benchmark` extra is installed.
"""

import importlib.util
import math
import sys
import tempfile
from fractions import Fraction
from functools import partial
from pathlib import Path

import baselines
from timing import SWEEPCHECK, alone, header, peak_memory, process, row, show, timed

import sweepcheck
from sweepcheck import Chain

STORM_SECONDS = 60


def adjacency(name):
    graph = sweepcheck.read_graph(name)
    return [sorted(graph[v]) for v in sorted(graph)]


def curve(name, q, sweeps=5, **options):
    return Chain(name, q, **options).tv_curve(sweeps)[1:]


def mix(name, q, eps, start="worst"):
    return Chain(name, q).mixing_time(eps, start)


def goal(text, met):
    return f"{text}: {'met' if met else 'MISSED'}"


def storm(name, q):
    """Storm's exact mode gets a lighter task than ours: one probability after 5 sweeps."""
    import stormpy

    chain = Chain(name, q)
    start, steps = chain.coloring(), 5 * chain.instance.k
    with tempfile.TemporaryDirectory() as folder:
        sweepcheck.export(chain, Path(folder, "chain.prism"))
        program = stormpy.parse_prism_program(str(Path(folder, "chain.prism")))
    back_home = " & ".join(f"x{v}={c}" for v, c in enumerate(start))
    (question,) = stormpy.parse_properties(f"P=? [ F[{steps},{steps}] {back_home} ]", program)

    def solve():
        model = stormpy.build_model[stormpy.Rational](program, [question])
        return stormpy.model_checking(model, question).get_value(model.initial_states[0])

    seconds, answer = timed(solve, 0.001)
    assert Fraction(str(answer)) == chain.distribution(sweeps=5).probability(start)
    return seconds


def against_floats(name, q):
    """Our time and curve, and the time of `float_scipy`, whose curve must agree."""
    ours, answer = timed(partial(curve, name, q))
    floats, approximate = timed(partial(baselines.float_scipy, adjacency(name), q, 5))
    assert all(math.isclose(a, b, rel_tol=1e-6) for a, b in zip(answer, approximate, strict=True))
    return ours, answer, floats


def curves():
    """Returns T, the time of `exact_integers` on Petersen at q = 5."""
    header("5-sweep TV curve", "sweepcheck", "`exact_integers`", "`float_scipy`", "Storm, exact", "goal")
    for name, q in [("petersen", 4), ("cycle:5", 9), ("complete:4", 19), ("cycle:6", 9), ("petersen", 5)]:
        ours, answer, floats = against_floats(name, q)
        integers, exact = timed(partial(baselines.exact_integers, adjacency(name), q, 5))
        assert answer == exact
        peers = [f"{show(seconds)} ({seconds / ours:.1f}×)" for seconds in (integers, floats)]
        if importlib.util.find_spec("stormpy") is None:
            peers.append("not installed")
        elif seconds := alone(storm, name, q, seconds=STORM_SECONDS):
            peers.append(f"{show(seconds)} ({seconds / ours:.0f}×)")
        else:
            peers.append(f"over {STORM_SECONDS} s")
        met = integers >= 100 * ours and floats >= 5 * ours
        row(f"`{name}`, q = {q}", show(ours), *peers, goal("≥ 100×, ≥ 5×", met))
    return integers


def least_favourable():
    """Where orbits save least: tiny spaces, three colours, and a start that uses every colour."""
    header("5-sweep TV curve", "colourings", "sweepcheck", "`float_scipy`", "goal")
    for name, q in [("path:2", 3), ("cycle:4", 5), ("grid:4x5", 3), ("path:18", 3), ("complete:8", 8)]:
        ours, _, floats = against_floats(name, q)
        peer = f"{show(floats)} ({floats / ours:.1f}×)"
        count = Chain(name, q).colorings
        row(
            f"`{name}`, q = {q}",
            f"{count:,}",
            show(ours),
            peer,
            goal("≥ 5×", floats >= 5 * ours) if count >= 10**4 else "",
        )


def worst_starts():
    header("worst-start mixing time, ε = 1/1000", "sweepcheck", "`float_worst_start_sweeps`", "goal")
    for name, q in [("petersen", 4), ("grid:3x3", 4), ("cycle:6", 9)]:
        ours, answer = timed(partial(mix, name, q, "1/1000"))
        floats, sweeps = timed(partial(baselines.float_worst_start_sweeps, adjacency(name), q, 1 / 1000))
        assert math.ceil(answer.steps / answer.instance.k) == sweeps
        peer = f"{show(floats)} ({floats / ours:.1f}×)"
        row(f"`{name}`, q = {q}", show(ours), peer, goal("≥ 2×", floats >= 2 * ours))


def models():
    header("5-sweep TV curve", "states", "sweepcheck", "float peer", "goal")
    for name, model, q in [
        ("grid:4x4", "ising:2", None),
        ("grid:4x5", "ising:2", None),
        ("grid:3x4", "potts:2", 3),
        ("petersen", "potts:2", 4),
        ("grid:5x5", "hardcore:1", None),
        ("grid:5x6", "hardcore:1", None),
    ]:
        graph, ours = adjacency(name), partial(curve, name, q, model=model)
        peer = (
            partial(baselines.float_hardcore, graph, 1, 5)
            if model == "hardcore:1"
            else partial(baselines.float_potts, graph, q or 2, 2, 5)
        )
        (seconds, answer), (floats, approximate) = timed(ours), timed(peer)
        assert all(math.isclose(a, b, rel_tol=1e-6) for a, b in zip(answer, approximate, strict=True))
        text, states = f"`{name}`, `{model}`" + f", q = {q}" * bool(q), Chain(name, q, model=model).colorings
        row(
            text,
            f"{states:,}",
            show(seconds),
            f"{show(floats)} ({floats / seconds:.1f}×)",
            goal("≥ 2×", floats >= 2 * seconds),
        )


def weighed(function, arguments, options):
    function("cycle:4", *arguments[1:], **options)  # Loads the compiled code.
    seconds, result = timed(partial(function, *arguments, **options))
    assert function is curve or result.status == "exact"
    return seconds, peak_memory()


def reach(unit):
    header(f"reach, with T = {show(unit)}", "time", "peak memory", "goal")
    board = {"order": "chequerboard"}
    for text, call, time_limit, gigabytes in [
        (
            "`petersen`, q = 19, exact worst-start mixing time, ε = 1/100",
            (mix, ("petersen", 19, "1/100"), {}),
            2,
            4,
        ),
        ("`cube`, likewise", (mix, ("cube", 19, "1/100"), {}), 1, None),
        ("`petersen`, q = 19, 5 sweeps", (curve, ("petersen", 19), {}), 0.005, 1),
        (
            "`petersen`, q = 19, Metropolis, 5 sweeps",
            (curve, ("petersen", 19), {"rule": "metropolis"}),
            0.25,
            None,
        ),
        ("`grid:3x4`, q = 33, 5 sweeps", (curve, ("grid:3x4", 33), {}), 0.1, 1),
        ("`grid:4x4`, q = 33, chequerboard, 3 sweeps", (curve, ("grid:4x4", 33, 3), board), 0.25, 2),
        ("`cycle:14`, q = 9, chequerboard, 3 sweeps", (curve, ("cycle:14", 9, 3), board), 0.1, None),
        ("`path:16`, q = 9, chequerboard, 2 sweeps", (curve, ("path:16", 9, 2), board), 0.1, None),
    ]:
        seconds, memory = alone(weighed, *call)
        met = seconds <= time_limit * unit and memory <= (gigabytes or math.inf) * 1e9
        limits = f"≤ {time_limit} T" + (f", ≤ {gigabytes} GB" if gigabytes else "")
        row(text, f"{show(seconds)} ({seconds / unit:.4f} T)", f"{memory / 1e9:.2f} GB", goal(limits, met))


def growth():
    header("scaling", "from", "to", "ratio", "goal")

    def compare(text, small, large, limit):
        ratio = large / small
        row(text, show(small), show(large), f"{ratio:.1f}×", goal(f"≤ {limit}×", ratio <= limit))

    for name in ["cycle:6", "cube", "grid:3x3", "wheel:8", "petersen"]:
        times = (timed(partial(curve, name, q), 4)[0] for q in (100, 10**6))
        compare(f"`{name}`, 5 sweeps, q = 100 → 10⁶", *times, 4)
    for text, options in [
        ("`potts:2`", {"model": "potts:2"}),
        ("lists", {"lists": {0: [1], 2: [1, 2, 3]}}),
        ("Metropolis", {"rule": "metropolis"}),
        ("Kempe", {"rule": "kempe"}),
    ]:
        times = (timed(partial(curve, "cube", q, **options))[0] for q in (20, 1000))
        compare(f"`cube`, {text}, 5 sweeps, q = 20 → 1000", *times, 4)
    times = (timed(partial(curve, "cycle:5", 7, rule=rule))[0] for rule in ("gibbs", "metropolis"))
    compare("`cycle:5`, q = 7, 5 sweeps, Gibbs → Metropolis", *times, 6)
    # Ten times the steps, on numbers ten times as long.
    for name, q, sweeps in [("petersen", 5, 5), ("cube", 19, 20), ("cycle:4", 9, 200)]:
        times = (timed(partial(curve, name, q, m))[0] for m in (sweeps, 10 * sweeps))
        compare(f"`{name}`, q = {q}, {sweeps} → {10 * sweeps} sweeps", *times, 100)
    floats, answer = timed(partial(mix, "path:14", 3, "1/1000", "first"))
    integers = timed(lambda: Chain("path:14", 3).tv_curve(steps=answer.steps))[0]
    compare(
        f"`path:14`, q = 3, first start: exact `tv` for {answer.steps} steps → `mix`", integers, floats, 1
    )
    imports = process([sys.executable, "-c", "import sympy, networkx, scipy.sparse"], 6)[0]
    check = process([*SWEEPCHECK, "check", "cycle:4", "-q", "9"], 6, check=True)[0]
    compare(
        "whole process: importing sympy, networkx and scipy.sparse → `check cycle:4 -q 9`", imports, check, 2
    )


if __name__ == "__main__":
    curve("cycle:4", 5), mix("cycle:4", 5, "1/4")  # Compiles, or loads the compiled code.
    unit = curves()
    worst_starts()
    least_favourable()
    models()
    reach(unit)
    growth()
