"""Words that are more likely a slip, a footer or a mark for a missing value than the label of a vertex."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterator
from itertools import chain

from sweepcheck.graphs.build import Row, words_of
from sweepcheck.graphs.labels import is_number
from sweepcheck.graphs.reading import Doubt, Reading, quoted

_MISSING = re.compile(r"na|n/a|nan|null|none|nil|<na>|#n/a|#\S+[!?]|[-_.?*=>–—→∅…]+", re.IGNORECASE)
_SEPARATOR = re.compile(r"[\s,;|:，、]+|--?>?|–")


def _strays(uses: Counter[str], texts: list[str]) -> Iterator[tuple[str, str]]:
    spellings: dict[str, str] = {}
    for word in texts:
        if _MISSING.fullmatch(word):
            yield word, "may stand for a missing value"
        if not word.isalnum() and not is_number(word):
            parts = _SEPARATOR.split(word)
            if any(word.count(a) != word.count(b) for a, b in ("()", "[]", "{}")) or not word.isprintable():
                yield word, "has a bracket left open, or a character that does not print"
            if parts[1:] and all(not x or x in uses or (is_number(x) and "-" not in word) for x in parts):
                yield word, "holds a separator that the other lines do not use"
        if 2 * len(texts) <= len(uses) and uses[word] == 1:
            yield word, "is not a whole number, as most labels are"
        # Short labels keep their case, since a and A are often two vertices.
        plain = " ".join(unicodedata.normalize("NFKC", word).split()).rstrip(".")
        plain = plain.casefold() if sum(map(str.isalpha, word)) > 2 else plain
        if (other := spellings.setdefault(plain, word)) != word:
            yield word, f"differs from {other!r} only in case, width, spaces or a full stop"


def require_labels(rows: list[Row], reading: Reading) -> None:
    uses = Counter(chain.from_iterable(cells for _, cells in rows))
    texts = [word for word in uses if not word.isdecimal() and not (is_number(word) and float(word) % 1 == 0)]
    if 0 < len(texts) < len(uses):
        reading.notes.append(
            f"Some labels are whole numbers, and some, such as {quoted(texts[:1])}, are not."
        )
    if "any-labels" not in reading and (stray := next(_strays(uses, texts), None)):
        at, word = next(at for at, cells in rows if stray[0] in cells), quoted([stray[0]])
        title = {f"skip={at}": "if the line is a title"} if at == rows[0][0] else {}
        raise Doubt(f"line {at}: {word} {stray[1]}", {"any-labels": f"if {word} is a vertex"} | title)


def require_lone_vertices(rows: list[Row], reading: Reading) -> None:
    """In an edge list, a label may stand alone if it has no edges, or if every vertex does so."""
    alone = {cells[0]: at for at, cells in rows if len(cells) == 1}
    if not alone or "any-labels" in reading:
        return
    joined = words_of(row for row in rows if len(row[1]) > 1)
    declared, spaced = joined.keys() <= alone.keys(), any(" " in word for word in joined)
    for word, at in alone.items():
        if (
            not declared
            if word in joined
            else not joined or re.search("[,;:\t]" if spaced else r"[,;:\s]", word)
        ):
            doubt = f"line {at}: {quoted([word])} stands alone, and may be a note or a broken edge"
            raise Doubt(doubt, {"any-labels": f"if {quoted([word])} is a vertex"})
