"""An attack's way through structures, outermost first."""

from collections.abc import Iterable, Iterator, Mapping

from msgspec import Struct
from msgspec.structs import replace

from petard.dice import Dice
from petard.rules import ruin
from petard.scene.attacks import Attack
from petard.scene.events import Event, OneChosen, Unharmed
from petard.scene.kinds import AnyStrength
from petard.scene.kinds.base import Force, Impact
from petard.scene.play import Play
from petard.scene.resolution.reach import Shield, Target
from petard.scene.scene import Scene


class Passage(Struct, frozen=True):
    """The structures that an attack hit, what it brings to each creature, and the events."""

    strengths: dict[str, AnyStrength]
    arrivals: list[tuple[Target, Force]]
    events: list[Event]
    touched: list[str]
    """The structures that were caught, and that any of the attack got as far as."""


def way_to(scene: Scene, target: Target) -> list[Shield]:
    """Return the structures that an attack meets, ending with the target if it is one."""
    structures, shields = scene.structures, target.shields
    way = (
        [s for s in shields if not (each := structures[s.name]).open and each.standing]
        if shields
        else []
    )
    if (own := structures.get(target.name)) and own.standing and not (own.open and target.spilled):
        way.append(Shield(target.name))
    return way


def ways_from(scene: Scene, target: Target) -> Iterator[tuple[list[Shield], Target]]:
    """Yield the whole way to a target, and to each one that a shot could go on to."""
    way = way_to(scene, target)
    yield way, target
    for later in target.onward:
        yield from ((way + rest, end) for rest, end in ways_from(scene, later))


def checked_structures(scene: Scene, attack: Attack, targets: Iterable[Target]) -> list[str]:
    """Return the standing structures that could take a Demolition check, in the order met."""
    names: dict[str, None] = {}
    for target in targets if attack.demolition is not None else ():
        for way, _ in ways_from(scene, target):
            exposed = True
            for shield in way:
                if shield.cover_only:
                    continue
                takes_check = scene.structures[shield.name].strength.takes_check
                if takes_check and exposed and shield.caught:
                    names[shield.name] = None
                exposed = not takes_check
    return list(names)


def roll_d20s(scene: Scene, checked: Iterable[str], dice: Dice) -> dict[str, int]:
    """Return the face of the d20 for each of the `checked` structures."""
    d20 = ruin.d20_for(dice, scene.rules.ruin)
    return {name: d20() for name in checked}


def pass_through(
    play: Play, attack: Attack, targets: Iterable[Target], faces: Mapping[str, int], force: Force
) -> Passage:
    """Return the result of hitting each structure once, however many targets are behind it.

    The scene is not changed. The only roll is for which of several things a shot goes on to.
    """
    walk, creatures = _Walk(play, attack, faces), play.scene.creatures
    targets = list(targets)
    for target in sorted(targets, key=lambda each: (each.name in creatures, len(each.shields))):
        walk.follow(target, force)
    arrivals = [walk.arrivals.pop(each.name) for each in targets if each.name in walk.arrivals]
    events = [*walk.told.values()]
    return Passage(walk.strengths, [*arrivals, *walk.arrivals.values()], events, [*walk.touched])


class _Walk:
    def __init__(self, play: Play, attack: Attack, faces: Mapping[str, int]) -> None:
        self.play, self.scene = play, play.scene
        self.attack, self.faces = attack, faces
        self.strengths: dict[str, AnyStrength] = {}
        self.arrivals: dict[str, tuple[Target, Force]] = {}
        self.touched: dict[str, None] = {}
        self.told: dict[object, Event] = {}
        # Many ways share their outer structures, which then let the same force through again.
        self.passed: dict[str, tuple[Force, Force]] = {}

    def follow(self, target: Target, force: Force) -> None:
        name, structure = target.name, self.scene.structures.get(target.name)
        reaching = force
        for shield in way_to(self.scene, target):
            reaching = force
            if force.damage is None and force.demolition is None:
                break
            force = self.meet(shield, force)
        if structure is None:
            self.arrivals[name] = target, force
            return
        if name not in self.strengths and not target.spilled:
            why = structure.strength.immunity(self.attack) if structure.standing else "gone"
            self.told[name] = (
                Unharmed(name, why) if why else Unharmed(name, "shielded", reaching.shield)
            )
        if target.onward and force.damage:
            self.follow(self.choose(target), force)

    def meet(self, shield: Shield, force: Force) -> Force:
        name = shield.name
        if shield.cover_only:
            return replace(force, cover=True)
        if (known := self.passed.get(name)) and known[0] is force:
            return known[1]
        structure = self.scene.structures[name]
        strength, window = structure.strength, structure.kind == "window"
        face = self.faces.get(name)
        if shield.caught and (force.damage or force.demolition == "check"):
            self.touched[name] = None
        impact = Impact(name, force, self.attack, self.scene.rules, face, shield.caught, window)
        can_be_hit = name not in self.strengths and not strength.immunity(self.attack)
        if can_be_hit and (hit := strength.hit(impact)):
            self.strengths[name], self.told[name] = hit
            took_ruin = strength.takes_check and hit[0] != strength
            if took_ruin and (front := force.shield) and front in self.strengths:
                self.told[front] = self.strengths[front].passed_on(self.told[front], name)
        after = strength.let_through(impact, self.told[name] if name in self.strengths else None)
        self.passed[name] = force, after
        return after

    def choose(self, passed: Target) -> Target:
        names = tuple(each.name for each in passed.onward)
        if len(names) == 1:
            return passed.onward[0]
        roll = self.play.dice().roll(f"d{len(names)}", "what the shot goes on to hit")
        self.told[passed.name, "chosen"] = OneChosen(passed.name, names, roll)
        return passed.onward[roll.total - 1]
