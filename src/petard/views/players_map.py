"""Walls as the players see them: joined up and nameless, so that no secret door shows.

The players' screens need this after every action, so all that damage leaves alone is cached.
"""

from collections import defaultdict
from functools import lru_cache
from itertools import compress
from operator import is_not
from typing import TYPE_CHECKING

from msgspec import Struct
from msgspec.structs import replace

from petard.geometry.area import Line, Outline
from petard.geometry.lines import middle
from petard.rules import ruin
from petard.scene.kinds.sheet import Look
from petard.scene.materials import look, looks
from petard.scene.scene import Scene
from petard.scene.things import Structure, StructureKind
from petard.scene.visibility import sees_structure, sees_zone

if TYPE_CHECKING:
    from petard.geometry.outlines import Runs

SLACK = 0.05


class SeenStructure(Struct, frozen=True, omit_defaults=True):
    kind: StructureKind
    stage: ruin.Stage
    burning: bool
    open: bool
    line: Line | None = None
    look: Look | None = None
    low: bool = False
    roof: bool = False


class SectionsInSight:
    """The sections that border a revealed zone. Damage changes how they look, but not which."""

    def __init__(self, scene: Scene) -> None:
        self._scene, self._lit = scene, _lit(scene)
        self._fittings: dict[str, tuple[str, SeenStructure]] = {}
        self._walls: dict[str, tuple[int, Look, list[Line]]] = {}
        self._marked: dict[str, SeenStructure] = {}
        look_of, built = looks(scene), defaultdict[Look, list[Line]](list)
        for order, (name, line) in enumerate(scene.lines.items()):
            structure = scene.structures[name]
            if not sees_structure(scene, name):
                continue
            seems = look_of(name)
            if structure.kind == "wall" or structure.secret:
                lines = _in_sight(scene, name, self._lit)
                self._walls[name] = order, seems, lines
                built[seems] += lines
            else:
                whole = SeenStructure(
                    structure.kind, "undamaged", False, False, line, seems, structure.low
                )
                self._fittings[name] = place(structure.kind, line), whole
            self._note(name, structure)
        self._runs = {each: _runs(tuple(built[each])) for each in sorted(built)}

    def follow(self, scene: Scene) -> bool:
        """Update to a later scene and return True, unless its layout or lit zones differ."""
        was = self._scene
        before, after = was.structures, scene.structures
        layout = list(before), was.lines, was.outlines, self._lit
        if layout != (list(after), scene.lines, scene.outlines, _lit(scene)):
            return False
        names = list(compress(after, map(is_not, before.values(), after.values())))
        if any(_construction(before[name]) != _construction(after[name]) for name in names):
            return False
        self._scene = scene
        for name in names:
            self._note(name, after[name])
        return True

    def seen(self) -> tuple[dict[str, SeenStructure], dict[Look, list[Line]]]:
        """Return the doors, objects and damaged walls, named by position, and the plain wall."""
        things = dict(self._fittings.values())
        marked: dict[SeenStructure, list[Line]] = defaultdict(list)
        for name in sorted(self._marked, key=self._walls.__getitem__):
            marked[self._marked[name]] += self._walls[name][2]
        gaps: dict[Look | None, list[Line]] = defaultdict(list)
        for seen, lines in marked.items():
            gaps[seen.look] += lines
            # Each breached section has a hole of its own. Other damage shows no joints.
            holed = seen.stage in ("breached", "compromised")
            joined = lines if holed else _runs(tuple(lines)).whole
            things |= {place("wall", line): replace(seen, line=line) for line in joined}
        return things, {each: runs.without(gaps[each]) for each, runs in self._runs.items()}

    def _note(self, name: str, now: Structure) -> None:
        if name in self._fittings:
            key, seen = self._fittings[name]
            seen = replace(seen, stage=now.stage, burning=now.burning, open=now.open)
            self._fittings[name] = key, seen
        elif name in self._walls and (now.stage != "undamaged" or now.burning):
            seems = self._walls[name][1]
            self._marked[name] = SeenStructure("wall", now.stage, now.burning, False, look=seems)
        else:
            self._marked.pop(name, None)


def _lit(scene: Scene) -> set[str]:
    return {name for name in scene.zones if sees_zone(scene, name)}


def _construction(structure: Structure) -> object:
    return structure.kind, structure.secret, structure.low, structure.zones, look(structure)


def _in_sight(scene: Scene, name: str, lit: set[str]) -> list[Line]:
    """Return the parts of a wall that are beside revealed zones, and not in a dark one."""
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
def _runs(lines: tuple[Line, ...]) -> "Runs":
    from petard.geometry.outlines import Runs

    return Runs(lines, SLACK)


@lru_cache(65_536)
def place(kind: str, line: Line) -> str:
    """Return the players' name for a structure on the map.

    >>> place("door", ((40, 30), (40, 35)))
    'door at 40,32.5'
    """
    x, y = middle(line)
    return f"{kind} at {round(x, 1):g},{round(y, 1):g}"
