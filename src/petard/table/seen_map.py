"""Walls as the players see them: joined up and nameless, so that no secret door shows.

The players' screens need this after every action, so all that damage leaves alone is cached.
"""

from functools import lru_cache
from typing import TYPE_CHECKING

from petard.geometry.area import Line, Outline
from petard.geometry.lines import middle
from petard.scene.scene import Scene

if TYPE_CHECKING:
    from petard.geometry.outlines import Runs

SLACK = 0.05


def in_sight(scene: Scene, name: str, lit: set[str]) -> list[Line]:
    """A wall that passes several rooms must not be seen running on into a dark one."""
    zones, line = scene.structures[name].zones, scene.lines[name]
    if len(zones) < 3 or lit.issuperset(zones):
        return [line]
    return _beside(
        line, tuple(scene.outlines[z] for z in zones if z in lit and z in scene.outlines)
    )


@lru_cache(4096)
def _beside(line: Line, zones: tuple[Outline, ...]) -> list[Line]:
    from petard.geometry.outlines import without

    dark = without(line, [ring for outline in zones for ring in outline], SLACK)
    return without(line, dark, SLACK) if dark else [line]


@lru_cache(32)
def runs(lines: tuple[Line, ...]) -> "Runs":
    from petard.geometry.outlines import Runs

    return Runs(lines, SLACK)


@lru_cache(65_536)
def place(kind: str, line: Line) -> str:
    """
    >>> place("door", ((40, 30), (40, 35)))
    'door at 40,32.5'
    """
    x, y = middle(line)
    return f"{kind} at {round(x, 1):g},{round(y, 1):g}"
