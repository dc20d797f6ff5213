"""Has Rocq check the proofs in this folder. Statements.v holds the definitions and what is proved of them."""

import re
import shutil
import subprocess
import tempfile
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

SOURCES = Path(__file__).parent

FILES = (
    "Statements",
    "Sums",
    "Stationarity",
    "Coupling",
    "PermutationCoupling",
    "OptimalCoupling",
    "Logarithms",
    "Theorems",
    "Examples",
)
"""Each file needs only those before it."""

THEOREMS: Mapping[str, str] = {
    "stationarity": "ρ is stationary for the sweep.",
    "tv_never_increases": "No step increases TV.",
    "permutation_bound": "If q ≥ 2d², then TV ≤ (k/d)·(2d²/q)ᵐ after m ≥ 1 sweeps.",
    "theorem_8_1": "If q > 2d² and k > d·ε, then Theorem 8.1's number of steps brings TV within ε.",
    "dobrushin_recurrence": "If q > d, then Dobrushin's recurrence on the graph bounds TV after every step.",
    "dobrushin_bound": "If q > 2d, then TV ≤ k·(d/(q − d))ᵐ after m sweeps.",
    "dobrushin_steps": "If q > 2d, then k·((log k − log ε)/log((q − d)/d) + 1) steps bring TV within ε.",
}

_ANY_COUPLING = {"8a": "union_bound", "8b": "sum_le_greatest", "9": "coupling_inequality"}

LEMMAS: Mapping[Literal["permutation", "optimal"], Mapping[str, str]] = {
    "permutation": {
        "1a": "permutation_failure",
        "2a": "neighbour_count",
        "5": "permutation_first_sweep",
        "6a": "permutation_failure_per_neighbour",
        "6c": "permutation_next_sweep",
        **_ANY_COUPLING,
    },
    "optimal": {
        "1": "influence_of_counts",
        "2a": "one_neighbour_one_colour",
        "3": "enough_free_colours",
        "5": "optimal_first_sweep",
        "6a": "optimal_failure_per_neighbour",
        "6c": "optimal_next_sweep",
        **_ANY_COUPLING,
    },
}
"""For each coupling, the lemma that proves each probabilistic link of its argument."""

STANDARD_AXIOMS = frozenset(
    {
        "ClassicalDedekindReals.sig_forall_dec",
        "ClassicalDedekindReals.sig_not_dec",
        "Classical_Prop.classic",
        "FunctionalExtensionality.functional_extensionality_dep",
    }
)
"""Those on which the standard library builds the real numbers and their logarithm."""


@dataclass(frozen=True)
class Theorem:
    """A theorem or lemma that Rocq accepted, and all that it assumes. An admitted lemma counts as an axiom."""

    name: str
    axioms: tuple[str, ...]

    @property
    def checked(self) -> bool:
        return STANDARD_AXIOMS.issuperset(self.axioms)


@dataclass(frozen=True)
class FormalCheck:
    """`missing` means that Rocq is not installed. `error` says why a proof was `rejected`."""

    status: Literal["checked", "rejected", "missing"]
    version: str | None = None
    theorems: tuple[Theorem, ...] = ()
    error: str | None = None

    @property
    def checked(self) -> bool:
        return self.status == "checked"


def compiler() -> tuple[str, ...]:
    """The command that compiles a file, or () if there is none. Before version 9, Rocq was called Coq."""
    return next((command for command in (("rocq", "compile"), ("coqc",)) if shutil.which(command[0])), ())


def rocq(folder: Path, *arguments: str) -> str:
    """What the compiler prints when run in `folder`. Raises CalledProcessError if it fails."""
    command = [*compiler(), "-Q", ".", "Sweep", *arguments]
    return subprocess.run(command, cwd=folder, capture_output=True, encoding="utf-8", check=True).stdout


def check() -> FormalCheck:
    """Compile a temporary copy of the proofs, and ask what each theorem and each link's lemma assumes."""
    with tempfile.TemporaryDirectory() as folder:
        for name in FILES:
            shutil.copyfile(SOURCES / f"{name}.v", Path(folder, f"{name}.v"))
        return check_folder(Path(folder))


def check_folder(folder: Path) -> FormalCheck:
    """Check a copy of the proofs where it lies, and leave the compiled files there."""
    if not compiler():
        return FormalCheck("missing")
    version = None
    try:
        version = rocq(folder, "-print-version").split()[0]
        for name in FILES:
            rocq(folder, f"{name}.v")
        theorems = _assumptions(folder)
    except subprocess.CalledProcessError as failure:
        return FormalCheck("rejected", version, error=failure.stderr.strip() or str(failure))
    if foreign := sorted({axiom for theorem in theorems for axiom in theorem.axioms} - STANDARD_AXIOMS):
        return FormalCheck("rejected", version, theorems, f"assumed without proof: {', '.join(foreign)}")
    return FormalCheck("checked", version, theorems)


def _assumptions(folder: Path) -> tuple[Theorem, ...]:
    names = dict.fromkeys([*THEOREMS, *(lemma for links in LEMMAS.values() for lemma in links.values())])
    script = [
        f"From Sweep Require Import {' '.join(FILES)}.",
        # Each theorem has to prove its namesake in Statements.v, and nothing weaker.
        *(f"Check {name} : Statements.{name.capitalize()}." for name in THEOREMS),
        *(f'Redirect "{name}" Print Assumptions {name}.' for name in names),
    ]
    (folder / "Assumptions.v").write_text("\n".join(script) + "\n", encoding="utf-8")
    rocq(folder, "Assumptions.v")
    return tuple(Theorem(name, _axioms((folder / f"{name}.out").read_text("utf-8"))) for name in names)


def _axioms(printed: str) -> tuple[str, ...]:
    """Each assumption starts a line, and its type may run on in indented lines."""
    entries = re.sub(r"^(Axioms:|Closed under the global context)$", "", printed, flags=re.MULTILINE)
    return tuple(sorted(re.findall(r"^[^\s:]+", entries, flags=re.MULTILINE)))
