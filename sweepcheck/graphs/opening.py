"""A path or `-` as bytes and as text, with the source's name on every refusal."""

import os
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import BinaryIO

from exact.errors import InputError, TooLarge
from sweepcheck.graphs.size import MAX_BYTES

Path = str | os.PathLike[str]


@contextmanager
def opened(path: Path) -> Iterator[BinaryIO]:
    path = os.fspath(path)
    name = "standard input" if path == "-" else path
    try:
        if path == "-":
            yield sys.stdin.buffer
        else:
            with open(os.path.expanduser(path), "rb") as file:
                yield file
    except OSError as error:
        raise InputError(f"cannot read {name}: {error.strerror}") from None
    except (InputError, TooLarge) as error:
        raise type(error)(f"{name}: {error}") from None


def limited(read: Callable[[int], bytes]) -> bytes:
    """What a file's `read` or `readline` gives, unless that is too much."""
    data = read(MAX_BYTES + 1)
    if len(data) > MAX_BYTES:
        raise TooLarge(f"the input is longer than the limit of {MAX_BYTES >> 20} MiB.")
    return data


def decoded(data: bytes, first_line: int = 1) -> str:
    try:
        # UTF-16 without a byte-order mark would pass for UTF-8 but for its zero bytes.
        return data.replace(b"\0", b"\xff").decode("utf-8-sig")
    except UnicodeDecodeError as error:
        at = first_line + error.object.count(b"\n", 0, error.start)
    raise InputError(f"line {at}: this is not UTF-8 text. Save it as UTF-8 or CSV UTF-8, or unpack it")
