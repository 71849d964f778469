"""The storeys of a scene that stacks several, by v14's levels or by the Wall Height module."""

from bisect import bisect
from collections import Counter
from functools import cached_property
from itertools import compress
from math import inf, isfinite
from typing import Any

from petard.formats.drawing import Json, value_at
from petard.parsing.messages import Key, Message
from petard.parsing.refusals import Refused
from petard.parsing.words import sample

Span = tuple[float, float]
ANY_HEIGHT = -inf, inf
MOST_STOREYS = 30
MOST_SPANS = 2000
"""How many different pairs of a bottom and a top the walls and levels can have."""
HEADROOM = 1.2
"""Squares. Walls that are lower than this, or start this close to a floor, make no storey."""
_FLAGS = ("wall-height", "bottom", "top"), ("wallHeight", "wallHeightBottom", "wallHeightTop")


class Storeys:
    """A scene's storeys, of which the one at `height` is chosen. By default it is the ground."""

    def __init__(self, scene: Json, height: float | None) -> None:
        levels = scene.get("levels")
        self._levels = {
            str(value_at(level, "_id")): (
                level,
                _span(value_at(level, "elevation"), "bottom", "top"),
            )
            for level in (levels if isinstance(levels, list) else ())
        }
        # A level that is left open at the top ends where the next begins.
        starts = [*sorted({_floor(span) for _, span in self._levels.values()}), inf]
        for id, (level, span) in self._levels.items():
            ceiling = starts[bisect(starts, _floor(span))]
            self._levels[id] = (
                level,
                span if span == ANY_HEIGHT else (span[0], min(span[1], ceiling)),
            )
        walls = scene.get("walls") or ()
        # The module has renamed its flag. Where a scene carries both, the newer counts.
        used = (flag for flag in _FLAGS if any(value_at(wall, "flags", flag[0]) for wall in walls))
        self._flag = next(used, _FLAGS[0])
        self._wall_counts = Counter(span for wall in walls for span in self._spans_of(wall))
        self._spans = set(self._wall_counts) - {ANY_HEIGHT}
        if len(self._levels) > 1:
            self._spans |= {span for _, span in self._levels.values()} - {ANY_HEIGHT}
        elif self._spans and self._wall_counts[ANY_HEIGHT] and not self._spans_at(0):
            # Walls with no heights stand on the ground, even if no wall names that height.
            self._spans.add((0, min((low for low, _ in self._spans if low > 0), default=inf)))
        if len(self._spans) > MOST_SPANS:
            raise Refused(f"its walls and levels stand at over {MOST_SPANS:,} different heights.")
        self._floors = sorted({_floor(span) for span in self._spans})
        square = _number(value_at(scene, "grid", "distance") or scene.get("gridDistance"), 5)
        self._headroom = HEADROOM * square
        if height is None and self._floors:
            height = 0 if self._spans_at(0) else min(self._floors, key=abs)
        elif height is not None and not self._spans_at(height):
            if not self._floors:
                raise Refused("this scene has only one storey, so leave the height out.")
            choices = self._heights_text(self._floors)
            raise Refused(f"no walls stand at height {height:g}. Choose from {choices}.")
        self.height = height
        self._spans_here = set() if height is None else self._spans_at(height)

    def _spans_of(self, wall: Any) -> list[Span]:
        levels = value_at(wall, "levels")
        if isinstance(levels, list) and levels and len(self._levels) > 1:
            return [self._levels[id][1] for id in map(str, levels) if id in self._levels]
        for name, *keys in _FLAGS:
            if limits := value_at(wall, "flags", name):
                return [_span(limits, *keys)]
        return [ANY_HEIGHT]

    def _spans_at(self, height: float) -> set[Span]:
        return {span for span in self._spans if _holds(span, height)}

    def _heights_text(self, floors: list[float]) -> str:
        return sample([f"{floor:g}" for floor in floors], 12)

    @cached_property
    def _storeys(self) -> list[float]:
        """Return the floors' heights, ignoring walls that only start part of the way up."""
        if self.height is None:
            return []
        if len(self._levels) > 1:
            floors = {
                _floor(span) for _, span in self._levels.values() if span not in self._spans_here
            }
            return sorted(floors & set(self._floors) | {self.height})
        walls = Counter[float]()
        for span in self._spans - self._spans_here:
            walls[_floor(span)] += self._wall_counts[span] * (span[1] - span[0] >= self._headroom)
        found = [self.height]
        for floor, count in sorted(walls.items(), key=lambda each: (-each[1], each[0])):
            apart = all(abs(floor - other) >= self._headroom for other in found)
            if count and (apart or (floor < min(found) and not self._is_stated(floor))):
                found.append(floor)
        return sorted(found)

    def _is_stated(self, floor: float) -> bool:
        """Return whether the file gives a floor's height. A cellar with no bottom has none."""
        return floor == 0 or any(low == floor for low, _ in self._spans)

    def others(self) -> tuple[tuple[int, float], ...]:
        """Return the number and the height of each other storey, counting from this one."""
        if len(self._storeys) > MOST_STOREYS:
            raise Refused(
                f"it has {len(self._storeys):,} storeys, and the limit is {MOST_STOREYS}. "
                "Pick one with ",
                Key("height"),
                ".",
            )
        ground = bisect(self._storeys, self.height or 0) - 1
        return tuple((n - ground, each) for n, each in enumerate(self._storeys) if n != ground)

    def elevation(self, feet_per_unit: float) -> float | None:
        """Return the height of this storey's floor in feet, if the scene gives it."""
        if self.height is None or not self._is_stated(self.height):
            return None
        feet = round(self.height * feet_per_unit, 3)
        return feet if abs(feet) <= 1_000_000 else None

    def has_wall(self, wall: Json) -> bool:
        """Return whether a wall stands on the chosen storey."""
        height = self.height
        return height is None or any(_holds(span, height) for span in self._spans_of(wall))

    def has_token(self, token: Json) -> bool:
        """Return whether a token is on the chosen storey."""
        if self.height is None:
            return True
        level = self._levels.get(str(token.get("level")))
        if level and len(self._levels) > 1:
            return _holds(level[1], self.height)
        elevation = _number(token.get("elevation"), 0)
        return self._storeys[max(0, bisect(self._storeys, elevation) - 1)] == self.height

    def level(self) -> Any:
        """Return the v14 level that holds the chosen storey's picture, or None."""
        levels = list(self._levels.values())
        here = [each for each in levels if _holds(each[1], self.height or 0)]
        return next((level for level, _ in here + levels), None)

    def confined(self, wall: Json) -> Json:
        """Return a copy of a wall that stands only on the chosen storey."""
        if self.height is None:
            return wall
        if len(self._levels) > 1:
            return wall | {"levels": self._level_ids(wall, here=True)}
        (bottom, top), (floor, ceiling) = self._spans_of(wall)[0], self._floor_and_ceiling()
        if (bottom, top) == ANY_HEIGHT:
            return self._with_span(
                wall, floor, min(ceiling, max(top for _, top in self._spans_here))
            )
        below, above = self._extends_beyond(wall)
        return self._with_span(wall, floor if below else bottom, ceiling if above else top)

    def elsewhere(self, wall: Json) -> list[Json]:
        """Return the parts of a wall on other storeys, which damage here must leave whole."""
        if self.height is None:
            return []
        if len(self._levels) > 1:
            others = self._level_ids(wall, here=False)
            return [wall | {"levels": others}] if others else []
        (bottom, top), (floor, ceiling) = self._spans_of(wall)[0], self._floor_and_ceiling()
        spans = compress([(bottom, floor), (ceiling, top)], self._extends_beyond(wall))
        return [self._with_span(wall, *span) for span in spans]

    def _floor_and_ceiling(self) -> Span:
        assert self.height is not None
        above = bisect(self._floors, self.height)
        return self._floors[max(0, above - 1)], min(self._floors[above:], default=inf)

    def _extends_beyond(self, wall: Json) -> tuple[bool, bool]:
        """Return whether a wall reaches the storey below, and whether the one above."""
        (bottom, top), (floor, ceiling) = self._spans_of(wall)[0], self._floor_and_ceiling()
        return max(bottom, self._floors[0]) < floor, top > ceiling

    def _level_ids(self, wall: Json, here: bool) -> list[str]:
        named = wall.get("levels")
        ids = map(str, named) if isinstance(named, list) and named else self._levels
        return [
            id
            for id in ids
            if id in self._levels and _holds(self._levels[id][1], self.height or 0) == here
        ]

    def _with_span(self, wall: Json, *span: float) -> Json:
        flags = wall["flags"] if isinstance(wall.get("flags"), dict) else {}
        name, *keys = self._flag
        limits = {key: end if isfinite(end) else None for key, end in zip(keys, span, strict=True)}
        return wall | {"flags": flags | {name: limits}}

    def left_out(self, stacked: bool) -> list[str]:
        """Return a note of the walls that are on no storey that is being read."""
        if self.height is None:
            return []
        read = set().union(*map(self._spans_at, self._storeys)) if stacked else self._spans_here
        others = sorted({_floor(span) for span in self._spans - read if self._wall_counts[span]})
        if not others:
            return []
        walls = f"the walls at height {self._heights_text(others)}"
        if stacked:
            return [f"{walls}, which stand on no storey's floor"]
        return [
            Message(
                f"{walls}: this is the storey at {self.height:g}, and ",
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
    return _number(value_at(limits, bottom), -inf), _number(value_at(limits, top), inf)


def _floor(span: Span) -> float:
    return span[0] if isfinite(span[0]) else min(0, span[1] - 1)


def _holds(span: Span, height: float) -> bool:
    return span[0] <= height < span[1] or span[0] == height
