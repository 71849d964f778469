"""Finding an attack's targets from a point on the map."""

from collections.abc import Iterable, Sequence
from functools import cache
from typing import TYPE_CHECKING, NamedTuple

from msgspec.structs import replace

from petard.geometry.area import Line, Point
from petard.geometry.lines import middle
from petard.parsing.refusals import Refused
from petard.scene.attacks import Attack
from petard.scene.resolution.reach import Reach, Shield, Target
from petard.scene.resolution.shelter import Shelter
from petard.scene.resolution.targets import marked, named, with_spill
from petard.scene.scene import Scene

if TYPE_CHECKING:
    from petard.geometry.aiming import Field

MOST_ONWARD = 20
"""How many more things a shot can pass, after the one that it was aimed at."""


class Aimed(NamedTuple):
    reach: Reach
    outline: Line
    """The template as a closed line, or the two ends of a single shot."""


def aim(
    scene: Scene,
    attack: Attack,
    at: Point,
    origin: Point | str | None = None,
    words: Iterable[str] = (),
    inside: str | None = None,
) -> Aimed:
    """Return what an attack aimed at a point reaches. `words` such as `ilse:half` mark those.

    `origin` is a point, or the name of the creature that attacks. `inside` is the zone that the
    GM says it goes off in.
    """
    from petard.geometry.aiming import Space, catch

    field = _field(scene)
    attacker = origin if isinstance(origin, str) else None
    source = position(scene, origin) if isinstance(origin, str) else origin
    space = Space(source, scene.creatures[attacker].size) if attacker and source else source
    found = catch(field, attack.area, at, space)
    zone = inside or found.zone
    made_in = scene.creatures[attacker].zone if attacker else source and field.index.zone_at(source)
    zones = tuple(filter(None, [zone, made_in]))
    shelter = Shelter(scene, attacker, zones, map_decides=True)
    # An area hits only the walls that it covers, but a shot hits whatever is in its way.
    hit = {each.name for each in found.structures}
    targets = {
        name: Target(name)
        if attack.ignore_cover
        else Target(
            name,
            (*(Shield(s, s in hit or not attack.area) for s in shields), *shelter.shields(name)),
            cover=cover,
        )
        for name, shields, cover in found.structures + found.creatures
    }
    if source and hit and not attack.area and attack.spill is not False:
        [struck] = hit
        onward = _Shot(field, shelter, source, at).onward(struck)
        targets[struck] = replace(targets[struck], onward=onward)
    # A shot from nowhere has no line, so only `behind` can say where it goes on to.
    spill = replace(shelter, map_decides=bool(source or attack.area))
    targets = with_spill(spill, attack, targets)
    for word in words:
        _mark(scene, targets, word)
    fills = found.fills and zone == found.zone
    return Aimed(Reach(tuple(targets.values()), (zone,) if zone else (), fills), found.outline)


def position(scene: Scene, name: str) -> Point:
    """Return where a creature or a structure is."""
    if name in scene.lines:
        return middle(scene.lines[name])
    if name in scene.creatures and (at := scene.creatures[name].at):
        return at
    raise Refused(f"{name} has no place on the map to aim at or from. Give a position as X,Y.")


def _field(scene: Scene) -> "Field":
    from petard.geometry.aiming import Field, Space
    from petard.geometry.index import index

    structures = scene.structures
    spaces = {n: Space(c.at, c.size) for n, c in scene.creatures.items() if c.at and c.present}
    if not (scene.map or spaces):
        raise Refused("this scene has no map to aim on. Name the targets instead.")
    return Field(
        index(scene.lines, scene.outlines),
        spaces,
        stands=lambda name: structures[name].standing,
        blocks=lambda name: not structures[name].open and structures[name].kind != "object",
        stroke=cache(lambda name: structures[name].along(scene.lines[name])),
    )


def _mark(scene: Scene, targets: dict[str, Target], word: str) -> None:
    hit = {name: scene.structures[name] for name in targets if name in scene.structures}
    try:  # Looking among the few that are caught spares a search of the whole map.
        things, marks = named(replace(scene, structures=hit, zones={}), word)
    except Refused:
        things, marks = named(scene, word)
    caught = [name for _, name in things if name in targets]
    if not caught:
        raise Refused(f"this aim does not catch {things[0][1]}. Aim elsewhere or leave it out.")
    targets |= {name: marked(scene, targets[name], marks) for name in caught}


class _Shot(NamedTuple):
    """A single shot with a line on the map."""

    field: "Field"
    shelter: Shelter
    source: Point
    at: Point

    def onward(self, struck: str, line: Sequence[str] | None = None) -> tuple[Target, ...]:
        """Return what the shot may go on to from one section. `line` is all that lies beyond it."""
        from petard.geometry.shots import in_line, sheltering

        scene = self.shelter.scene
        soaks = scene.structures[struck].strength.soaks
        near = [] if soaks else self._living(sheltering(self.field, self.source, struck))
        if line is None and (soaks or near[1:]):
            line = self._living(in_line(self.field, self.source, self.at, struck))[:MOST_ONWARD]
        first, *rest = line or [""]
        if soaks and first in scene.structures:
            return (Target(first, spilled=True, onward=self.onward(first, rest)),)
        names = [first] if first and (soaks or first in near) else near
        return tuple(Target(name, self.shelter.shields(name), spilled=True) for name in names)

    def _living(self, names: Iterable[str]) -> list[str]:
        creatures = self.shelter.scene.creatures
        return [name for name in names if name not in creatures or creatures[name].state != "dead"]
