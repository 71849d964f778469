"""One storey of a scene that stacks several, by v14's levels or by the Wall Height module."""

from bisect import bisect
from itertools import compress
from math import inf, isfinite
from typing import Any

from petard.formats.drawing import Json, dig
from petard.parsing.messages import Key, Message
from petard.parsing.refusals import Refused
from petard.parsing.words import sample

Span = tuple[float, float]
ANY_HEIGHT = -inf, inf
_FLAGS = ("wall-height", "bottom", "top"), ("wallHeight", "wallHeightBottom", "wallHeightTop")


class Storeys:
    def __init__(self, scene: Json, height: float | None) -> None:
        levels = scene.get("levels")
        self._levels = {
            str(dig(level, "_id")): (level, _span(dig(level, "elevation"), "bottom", "top"))
            for level in (levels if isinstance(levels, list) else ())
        }
        walls = scene.get("walls") or ()
        # The module has renamed its flag. Where a scene carries both, the newer counts.
        used = (flag for flag in _FLAGS if any(dig(wall, "flags", flag[0]) for wall in walls))
        self._flag = next(used, _FLAGS[0])
        self._spans = {span for wall in walls for span in self._of(wall)}
        self._spans.discard(ANY_HEIGHT)
        self._floors = sorted({_floor(span) for span in self._spans})
        if height is None and self._floors:
            height = 0 if self._at(0) else min(self._floors, key=abs)
        elif height is not None and not self._at(height):
            if not self._floors:
                raise Refused("this scene has only one storey, so leave the height out.")
            raise Refused(
                f"no walls stand at height {height:g}. Choose from {self._listed(self._floors)}."
            )
        self.height = height
        self._here = set() if height is None else self._at(height)

    def _of(self, wall: Any) -> list[Span]:
        levels = dig(wall, "levels")
        if isinstance(levels, list) and levels and len(self._levels) > 1:
            return [self._levels[id][1] for id in map(str, levels) if id in self._levels]
        for name, *keys in _FLAGS:
            if limits := dig(wall, "flags", name):
                return [_span(limits, *keys)]
        return [ANY_HEIGHT]

    def _at(self, height: float) -> set[Span]:
        return {span for span in self._spans if _holds(span, height)}

    def _listed(self, floors: list[float]) -> str:
        return sample([f"{floor:g}" for floor in floors], 12)

    def has_wall(self, wall: Json) -> bool:
        height = self.height
        return height is None or any(_holds(span, height) for span in self._of(wall))

    def has_token(self, token: Json) -> bool:
        if self.height is None:
            return True
        level = self._levels.get(str(token.get("level")))
        if level and len(self._levels) > 1:
            return _holds(level[1], self.height)
        elevation = _number(token.get("elevation"), 0)
        return any(_holds(span, elevation) for span in self._here)

    def level(self) -> Any:
        """The v14 level that holds this storey's picture, if the scene has levels."""
        levels = list(self._levels.values())
        here = [each for each in levels if _holds(each[1], self.height or 0)]
        return next((level for level, _ in here + levels), None)

    def confined(self, wall: Json) -> Json:
        """A wall as it stands on this storey alone."""
        if self.height is None:
            return wall
        if len(self._levels) > 1:
            return wall | {"levels": self._level_ids(wall, here=True)}
        (bottom, top), (floor, ceiling) = self._of(wall)[0], self._storey()
        if (bottom, top) == ANY_HEIGHT:
            return self._spanning(wall, floor, min(ceiling, max(top for _, top in self._here)))
        below, above = self._reaches(wall)
        return self._spanning(wall, floor if below else bottom, ceiling if above else top)

    def elsewhere(self, wall: Json) -> list[Json]:
        """The parts of a wall that stand on other storeys, which damage here must leave whole."""
        if self.height is None:
            return []
        if len(self._levels) > 1:
            others = self._level_ids(wall, here=False)
            return [wall | {"levels": others}] if others else []
        (bottom, top), (floor, ceiling) = self._of(wall)[0], self._storey()
        spans = compress([(bottom, floor), (ceiling, top)], self._reaches(wall))
        return [self._spanning(wall, *span) for span in spans]

    def _storey(self) -> Span:
        assert self.height is not None
        above = bisect(self._floors, self.height)
        return self._floors[max(0, above - 1)], min(self._floors[above:], default=inf)

    def _reaches(self, wall: Json) -> tuple[bool, bool]:
        """Whether a wall goes down to a storey below, and up to one above."""
        (bottom, top), (floor, ceiling) = self._of(wall)[0], self._storey()
        return max(bottom, self._floors[0]) < floor, top > ceiling

    def _level_ids(self, wall: Json, here: bool) -> list[str]:
        named = wall.get("levels")
        ids = map(str, named) if isinstance(named, list) and named else self._levels
        return [
            id
            for id in ids
            if id in self._levels and _holds(self._levels[id][1], self.height or 0) == here
        ]

    def _spanning(self, wall: Json, *span: float) -> Json:
        flags = wall["flags"] if isinstance(wall.get("flags"), dict) else {}
        name, *keys = self._flag
        limits = {key: end if isfinite(end) else None for key, end in zip(keys, span, strict=True)}
        return wall | {"flags": flags | {name: limits}}

    def left_out(self) -> list[str]:
        if self.height is None:
            return []
        others = sorted({_floor(span) for span in self._spans - self._here})
        if not others:
            return []
        return [
            Message(
                f"the walls at height {self._listed(others)}: this is the storey at "
                f"{self.height:g}, and ",
                Key("height"),
                " picks another",
            )
        ]


def _number(value: object, otherwise: float) -> float:
    try:
        number = float(str(value))
    except ValueError:
        return otherwise
    return number if isfinite(number) else otherwise


def _span(limits: Any, bottom: str, top: str) -> Span:
    if not limits:
        return ANY_HEIGHT
    return _number(dig(limits, bottom), -inf), _number(dig(limits, top), inf)


def _floor(span: Span) -> float:
    return span[0] if isfinite(span[0]) else min(0, span[1] - 1)


def _holds(span: Span, height: float) -> bool:
    return span[0] <= height < span[1] or span[0] == height
