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
_MAX_TRIES = 16


class Doubt(InputError):
    """The input allows several readings, or needs consent. `choices` says when each word is the right one."""

    def __init__(self, doubt: str, choices: dict[str, str] | None = None) -> None:
        super().__init__(doubt)
        self.choices = choices or {}


class Reading:
    """The words that were chosen, and the notes on what they and the reader left out."""

    def __init__(self, format: str = "") -> None:
        self.answers: dict[str, str] = {}
        self.notes: list[str] = []
        for word in format.lower().replace(",", " ").split():
            if word not in _QUESTION and not _SETTING.fullmatch(word):
                known = ", ".join(_QUESTION)
                raise InputError(f"{word!r} is not a graph format. Choose from {known}, skip=N, columns=I+J")
            if (other := self.answers.setdefault(_QUESTION.get(word, word.partition("=")[0]), word)) != word:
                raise InputError(f"the graph format cannot be both {other} and {word}")
        self.skip = int(self.answers.get("skip", "0").removeprefix("skip="))
        self.columns = [int(i) - 1 for i in re.findall(r"\d+", self.answers.get("columns", ""))]
        self.kind = self.answers.get("edges", "edges" if self.columns else None)

    def __contains__(self, word: str) -> bool:
        return word in self.answers.values()

    def require(self, word: str, when: str, doubt: str) -> None:
        """Go on in spite of a doubt only if `word` was given."""
        if word not in self:
            raise Doubt(doubt, {word: when})

    def require_fit(self, what: str, *obeyed: str) -> None:
        """Refuse a word that asks for a change which this kind of input does not allow."""
        for word in self.answers.values():
            name = word.partition("=")[0]
            if name in ("header", "counts", "columns", "skip", "from-0", "nonzero") and name not in obeyed:
                raise InputError(f"the graph format {word} does not apply to {what}")

    def leave_out(self, at: int, cells: list[str], role: str) -> None:
        self.notes.append(f"Left out line {at}, {quoted(cells)}, as {role}.")

    def leave_out_lines(self, lines: Sequence[int], role: str) -> None:
        listed = ", ".join(map(str, lines[:10])) + (f" and {len(lines) - 10} more" if lines[10:] else "")
        self.notes += [f"Left out line{'s' * (len(lines) > 1)} {listed}, as {role}."] if lines else []


def settle(read: Callable[[Reading], Graph], format: str) -> Graph:
    """Read a graph. In doubt, try every choice: ask unless all agree, and offer only those that work."""
    tries, graphs, offers, errors = [(format, "")], [], list[str](), []
    far_fetched = set()  # readings that work only by overruling one more check
    for value, when in islice(tries, _MAX_TRIES):  # `tries` grows, since one doubt can lead to another
        if offers and value in far_fetched:
            continue
        try:
            graphs.append(replace(read(reading := Reading(value)), notes=tuple(reading.notes)))
            offers.append(f"--graph-format {value} {when}")
        except InputError as error:
            errors.append(str(error))
            for words, then in error.choices.items() if isinstance(error, Doubt) else ():
                joined = ",".join((Reading(value).answers | Reading(words).answers).values())
                if joined not in dict(tries):
                    tries.append((joined, f"{when}, and {then}" if when else then))
                    if when and words.startswith(("skip", "any-labels")):
                        far_fetched.add(joined)
    if not errors or (len(errors) == len(set(graphs)) == 1 < len(offers)):
        return graphs[0]
    if not offers:
        raise InputError(". Read another way: ".join(dict.fromkeys(errors[:2])))
    raise InputError(f"{errors[0]}. Give {', or '.join(offers)}")


def quoted(cells: list[str]) -> str:
    """Part of a line, short enough for a message."""
    text = " ".join(filter(None, cells))
    return repr(text if len(text) <= 50 else text[:49] + "…")
