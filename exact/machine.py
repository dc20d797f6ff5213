"""Compiling the hot loops, and running them on several cores."""

import hashlib
import os
import re
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import cache, wraps
from pathlib import Path
from typing import Any, TypeVar, cast

import numba
import numpy as np
from numpy.typing import NDArray

from exact.budget import Limits

Array = NDArray[Any]
T = TypeVar("T")
R = TypeVar("R")
F = TypeVar("F", bound=Callable[..., Any])

u = np.uint64
"""Kernels write a[u(i)], since an unsigned index spares the check for a negative one."""

_ROOT = Path(__file__).parents[1]


@cache
def _source(module: str) -> tuple[str, list[str]]:
    """The text of a module, and what it imports from us. A name that is no module has neither."""
    path = _ROOT / module.replace(".", "/")
    file = path / "__init__.py" if path.is_dir() else path.with_suffix(".py")
    text = file.read_text("utf-8") if file.is_file() else ""
    imports = re.findall(r"^from ((?:exact|symbolic)[\w.]*) import (\([^)]*|.*)", text, re.MULTILINE)
    inside = [f"{name}.{item}" for name, items in imports for item in re.findall(r"\b[a-z_]+\b", items)]
    return text, [name for name, _ in imports] + inside


@cache
def source_digest(module: str) -> str:
    """Changes with the text of the module, and of every module of ours that it imports, however indirectly."""
    modules = [module]
    for name in modules:
        modules += [other for other in _source(name)[1] if other not in modules]
    return hashlib.sha256("".join(_source(name)[0] for name in modules).encode()).hexdigest()[:12]


def kernel(function: F) -> F:
    """Compile on first use, keep the code on disk, and let other threads run meanwhile."""
    # numba looks only at the kernel's own file, and would reuse code that holds old constants and helpers.
    # It files the code under the kernel's name, so the digest goes there.
    function.__qualname__ += f"_{source_digest(function.__module__)}"
    options = {"nogil": True, "error_model": "numpy"}
    try:
        compiled = numba.njit(cache=True, **options)(function)
    except RuntimeError:  # No folder is writable, so each process compiles for itself.
        compiled = numba.njit(**options)(function)

    @wraps(function)
    def call(*arguments: Any) -> Any:
        try:
            return compiled(*arguments)
        except SystemError as error:
            # A Ctrl-C is noticed while numba hands arrays back, and it comes out wrapped.
            cause: BaseException | None = error
            while isinstance(cause, SystemError):
                cause = cause.__cause__
            raise (cause or error) from None

    vars(call)["_numba_type_"] = compiled._numba_type_  # So that other kernels can call it.
    return cast(F, call)


def inlined(function: F) -> F:
    """For use in a kernel, which gets a copy for each call, specialised to the constants that it passes.

    It must not make arrays. That spares counting references to those that it is given.
    """
    options = {"error_model": "numpy", "forceinline": True, "no_cpython_wrapper": True, "_nrt": False}
    return cast(F, numba.njit(**options)(function))


def thread_count(limits: Limits) -> int:
    cores: int = numba.config.NUMBA_NUM_THREADS
    return limits.threads or cores


@cache
def _pool(process: int) -> ThreadPoolExecutor:
    """One for each process, since threads do not survive a fork."""
    return ThreadPoolExecutor()


def in_parallel(function: Callable[[T], R], items: Sequence[T], threads: int) -> list[R]:
    """`map`, on up to that many threads, this one included."""
    if threads == 1 or len(items) < 2:
        return [function(item) for item in items]
    results: dict[int, R] = {}
    waiting = iter(range(len(items)))

    def work() -> None:
        try:
            for i in waiting:
                results[i] = function(items[i])
        finally:
            list(waiting)  # After an error or Ctrl-C, the other threads stop too.

    others = [_pool(os.getpid()).submit(work) for _ in range(min(threads, len(items)) - 1)]
    work()
    for other in others:
        if not other.cancel():
            other.result()
    return [results[i] for i in range(len(items))]
