"""Every instance of a search, as CSV or JSON Lines."""

import json
import os
from pathlib import Path
from typing import Any

from exact.errors import InputError
from sweepcheck.graphs import from_graph6
from sweepcheck.output.data import to_data
from sweepcheck.output.files import write_whole
from sweepcheck.output.records import Records, as_csv
from sweepcheck.output.words import Style
from sweepcheck.searching.extremes import Extreme
from sweepcheck.searching.page import value_text
from sweepcheck.searching.results import Search
from sweepcheck.searching.rows import Row


def table_format(path: str | os.PathLike[str]) -> str:
    suffix = Path(path).suffix.lower()
    if suffix not in (".csv", ".jsonl"):
        raise InputError(f"the table's file must end in .csv or .jsonl, and {path} does not")
    return suffix


def save_table(result: Search, path: str | os.PathLike[str]) -> None:
    """Write a row for each instance of a search that was run with `all=True`. The suffix picks the format."""
    if not result.rows:
        raise InputError("the search kept no rows. Run it with all=True")
    if table_format(path) == ".jsonl":
        write_whole(path, "".join(json.dumps(to_data(row), ensure_ascii=False) + "\n" for row in result.rows))
        return
    write_whole(path, as_csv(records(result)))


def records(result: Search) -> Records:
    """A row for each instance, if the search kept them. Otherwise one for each number of vertices."""
    if result.rows:
        return [_record(row) for row in result.rows]
    if isinstance(result, Extreme):
        return [_record(record.witness) | _values({"value": record.value}) for record in result.records]
    return [vars(size) for size in result.coverage]


def _values(values: dict[str, Any]) -> dict[str, Any]:
    style = Style(exact=True)
    return {name: value_text(x, style) if isinstance(x, tuple) else x for name, x in values.items()}


def _record(row: Row) -> dict[str, Any]:
    graph = from_graph6(row.graph6)
    instance = {
        "graph6": row.graph6,
        "k": graph.k,
        "edges": len(graph.edges),
        "d": graph.max_degree,
        "q": row.q,
    }
    return {**instance, "order": row.order, "status": row.status, **_values(row.values), "reason": row.reason}
