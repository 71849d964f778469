"""One storey of a map. The lines and outlines of every storey lie in the same two dicts."""

from collections.abc import Mapping
from typing import TYPE_CHECKING, NamedTuple

from petard.geometry.area import Line, Outline
from petard.scene.scene import Scene

if TYPE_CHECKING:
    from petard.geometry.index import Index


class Plan(NamedTuple):
    """The geometry of one storey."""

    lines: Mapping[str, Line]
    outlines: Mapping[str, Outline]


_EMPTY = Plan({}, {})
_recent: tuple[tuple[Plan, dict[int, Plan]], ...] = ()


def plans(scene: Scene) -> dict[int, Plan]:
    """Return the plan of each storey that has anything drawn on it, lowest first.

    They are worked out once for the same `lines` and `outlines`, so whatever changes a thing's
    storey must replace those.
    """
    global _recent
    for whole, known in _recent:
        if whole.lines is scene.lines and whole.outlines is scene.outlines:
            return known
    whole, structures, zones = Plan(scene.lines, scene.outlines), scene.structures, scene.zones
    storeys = {structures[name].storey for name in whole.lines}
    storeys |= {zones[name].storey for name in whole.outlines}
    found = {
        storey: Plan(
            {name: line for name, line in whole.lines.items() if structures[name].storey == storey},
            {name: each for name, each in whole.outlines.items() if zones[name].storey == storey},
        )
        if len(storeys) > 1
        else whole
        for storey in sorted(storeys)
    }
    _recent = ((whole, found), *_recent[:3])
    return found


def index_of(scene: Scene, storey: int) -> "Index":
    """Return the index of one storey's sections and zones."""
    from petard.geometry.index import index

    return index(*plans(scene).get(storey, _EMPTY))
