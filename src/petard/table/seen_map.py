"""The walls as the players see them: joined up and nameless, so that no secret door shows."""

from collections import defaultdict
from collections.abc import Callable, Iterator
from functools import lru_cache
from typing import Protocol, TypeVar

from petard.geometry.area import Line, Outline
from petard.geometry.lines import middle
from petard.scene.scene import Scene


class Seen(Protocol):
    @property
    def kind(self) -> str: ...


S = TypeVar("S", bound=Seen)


def seen_lines(scene: Scene, see: Callable[[Scene, str], S | None]) -> dict[S, list[Line]]:
    """The lines in sight, gathered by how they look."""
    found: dict[S, list[Line]] = defaultdict(list)
    for name, line in scene.lines.items():
        if look := see(scene, name):
            zones = [zone for zone in scene.structures[name].zones if zone in scene.outlines]
            lit = [scene.outlines[zone] for zone in zones if scene.zones[zone].revealed]
            # A section that passes several rooms must not be seen running on into a dark one.
            runs_on = look.kind == "wall" and len(zones) > max(2, len(lit))
            found[look] += _beside(line, tuple(lit)) if runs_on else [line]
    return found


def placed(lines: dict[S, list[Line]]) -> Iterator[tuple[str, S, Line]]:
    """Each run of like wall, and each other thing, named for where it is."""
    for look, each in lines.items():
        for line in joined(tuple(each)) if look.kind == "wall" else each:
            x, y = middle(line)
            yield f"{look.kind} at {round(x, 1):g},{round(y, 1):g}", look, line


@lru_cache(16)
def joined(lines: tuple[Line, ...]) -> tuple[Line, ...]:
    if not lines:
        return ()
    from petard.geometry.outlines import merged

    return tuple(merged(lines))


@lru_cache(4096)
def _beside(line: Line, zones: tuple[Outline, ...]) -> list[Line]:
    from petard.geometry.outlines import without

    rings = [ring for outline in zones for ring in outline]
    dark = without(line, rings, 0.05)
    return without(line, dark, 0.05) if dark else [line]
