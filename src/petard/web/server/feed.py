"""Streams a live screen, and then its changes, to each browser that watches it."""

import asyncio
import contextlib
from collections.abc import AsyncIterator, Callable
from typing import Any

from sse_starlette import EventSourceResponse

from petard.parsing.refusals import Refused
from petard.web.screens.updates import Screen, changes
from petard.web.server.priority import Priority
from petard.web.server.replies import encoded

LOOK_EVERY = 0.2
"""Seconds between looks at the file, for changes that other programs made."""
HEARTBEAT = 5
BACKLOG = 100

_ALIVE = b"event: alive\ndata: 1\n\n"


def _event(name: str, data: object) -> bytes:
    return b"event: %s\ndata: %s\n\n" % (name.encode(), encoded(data))


class Feed:
    """One audience's screen. It is drawn once for all who watch, and only while someone does."""

    def __init__(self, draw: Callable[[], Screen], priority: Priority) -> None:
        self._draw, self._priority = draw, priority
        self._screen: Screen = {}
        self._watchers: set[asyncio.Queue[bytes | None]] = set()
        self._turn = asyncio.Lock()
        self._refresh_wanted = asyncio.Event()
        self._follower: asyncio.Task[None] | None = None

    @property
    def watched(self) -> bool:
        return bool(self._watchers)

    def refresh_soon(self) -> None:
        """Check the table for changes now, rather than at the next regular time."""
        self._refresh_wanted.set()

    def disconnect_all(self) -> None:
        """End every stream. Pages whose link is still valid will connect again."""
        for watcher in self._watchers:
            watcher.put_nowait(None)
        self._watchers.clear()

    async def stream(self, allowed: Callable[[], bool]) -> EventSourceResponse:
        """Return a stream of the whole screen and then its changes, while it is `allowed`."""
        async with self._turn:
            await self._refresh()
        return EventSourceResponse(self._events(allowed), ping=0, send_timeout=30)

    async def _events(self, allowed: Callable[[], bool]) -> AsyncIterator[bytes]:
        watcher: asyncio.Queue[bytes | None] = asyncio.Queue()
        whole = {name: list(layer.items()) for name, layer in self._screen.items()}
        self._watchers.add(watcher)
        if self._follower is None or self._follower.done():
            self._follower = asyncio.create_task(self._follow())
        try:
            event: bytes | None = _event("whole", whole)
            while event and allowed():
                yield event
                try:
                    async with asyncio.timeout(HEARTBEAT):
                        event = await watcher.get()
                except TimeoutError:
                    event = _ALIVE
        finally:
            self._watchers.discard(watcher)

    async def _follow(self) -> None:
        try:
            while self._watchers:
                with contextlib.suppress(TimeoutError):
                    async with asyncio.timeout(LOOK_EVERY):
                        await self._refresh_wanted.wait()
                self._refresh_wanted.clear()
                async with self._turn:
                    await self._refresh()
        except Refused:
            pass  # Each page is told why when it connects again.
        finally:
            self.disconnect_all()

    async def _refresh(self) -> None:
        def redraw() -> tuple[Screen, dict[str, Any]]:
            screen = self._draw()
            return screen, changes(self._screen, screen)

        self._screen, changed = await self._priority.run_urgent(redraw)
        if not changed:
            return
        event = _event("changes", changed)
        for watcher in list(self._watchers):
            if watcher.qsize() < BACKLOG:
                watcher.put_nowait(event)
            else:
                watcher.put_nowait(None)
                self._watchers.discard(watcher)
