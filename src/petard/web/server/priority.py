"""Play comes first: odds that are being worked out wait while an action is run and told."""

import asyncio
import threading
from collections.abc import Awaitable, Callable
from typing import TypeVar

import anyio
from anyio import to_thread
from starlette.requests import ClientDisconnect, Request

from petard.odds.work import Progress

T = TypeVar("T")

LONGEST_PAUSE = 0.5
"""Seconds. Odds still finish, slowly, under a stream of actions."""


class Priority:
    def __init__(self) -> None:
        self._playing = 0
        self._calm = threading.Condition()
        # Their own threads, so that they can never use up those that play needs.
        self._idlers = anyio.CapacityLimiter(3)

    async def first(self, work: Callable[[], T]) -> T:
        def run() -> T:
            with self._calm:
                self._playing += 1
            try:
                return work()
            finally:
                with self._calm:
                    self._playing -= 1
                    self._calm.notify_all()

        return await to_thread.run_sync(run)

    async def last(self, request: Request, work: Callable[[Progress], T]) -> T:
        """Run work that reports its progress, and stop it once no one waits for the answer."""
        over = threading.Event()

        def progress(_: float) -> None:
            with self._calm:
                self._calm.wait_for(lambda: not self._playing, LONGEST_PAUSE)
            if over.is_set():
                raise ClientDisconnect

        try:
            done = to_thread.run_sync(work, progress, abandon_on_cancel=True, limiter=self._idlers)
            return await cancel_on_disconnect(request, done)
        finally:
            over.set()


async def cancel_on_disconnect(request: Request, work: Awaitable[T]) -> T:
    """Await some work, but cancel it if the caller hangs up. The body must have been read."""

    async def hang_up() -> None:
        while (await request.receive())["type"] != "http.disconnect":
            pass

    job, watch = asyncio.ensure_future(work), asyncio.ensure_future(hang_up())
    try:
        await asyncio.wait([job, watch], return_when=asyncio.FIRST_COMPLETED)
        if not job.done():
            raise ClientDisconnect
        return job.result()
    finally:
        job.cancel()
        watch.cancel()
