"""Creatures that ride in a vehicle. They go where it goes, and are hit only through it."""

from collections.abc import Iterable, Iterator, Mapping

from msgspec.structs import replace

from petard.parsing.refusals import Refused
from petard.parsing.words import quoted
from petard.scene.attacks import Attack
from petard.scene.play import Play
from petard.scene.relations import Relations
from petard.scene.resolution.reach import Shield, Target
from petard.scene.scene import Scene

DEEPEST = 10


def carriers(scene: Scene, name: str) -> list[str]:
    """Return the vehicles that a creature is in, innermost first."""
    row = [name]
    while (creature := scene.creatures.get(row[-1])) and creature.aboard:
        if creature.aboard in row:
            circle = " aboard ".join([*row[row.index(creature.aboard) :], creature.aboard])
            raise Refused(f"things are aboard each other in a circle: {circle}. Remove one link.")
        if len(row) > DEEPEST:
            raise Refused(f"nothing can be inside more than {DEEPEST} vehicles.")
        row.append(creature.aboard)
    return row[1:]


def first_exposed(scene: Scene, names: Iterable[str]) -> list[str]:
    """Return what debris or flames strike first: each creature, or the vehicle that it is in."""

    def hull(name: str) -> str:
        *inner, outermost = name, *carriers(scene, name)
        wrecked = outermost in scene.structures and not scene.structures[outermost].standing
        return inner[-1] if wrecked else outermost

    return list(dict.fromkeys(map(hull, names)))


def stowaways(play: Play, vehicle: str) -> tuple[str, ...]:
    """Return a vehicle's riders if all of them are hidden and it is not, and else nothing.

    The players take such a vehicle to be empty, so it must fare as an empty one would.
    """
    scene, riders = play.scene, play.relations.riders.get(vehicle, ())
    if not (riders and all(scene.creatures[each].hidden for each in riders)):
        return ()
    creature = scene.creatures.get(vehicle)
    concealed = creature.hidden if creature else scene.structures[vehicle].secret
    return () if concealed else tuple(riders)


def vehicle_named(scene: Scene, word: str) -> str:
    """Return the creature or the object that a word names, to ride in."""
    (kind, name), *others = scene.find(word, "creature", "structure")
    if others:
        raise Refused(f"{quoted(word)} is a group. Name one, such as {name}.")
    if kind == "structure" and scene.structures[name].kind != "object":
        raise Refused(
            f"{name} is a {scene.structures[name].kind}. Only a creature or an object has riders."
        )
    return name


def carry(play: Play) -> list[str]:
    """Move every rider to the place of its vehicle, and return the riders that moved."""
    scene, moved = play.scene, []
    for name, creature in [each for each in scene.creatures.items() if each[1].aboard]:
        outermost = carriers(scene, name)[-1]
        if vehicle := scene.creatures.get(outermost):
            place = vehicle.zone, vehicle.at, vehicle.storey
        else:
            thing = scene.structures[outermost]
            place = next(iter(thing.zones), None), thing.at, thing.storey
        if place != (creature.zone, creature.at, creature.storey):
            play.change("creatures", name, zone=place[0], at=place[1], storey=place[2])
            moved.append(name)
    return moved


def with_riders_behind_armor(
    scene: Scene, attack: Attack, targets: Mapping[str, Target], attacker: str | None
) -> dict[str, Target]:
    """Return the targets with each rider in a creature put behind that creature's armor.

    An area reaches the vehicle's body and everyone aboard. A shot at a rider reaches only them.
    """
    aboard = Relations(scene).riders
    if not aboard or attack.ignore_cover:
        return dict(targets)
    inside = carriers(scene, attacker) if attacker else []
    everyone = attack.area and attack.spill is not False

    def outer(name: str) -> Iterator[str]:
        for vehicle in carriers(scene, name):
            if vehicle in inside or vehicle not in scene.creatures:
                return
            yield vehicle

    wanted = {*targets, *(vehicle for name in targets for vehicle in outer(name))}

    def with_riders(name: str, shields: tuple[Shield, ...] = ()) -> Target:
        own = targets.get(name) or Target(name, spilled=True, passed_through=not attack.area)
        crew = () if name in inside else aboard.get(name, ())
        onward = tuple(
            with_riders(each)
            for each in crew
            if each in wanted or (everyone and scene.creatures[each].present)
        )
        return replace(own, shields=shields, onward=onward)

    found: dict[str, Target] = {}
    for name, target in targets.items():
        top = [name, *outer(name)][-1]
        if top in scene.structures:
            found[top] = target
        elif top not in found:
            found[top] = with_riders(top, targets.get(top, target).shields)
    return found
