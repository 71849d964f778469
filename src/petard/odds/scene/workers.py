"""Runs batches of trials in worker processes, and leaves no process running afterwards."""

import os
import signal
import threading
from collections.abc import Callable, Generator, Sequence
from typing import Any, TypeVar

T = TypeVar("T")

MOST_WORKERS = 61
"""Windows allows no more in one pool."""

_FEWEST_TO_SHARE = 5
_job: list[Callable[..., Any]] = []


def run_batches(
    job: Callable[..., T], batches: Sequence[tuple[Any, ...]], workers: int | None
) -> Generator[T, None, None]:
    """Yield `job(*batch)` for each batch, in order. The job is sent to each worker once."""
    workers = 1 if len(batches) < _FEWEST_TO_SHARE else workers or _default_workers()
    if workers == 1:
        yield from (job(*batch) for batch in batches)
        return
    from concurrent.futures import ProcessPoolExecutor

    pool = ProcessPoolExecutor(min(workers, len(batches)), initializer=_start, initargs=(job,))
    try:
        yield from pool.map(_run, batches)
    finally:
        pool.shutdown(cancel_futures=True)


def cores() -> int:
    """Return the number of workers that uses every core."""
    return min(os.cpu_count() or 1, MOST_WORKERS)


def _default_workers() -> int:
    """Return every core, or 1 where each new process would run the caller's script again."""
    from multiprocessing import get_start_method

    return cores() if get_start_method() == "fork" else 1


def _start(job: Callable[..., Any]) -> None:
    # Ctrl-C reaches every process, and only the first should answer it.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=_leave_with_parent, daemon=True).start()
    _job[:] = [job]


def _leave_with_parent() -> None:
    """Exit when the parent does, since a worker would otherwise wait for ever."""
    from multiprocessing import parent_process

    if parent := parent_process():
        parent.join()
        os._exit(1)


def _run(batch: tuple[Any, ...]) -> Any:
    return _job[0](*batch)
