"""The chain in the PRISM language. One transition of the model is one step.

Each site is a module, and a DTMC picks uniformly among the modules that can move. So a scan is a guard for each
site, with some variables that remember the steps so far. The rule's part is in `moves`.
"""

import json
from collections import defaultdict
from collections.abc import Iterable
from typing import NamedTuple

from exact.budget import Budget
from exact.graph import Coloring
from exact.instance import Instance
from exact.spaces.layer import Site
from sweepcheck.questions.export.heading import heading
from sweepcheck.questions.export.moves import Moves, every, unlike


class _Turn(NamedTuple):
    """When a site can move, and what the scan then remembers."""

    site: Site
    guard: list[str]
    update: list[str]


class _Scan(NamedTuple):
    """`memory` gives each variable's greatest value and meaning. They all begin as 0."""

    turns: list[_Turn]
    memory: dict[str, tuple[int, str]]
    formulas: list[str]


def model(instance: Instance, start: Coloring | None, budget: Budget) -> str:
    """With no start, every state is an initial state."""
    moves, values = Moves(instance, budget), instance.weights.values
    scan = _scan(instance)
    lines = [*(f"// {line}" for line in heading(instance)), "// One transition is one step.", "dtmc", ""]
    for v, label in enumerate(instance.graph.labels):
        initially = f" init {start[v]}" if start else ""
        lines.append(
            f"global x{v} : {_range(values[0], values[-1])}{initially}; // vertex {json.dumps(str(label))}"
        )
    for name, (most, meaning) in scan.memory.items():
        lines.append(f"global {name} : {_range(0, most)}{' init 0' * bool(start)}; // {meaning}")
    if instance.schedule.updates and instance.but(lists=()).is_classic:
        lines += ["", "// A DTMC picks uniformly among the modules that can move: here, the free colours."]
        lines += _by_color(instance, moves)
    else:
        lines += [
            "",
            "// A DTMC picks uniformly among the modules that can move: here, the sites that are due.",
        ]
        lines += [*scan.formulas, *_by_site(scan.turns, moves)]
    if not start:
        lines += ["", f"init {every([*(f'{name}=0' for name in scan.memory), *moves.is_state()])} endinit"]
    return "\n".join([*lines, "", 'rewards "steps"', "  true : 1;", "endrewards", ""])


def _range(least: int, most: int) -> str:
    """PRISM rejects a range of one value."""
    return f"[{least}..{max(most, least + 1)}]"


def _scan(instance: Instance) -> _Scan:
    sites, updates = instance.sites, instance.schedule.updates
    if updates:
        times, last = defaultdict(list), len(updates) - 1
        for turn, site in enumerate(updates):
            times[site].append(f"turn={turn}")
        turns = [_Turn(site, [f"({' | '.join(own)})"], ["(turn'=next_turn)"]) for site, own in times.items()]
        return _Scan(
            turns,
            {"turn": (last, "steps done since the scan began anew")},
            [f"formula next_turn = (turn={last} ? 0 : turn+1);"],
        )
    if instance.scan == "random":
        return _Scan([_Turn(site, [], []) for site in sites], {}, [])
    done = [f"done{i}" for i in range(len(sites))]
    turns = [
        _Turn(site, [f"{own}=0"], [f"({name}'=(ending ? 0 : {1 if name == own else name}))" for name in done])
        for site, own in zip(sites, done, strict=True)
    ]
    memory = {name: (1, f"whether this sweep has updated site{i}") for i, name in enumerate(done)}
    return _Scan(turns, memory, [f"formula ending = ({' + '.join(done)} = {len(done) - 1});"])


def _assigned(changes: Iterable[tuple[int, int]]) -> list[str]:
    return [f"(x{v}'={c})" for v, c in changes]


def _by_site(turns: list[_Turn], moves: Moves) -> Iterable[str]:
    for i, turn in enumerate(turns):
        formulas, commands = moves.at(turn.site, i)
        yield from ["", *formulas, f"module site{i}"]
        for guard, outcomes in commands:
            updates = (
                f"{chance} : {every([*_assigned(changes), *turn.update])}" for chance, changes in outcomes
            )
            yield f"  [] {every([*turn.guard, *guard])} ->\n      " + "\n    + ".join(updates) + ";"
        yield "endmodule"


def _by_color(instance: Instance, moves: Moves) -> Iterable[str]:
    """Storm's exact mode builds this several times faster than a model that spells out the probabilities."""
    updates, commands = instance.schedule.updates or (), defaultdict(list)
    for turn, (v,) in enumerate(updates):
        for c in moves.allowed(v):
            guard = every([f"turn={turn}", *unlike(instance.graph.adjacency[v], c)])
            commands[c].append(f"  [] {guard} -> (x{v}'={c}) & (turn'={(turn + 1) % len(updates)});")
    for c in sorted(commands):
        yield from [f"module color{c}", *commands[c], "endmodule"]
