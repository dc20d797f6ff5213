"""Run a job on many tasks, and hand the results back in order, so that no answer depends on the workers."""

import pickle
import time
import traceback
from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator
from concurrent.futures import FIRST_COMPLETED, Future, wait
from contextlib import closing
from dataclasses import dataclass, replace
from functools import lru_cache
from threading import Event
from typing import Any, Generic, Protocol, TypeVar

import cloudpickle  # type: ignore[import-untyped]

from exact.budget import Limits
from exact.errors import InputError
from sweepcheck.chains import inputs
from sweepcheck.workers.pools import Cluster, Pool, Processes, local_workers

R = TypeVar("R")

PATIENCE = 0.3
"""Seconds of work in this process before others are started."""
_BATCH_SECONDS, _BATCH_SIZE = 0.05, 64
_WINDOW = 1000
"""How many finished batches may wait behind a slow one."""


class Job(Protocol):
    def __call__(self, task: Any, limits: Limits, /) -> Any: ...

    def lost(self, task: Any, reason: str, /) -> Any:
        """The result of a task that could not be run to its end."""


@dataclass(frozen=True)
class Done(Generic[R]):
    """Stands in the place of a task whose result is known already."""

    result: R


def check_workers(workers: int | None, scheduler: str | None) -> None:
    if workers is not None and inputs.integer(workers, "the number of workers", 1) and scheduler is not None:
        raise InputError("a cluster brings its own workers, so give either the workers or a scheduler")


def run(
    job: Job,
    tasks: Iterable[Any],
    limits: Limits,
    workers: int | None,
    scheduler: str | None,
    tick: Callable[[], None],
) -> Generator[Any, None, None]:
    """A result for each task. `tick` is called while waiting."""
    tasks = iter(tasks)
    if scheduler is not None:
        payload = _pack(job)
        with closing(Cluster(scheduler)) as cluster:
            yield from _Spread(cluster, job, payload, limits, tick).results(tasks)
        return
    own = replace(limits, threads=workers or limits.threads, progress=lambda *_: tick())

    def here(task: Any) -> Any:
        return task.result if isinstance(task, Done) else _attempt(job, task, own)

    began = None
    for task in tasks:
        yield here(task)
        if began is None and not isinstance(task, Done):  # The first task also loads the engine.
            began = time.monotonic()
        if began is not None and time.monotonic() > began + PATIENCE:
            break
    else:
        return
    count = local_workers(workers or limits.threads, limits.memory)
    if count == 1:
        yield from map(here, tasks)
        return
    payload = _pack(job)
    with closing(Processes(count)) as pool:
        spread = _Spread(pool, job, payload, limits, tick)
        warming = [pool.submit(_work, payload, [], spread.limits) for _ in range(count)]
        for task in tasks:  # Work goes on here until the workers are ready.
            yield here(task)
            if _ready(warming):
                break
        yield from spread.results(tasks)


class _Spread:
    """Keeps a pool supplied with batches of tasks. `payload` is the job, pickled."""

    def __init__(
        self, pool: Pool, job: Job, payload: bytes, limits: Limits, tick: Callable[[], None]
    ) -> None:
        self.pool, self.job, self.payload, self.tick = pool, job, payload, tick
        self.limits = replace(limits, threads=1, progress=None)
        self.queue: deque[tuple[list[Any], Future[Any] | None]] = deque()
        self.running: set[Future[Any]] = set()
        self.batch_size = 1

    def results(self, tasks: Iterator[Any]) -> Iterator[Any]:
        batches = self._batches(tasks)
        while True:
            self._fill(batches)
            if not self.queue:
                return
            batch, future = self.queue[0]
            if future is None:
                yield from (done.result for done in self.queue.popleft()[0])
            elif future.done():
                self.queue.popleft()
                yield from self._collect(batch, future)
            else:
                self._wait()

    def _batches(self, items: Iterator[Any]) -> Iterator[list[Any]]:
        """Each batch holds only tasks to run, or only known results."""
        batch: list[Any] = []
        for item in items:
            if batch and (len(batch) >= self.batch_size or type(item) is not type(batch[0])):
                yield batch
                batch = []
            batch.append(item)
        if batch:
            yield batch

    def _fill(self, batches: Iterator[list[Any]]) -> None:
        self._reap()
        room = 3 * max(self.pool.size(), 1)
        while (
            len(self.running) < room and len(self.queue) < _WINDOW + room and (batch := next(batches, None))
        ):
            known = isinstance(batch[0], Done)
            self.queue.append(
                (batch, None if known else self._submit(batch, self.pool.share(self.limits.memory)))
            )

    def _submit(self, batch: list[Any], memory: int) -> Future[Any]:
        future = self.pool.submit(_work, self.payload, batch, replace(self.limits, max_memory=memory))
        self.running.add(future)
        return future

    def _wait(self) -> None:
        wait(self.running, timeout=0.2, return_when=FIRST_COMPLETED)
        self.pool.size()  # A cluster notices here that its scheduler has gone.
        self._reap()
        self.tick()

    def _reap(self) -> None:
        """Forget finished batches, and size the next ones by how long these took."""
        for future in [future for future in self.running if future.done()]:
            self.running.remove(future)
            if not future.cancelled() and not future.exception():
                outcomes, seconds = future.result()
                fitting = int(_BATCH_SECONDS * len(outcomes) / max(seconds, 1e-6))
                self.batch_size = max(1, min(fitting, 2 * self.batch_size, _BATCH_SIZE))

    def _outcomes(self, future: Future[Any]) -> list[Any] | None:
        """None if the worker died."""
        if future.cancelled():
            raise InputError("the scheduler dropped the work")
        if isinstance(error := future.exception(), ImportError):
            raise InputError(f"a worker cannot run this: {error}")
        return None if isinstance(error, self.pool.death) else future.result()[0]

    def _collect(self, batch: list[Any], future: Future[Any]) -> Iterator[Any]:
        outcomes = self._outcomes(future)
        for i, task in enumerate(batch):
            result, short_of_memory = outcomes[i] if outcomes else (None, True)
            # A task gets the whole memory limit before it is given up, as it would with one worker.
            if short_of_memory:
                result = self._alone(task)
            if isinstance(result, Exception):
                raise result
            yield result

    def _alone(self, task: Any) -> Any:
        while self.running:
            self._wait()
        future = self._submit([task], self.limits.memory)
        while self.running:
            self._wait()
        outcomes = self._outcomes(future)
        return outcomes[0][0] if outcomes else self.job.lost(task, "the worker that ran it died")


def _attempt(job: Job, task: Any, limits: Limits) -> Any:
    try:
        return job(task, limits)
    except MemoryError:
        if limits.short_of_memory:
            limits.short_of_memory()
        return job.lost(task, "the machine ran out of memory")


def _pack(job: Job) -> bytes:
    try:
        return bytes(cloudpickle.dumps(job))
    except (pickle.PicklingError, TypeError) as error:
        raise InputError(f"a function cannot be sent to other processes ({error}). Use workers=1") from error


_unpack: Callable[[bytes], Job] = lru_cache(maxsize=4)(pickle.loads)


def _ready(warming: list[Future[Any]]) -> bool:
    return any(future.done() for future in warming)


def _work(payload: bytes, batch: list[Any], limits: Limits) -> tuple[list[tuple[Any, bool]], float]:
    """Each result, and whether the task ran short of memory. Then the time taken.

    An error is returned in its place, since an earlier result may end the run before it matters.
    """
    job, began = _unpack(payload), time.monotonic()
    outcomes: list[tuple[Any, bool]] = []
    for task in batch:
        try:
            short = Event()
            result = _attempt(job, task, replace(limits, short_of_memory=short.set))
            outcomes.append((result, short.is_set()))
        except Exception as error:
            error.add_note(traceback.format_exc())
            outcomes.append((error, False))
            break
    return outcomes, time.monotonic() - began
