"""Has Rocq confirm that its lemmas prove the links as we print them.

Each probabilistic link is translated, symbol by symbol, into a goal about the chain that Statements.v
defines. Rocq must close that goal from the lemma that the link names.
"""

import shutil
import subprocess
import tempfile
from collections.abc import Iterable, Mapping
from dataclasses import replace
from pathlib import Path

from symbolic import formal
from symbolic.proof.arguments import ARGUMENTS, Coupling
from symbolic.proof.solving import solve
from symbolic.prover.relations import Expr, Link, Relation

_MEANINGS = {
    **{size: f"rational {size}" for size in ("k", "d", "q")},
    **{count: f"{count} v X Y" for count in ("B0", "B1", "B2", "F", "influence")},
    "j": "disagreeing v X Y",
    "P_fail": "P_fail C v X Y",
    "p_1": "greatest C x 1",
    "p_prev": "greatest C x m",
    "p_m": "greatest C x (S m)",
    "P_sum": "sum vertices (P_differ C x (S m * k))",
    "P_apart": "P_apart C x (S m * k)",
    "TV": "tv x (S m * k)",
}
"""X and Y are the copies before a step at v. C is the coupling, x the start, and S m the number of sweeps."""

_OPENING = f"""From Coq Require Import List QArith Lia Lqa.
From Sweep Require Import {" ".join(formal.FILES)}.
Open Scope Q_scope.
Set Default Timeout 60.
Ltac premise := first [eassumption | split; eassumption | nia].
Ltac use L := simple eapply L; premise.
Ltac by_lemma L := first [use L | first [eapply Qle_trans | eapply Qeq_trans]; [use L | unfold Qdiv; lra]].
"""


def script(links: Iterable[tuple[Coupling, Link]]) -> str:
    return _OPENING + "".join(_goal(coupling, link) for coupling, link in links)


def _goal(coupling: Coupling, link: Link) -> str:
    sizes = {name: name for name in ("k", "d", "q")}
    premises = ["In x states", "In v vertices", "degrees_at_most d", "(1 <= d)%nat", "(d < q)%nat"]
    premises += [f"({_relation(h, sizes)})%nat" for h in link.hypotheses]
    if {"F", "influence"} & set(map(str, link.symbols)):  # The setting defines these for j = 1.
        premises.append("disagreeing v X Y == 1")
    return (
        f"Goal forall (G : Sampler) (d m v : nat) (x X Y : list nat), let C := {coupling}_coupling in\n"
        f"  {' -> '.join(premises)} ->\n  {_relation(link.statement, _MEANINGS)}.\n"
        "Proof. cbv zeta. intros G d m v x X Y start vertex degrees some_edge enough_colours. intros.\n"
        f"  pose proof (degrees v vertex). pose proof ({coupling}_is_coupling d degrees enough_colours).\n"
        f"  by_lemma {formal.LEMMAS[coupling][link.name]}. Qed.\n"
    )


def _relation(relation: Relation, meanings: Mapping[str, str]) -> str:
    def term(expr: Expr) -> str:
        if expr.is_Symbol:
            return f"({meanings[expr.name]})"
        if expr.is_Pow:
            product = " * ".join([term(expr.base)] * abs(int(expr.exp)))
            return f"({product})" if expr.exp > 0 else f"(/ ({product}))"
        if expr.is_Mul:
            return f"({' * '.join(map(term, expr.args))})"
        if expr.is_Add:  # lra takes 1/(q − d) for an unknown, so q − d must be spelt as in the lemmas.
            added = [term(part) for part in expr.args if not part.could_extract_minus_sign()]
            taken = [term(-part) for part in expr.args if part.could_extract_minus_sign()]
            return f"({' - '.join([' + '.join(added) or '0', *taken])})"
        return f"({expr})"

    return f"{term(relation.left)} {relation.relation} {term(relation.right)}"


def proved_links() -> list[tuple[Coupling, Link]]:
    """The links that a derivation marks as proved by a lemma."""
    return [
        (coupling, link)
        for coupling, argument in ARGUMENTS.items()
        for link in solve(argument).given
        if link.name in formal.LEMMAS[coupling]
    ]


def check() -> formal.FormalCheck:
    """Check the formal proofs, and then the links against them."""
    with tempfile.TemporaryDirectory() as name:
        for source in formal.SOURCES.glob("*.v"):
            shutil.copyfile(source, Path(name, source.name))
        result = formal.check_folder(Path(name))
        if result.checked and (error := mismatch(Path(name), proved_links())):
            return replace(result, status="rejected", error=error)
        return result


def mismatch(folder: Path, links: Iterable[tuple[Coupling, Link]]) -> str | None:
    """Rocq's complaint, if a link does not follow from its lemma. `folder` holds the compiled proofs."""
    (folder / "Links.v").write_text(script(links), encoding="utf-8")
    try:
        formal.rocq(folder, "Links.v")
    except subprocess.CalledProcessError as failure:
        return f"a link does not follow from its lemma: {failure.stderr.strip()}"
    return None
