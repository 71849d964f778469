"""Pauses the calculation of odds while an action runs and the screens are drawn."""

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
"""The longest pause in seconds, so that odds still finish while actions keep coming."""


class Priority:
    """Runs urgent work and background work in threads, with the urgent work first."""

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
        """Return the result of some work, run in a thread.

        Each time that it reports progress, it waits for any urgent work, and stops if the client
        has disconnected.
        """
        abandoned = threading.Event()

        def progress(_: float) -> None:
            with self._idle:
                self._idle.wait_for(lambda: not self._urgent_count, LONGEST_PAUSE)
            if abandoned.is_set():
                raise ClientDisconnect

        try:
            done = to_thread.run_sync(
                work, progress, abandon_on_cancel=True, limiter=self._background_threads
            )
            return await cancel_on_disconnect(request, done)
        finally:
            abandoned.set()


async def cancel_on_disconnect(request: Request, work: Awaitable[T]) -> T:
    """Return the work's result, or cancel it if the client disconnects.

    Read the request's body first, since this discards whatever the client still sends.
    """

    async def wait_for_disconnect() -> None:
        while (await request.receive())["type"] != "http.disconnect":
            pass

    job, watch = asyncio.ensure_future(work), asyncio.ensure_future(wait_for_disconnect())
    try:
        await asyncio.wait([job, watch], return_when=asyncio.FIRST_COMPLETED)
        if not job.done():
            raise ClientDisconnect
        return job.result()
    finally:
        job.cancel()
        watch.cancel()
