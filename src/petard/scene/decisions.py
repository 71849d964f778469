"""What is waiting for the GM or a player to decide."""

from collections.abc import Iterator

from msgspec import Struct

from petard.parsing.refusals import Refused
from petard.parsing.words import spoken
from petard.rules import collapse
from petard.scene.duration import next_multiple
from petard.scene.kinds.base import Strength
from petard.scene.scene import Scene
from petard.scene.things import Creature
from petard.scene.visibility import is_secret, known_as


class Decision(Struct, frozen=True):
    """Something owed, and the actions that can settle it."""

    name: str
    text: str
    actions: tuple[str, ...]
    secret: bool = False
    known_as: str | None = None
    """The name that `text` uses, if the players know it by another than the GM's."""

    @property
    def is_fire(self) -> bool:
        return self.actions == ("extinguish",)


def decisions(scene: Scene) -> list[Decision]:
    owed = [
        _decision(scene, name, text, actions)
        for name, creature in scene.creatures.items()
        if creature.state != "dead"
        for text, actions in _owed_by(creature, scene)
    ]
    rooms = [name for name, zone in scene.zones.items() if zone.burning]
    owed += [
        Decision(name, f"{spoken(name)} is on fire.", ("extinguish",), is_secret(scene, name))
        for name in rooms
    ]
    on_fire = set(rooms)
    return owed + [
        Decision(
            name,
            f"{spoken(name)} is burning: {_fire_warning(structure.strength, scene)}.",
            ("extinguish",),
            is_secret(scene, name),
        )
        for name, structure in scene.structures.items()
        if structure.burning and on_fire.isdisjoint(structure.zones)
    ]


def _fire_warning(strength: Strength, scene: Scene) -> str:
    return strength.fire_warning(next_multiple(scene.round, strength.burns_every(scene.rules)))


def _decision(scene: Scene, name: str, text: str, actions: tuple[str, ...]) -> Decision:
    other = known_as(scene, name)
    return Decision(name, f"{spoken(other or name)} {text}", actions, is_secret(scene, name), other)


def _owed_by(creature: Creature, scene: Scene) -> Iterator[tuple[str, tuple[str, ...]]]:
    yield from creature.body.owed(creature.hero)
    plight = creature.plight
    if creature.victim != "able" and not creature.hero:
        return
    if plight.buried:
        air = ", and the air has run out" if scene.collapse_around(creature).airless else ""
        yield f"is buried{air}.", ("escape", "dig") if _can_escape(creature, scene) else ("dig",)
    elif plight.pinned:
        yield "is pinned.", ("free",)
    if creature.zone and (zone := scene.zones[creature.zone]).cut_off:
        air = ", and the air has run out" if zone.collapse.airless else ""
        yield f"is cut off by rubble{air}.", ("dig",)


def _can_escape(creature: Creature, scene: Scene) -> bool:
    weight = scene.collapse_around(creature).weight
    try:
        collapse.check_escape(creature.plight, weight, scene.rules.collapse)
    except Refused:
        return False
    return creature.victim == "able"
