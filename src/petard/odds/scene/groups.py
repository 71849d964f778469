"""An attack's targets, in groups that share no structure, so that cases do not multiply."""

import math
from collections.abc import Hashable, Iterable, Iterator
from itertools import product

from msgspec import Struct

from petard.dice import Ask, Dice, Roll
from petard.odds.dice.damage import D20, telling_faces, weighed
from petard.odds.weights import Weights, certain
from petard.odds.work import Work
from petard.rules import resistance, ruin
from petard.rules.resistance import Damage
from petard.scene.resolution.shields import Passage, demolition_of, pass_through, roll_d20s, way_to
from petard.scene.resolution.targets import Target
from petard.scene.scene import Scene
from petard.scene.things import Attack, Rated

SOME_DAMAGE = Damage(1)
"""Stands for any damage where only Ruin structures are in the way: they stop all of it or none."""

Faces = tuple[int, ...]


class Group(Struct):
    """Targets with the structures on their ways, and the d20s that those structures take."""

    scene: Scene
    attack: Attack
    targets: list[Target]
    structures: list[str]
    dice: dict[str, int]
    """Which of the attack's d20s each structure is checked with."""
    faces: dict[int, dict[int, int]]
    """For each of those d20s, the face that stands for each face."""
    layers: dict[str, tuple[resistance.Layer, ...]]
    """The Resistance structures on each target's way, where there are any."""
    work: Work
    passages: dict[tuple[Faces, Damage | None], Passage] = {}
    examples: dict[Hashable, Damage] = {}

    def example(self, damage: Damage | None) -> Damage | None:
        """One damage for all that leave the structures alike: the same wear, and some passing."""
        if damage is None or not self.layers:
            return damage and SOME_DAMAGE
        ways, rules = set(self.layers.values()), self.scene.rules.resistance
        self.work.spend(3 * sum(map(len, ways)))
        hits = (hit for way in ways for hit in resistance.penetrate(way, damage, rules))
        effect = tuple((hit.after, hit.passed.points > 0) for hit in hits)
        return self.examples.setdefault(effect, damage)

    def rolls(self, shared: int | None = None) -> Weights[Faces]:
        """The faces of its d20s, given the `shared` one if the attack rolls only that."""
        if shared is not None:
            return certain(tuple(faces[shared] for faces in self.faces.values()))
        dice = [weighed(faces).of for faces in self.faces.values()]
        self.work.spend(0, 20 * len(self.structures) * math.prod(map(len, dice)))
        ways = {faces: math.prod(map(dict.__getitem__, dice, faces)) for faces in product(*dice)}
        return Weights(ways, D20.total ** len(dice))

    def passage(self, faces: Faces, damage: Damage | None) -> Passage:
        key = faces, damage
        if key not in self.passages:
            self.work.spend(5 + 10 * len(self.structures) + 5 * len(self.targets))
            by_die = dict(zip(self.faces, faces, strict=True))
            by_name = {name: by_die[die] for name, die in self.dice.items()}
            self.passages[key] = pass_through(
                self.scene, self.attack, self.targets, by_name, damage
            )
        return self.passages[key]


class _Counting:
    """Answers each roll with its number, to learn which structures share a d20."""

    def __init__(self) -> None:
        self.rolls = 0

    def answer(self, ask: Ask) -> Roll:
        self.rolls += 1
        return Roll(ask.dice, self.rolls)


def groups(scene: Scene, attack: Attack, targets: Iterable[Target], work: Work) -> list[Group]:
    targets = list(targets)
    dice = roll_d20s(scene, attack, targets, Dice(_Counting()))
    demolition, found = demolition_of(attack), []
    known: dict[frozenset[ruin.Material], dict[int, int]] = {}
    for members, names in _connected(scene, targets):
        strengths = {name: scene.structures[name].strength for name in names}
        materials: dict[int, set[ruin.Material]] = {}
        for name, strength in strengths.items():
            if name in dice and isinstance(strength, ruin.Section):
                materials.setdefault(dice[name], set()).add(strength.made_of(scene.rules.ruin))
        faces = {}
        for die, made in materials.items():
            if (key := frozenset(made)) not in known and demolition:
                known[key] = telling_faces(made, demolition)
            faces[die] = known[key]
        rated = {n: each.resistance for n, each in strengths.items() if isinstance(each, Rated)}
        layers = {
            target.name: way
            for target in (members if rated else ())
            if (way := tuple(rated[s.name] for s in way_to(scene, target) if s.name in rated))
        }
        own = {name: dice[name] for name in names if name in dice}
        found.append(Group(scene, attack, members, names, own, faces, layers, work))
    return found


def _connected(scene: Scene, targets: list[Target]) -> Iterator[tuple[list[Target], list[str]]]:
    ways = [[shield.name for shield in way_to(scene, target)] for target in targets]
    users: dict[str, list[int]] = {}
    for place, way in enumerate(ways):
        for name in way:
            users.setdefault(name, []).append(place)
    taken: set[int] = set()
    for first in range(len(targets)):
        if first not in taken:
            places, names = [first], []
            taken.add(first)
            for place in places:
                for name in ways[place]:
                    if name in users:
                        names.append(name)
                        others = [other for other in users.pop(name) if other not in taken]
                        taken.update(others)
                        places += others
            yield [targets[place] for place in sorted(places)], names
