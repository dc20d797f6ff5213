"""A result's table for other programs: CSV, or a pandas DataFrame."""

import csv
import io
import math
import re
import sys
from collections.abc import Iterable, Sequence
from fractions import Fraction
from typing import Any

from exact.errors import InputError
from sweepcheck.output.words import Style

Records = Sequence[dict[str, Any]]
"""A row is a dict of plain values by column. A column of Fractions is written both exactly and as floats."""

_STYLE = Style(exact=True, digits=15)


def fields(items: Iterable[object], *names: str) -> Records:
    """A row for each item, made of its attributes."""
    return [{name: getattr(item, name) for name in names} for item in items]


def _columns(records: Records) -> Iterable[tuple[str, list[Any], bool]]:
    """Each column's name, its values, and whether they are to be rounded."""
    for name in dict.fromkeys(name for row in records for name in row):
        values = [row.get(name) for row in records]
        yield name, values, False
        if any(type(value) is Fraction for value in values):
            yield f"{name}_float", values, True


def as_csv(records: Records) -> str:
    text = io.StringIO()
    columns = (
        [_cell(name), *(_cell(x, rounded) for x in values)] for name, values, rounded in _columns(records)
    )
    csv.writer(text, lineterminator="\n").writerows(zip(*columns, strict=True))
    return text.getvalue()


def _cell(value: Any, rounded: bool = False) -> str:
    if not isinstance(value, str):
        if value is None or isinstance(value, bool | float):
            return "" if value is None else str(value).lower()
        if isinstance(value, int | Fraction):
            return _STYLE.decimal(value)[0] if rounded else _STYLE.number(value)
        value = _STYLE.listing(value) if isinstance(value, tuple | list) else str(value)
    # A spreadsheet would run a label such as =1+1 as a formula. A state such as -1,1 is none.
    runs = value.startswith(("=", "+", "-", "@", "\t", "\r")) and not re.fullmatch(r"-\d+(,-?\d+)*", value)
    return "" if rounded else "'" * runs + str(value)


def as_frame(records: Records) -> Any:
    try:
        import pandas
    except ImportError:
        raise InputError("to_pandas needs pandas: pip install pandas") from None

    def series(values: list[Any], rounded: bool) -> Any:
        if rounded:
            return pandas.Series(map(_float, values), dtype=float)
        # Left to itself, pandas turns whole numbers into floats beside a missing value.
        if all(x is None or (type(x) is int and abs(x) < 2**63) for x in values):
            return pandas.Series(values, dtype="Int64" if None in values else "int64")
        return pandas.Series(values, dtype=object if any(type(x) is int for x in values) else None)

    return pandas.DataFrame({name: series(values, rounded) for name, values, rounded in _columns(records)})


def _float(x: object) -> float:
    if not isinstance(x, int | Fraction):
        return math.nan
    return float(x) if -sys.float_info.max < x < sys.float_info.max else math.inf if x > 0 else -math.inf
