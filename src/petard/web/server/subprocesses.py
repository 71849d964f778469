"""Runs slow work in other processes, where it cannot hold up play."""

import asyncio
import pickle
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import TypeVar

import anyio
from anyio import to_process
from anyio.from_thread import BlockingPortal, start_blocking_portal
from starlette.requests import Request

from petard.parsing.refusals import Refused
from petard.web.server.priority import cancel_on_disconnect
from petard.web.server.worker import run_at_low_priority

T = TypeVar("T")

_MOST_AT_ONCE = 2


class Workers:
    """The worker processes, which are run from an event loop in a thread of its own.

    On Windows, the kind of event loop that the server needs cannot start a process.
    """

    def __init__(self, portal: BlockingPortal) -> None:
        self._portal = portal
        self._limiter = portal.call(anyio.CapacityLimiter, _MOST_AT_ONCE)

    def start(self, work: Callable[[], T]) -> asyncio.Future[T]:
        """Return the future result of some work. Cancelling the future kills its process."""
        return asyncio.wrap_future(self._portal.start_task_soon(self._run, work))

    async def _run(self, work: Callable[[], T]) -> T:
        try:
            result: T = await to_process.run_sync(
                run_at_low_priority, pickle.dumps(work), cancellable=True, limiter=self._limiter
            )
        except KeyboardInterrupt:  # Ctrl+C reaches the worker too, which passes it on.
            raise Refused("the server was stopped before the answer was ready.") from None
        return result


@contextmanager
def running_workers() -> Iterator[Workers]:
    """Yield the workers for a server, and stop them afterwards."""
    with start_blocking_portal() as portal:
        yield Workers(portal)
        portal.call(portal.stop, True)  # Otherwise it would wait for unfinished work.


async def run_in_subprocess(request: Request, work: Callable[[], T]) -> T:
    """Return the work's result from another process, which is killed if the client disconnects."""
    workers: Workers = request.app.state.workers
    return await cancel_on_disconnect(request, workers.start(work))
