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


def _strays(rows: list[Row], lists: bool, reading: Reading) -> Iterator[tuple[str, str]]:
    uses = Counter(chain.from_iterable(cells for _, cells in rows))
    texts = {w: w for w in uses if not w.isdecimal() and not (is_number(w) and float(w) % 1 == 0)}
    spellings: dict[str, str] = {}
    for word in texts:
        if _MISSING.fullmatch(word):
            yield word, "may stand for a missing value"
        if not word.isalnum() and not is_number(word):
            if (
                word.count("(") != word.count(")")
                or {word[0], word[-1]} & set("[{}")
                or not word.isprintable()
            ):
                yield word, "has a stray bracket, or a character that does not print"
            parts = _SEPARATOR.split(word)
            known = any if re.search("[,;|]", word) and "(" not in word else all
            if parts[1:] and known(x in uses or (is_number(x) and "-" not in word) for x in parts if x):
                yield word, "holds a separator, and may be several labels"
        # Short labels keep their case, since a and A are often two vertices.
        plain = " ".join(unicodedata.normalize("NFKC", word).split()).rstrip(".")
        plain = plain.casefold() if sum(map(str.isalpha, word)) > 2 else plain
        if (other := spellings.setdefault(plain, word)) != word:
            yield word, f"differs from {other!r} only in case, width, spaces or a full stop"
    if 0 < len(texts) < len(uses):
        rare = [word for word in uses if (word in texts) == (2 * len(texts) <= len(uses))]
        reading.notes.append(f"Labels such as {quoted(rare[:1])} mix whole numbers with text.")
        yield from ((word, "is a word among numbers, or the reverse") for word in rare if uses[word] == 1)
    # In an edge list, a label may stand alone if it has no edges, or if every vertex does so.
    if not lists and (alone := words_of(row for row in rows if len(row[1]) == 1)):
        joined = words_of(row for row in rows if len(row[1]) > 1)
        declared, spaced = joined.keys() <= alone.keys(), any(" " in word for word in joined)
        for word in alone:
            if not declared if word in joined else not joined or (" " in word and not spaced):
                yield word, "stands alone, and may be a note or a broken edge"


def require_labels(rows: list[Row], reading: Reading, lists: bool) -> None:
    if "any-labels" not in reading and (stray := next(_strays(rows, lists, reading), None)):
        word, fault = stray
        at = min((len(cells) > 1, at) for at, cells in rows if word in cells)[1]  # alone, if it ever is
        title = (
            {f"skip={at}": "if the line is a title or a header"}
            if at == rows[0][0] and rows[0][1][1:]
            else {}
        )
        raise Doubt(f"line {at}: {quoted([word])} {fault}", {"any-labels": "if it is a vertex"} | title)
