"""Where the work runs: local processes, or a Dask cluster. Both hand back standard futures."""

import hashlib
import logging
import multiprocessing
import os
import pickle
import signal
import sys
import threading
import time
from collections import Counter
from collections.abc import Callable
from concurrent.futures import Future
from functools import cache
from pathlib import Path
from typing import Any, Protocol

import loky  # type: ignore[import-untyped]
import psutil

from exact.budget import Limits
from exact.errors import InputError
from exact.machine import thread_count

PROCESS_MEMORY = 200 * 2**20
"""What a process holds before it does anything: Python, numpy and the compiled kernels."""


class Pool(Protocol):
    death: type[BaseException]
    """What a future raises if its worker died."""

    def size(self) -> int:
        """How many tasks can run at once."""

    def share(self, memory: int) -> int:
        """Each task's part of a machine's memory limit."""

    def submit(self, function: Callable[..., Any], *arguments: Any) -> Future[Any]: ...

    def close(self) -> None: ...


def local_workers(asked: int | None, memory: int) -> int:
    """As many as were asked for, or one for each core, if the memory limit has room for them.

    A worker of someone else's pool does the work itself: the cores are taken, and it may not have children.
    """
    if multiprocessing.parent_process():
        return 1
    cores = min(int(loky.cpu_count()), thread_count(Limits()))
    return max(1, min(asked or cores, memory // (2 * PROCESS_MEMORY)))


class Processes:
    """loky's processes. Unlike the standard library's, they never run the user's script again."""

    def __init__(self, workers: int) -> None:
        self.death: type[BaseException] = loky.BrokenProcessPool
        self._workers = workers
        self._executor = self._start()

    def _start(self) -> Any:
        # A fork has the engine loaded already, which saves a second. It is safe only with no other thread.
        alone = sys.platform == "linux" and threading.active_count() == 1
        context = multiprocessing.get_context("fork") if alone else None
        return loky.ProcessPoolExecutor(
            self._workers, context=context, initializer=_serve, initargs=(os.getpid(),)
        )

    def size(self) -> int:
        return self._workers

    def share(self, memory: int) -> int:
        return (memory - PROCESS_MEMORY) // self._workers - PROCESS_MEMORY

    def submit(self, function: Callable[..., Any], *arguments: Any) -> Future[Any]:
        try:
            future: Future[Any] = self._executor.submit(function, *arguments)
        except self.death:
            self.close()
            self._executor = self._start()
            future = self._executor.submit(function, *arguments)
        return future

    def close(self) -> None:
        self._executor.shutdown(kill_workers=True)


def _serve(parent: int) -> None:
    """Leave Ctrl-C to the parent, and do not outlive it even if it is killed."""

    def watch() -> None:
        while psutil.Process().ppid() == parent:
            time.sleep(0.5)
        os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=watch, daemon=True).start()


class Cluster:
    """A Dask scheduler, which gives a dead worker's tasks to the others. Workers may come and go."""

    def __init__(self, address: str) -> None:
        try:
            from distributed import Client, KilledWorker
        except ImportError:
            raise InputError('--scheduler needs Dask: pip install "dask[distributed]"') from None
        self.death: type[BaseException] = KilledWorker
        self._address = address
        if not address.strip():  # Dask would fall back on an address from its own configuration.
            raise InputError("the scheduler's address is empty")
        try:
            self._client = Client(address, timeout=10, set_as_default=False)
        except (OSError, ValueError) as error:
            raise InputError(f"cannot reach a Dask scheduler at {address}: {error}") from None
        self._executor = self._client.get_executor(pure=False)
        self._threads: dict[str, int] = {}
        self._asked, self._waiting = -1e9, False

    def _hosts(self) -> Counter[str]:
        """The number of threads on each machine."""
        if self._client.status != "running":
            raise InputError(f"the connection to the scheduler at {self._address} was lost")
        if time.monotonic() > self._asked + 1:
            self._threads, self._asked = self._client.nthreads(), time.monotonic()
            if not self._threads and not self._waiting:
                logging.getLogger("sweepcheck").warning(
                    "The scheduler at %s has no worker. Waiting for one to join; Ctrl-C stops.", self._address
                )
            self._waiting = not self._threads
        return Counter(worker.rpartition(":")[0] for worker, n in self._threads.items() for _ in range(n))

    def size(self) -> int:
        return self._hosts().total()

    def share(self, memory: int) -> int:
        return max(memory // max(self._hosts().values(), default=1), 1)

    def submit(self, function: Callable[..., Any], *arguments: Any) -> Future[Any]:
        def checked(ours: str, call: bytes) -> Any:
            """A nested function is sent as code, so it runs even where sweepcheck is missing."""
            import socket

            fault = f"the worker on {socket.gethostname()} does not have this release of sweepcheck"
            try:
                from sweepcheck.workers.pools import release as theirs
            except ImportError as error:
                raise ImportError(f"{fault} ({error})") from None
            if theirs() != ours:
                raise ImportError(f"{fault} (its source files differ)")
            function, arguments = pickle.loads(call)
            return function(*arguments)

        future: Future[Any] = self._executor.submit(checked, release(), pickle.dumps((function, arguments)))
        return future

    def close(self) -> None:
        self._client.close()


@cache
def release() -> str:
    """A hash of the source files. A version number would not tell two checkouts apart."""
    root = Path(__file__).parents[2]
    files = (file for name in ("exact", "symbolic", "sweepcheck") for file in (root / name).rglob("*.py"))
    return hashlib.sha256("".join(sorted(file.read_text("utf-8") for file in files)).encode()).hexdigest()
