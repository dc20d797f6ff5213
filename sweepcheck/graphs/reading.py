"""One way to read an input: the words of --graph-format, and what to do when there are several ways."""

import re
from collections.abc import Callable, Sequence
from dataclasses import replace
from itertools import islice

from exact.errors import InputError
from exact.graph import Graph

# Each word answers one question, which is named here by its first answer.
_ANSWERS = (
    "edges adjacency matrix dimacs graph6 graphml gml json inline dot pajek gexf matrix-market",
    *("name file", "header no-header counts", "from-0 from-1", "keep-zeros nonzero"),
    *("undirected", "any-labels", "drop-loops"),
)
_QUESTION = {word: answers.split()[0] for answers in _ANSWERS for word in answers.split()}
_SETTING = re.compile(r"skip=\d{1,9}|columns=([1-9]\d{0,3})\+(?!\1$)[1-9]\d{0,3}")
_ALIASES = {"sparse6": "graph6", "g6": "graph6", "s6": "graph6", "col": "dimacs", "node-link": "json"}
_ALIASES |= {"edgelist": "edges", "adjlist": "adjacency", "metis": "adjacency", "mtx": "matrix-market"}
_MAX_TRIES = 16


def _answers(format: str) -> dict[str, str]:
    answers: dict[str, str] = {}
    for word in format.lower().replace(",", " ").split():
        word = _ALIASES.get(word, word)
        if word not in _QUESTION and not _SETTING.fullmatch(word):
            known = ", ".join(_QUESTION)
            raise InputError(f"{word!r} is not a graph format. Choose from {known}, skip=N, columns=I+J")
        if (other := answers.setdefault(_QUESTION.get(word, word.partition("=")[0]), word)) != word:
            raise InputError(f"the graph format cannot be both {other} and {word}")
    return answers


class Reading:
    """The words that were chosen, and the notes on what they and the reader left out."""

    def __init__(self, format: str = "") -> None:
        self.answers = _answers(format)
        self.skip = int(self.answers.get("skip", "0").removeprefix("skip="))
        self.columns = [int(i) - 1 for i in re.findall(r"\d+", self.answers.get("columns", ""))]
        self.kind = self.answers.get("edges", "edges" if self.columns else None)
        self.notes: list[str] = []

    def __contains__(self, word: str) -> bool:
        return word in self.answers.values()

    def leave_out(self, at: int, cells: list[str], role: str) -> None:
        self.notes.append(f"Left out line {at}, {quoted(cells)}, as {role}.")

    def leave_out_lines(self, lines: Sequence[object], role: str) -> None:
        listed = ", ".join(map(str, lines[:10])) + (f" and {len(lines) - 10} more" if lines[10:] else "")
        self.notes += [f"Left out line{'s' * (len(lines) > 1)} {listed}, as {role}."] if lines else []

    def require_fit(self, what: str, *obeyed: str) -> None:
        """Refuse a word that asks for a change which this kind of input does not allow."""
        for word in self.answers.values():
            name = word.partition("=")[0]
            if name in ("header", "counts", "columns", "skip", "from-0", "nonzero") and name not in obeyed:
                raise InputError(f"the graph format {word} does not apply to {what}")


class Doubt(InputError):
    """The input allows several readings, or needs consent. `choices` says when each word is the right one."""

    def __init__(self, doubt: str, choices: dict[str, str] | None = None) -> None:
        super().__init__(doubt)
        self.choices = choices or {}


def settle(read: Callable[[Reading], Graph], format: str) -> Graph:
    """Read a graph. In doubt, try every choice: ask unless all agree, and offer only those that work."""
    tries = [(format, "")]
    graphs: dict[Graph, None] = {}
    offers: dict[str, str] = {}
    errors: list[str] = []
    far_fetched: set[str] = set()  # readings that work only by overruling one more check
    for value, when in islice(tries, _MAX_TRIES):  # `tries` grows, since one doubt can lead to another
        if offers and value in far_fetched:
            continue
        try:
            graph = read(reading := Reading(value))
        except InputError as error:
            errors.append(str(error))
            for words, then in error.choices.items() if isinstance(error, Doubt) else ():
                joined = ",".join((_answers(value) | _answers(words)).values())
                tries.append((joined, f"{when}, and {then}" if when else then))
                if when and words.startswith(("skip", "any-labels")):
                    far_fetched.add(joined)
        else:
            graphs.setdefault(replace(graph, notes=tuple(reading.notes)))
            offers.setdefault(value, f"--graph-format {value} {when}")
    if not errors or (len(errors) == len(graphs) == 1 < len(offers)):
        return next(iter(graphs))
    if not offers:
        raise InputError(". Read another way: ".join(dict.fromkeys(errors[:2])))
    raise InputError(f"{errors[0]}. Give {', or '.join(offers.values())}")


def quoted(cells: list[str]) -> str:
    """Part of a line, short enough for a message."""
    text = " ".join(filter(None, cells))
    return repr(text if len(text) <= 50 else text[:49] + "…")
