"""Makes odds that are being calculated pause while an action is run and the screens are drawn."""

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
        self._urgent_count = 0
        self._idle = threading.Condition()
        # Background work has its own threads, so that it cannot use up those that play needs.
        self._background_threads = anyio.CapacityLimiter(3)

    async def run_urgent(self, work: Callable[[], T]) -> T:
        """Return the result of some work, run in a thread while background work pauses."""

        def run() -> T:
            with self._idle:
                self._urgent_count += 1
            try:
                return work()
            finally:
                with self._idle:
                    self._urgent_count -= 1
                    self._idle.notify_all()

        return await to_thread.run_sync(run)

    async def run_in_background(self, request: Request, work: Callable[[Progress], T]) -> T:
        """Return the result of work that pauses when it reports progress, and stops if unwanted."""
        over = threading.Event()

        def progress(_: float) -> None:
            with self._idle:
                self._idle.wait_for(lambda: not self._urgent_count, LONGEST_PAUSE)
            if over.is_set():
                raise ClientDisconnect

        try:
            done = to_thread.run_sync(
                work, progress, abandon_on_cancel=True, limiter=self._background_threads
            )
            return await cancel_on_disconnect(request, done)
        finally:
            over.set()


async def cancel_on_disconnect(request: Request, work: Awaitable[T]) -> T:
    """Return the work's result, or cancel it if the caller hangs up. Read the body first."""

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
