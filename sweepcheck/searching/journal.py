"""The file behind `--resume`: a line that describes the search, then one line for each instance judged.

Lines are only appended, and each names its instance's place in the search. So a kill can tear only the last
line, which is dropped, and of two lines for one instance the later counts.

Nothing can tell whether a Python function still does what it did. So it is run again on each recorded instance,
with the recorded quantities to hand.
"""

import json
import os
import re
import time
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from fractions import Fraction
from pathlib import Path
from typing import Any, BinaryIO

from flint import fmpq

from exact.budget import Limits
from exact.errors import InputError
from exact.rationals import digits, fraction
from sweepcheck.output.files import write_whole
from sweepcheck.searching.family import CLASSIC
from sweepcheck.searching.rows import STATUSES, Point, Row
from sweepcheck.workers.runner import Done

FORMAT, VERSION = "sweepcheck-search", 1
PYTHON = "Python"
"""Stands for any function in the description of a search."""


class Journal:
    def __init__(self, path: Path, file: BinaryIO, search: dict[str, Any], limits: Limits) -> None:
        self._path, self._file, self._limits, self._synced = path, file, limits, time.monotonic()
        self._check_header(file.readline(2**20), search)
        self._lines: dict[int, bytes] = {}
        end = file.tell()
        for number, line in enumerate(file, 2):
            if line.endswith(b"\n"):
                end += len(line)
                try:
                    if line.strip():
                        self._lines[_decode(line)[0].index] = line
                except (ValueError, TypeError, LookupError, ArithmeticError):
                    raise InputError(
                        f"line {number} of {path} is damaged. Delete that line to go on"
                    ) from None
        file.truncate(end)
        self._rerun = PYTHON in (search["claim"], *search["where"])
        self.reused = 0

    def _check_header(self, line: bytes, search: dict[str, Any]) -> None:
        try:
            # Some files have a hash of the function's code after the word, which is of no use.
            header = json.loads(re.sub(rb'"Python [0-9a-f]{16}"', b'"Python"', line))
            kind, version, theirs = header["format"], header["version"], dict(header["search"])
        except (ValueError, TypeError, LookupError):
            kind = None
        if kind != FORMAT:
            raise InputError(f"{self._path} is not the file of a search, and was left as it is")
        if version != VERSION:
            raise InputError(f"{self._path} has version {version}, and this release reads only {VERSION}")
        theirs = CLASSIC | theirs  # A file that names no chain is about the classic one.
        for key, ours in search.items():
            if theirs.get(key) != ours:
                raise InputError(
                    f"{self._path} belongs to a different search: "
                    f"its {key} is {theirs.get(key)!r}, not {ours!r}"
                )
        if not line.endswith(b"\n"):
            self._file.write(b"\n")

    def recall(self, points: Iterable[Point]) -> Iterator[Point | Done[Row]]:
        """Each point, or its row if that is known. A skipped one is tried again under higher limits."""
        for point in points:
            if point.index not in self._lines:
                yield point
                continue
            row, effort, memory = _decode(self._lines[point.index])
            if row.point != point:
                raise InputError(
                    f"{self._path} belongs to a different search: its instance {point.index + 1} is "
                    f"{row.point}, not {point}"
                )
            if row.status == "skipped" and (self._limits.effort > effort or self._limits.memory > memory):
                del self._lines[point.index]
                yield point
            else:
                yield replace(point, earlier=row) if self._rerun else Done(row)

    def record(self, row: Row) -> None:
        if (earlier := self._lines.pop(row.index, None)) and _decode(earlier)[0] == row:
            self.reused += row.status != "outside"
            return
        limits = [self._limits.effort, self._limits.memory] if row.status == "skipped" else []
        fields = [row.index, row.graph6, row.q, row.order, row.status, row.values, row.reason, *limits]
        line = json.dumps(fields, default=_tagged)
        self._file.write(line.encode() + b"\n")
        self._file.flush()
        if time.monotonic() > self._synced + 5:
            os.fsync(self._file.fileno())
            self._synced = time.monotonic()


@contextmanager
def open_journal(path: str | os.PathLike[str], search: dict[str, Any], limits: Limits) -> Iterator[Journal]:
    path = Path(path)
    if path.exists() and not path.is_file():
        raise InputError(f"{path} is not a regular file, so a search cannot be resumed from it")
    if not path.exists() or not path.stat().st_size:
        write_whole(path, json.dumps({"format": FORMAT, "version": VERSION, "search": search}) + "\n")
    try:
        file = path.open("a+b")
    except OSError as error:
        raise InputError(f"cannot open {path}: {error.strerror}") from error
    with file:
        file.seek(0)
        yield Journal(path, file, json.loads(json.dumps(search)), limits)


def _tagged(value: Fraction) -> dict[str, str]:
    return {"fraction": digits(value)}


def _untagged(value: Any) -> Any:
    if isinstance(value, dict):
        exact = fmpq(value["fraction"])
        return fraction(exact.p, exact.q)
    return tuple(map(_untagged, value)) if isinstance(value, list) else value


def _decode(line: bytes) -> tuple[Row, float, int]:
    """A row, and the effort and memory under which it was skipped."""
    index, graph6, q, order, status, values, reason, *limits = json.loads(line)
    effort, memory = limits or (0, 0)
    point = Point(int(index), graph6, q, _untagged(order))
    values = {name: _untagged(value) for name, value in dict(values).items()}
    return point.judged(STATUSES[STATUSES.index(status)], values, reason), float(effort), int(memory)
