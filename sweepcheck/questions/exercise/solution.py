"""The general solution of the stationarity exercise, in words, around the lines that sympy has checked."""

from collections.abc import Sequence

from sweepcheck.output.maths import formula, prose
from sweepcheck.output.page import RELATIONS, Heading, Items, Page, Paragraph, paragraph
from sweepcheck.questions.exercise.answer import Setting
from symbolic.proof.stationarity import Identity

_WEIGHTED = " Let $ρ(x)$ be the weight of $x$ divided by $Z$, the total weight of all states."
_POTTS = (
    "Its weight has a factor $W$ for each edge whose ends have equal values." + _WEIGHTED,
    "A state $x$ of the fibre weighs $R·u(x)$ with $u(x) = W^{a(x)}$. Here $a(x)$ counts the edges at $v$ "
    "whose ends are equal, and $R$, from the other edges, is the same throughout the fibre.",
)
_MODELS = {
    "colorings": (
        "A state is a proper colouring with $q$ colours. Let $ρ$ give probability $1/Z$ to each of the $Z$ states.",
        "Which colours $v$ may take depends only on the other vertices, so it is the same throughout a fibre, "
        "and each choice gives one of its members.",
    ),
    "potts": ("A state gives each vertex one of $q$ values. " + _POTTS[0], _POTTS[1]),
    "ising": ("A state gives each vertex the value $−1$ or $+1$. " + _POTTS[0], _POTTS[1]),
    "hardcore": (
        "A state gives each vertex the value 0 or 1, with no two 1s adjacent. Its weight has a factor $λ$ for "
        "each 1." + _WEIGHTED,
        "A state $x$ of the fibre weighs $R·u(x)$ with $u(x) = λ^{h(x)}$. Here $h(x)$ counts the 1s at $v$, and "
        "$R$, from the other vertices, is the same throughout the fibre.",
    ),
    "any": (
        "A state gives each vertex a value, and has a positive weight." + _WEIGHTED,
        "Write the weight of a state $x$ of the fibre as $R·u(x)$, where $R$ gathers any factors that do not "
        "involve $v$, and so is the same throughout the fibre.",
    ),
}
"""For each model: what its states are, and what they weigh within a fibre."""

_RULES = {
    "gibbs": (
        "redraws $v$ from $ρ$, given all other vertices",
        "Let $n$ be the sum of $u$ over the fibre of $x$. The step moves to $y ∼ x$ with probability $u(y)/n$. "
        "Since $y$ has the same fibre, the same $n$ serves for the way back:",
        "Let the fibre of $x$ have $n$ members. The step picks one uniformly, so it moves to $y ∼ x$ with "
        "probability $1/n$. Since $y$ has the same fibre, the same $n$ serves for the way back:",
    ),
    "metropolis": (
        "proposes one of all the $n$ ways to set $v$, uniformly, and accepts the result $y$ with probability "
        "$ρ(y)/ρ(x)$, or 1 if that is more. A proposal that is no state is refused",
        "Take $x ∼ y$ with $x ≠ y$, and name them so that $u(y) ≤ u(x)$. Each is proposed from the other with "
        "probability $1/n$. The move to $y$ is accepted with probability $u(y)/u(x)$, and the move back always:",
        "Take $x ∼ y$ with $x ≠ y$. Each is proposed from the other with probability $1/n$, and accepted:",
    ),
    "kempe": (
        "draws a colour $c$ uniformly, and swaps $c$ with the colour of $v$ on the component of $v$ in those two "
        "colours",
        "",
        "Take $x ∼ y$ with $x ≠ y$. Only one $c$ leads from $x$ to $y$: the colour of $v$ in $y$. Only one leads "
        "back, by part 1:",
    ),
}
"""For each rule: what a step does, and why it is in balance when states have weights and when they do not."""

_PALINDROME = "Read backwards, the scan is the same. So here $P$ is itself in detailed balance with $ρ$."
_SCANS = {
    "sweep": (
        "A sweep takes one step at each site in a fixed order, so its matrix $P$ is the product of the $P_v$ in "
        "that order.",
        "The sweep itself need not be in detailed balance. Run backwards in time, it is the sweep in reverse "
        "order, which usually has another matrix. That is why part 2 is about one step.",
    ),
    "back-and-forth": (
        "The scan sweeps the sites in a fixed order and then in reverse, so its matrix $P$ is a product of the $P_v$.",
        _PALINDROME,
    ),
    "random": (
        "Each step draws its site uniformly, so its matrix $P$ is the mean of the $P_v$.",
        _PALINDROME,
    ),
    "permutation": (
        "Each sweep draws a fresh order of the sites, so its matrix $P$ is the mean, over all orders, of the "
        "product of the $P_v$.",
        _PALINDROME,
    ),
}
"""For each scan: its matrix, and whether that is reversible."""

_JOINING = {
    "sweep": (
        "So a sweep keeps ρ",
        "Use induction on the number of steps. Let $Q$ be the product of the steps so far, at first the identity "
        "matrix, and suppose that $ρQ = ρ$. If the next step is at $v$, then",
        "The first bracket is 0 by the supposition, and the second by part 3. So any product of steps keeps $ρ$.",
    ),
    "mixture": (
        "So a random choice keeps ρ",
        "Suppose that $ρA = ρB = ρ$. Choose $A$ with probability $t$, and otherwise $B$. Then",
        "Both brackets are 0. Adding one matrix at a time, any mean of matrices that keep $ρ$ keeps $ρ$.",
    ),
}


def say(text: str) -> Paragraph:
    return Paragraph(prose(text))


def _algebra(line: Identity) -> Page:
    row = RELATIONS["=="].join([formula(term) for term in line.terms])
    return [row] if line.verified else [row, paragraph("sympy finds that this line is FALSE.")]


def solution(setting: Setting, lines: Sequence[Identity]) -> Page:
    balance, step, *joining = lines
    states, fibres = _MODELS[setting.model]
    does, weighted, uniform = _RULES[setting.rule]
    matrix, reversible = _SCANS[setting.scan]
    lists = " Each vertex keeps to its list of values." * setting.lists
    site = "a block of vertices" if setting.blocks else "a vertex"
    if setting.rule == "kempe":
        first = "A swap can be undone"
        together = (
            "Fix $v$. Write $x ∼ y$ if a step at $v$ can take $x$ to $y$. A swap leaves the same vertices in its "
            "two colours, so the component of $v$ is the same afterwards, and swapping again undoes it."
        )
    else:
        first = "A step stays in a fibre"
        together = (
            "Fix $v$. Write $x ∼ y$ if the states $x$ and $y$ agree everywhere except perhaps at $v$. This sorts "
            f"the states into groups, the fibres at $v$. {fibres}"
        )
    blocks: Page = [
        Heading("The exercise"),
        say(
            f"Take any graph. {states}{lists} A site $v$ is {site}. A step at $v$ from the state $x$ {does}. Call "
            f"its matrix $P_v$, with a row for the state before and a column for the state after. {matrix}"
        ),
        say("Show that $ρP = ρ$: a state drawn from $ρ$ still has the law $ρ$ afterwards."),
        Heading("Solution"),
        Heading(f"1. {first}", 3),
        say(together),
        Heading("2. Each step is in detailed balance", 3),
        say(uniform if setting.model == "colorings" else weighted),
        *_algebra(balance),
        say(
            "Unless $x ∼ y$, both ends are 0. So as much probability always flows from $x$ to $y$ as flows back."
        ),
        Heading("3. So each step keeps ρ", 3),
        say(
            "The probability of $y$ after the step is all that flows into it. Turn each flow round by detailed "
            "balance, and use that the probabilities of leaving $y$ for each $x$ add up to 1:"
        ),
        *_algebra(step),
        say("That is $ρP_v = ρ$."),
    ]
    for part, line in enumerate(joining, 4):
        title, before, after = _JOINING[line.name]
        blocks += [Heading(f"{part}. {title}", 3), say(before), *_algebra(line), say(after)]
    premise = f", taking as its premise that {balance.premise}" if balance.premise else ""
    checked = (
        f" sympy has checked each displayed line. For part 2 it applied the rule in both directions{premise}."
    )
    converges = (
        "The chain need not converge to $ρ$: on a triangle with 3 colours, the Gibbs sweep never moves. Convergence "
        "needs irreducibility and aperiodicity too, which `sweepcheck chain` checks."
    )
    blocks.append(say("So $ρP = ρ$." + checked * all(line.verified for line in lines)))
    return [*blocks, Heading("Remarks"), Items([prose(reversible), prose(converges)])]
