"""The chain's input: who is caught, and what stands in front of each."""

from collections.abc import Iterable
from typing import Literal, get_args

from msgspec import Struct
from msgspec.structs import replace

from petard.parsing.messages import Key
from petard.parsing.refusals import Refused, at
from petard.parsing.values import read
from petard.parsing.words import listed, match, quoted
from petard.scene.scene import TARGETS, Kind, Scene
from petard.scene.things import Attack

Save = Literal["half", "none", "double"]
Mark = Literal[Save, "crit"]

DEEPEST_SHIELDS = 100


class Shield(Struct, frozen=True):
    """A structure in the way. One that is not `caught` takes no check, and shields as it stands."""

    name: str
    caught: bool = True


class Target(Struct, frozen=True, omit_defaults=True):
    name: str
    shields: tuple[Shield, ...] = ()
    save: Save | None = None
    critical: bool = False
    cover: bool = False


class Reach(Struct, frozen=True, omit_defaults=True):
    """Everything that one attack catches, and the zones that it goes off in."""

    targets: tuple[Target, ...] = ()
    zones: tuple[str, ...] = ()
    zone_wide: bool = False


def by_name(scene: Scene, attack: Attack, words: Iterable[str], inside: str | None = None) -> Reach:
    """The reach of an attack on things, groups and zones that the GM names."""
    targets: dict[str, Target] = {}
    zones: list[str] = []
    for word in words:
        found, marks = named(scene, word)
        if not attack.area:
            found = _one_of(scene, found)
        for kind, name in found:
            zones += [name] if kind == "zone" else []
            for caught in scene.occupants(name) if kind == "zone" else [name]:
                shields = () if attack.ignore_cover else shields_of(scene, caught)
                target = targets.get(caught) or Target(caught, tuple(map(Shield, shields)))
                targets[caught] = marked(scene, target, marks)
    if not attack.area and (zones or inside or len(targets) > 1):
        raise Refused(
            "an attack with no area has one target. Add one, as in ",
            Key("area", "10 ft radius"),
            ".",
        )
    if zones and inside:
        raise Refused(
            "a zone-wide attack goes off in the zone it names. Leave out ", Key("inside"), "."
        )
    if not (targets or zones or inside):
        raise Refused("name a target: a structure, a creature or a zone.")
    where = [scene.name(inside, "zone")] if inside else dict.fromkeys(zones)
    return Reach(tuple(targets.values()), tuple(where), zone_wide=bool(zones))


def named(scene: Scene, word: str) -> tuple[list[tuple[Kind, str]], list[Mark]]:
    """What a word such as `ilse:half:crit` names, and its marks."""
    marks: list[Mark] = []
    while ":" in word and not any(match(word, scene.things(kind)) for kind in TARGETS):
        whole, (word, _, mark) = word, word.rpartition(":")
        with at(quoted(whole)):
            marks.append(read(Mark, mark))
    found = scene.find(word, *TARGETS)
    here = [(kind, n) for kind, n in found if kind != "creature" or scene.creatures[n].present]
    if not here:
        raise Refused(f"{found[0][1]} has left the scene until a long rest.")
    return here, marks


def marked(scene: Scene, target: Target, marks: list[Mark]) -> Target:
    if marks and target.name not in scene.creatures:
        raise Refused(f"only a creature can be marked :{marks[0]}, and {target.name} is not one.")
    saves = [mark for mark in marks if mark != "crit"]
    if len(set(saves)) > 1:
        raise Refused(f"mark {target.name} with just one of {listed(get_args(Save), 'or')}.")
    save = saves[0] if saves else target.save
    return replace(target, save=save, critical=target.critical or "crit" in marks)


def shields_of(scene: Scene, name: str) -> list[str]:
    """What a thing is `behind`, outermost first."""
    row = [name]
    behind = (scene.structures.get(name) or scene.creatures[name]).behind
    while behind is not None:
        if behind in row:
            circle = " behind ".join([*row[row.index(behind) :], behind])
            raise Refused(f"things are behind each other in a circle: {circle}. Remove one link.")
        if len(row) > DEEPEST_SHIELDS:
            raise Refused(f"nothing can be behind more than {DEEPEST_SHIELDS} structures.")
        row.append(behind)
        behind = scene.structures[behind].behind
    return row[:0:-1]


def _one_of(scene: Scene, found: list[tuple[Kind, str]]) -> list[tuple[Kind, str]]:
    """A single attack on a group takes the first of them who is still standing."""
    if len(found) == 1:
        return found
    standing = [each for each in found if scene.creatures[each[1]].state == "standing"]
    return (standing or found)[:1]
