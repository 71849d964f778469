"""Lists the decisions that are waiting for the GM or a player."""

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

_Owed = tuple[str, tuple[str, ...], str]
"""A decision's text, its actions and its advice."""
_CUT_OFF = "is cut off by rubble"


class Decision(Struct, frozen=True):
    """A pending decision, and the actions that can settle it."""

    name: str
    text: str
    actions: tuple[str, ...]
    secret: bool = False
    known_as: str | None = None
    """The name that `text` uses, if the players know the thing by another name."""
    advice: str = ""
    """A note on what the decision is waiting for, or on the progress so far."""

    @property
    def is_fire(self) -> bool:
        return self.actions == ("extinguish",)


def decisions(scene: Scene, with_fires: bool = True) -> list[Decision]:
    """Return every pending decision: about creatures first, and then about fires."""
    owed = [
        _decision(scene, name, *each)
        for name, creature in scene.creatures.items()
        if creature.state != "dead"
        for each in _owed_by(creature, scene)
    ]
    if not with_fires:
        return owed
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


def _decision(
    scene: Scene, name: str, text: str, actions: tuple[str, ...], advice: str
) -> Decision:
    other = known_as(scene, name)
    zone = scene.zones.get(scene.creatures[name].zone or "")
    secret = text.startswith(_CUT_OFF) and zone is not None and zone.cut_off_secret
    text = f"{spoken(other or name)} {text}"
    return Decision(name, text, actions, secret or is_secret(scene, name), other, advice)


def _owed_by(creature: Creature, scene: Scene) -> Iterator[_Owed]:
    waiting: list[_Owed] = []
    for text, actions in creature.body.owed(creature.hero):
        if "rest" in actions and (why := creature.kept_from_rest):
            waiting.append((text, actions, f"That must wait while they are {why}."))
        else:
            yield text, actions, ""
    if creature.present and (creature.victim == "able" or creature.hero or waiting):
        yield from _rescues(creature, scene)
    yield from waiting


def _rescues(creature: Creature, scene: Scene) -> Iterator[_Owed]:
    if creature.plight.buried:
        rubble = scene.collapse_around(creature)
        air = ", and the air has run out" if rubble.airless else ""
        actions = ("escape", "dig") if _can_escape(creature, scene) else ("dig",)
        advice = (
            _digging_progress(rubble, scene)
            if rubble.failed
            else "They are in no fallen zone to dig out."
        )
        yield f"is buried{air}.", actions, advice
    elif creature.plight.pinned:
        yield "is pinned.", ("free",), _freeing_advice(creature, scene)
    if creature.zone and (zone := scene.zones[creature.zone]).cut_off:
        air = ", and the air has run out" if zone.collapse.airless else ""
        most_dug = max((scene.zones[each].collapse for each in zone.cut_off), key=lambda z: z.labor)
        yield f"{_CUT_OFF}{air}.", ("dig",), _digging_progress(most_dug, scene)


def _digging_progress(rubble: collapse.Zone, scene: Scene) -> str:
    goal = collapse.labor_goal(rubble, scene.rules.collapse)
    return f"Dug so far: {rubble.labor} of {goal}." if 0 < rubble.labor < goal else ""


def _freeing_advice(creature: Creature, scene: Scene) -> str:
    if creature.victim != "able":
        return "Only an ally in the same zone can free them."
    if scene.round < (round := creature.plight.next_try):
        return f"They can try again in round {round}. An ally in the same zone can try now."
    return ""


def _can_escape(creature: Creature, scene: Scene) -> bool:
    weight = scene.collapse_around(creature).weight
    try:
        collapse.check_escape(creature.plight, weight, scene.rules.collapse)
    except Refused:
        return False
    return creature.victim == "able"
