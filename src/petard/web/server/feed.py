"""Streams a live screen, and then its changes, to each browser that watches it."""

import asyncio
import contextlib
from collections.abc import AsyncIterator, Callable, Mapping
from typing import Any

from sse_starlette import EventSourceResponse

from petard.parsing.refusals import Refused
from petard.web.screens.updates import Screen, changes
from petard.web.server.priority import Priority
from petard.web.server.replies import encoded

POLL_SECONDS = 0.2
"""How often the file is checked for changes that other programs have made."""
HEARTBEAT_SECONDS = 5
MOST_QUEUED = 100

_ALIVE = b"event: alive\ndata: 1\n\n"


def _event(name: str, data: object) -> bytes:
    return b"event: %s\ndata: %s\n\n" % (name.encode(), encoded(data))


def only_for(reader: str, layers: Screen) -> Screen:
    """Return layers that a feed will send to one reader alone."""
    return {f"{name}:{reader}": layer for name, layer in layers.items()}


def _visible_to(reader: str, layers: Mapping[str, Any]) -> dict[str, Any]:
    parts = ((*key.partition(":"), layer) for key, layer in layers.items())
    return {name: layer for name, _, whose, layer in parts if whose in ("", reader)}


class Feed:
    """One audience's screen. It is drawn once for all its pages, and only while one is open."""

    def __init__(self, draw: Callable[[], Screen], priority: Priority) -> None:
        self._draw, self._priority = draw, priority
        self._screen: Screen = {}
        self._watchers: dict[asyncio.Queue[bytes | None], str] = {}
        """Each connected page's queue of events, with the reader that the page belongs to."""
        self._lock = asyncio.Lock()
        self._refresh_wanted = asyncio.Event()
        self._poller: asyncio.Task[None] | None = None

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

    def disconnect(self, reader: str) -> None:
        """End one reader's streams."""
        for watcher in [each for each, who in self._watchers.items() if who == reader]:
            self._drop(watcher)

    def _drop(self, watcher: asyncio.Queue[bytes | None]) -> None:
        watcher.put_nowait(None)
        del self._watchers[watcher]

    async def stream(self, allowed: Callable[[], bool], reader: str = "") -> EventSourceResponse:
        """Return a stream of the whole screen and then its changes, while it is `allowed`."""
        async with self._lock:
            await self._refresh()
        return EventSourceResponse(self._events(allowed, reader), ping=0, send_timeout=30)

    async def _events(self, allowed: Callable[[], bool], reader: str) -> AsyncIterator[bytes]:
        watcher: asyncio.Queue[bytes | None] = asyncio.Queue()
        whole = {
            name: list(layer.items()) for name, layer in _visible_to(reader, self._screen).items()
        }
        self._watchers[watcher] = reader
        if self._poller is None or self._poller.done():
            self._poller = asyncio.create_task(self._poll())
        try:
            event: bytes | None = _event("whole", whole)
            while event and allowed():
                yield event
                try:
                    async with asyncio.timeout(HEARTBEAT_SECONDS):
                        event = await watcher.get()
                except TimeoutError:
                    event = _ALIVE
        finally:
            self._watchers.pop(watcher, None)

    async def _poll(self) -> None:
        try:
            while self._watchers:
                with contextlib.suppress(TimeoutError):
                    async with asyncio.timeout(POLL_SECONDS):
                        await self._refresh_wanted.wait()
                self._refresh_wanted.clear()
                async with self._lock:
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
        readers = {"", *(name.partition(":")[2] for name in changed)}
        events = {r: _event("changes", each) for r in readers if (each := _visible_to(r, changed))}
        for watcher, reader in list(self._watchers.items()):
            if watcher.qsize() >= MOST_QUEUED:
                self._drop(watcher)
            elif event := events.get(reader) or events.get(""):
                watcher.put_nowait(event)
