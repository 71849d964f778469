"""An attack's way through structures, outermost first."""

from collections.abc import Iterable, Mapping
from typing import Literal

from msgspec import Struct
from msgspec.structs import replace

from petard.dice import Dice
from petard.rules import resistance, ruin
from petard.rules.resistance import Damage
from petard.scene.events import Event, LayerHit, SectionHit, Unharmed
from petard.scene.resolution.targets import Shield, Target
from petard.scene.scene import Scene
from petard.scene.things import Attack, Indestructible, Rated, Structure


class Force(Struct, frozen=True):
    """What is left of an attack at some point on its way, and the last thing it met."""

    damage: Damage | None
    blow: Literal["check"] | ruin.LeftOver | None = "check"
    shield: str | None = None
    cover: bool = False


class Passage(Struct, frozen=True):
    """The structures that an attack changed, what it brings to each creature, and the telling."""

    structures: dict[str, Structure]
    arrivals: dict[str, Force]
    events: list[Event]


def way_to(scene: Scene, target: Target) -> list[Shield]:
    """The structures that an attack meets on its way to a target, ending with it if it is one."""
    structures = scene.structures
    way = [s for s in target.shields if not (each := structures[s.name]).open and each.standing]
    if target.name in structures and structures[target.name].standing:
        way.append(Shield(target.name))
    return way


def demolition_of(attack: Attack) -> ruin.Demolition | None:
    if attack.demolition is None:
        return None
    spills = attack.area is not None and attack.spill is not False
    return ruin.Demolition(attack.demolition, attack.type, spills)


def roll_d20s(
    scene: Scene, attack: Attack, targets: Iterable[Target], dice: Dice
) -> dict[str, int]:
    """The face of the d20 for each standing Ruin structure that could take a check."""
    faces: dict[str, int] = {}
    if attack.demolition is None:
        return faces
    d20 = ruin.d20_for(dice, scene.rules.ruin)
    for target in targets:
        exposed = True
        for shield in way_to(scene, target):
            follows_ruin = isinstance(scene.structures[shield.name].strength, ruin.Section)
            if follows_ruin and exposed and shield.caught and shield.name not in faces:
                faces[shield.name] = d20()
            exposed = not follows_ruin
    return faces


def pass_through(
    scene: Scene,
    attack: Attack,
    targets: Iterable[Target],
    faces: Mapping[str, int],
    damage: Damage | None,
) -> Passage:
    """Hit each structure once, however many stand behind it. No dice are rolled here."""
    walk = _Walk(scene, attack, faces)
    arrivals = {}
    for target in sorted(targets, key=lambda t: (t.name in scene.creatures, len(t.shields))):
        force = Force(damage)
        for shield in way_to(scene, target):
            force = walk.meet(shield, force, named=shield.name == target.name)
        if target.name in scene.creatures:
            arrivals[target.name] = force
        elif not scene.structures[target.name].standing:
            walk.told[target.name] = Unharmed(target.name, "gone")
    return Passage(walk.changed, arrivals, list(walk.told.values()))


class _Walk:
    def __init__(self, scene: Scene, attack: Attack, faces: Mapping[str, int]) -> None:
        self.scene = scene
        self.faces = faces
        self.demolition = demolition_of(attack)
        self.changed: dict[str, Structure] = {}
        self.told: dict[str, Event] = {}

    def meet(self, shield: Shield, force: Force, named: bool) -> Force:
        name, structure = shield.name, self.scene.structures[shield.name]
        match structure.strength:
            case ruin.Section() as section:
                if shield.caught and name not in self.told:
                    self.check(name, section, force, named)
                return self.past_section(name, section, force)
            case Rated(layer):
                return self.wear(name, layer, force, named)
            case Indestructible():
                if named:
                    self.told[name] = Unharmed(name, "indestructible")
                return Force(None, None, _stopped_by(name, force))

    def check(self, name: str, section: ruin.Section, force: Force, named: bool) -> None:
        if self.demolition is None or force.blow is None:
            if named and self.demolition is None:
                self.told[name] = Unharmed(name, "no demolition")
            elif named:
                self.told[name] = Unharmed(name, "shielded", force.shield)
            return
        blow = self.faces[name] if force.blow == "check" else force.blow
        hit = ruin.hit(section, self.demolition, blow, self.scene.rules.ruin)
        self.changed[name] = replace(self.scene.structures[name], strength=hit.after)
        self.told[name] = SectionHit(name, hit)
        front = self.told.get(force.shield or "")
        if hit.arrived and hit.after != hit.before and isinstance(front, SectionHit):
            self.told[front.name] = replace(front, passes_to=(*front.passes_to, name))

    def past_section(self, name: str, section: ruin.Section, force: Force) -> Force:
        told = self.told.get(name)
        left_over = None
        if isinstance(told, SectionHit):
            section, left_over = told.hit.after, told.hit.left_over
        window = self.scene.structures[name].kind == "window"
        stops = not window and ruin.stops_damage(section, self.scene.rules.ruin)
        shield = name if left_over else _stopped_by(name, force)
        cover = force.cover or ruin.gives_cover(section)
        return Force(None if stops else force.damage, left_over, shield, cover)

    def wear(self, name: str, layer: resistance.Layer, force: Force, named: bool) -> Force:
        if force.damage is None:
            if named and name not in self.told:
                why: Literal["shielded", "no damage"] = "shielded" if force.shield else "no damage"
                self.told[name] = Unharmed(name, why, force.shield)
            return Force(None, None, _stopped_by(name, force))
        hit = resistance.hit(layer, force.damage, self.scene.rules.resistance)
        if name not in self.changed:
            self.changed[name] = replace(self.scene.structures[name], strength=Rated(hit.after))
            self.told[name] = LayerHit(name, hit)
        if not hit.passed.points:
            return Force(None, None, name)
        return Force(hit.passed, "check", name, force.cover)


def _stopped_by(name: str, force: Force) -> str:
    """The structure to credit: this one, unless nothing was left when the attack came to it."""
    spent = force.damage is None and not isinstance(force.blow, ruin.LeftOver)
    return force.shield if spent and force.shield else name
