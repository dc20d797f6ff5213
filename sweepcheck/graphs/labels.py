"""What a written label stands for, and the order in which labels ascend."""

import re
from collections.abc import Collection, Hashable
from decimal import Decimal
from numbers import Real
from typing import Any

from exact.errors import InputError

_NUMBER = re.compile(r"[-+]?(\d{1,100}(\.\d{0,100})?|\.\d{1,100})([eE][-+]?\d{1,3})?")
_INTEGER = re.compile(r"0|-?[1-9][0-9]{0,99}")
_DIGITS = re.compile(r"(\d{1,100})")


def is_number(word: str) -> bool:
    return _NUMBER.fullmatch(word) is not None


def shape(word: str) -> str:
    """What labels of one series have in common: v1 and v20 have one shape, and so have a and b."""
    return "a" if len(word) == 1 and word.isalpha() and word.isascii() else _DIGITS.sub("0", word)


def _text_key(text: str) -> list[Any]:
    """Text and numbers in turn, so that v2 comes before v10."""
    parts = _DIGITS.split(text)
    parts[1::2] = map(int, parts[1::2])
    return parts


def _key(label: Any) -> tuple[Any, ...]:
    if isinstance(label, str):
        return (0, Decimal(label), label) if is_number(label) else (1, _text_key(label), label)
    if isinstance(label, Real | Decimal) and label == label:
        return (0, label.item() if hasattr(label, "item") else label, "")
    if isinstance(label, tuple):
        return (2, tuple(map(_key, label)))
    if isinstance(label, frozenset):
        return (3, sorted(map(_key, label)))
    # The default repr holds an address, which would change the order from one run to the next.
    return (4, type(label).__name__, _text_key(re.sub(r" at 0x\w+", "", repr(label))))


def ascending(labels: Collection[Any]) -> list[Hashable]:
    """Numbers by value, also where they are strings; then text; then tuples and sets, item by item."""
    kinds = set(map(type, labels))
    if kinds == {int} or (kinds == {tuple} and {type(x) for label in labels for x in label} == {int}):
        return sorted(labels)
    return sorted(labels, key=_key)


def meanings(words: Collection[str]) -> dict[str, Hashable]:
    """The label that each written word stands for: an int where it is a whole number, else itself."""
    labels: dict[str, Hashable] = {word: int(word) if _INTEGER.fullmatch(word) else word for word in words}
    values = {word: Decimal(word) for word, label in labels.items() if label is word and is_number(word)}
    whole = {word: int(value) for word, value in values.items() if value == int(value)}
    padded = [word for word in whole if word.lstrip("+-").isdecimal()]  # 007 keeps its zeros
    if whole and all(word in whole or label is not word for word, label in labels.items()):
        # numpy writes 1 as 1.000e+00, and pandas as 1.0 in a column that has gaps.
        labels |= whole | {word: word for word in padded}
    spellings = {label: word for word, label in labels.items()} if padded else {}
    for word in padded:
        if (other := spellings.setdefault(whole[word], word)) != word:
            raise InputError(f"the labels {other} and {word} are one number written in two ways. Rename one")
    return labels
