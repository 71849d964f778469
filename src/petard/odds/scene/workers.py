"""Sharing batches of trials among processes, and leaving none behind."""

import os
import signal
import threading
from collections.abc import Callable, Generator, Sequence
from typing import Any, TypeVar

T = TypeVar("T")

_FEWEST_TO_SHARE = 5
_job: list[Callable[..., Any]] = []


def apportion(
    job: Callable[..., T], batches: Sequence[tuple[Any, ...]], workers: int | None
) -> Generator[T, None, None]:
    """`job(*batch)` for each batch, in order. The job is sent to each worker only once."""
    workers = min(workers or os.cpu_count() or 1, len(batches))
    if workers == 1 or len(batches) < _FEWEST_TO_SHARE:
        yield from (job(*batch) for batch in batches)
        return
    from concurrent.futures import ProcessPoolExecutor

    pool = ProcessPoolExecutor(workers, initializer=_start, initargs=(job,))
    try:
        yield from pool.map(_run, batches)
    finally:
        pool.shutdown(cancel_futures=True)


def _start(job: Callable[..., Any]) -> None:
    # Ctrl-C reaches every process, and only the first should answer it.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=_leave_with_parent, daemon=True).start()
    _job[:] = [job]


def _leave_with_parent() -> None:
    """A pool's workers would wait for ever if the process that made it were killed."""
    from multiprocessing import parent_process

    if parent := parent_process():
        parent.join()
        os._exit(1)


def _run(batch: tuple[Any, ...]) -> Any:
    return _job[0](*batch)
