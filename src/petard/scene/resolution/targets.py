"""Finding an attack's targets from the names that the GM gives."""

from collections.abc import Iterable
from typing import Literal, get_args

from msgspec.structs import replace

from petard.parsing.messages import Key
from petard.parsing.refusals import Refused, at
from petard.parsing.values import read
from petard.parsing.words import listed, match, quoted
from petard.scene.attacks import Attack
from petard.scene.events import Save
from petard.scene.resolution.reach import Reach, Target
from petard.scene.resolution.shelter import Shelter
from petard.scene.scene import TARGETS, Kind, Scene

Mark = Literal[Save, "crit"]


def by_name(
    scene: Scene,
    attack: Attack,
    words: Iterable[str],
    inside: str | None = None,
    attacker: str | None = None,
) -> Reach:
    """Return the reach of an attack on things, groups and zones that the GM names."""
    targets: dict[str, Target] = {}
    zones: list[str] = []
    for word in words:
        found, marks = named(scene, word)
        if not attack.area:
            found = _one_of(scene, found)
        for kind, name in found:
            zones += [name] if kind == "zone" else []
            for caught in scene.occupants(name) if kind == "zone" else [name]:
                targets[caught] = marked(scene, targets.get(caught) or Target(caught), marks)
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
    where = (scene.name(inside, "zone"),) if inside else tuple(dict.fromkeys(zones))
    made_in = scene.creatures[attacker].zone if attacker else None
    # One blow at someone on the map may come from any side, as when their token is clicked.
    from_any_side = not (attack.area or attacker) and targets.keys() <= scene.creatures.keys()
    shelter = Shelter(scene, attacker, (*where, *filter(None, [made_in])), from_any_side)
    if not attack.ignore_cover:
        targets = {
            name: replace(each, shields=shelter.shields(name)) for name, each in targets.items()
        }
    return Reach(tuple(with_spill(shelter, attack, targets).values()), where, bool(zones))


def with_spill(shelter: Shelter, attack: Attack, targets: dict[str, Target]) -> dict[str, Target]:
    """Return the targets, with whatever the attack may go on to behind their structures."""
    if attack.spill is False:
        return targets
    if attack.area:
        return targets | {each.name: each for each in shelter.spilled(targets)}
    return {
        name: replace(each, onward=(*each.onward, *shelter.onward(name)))
        if name in shelter.scene.structures
        else each
        for name, each in targets.items()
    }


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


def _one_of(scene: Scene, found: list[tuple[Kind, str]]) -> list[tuple[Kind, str]]:
    """A single attack on a group takes the first of them who is still standing."""
    if len(found) == 1:
        return found
    standing = [each for each in found if scene.creatures[each[1]].state == "standing"]
    return (standing or found)[:1]
