"""Live screens. A screen is layers of small pieces of HTML; an update is those that changed."""

import asyncio
import contextlib
from collections.abc import AsyncIterator, Callable, Mapping
from itertools import compress
from operator import ne
from typing import Any, Generic, TypeVar

from sse_starlette import EventSourceResponse

from petard.parsing.refusals import Refused
from petard.web.priority import Priority
from petard.web.render import encoded

Layer = Mapping[str, str]
"""Elements by key, in order."""
Screen = Mapping[str, Layer]

T = TypeVar("T")

LOOK_EVERY = 0.2
"""Seconds between looks at the file, for changes that other programs made."""
HEARTBEAT = 5
BACKLOG = 100

_ALIVE = b"event: alive\ndata: 1\n\n"
_NOTHING: Layer = {}


class Memo(Generic[T]):
    """Draws again only the things whose stamp has changed since last time."""

    def __init__(self) -> None:
        self._stamps: Mapping[str, object] = {}
        self._drawn: dict[str, T] = {}

    def __call__(self, stamps: Mapping[str, object], draw: Callable[[str], T]) -> dict[str, T]:
        was, drawn = self._stamps, self._drawn
        if list(was) == list(stamps):
            # The usual case, in which thousands of things are compared without a step of Python.
            changed = compress(stamps, map(ne, was.values(), stamps.values()))
            self._drawn = drawn | {name: draw(name) for name in changed}
        else:
            self._drawn = {
                name: drawn[name] if name in was and was[name] == stamp else draw(name)
                for name, stamp in stamps.items()
            }
        self._stamps = stamps
        return self._drawn


class Latest:
    """Draws some layers again only if their one stamp has changed."""

    def __init__(self) -> None:
        self._last: tuple[object, Screen] | None = None

    def __call__(self, stamp: object, draw: Callable[[], Screen]) -> Screen:
        self._last = stamp, self._last[1] if self._last and self._last[0] == stamp else draw()
        return self._last[1]


def changes(before: Screen, after: Screen) -> dict[str, Any]:
    """
    >>> changes({"log": {"1": "<a>", "2": "<b>"}}, {"log": {"2": "<b>", "3": "<c>"}})
    {'log': {'put': [('3', '<c>')], 'drop': ['1']}}
    """
    found = {}
    for name in dict.fromkeys([*after, *before]):
        was, now = before.get(name, _NOTHING), after.get(name, _NOTHING)
        if was is now:
            continue
        change: dict[str, Any] = {
            "put": [each for each in now.items() if was.get(each[0]) != each[1]]
        }
        if list(was) != list(now):
            change["drop"] = [key for key in was if key not in now]
            left = [key for key in was if key in now] + [key for key in now if key not in was]
            change["order"] = list(now) if left != list(now) else None
        if change := {part: items for part, items in change.items() if items}:
            found[name] = change
    return found


def _event(name: str, data: object) -> bytes:
    return b"event: %s\ndata: %s\n\n" % (name.encode(), encoded(data))


class Feed:
    """One audience's screen. It is drawn once for all who watch, and only while someone does."""

    def __init__(self, draw: Callable[[], Screen], priority: Priority) -> None:
        self._draw, self._priority = draw, priority
        self._screen: Screen = {}
        self._watchers: set[asyncio.Queue[bytes | None]] = set()
        self._turn = asyncio.Lock()
        self._stirred = asyncio.Event()
        self._follower: asyncio.Task[None] | None = None

    def stir(self) -> None:
        """Look now, rather than at the next regular time."""
        self._stirred.set()

    def dismiss(self) -> None:
        """End every stream. Pages that still have the right to will connect again."""
        for watcher in self._watchers:
            watcher.put_nowait(None)
        self._watchers.clear()

    async def stream(self, allowed: Callable[[], bool]) -> EventSourceResponse:
        """The whole screen, and then its changes, for as long as the watcher is `allowed`."""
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
                        await self._stirred.wait()
                self._stirred.clear()
                async with self._turn:
                    await self._refresh()
        except Refused:
            pass  # Each page is told why when it connects again.
        finally:
            self.dismiss()

    async def _refresh(self) -> None:
        def redraw() -> tuple[Screen, dict[str, Any]]:
            screen = self._draw()
            return screen, changes(self._screen, screen)

        self._screen, changed = await self._priority.first(redraw)
        if not changed:
            return
        event = _event("changes", changed)
        for watcher in list(self._watchers):
            if watcher.qsize() < BACKLOG:
                watcher.put_nowait(event)
            else:
                watcher.put_nowait(None)
                self._watchers.discard(watcher)
