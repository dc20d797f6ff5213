"""Every instance of a search, as CSV or JSON Lines."""

import csv
import io
import json
import os
from pathlib import Path

from exact.errors import InputError
from sweepcheck.output.data import to_data
from sweepcheck.output.files import write_whole
from sweepcheck.output.words import Style
from sweepcheck.searching.page import value_text
from sweepcheck.searching.results import Search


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
    text, style = io.StringIO(), Style(exact=True)
    columns = ["graph6", "k", "edges", "d", "q", "order", "status"]
    names = dict.fromkeys(name for row in result.rows for name in row.values)
    writer = csv.DictWriter(text, [*dict.fromkeys([*columns, *names, "reason"])], extrasaction="ignore")
    writer.writeheader()
    for row in result.rows:
        data = to_data(row)
        cells = {name: value_text(value, style) for name, value in row.values.items()}
        writer.writerow(data | {"edges": len(data["edges"]), "order": style.listing(row.order or ())} | cells)
    write_whole(path, text.getvalue())
