"""A live screen is layers of small pieces of HTML, and an update is the pieces that changed."""

from collections.abc import Callable, Mapping
from itertools import compress
from operator import ne
from typing import Any, Generic, TypeVar

Layer = Mapping[str, str]
"""Pieces of HTML by key, in the order in which they are shown."""
Screen = Mapping[str, Layer]

T = TypeVar("T")

_NOTHING: Layer = {}


class PieceCache(Generic[T]):
    """Keeps drawn pieces by name, and redraws those whose inputs, or "stamp", have changed."""

    def __init__(self) -> None:
        self._stamps: Mapping[str, object] = {}
        self._drawn: dict[str, T] = {}

    def __call__(self, stamps: Mapping[str, object], draw: Callable[[str], T]) -> dict[str, T]:
        was, drawn = self._stamps, self._drawn
        if list(was) == list(stamps):
            # This is the usual case. `map` compares thousands of stamps with no Python loop.
            changed = compress(stamps, map(ne, was.values(), stamps.values()))
            self._drawn = drawn | {name: draw(name) for name in changed}
        else:
            self._drawn = {
                name: drawn[name] if name in was and was[name] == stamp else draw(name)
                for name, stamp in stamps.items()
            }
        self._stamps = stamps
        return self._drawn


class LayerCache:
    """Keeps some drawn layers, and redraws them all when their one stamp changes."""

    def __init__(self) -> None:
        self._last: tuple[object, Screen] | None = None

    def __call__(self, stamp: object, draw: Callable[[], Screen]) -> Screen:
        self._last = stamp, self._last[1] if self._last and self._last[0] == stamp else draw()
        return self._last[1]


def changes(before: Screen, after: Screen) -> dict[str, Any]:
    """Return the pieces to put and drop in each layer, and their order if that changed.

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
