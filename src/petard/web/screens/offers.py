"""The action buttons for a thing. An action is offered if a trial run of it is not refused."""

from collections.abc import Iterator
from itertools import islice
from math import dist
from typing import Any, NamedTuple

from petard.dice import Dice
from petard.narration.lines import the
from petard.parsing.refusals import Refused
from petard.parsing.values import written
from petard.parsing.words import spoken
from petard.scene import actions as do
from petard.scene.actions.movement import OUT
from petard.scene.decisions import Decision
from petard.scene.mapping.placing import zone_at
from petard.scene.play import Play
from petard.scene.relations import Relations
from petard.scene.scene import TARGETS, Kind, Scene
from petard.scene.storeys import storeys_of

MOST_ALLIES = 3
MOST_VEHICLES = 3
MOST_RUBBLE = 3


class Offer(NamedTuple):
    label: str
    trial: do.Action
    asks: bool = False
    """Whether the button opens a form, which keeps only the trial's first argument."""
    needs_no_trial: bool = False
    """Whether it is always offered, because its values are only placeholders."""

    @property
    def action(self) -> str:
        return type(self.trial).__name__.lower()

    @property
    def values(self) -> dict[str, Any]:
        values: dict[str, Any] = written(self.trial)
        subject = self.trial.arguments[0]
        return {subject: values[subject]} if self.asks else values


def offers(scene: Scene, kind: Kind, name: str) -> list[Offer]:
    """Return the actions that the rules allow on a thing now."""
    return [offer for offer in _candidates(scene, kind, name) if _allowed(scene, offer)]


def offers_for_decision(scene: Scene, decision: Decision) -> list[Offer]:
    """Return the allowed actions that would settle a decision, or else ways to overrule it."""
    kind = scene.find(decision.name, *TARGETS)[0][0]
    candidates = (
        each for each in _candidates(scene, kind, decision.name) if each.action in decision.actions
    )
    allowed = [offer for offer in candidates if _allowed(scene, offer)]
    return allowed or list(_overrules(scene, decision))


def _overrules(scene: Scene, decision: Decision) -> Iterator[Offer]:
    creature, names = scene.creatures.get(decision.name), (decision.name,)
    if creature and "free" in decision.actions:
        if creature.victim == "able" and (wait := creature.plight.next_try - scene.round) > 0:
            yield Offer(f"Wait until round {creature.plight.next_try}", do.Next(str(wait)))
        yield Offer("Rule them free", do.Set(names, {"pinned": False}))
    elif creature and "dig" in decision.actions and creature.plight.buried:
        yield Offer("Rule them dug out", do.Set(names, {"buried": False, "escapes_failed": 0}))


def put_out(fires: list[Decision]) -> Offer:
    """Return the offer to put out several fires at once."""
    return Offer("Put them out", do.Extinguish(tuple(each.name for each in fires)))


def _allowed(scene: Scene, offer: Offer) -> bool:
    try:
        if not offer.needs_no_trial:
            offer.trial.run(Play(scene, Dice.seeded(0)))
    except Refused:
        return False
    return True


def _candidates(scene: Scene, kind: Kind, name: str) -> Iterator[Offer]:
    if kind != "attack":
        yield from {"structure": _structure, "zone": _zone, "creature": _creature}[kind](
            scene, name
        )


def _structure(scene: Scene, name: str) -> Iterator[Offer]:
    structure, names = scene.structures[name], (name,)
    yield Offer("Close", do.Close(names)) if structure.open else Offer("Open", do.Open(names))
    if structure.standing:
        yield Offer("Add Ruin", do.Ruin(names, 1), asks=True)
    yield Offer("Repair", do.Repair(names), asks=True)
    if structure.burning:
        yield Offer("Put it out", do.Extinguish(names))
    else:
        yield Offer("Set alight", do.Ignite(names))
    if structure.kind == "object" and structure.standing:
        yield Offer("Move", do.Move(name), asks=True, needs_no_trial=True)
    if structure.secret:
        yield Offer("Reveal", do.Reveal(names))
    elif structure.kind == "door":
        yield Offer("Make secret", do.Hide(names))


def _zone(scene: Scene, name: str) -> Iterator[Offer]:
    names = (name,)
    if scene.zones[name].revealed:
        yield Offer("Hide from players", do.Hide(names))
    else:
        yield Offer("Reveal to players", do.Reveal(names))
    yield Offer("Put it out", do.Extinguish(names))
    if not scene.zones[name].burning:
        yield Offer("Set on fire", do.Ignite(names))
    yield from _digging_through(scene, name)
    yield Offer("Shake", do.Shake(names, "1"), asks=True)
    yield Offer("Drop debris", do.Drop(name))
    whole = "Bring it down" if scene.zones[name].deck else "Bring its roof down"
    yield Offer(whole, do.Drop(name, whole=True))
    yield Offer("Shore up", do.Shore(name, points=0), asks=True)
    yield Offer("Dig out", do.Dig(name, points=0), asks=True)


def _digging_through(scene: Scene, zone: str) -> Iterator[Offer]:
    """Yield a way to dig through each of the fallen zones that cut one off."""
    for rubble in scene.zones[zone].cut_off[:MOST_RUBBLE]:
        yield Offer(f"Dig through {the(rubble)}", do.Dig(rubble, points=0), asks=True)


def _other_storeys(scene: Scene, name: str) -> Iterator[Offer]:
    """Yield a move straight up and one straight down, where there is a floor to stand on."""
    creature, storeys = scene.creatures[name], storeys_of(scene)
    above = [each for each in storeys if each > creature.storey][:1]
    below = [each for each in storeys if each < creature.storey][-1:]
    for storey in above + below:
        zone = creature.at and zone_at(scene, creature.at, storey)
        if zone and scene.zones[zone].floored:
            label = "Go upstairs" if storey in above else "Go downstairs"
            yield Offer(label, do.Move(name, storey=storey))


def _vehicles_near(scene: Scene, name: str) -> list[str]:
    """Return the nearest vehicles that a creature could board. The Move form takes any other."""
    creature, ridden = scene.creatures[name], Relations(scene).riders
    places = {
        other: each.at
        for other, each in scene.creatures.items()
        if each.zone == creature.zone
        and (
            other in ridden
            or each.victim == "vehicle"
            or (each.armor and each.size > creature.size)
        )
    }
    places |= {
        other: each.at
        for other, each in scene.structures.items()
        if each.kind == "object" and each.standing
        if creature.zone in (each.zones or [None])
        if other in ridden or (each.size or creature.size) >= creature.size
    }
    away = {n: dist(at, creature.at) if at and creature.at else 0 for n, at in places.items()}
    return sorted(away.keys() - {name, creature.aboard}, key=lambda n: (away[n], n))[:MOST_VEHICLES]


def _creature(scene: Scene, name: str) -> Iterator[Offer]:
    creature, names = scene.creatures[name], (name,)
    yield Offer("Test", do.Test(name))
    yield Offer("Test with options", do.Test(name), asks=True)
    yield Offer("Stand up", do.Stand(names))
    yield Offer("Pull free", do.Free(name))
    if creature.plight.pinned and creature.zone:
        near = (each for each in scene.occupants(creature.zone) if each != name)
        allies = (each for each in near if scene.creatures[each].side == creature.side)
        candidates = (Offer(f"{spoken(each)} helps", do.Free(name, each)) for each in allies)
        yield from islice(
            (candidate for candidate in candidates if _allowed(scene, candidate)), MOST_ALLIES
        )
    yield Offer("Try to escape", do.Escape(names))
    if creature.plight.buried and creature.zone:
        yield Offer("Dig out", do.Dig(creature.zone, points=0), asks=True)
    if creature.zone:
        yield from _digging_through(scene, creature.zone)
    if creature.aboard and not creature.at:  # On a map, getting out takes a click on where to.
        yield Offer("Get out", do.Move(name, creature.zone or OUT))
    yield from _other_storeys(scene, name)
    for vehicle in _vehicles_near(scene, name):
        yield Offer(f"Get aboard {the(vehicle)}", do.Move(name, aboard=vehicle))
    yield Offer("Heal", do.Heal(names, "1"), asks=True)
    yield Offer("Repair armor", do.Repair(names), asks=True)
    owed = [action for _, actions in creature.body.owed(creature.hero) for action in actions]
    if creature.body.has_potentials:
        if "scar" in owed:
            yield Offer(
                "Take a Scar", do.Scar(name, "might", "wit"), asks=True, needs_no_trial=True
            )
        if "marks" in owed:
            yield Offer("Restore a Mark", do.Marks(name, -1))
        else:
            yield Offer("Change Marks", do.Marks(name, 0), asks=True)
        yield Offer("Spend Resistance", do.Spend(name, "nerve"), asks=True, needs_no_trial=True)
        yield Offer("Start a countdown", do.Countdown(name), asks=True)
    if creature.body.has_potentials or creature.plight.fatigue or creature.plight.exhaustion:
        yield Offer("Long rest", do.Rest(names))
    yield Offer("Mark down", do.Down(names))
    if creature.state == "down" or "down" in owed:
        yield Offer("Fights on", do.Down(names, fights_on=True))
    yield Offer("Add a Condition", do.Condition(names, "any"), asks=True, needs_no_trial=True)
    for condition in creature.status.conditions:
        yield Offer(f"No longer {condition}", do.Condition(names, condition, remove=True))
    if creature.state == "down":
        yield Offer("Dead", do.Set(names, {"state": "dead"}))
    if scene.zones or scene.structures:
        yield Offer("Move", do.Move(name), asks=True, needs_no_trial=True)
    yield Offer("Reveal", do.Reveal(names)) if creature.hidden else Offer("Hide", do.Hide(names))
