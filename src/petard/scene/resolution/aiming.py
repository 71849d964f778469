"""The map's way of making an attack's list of targets."""

from collections.abc import Iterable
from typing import NamedTuple

from msgspec.structs import replace

from petard.geometry.area import Line, Point
from petard.geometry.lines import middle
from petard.parsing.refusals import Refused
from petard.scene.resolution.targets import Reach, Shield, Target, marked, named
from petard.scene.scene import Scene
from petard.scene.things import Attack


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
) -> Aimed:
    """What an attack aimed at a point catches. `words` such as `ilse:half` mark those caught.

    `origin` is a point, or the name of the creature that attacks.
    """
    from petard.geometry.aiming import Field, Space, catch
    from petard.geometry.index import index

    structures = scene.structures
    spaces = {n: Space(c.at, c.size) for n, c in scene.creatures.items() if c.at and c.present}
    if not (scene.map or spaces):
        raise Refused("this scene has no map to aim on. Name the targets instead.")
    field = Field(
        index(scene.lines, scene.outlines),
        spaces,
        stands=lambda name: structures[name].standing,
        blocks=lambda name: not structures[name].open,
        is_support=lambda name: structures[name].kind == "support",
    )
    if isinstance(origin, str):
        attacker: Space | Point | None = Space(
            position(scene, origin), scene.creatures[origin].size
        )
    else:
        attacker = origin
    found = catch(field, attack.area, at, attacker)
    # An area hits only the walls that it covers, but a shot hits whatever is in its way.
    hit = {each.name for each in found.structures}
    targets = {
        name: Target(name)
        if attack.ignore_cover
        else Target(
            name, tuple(Shield(s, s in hit or not attack.area) for s in shields), cover=cover
        )
        for name, shields, cover in found.structures + found.creatures
    }
    for word in words:
        try:  # Looking among the few that are caught spares a search of the whole map.
            things, marks = named(
                replace(scene, structures={n: structures[n] for n in hit}, zones={}), word
            )
        except Refused:
            things, marks = named(scene, word)
        caught = [name for _, name in things if name in targets]
        if not caught:
            raise Refused(f"this aim does not catch {things[0][1]}. Aim elsewhere or leave it out.")
        targets |= {name: marked(scene, targets[name], marks) for name in caught}
    return Aimed(Reach(tuple(targets.values()), (found.zone,) if found.zone else ()), found.outline)


def position(scene: Scene, name: str) -> Point:
    """Where a creature or a structure is."""
    if name in scene.lines:
        return middle(scene.lines[name])
    if name in scene.creatures and (at := scene.creatures[name].at):
        return at
    raise Refused(f"{name} has no place on the map to aim at or from. Give a position as X,Y.")
