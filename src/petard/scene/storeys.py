"""A map's storeys: 0 is the ground, 1 is upstairs, and -1 is a cellar.

Each storey has its own map, and all are measured from the same corner. The scene's `lines` and
`outlines` hold the shapes of every storey, and each thing records which storey it is on.
"""

from collections.abc import Mapping
from itertools import chain
from operator import attrgetter
from typing import TYPE_CHECKING, Any, NamedTuple

from msgspec.structs import replace

from petard.geometry.area import Line, Outline
from petard.parsing.refusals import Refused
from petard.parsing.words import sample
from petard.scene.map import Map
from petard.scene.scene import Scene

if TYPE_CHECKING:
    from petard.geometry.index import Index


class Plan(NamedTuple):
    """The geometry of one storey."""

    lines: Mapping[str, Line]
    outlines: Mapping[str, Outline]


_EMPTY = Plan({}, {})
_recent: tuple[tuple[Plan, dict[int, Plan]], ...] = ()


def storeys_of(scene: Scene) -> list[int]:
    """Return the storeys of a scene's map, lowest first. With no map there are none."""
    return sorted({0, *scene.storeys, *plans(scene)}) if scene.map else []


def storey_name(storey: int) -> str:
    """Return what a storey is called.

    >>> [storey_name(storey) for storey in (-2, -1, 0, 1)]
    ['cellar 2', 'cellar', 'ground', 'storey 1']
    """
    usual = f"storey {storey}" if storey > 0 else f"cellar {-storey}"
    return {0: "ground", -1: "cellar"}.get(storey, usual)


def storey_word(storey: int) -> str:
    """Return a storey's name as it appears in the name of a thing or file, such as "storey-1"."""
    return storey_name(storey).replace(" ", "-")


def check_storey(scene: Scene, storey: int, or_next: bool = False) -> None:
    """Refuse a storey that the map lacks. `or_next` also allows one just above or below."""
    known = storeys_of(scene) if storey else [0]
    if all(abs(storey - each) > or_next for each in known):
        has = f" It has {sample([str(each) for each in known], 12)}." if len(known) > 1 else ""
        raise Refused(f"the map has no storey {storey}.{has}")


def map_of(scene: Scene, storey: int) -> Map:
    """Return a storey's map, or a blank copy of the ground's if the storey has none."""
    return scene.storeys.get(storey) or (scene.mapped().blank() if storey else scene.mapped())


def with_map(scene: Scene, storey: int, map: Map) -> Scene:
    """Return the scene with one storey's map replaced."""
    if storey:
        return replace(scene, storeys=dict(sorted((scene.storeys | {storey: map}).items())))
    return replace(scene, map=map)


def on_storey(scene: Scene, storey: int) -> Scene:
    """Return a scene cut down to one storey, for code that draws or writes a single map.

    Its `map`, `lines` and `outlines` are that storey's, and the structures and creatures that stand
    on other storeys are gone. Every zone remains, since a pier may border the bridge above it.
    While the walls stay the same, so do the `lines` and `outlines` objects.
    """
    if len(storeys_of(scene)) < 2:
        return scene
    return replace(
        plan_only(scene, storey),
        structures={
            name: each
            for name, each in scene.structures.items()
            if each.storey == storey or name not in scene.lines
        },
        creatures={
            name: each
            for name, each in scene.creatures.items()
            if each.storey == storey or not each.at
        },
    )


def plan_only(scene: Scene, storey: int) -> Scene:
    """Return a scene with all of its things, but only one storey's map, lines and outlines."""
    plan: Any = plans(scene).get(storey, _EMPTY)
    map = scene.map and map_of(scene, storey)
    return replace(scene, map=map, storeys={}, lines=plan.lines, outlines=plan.outlines)


def plans(scene: Scene) -> dict[int, Plan]:
    """Return the plan of each storey that has anything drawn on it, lowest first.

    The result is cached by the identity of `lines` and `outlines`, so code that changes a thing's
    storey must replace those dicts.
    """
    global _recent
    for whole, known in _recent:
        if whole.lines is scene.lines and whole.outlines is scene.outlines:
            return known
    whole = Plan(scene.lines, scene.outlines)
    structures, zones = scene.structures, scene.zones
    drawn = chain(map(structures.__getitem__, whole.lines), map(zones.__getitem__, whole.outlines))
    storeys = sorted(set(map(attrgetter("storey"), drawn)))
    if len(storeys) < 2:
        found = dict.fromkeys(storeys, whole)
    else:
        lines, outlines = _by_storey(whole.lines, structures), _by_storey(whole.outlines, zones)
        found = {n: _reuse_plan(n, Plan(lines.get(n, {}), outlines.get(n, {}))) for n in storeys}
    _recent = ((whole, found), *_recent[:15])
    return found


def index_of(scene: Scene, storey: int) -> "Index":
    """Return the index of one storey's sections and zones."""
    from petard.geometry.index import index

    return index(*plans(scene).get(storey, _EMPTY))


def _by_storey(shapes: Mapping[str, Any], things: Mapping[str, Any]) -> dict[int, dict[str, Any]]:
    found: dict[int, dict[str, Any]] = {}
    for name, shape in shapes.items():
        found.setdefault(things[name].storey, {})[name] = shape
    return found


def _reuse_plan(storey: int, plan: Plan) -> Plan:
    """Return an equal plan from the cache if there is one, so that its index is reused."""
    for _, known in _recent:
        old = known.get(storey) if len(known) > 1 else None
        if old and old == plan and list(map(list, old)) == list(map(list, plan)):
            return old
    return plan
