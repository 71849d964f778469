"""Works out from the map which zones rest on which, and how far above them.

A value that differs from the map's counts as the GM's choice, and is kept.
"""

from collections.abc import Collection, Mapping
from typing import Any, NamedTuple

from petard.geometry.area import Outline
from petard.geometry.lines import GAP
from petard.parsing.refusals import Refused
from petard.scene.map import Map
from petard.scene.play import Play
from petard.scene.scene import Scene
from petard.scene.storeys import index_of, map_of, plans
from petard.scene.things import Zone

SLIVER = 0.05
"""The share of a zone that can lie over another only because their walls are not quite in line."""
OVERHANG = 0.25
"""The share of a room that must jut out over the open ground for that to count as under it."""
ROOF, ROOF_TO_THE_EDGE = 0.5, 0.9
"""The share of an outdoor zone that must lie over rooms for it to be their roof. One that reaches
the edge of the map is more likely to be the open air."""


class Footing(NamedTuple):
    above: tuple[str, ...] = ()
    height: float = Zone().height


def footings(scene: Scene) -> dict[str, Footing]:
    """Return the `above` and `height` that the map gives each zone that rests on others."""
    found: dict[str, Footing] = {}
    storeys = [storey for storey, plan in plans(scene).items() if plan.outlines]
    for number, storey in enumerate(storeys[1:]):
        waiting = list(plans(scene)[storey].outlines)
        for lower in storeys[number::-1]:
            under = index_of(scene, storey).over(index_of(scene, lower))
            height = rise(scene, lower, storey)
            for name in waiting:
                if above := _bearing(scene, name, under.get(name, {}), found):
                    found[name] = Footing(above, height)
            # Where a storey has nothing under a room, the next one down may have.
            waiting = [n for n in waiting if n not in found and scene.zones[n].kind == "indoor"]
            if not waiting:
                break
    return found


def restack(
    play: Play, before: Scene, written: Mapping[str, Collection[str]] | None = None
) -> None:
    """Bring `above` and `height` up to date, except for keys that the GM has just `written`."""
    scene, written = play.snapshot(), written or {}
    if len(plans(scene)) < 2:
        return
    was, now, usual = footings(before), footings(scene), Footing()
    for key in Footing._fields:
        overruled = {
            name
            for name in scene.outlines.keys() & before.outlines.keys()
            if _differ(getattr(before.zones[name], key), getattr(was.get(name, usual), key))
        }
        # The parts of a zone that is split start with its values.
        inherited = {getattr(scene.zones[name], key) for name in overruled} - {getattr(usual, key)}
        for name in scene.outlines:
            own, value = getattr(scene.zones[name], key), getattr(now.get(name, usual), key)
            kept = name in overruled if name in before.outlines else own in inherited
            if _differ(own, value) and not (kept or key in written.get(name, ())):
                play.change("zones", name, **{key: value})
    _check_upright(play.scene)


def _differ(one: Any, other: Any) -> bool:
    return set(one) != set(other) if isinstance(one, tuple) else bool(one != other)


def rise(scene: Scene, lower: int, upper: int) -> float:
    """Return the feet from one storey's floor up to another's."""
    low, high = (map_of(scene, n).elevation if scene.map else None for n in (lower, upper))
    if low is None or high is None or not 0 < high - low <= 10_000:
        return Footing().height * (upper - lower)
    return round(high - low, 3)


def _bearing(
    scene: Scene, name: str, under: Mapping[str, tuple[float, float]], stacked: Collection[str]
) -> tuple[str, ...]:
    """Return the zones that bear one, chosen from the zones `under` it."""
    zone, zones = scene.zones[name], scene.zones
    rooms = {
        lower: share
        for lower, (share, covered) in under.items()
        if zones[lower].kind == "indoor" and (share >= SLIVER or covered > 0.5)
    }
    if zone.kind == "outdoor" and zone.storey > 0:
        to_the_edge = scene.map and _at_the_edge(scene.outlines[name], map_of(scene, zone.storey))
        roof = sum(rooms.values()) > (ROOF_TO_THE_EDGE if to_the_edge else ROOF)
        return tuple(rooms) if roof else ()
    if zone.kind != "indoor":
        return ()
    grounds = [
        lower
        for lower, (share, _) in under.items()
        if zones[lower].kind == "outdoor" and share >= OVERHANG
        if zones[lower].floored or lower in stacked
    ]
    return (*rooms, *grounds)


def _at_the_edge(outline: Outline, map: Map) -> bool:
    slack = GAP * map.grid
    return any(min(x, y, map.width - x, map.height - y) <= slack for x, y in outline[0])


def _check_upright(scene: Scene) -> None:
    """Refuse a zone that rests on a higher storey, so that no edit can make a circle of links."""
    for name in scene.outlines:
        for lower in scene.zones[name].above:
            if lower in scene.outlines and scene.zones[lower].storey > scene.zones[name].storey:
                raise Refused(f"{name} cannot rest on {lower}, which is on a higher storey.")
