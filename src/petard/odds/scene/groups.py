"""An attack's targets, in groups that share no structure, so that cases do not multiply."""

import math
from collections.abc import Hashable, Iterator
from functools import cache
from itertools import product

from msgspec import Struct

from petard.dice import Ask, Dice, Roll
from petard.odds.dice.damage import D20, merged_faces, weighed
from petard.odds.scene.consequences import Consequences, Outcome
from petard.odds.weights import Weights, certain
from petard.rules.resistance import Damage
from petard.scene.attacks import Attack
from petard.scene.kinds import AnyStrength
from petard.scene.kinds.base import Force, Impact
from petard.scene.resolution.damage import Dealt
from petard.scene.resolution.landing import Strike
from petard.scene.resolution.passage import checked_structures, roll_d20s, ways_from
from petard.scene.resolution.reach import Target
from petard.scene.scene import Scene

ANY_DAMAGE = Dealt(Damage(1), ((None, 1),))
"""Stands for every damage roll where no structure soaks damage, since all of it passes or none."""

Faces = tuple[int, ...]
Soaking = tuple[tuple[AnyStrength, bool], ...]
"""The structures on one way that soak damage, each with whether it is caught."""


class Group(Struct):
    """Some targets, the structures in front of them, and the d20s that those structures take."""

    consequences: Consequences
    attack: Attack
    targets: tuple[Target, ...]
    structures: list[str]
    dice: dict[str, int]
    """Which of the attack's d20s each structure is checked with."""
    faces: dict[int, dict[int, int]]
    """For each of those d20s, the lowest face with the same effect as each face."""
    soaking: frozenset[Soaking]
    examples: dict[Hashable, Dealt]
    """The cache of `example`, shared with other groups whose structures soak damage alike."""
    strikes: dict[tuple[Faces, Dealt | None], Weights[Outcome]] = {}

    def example(self, dealt: Dealt | None, passing: bool = False) -> Dealt | None:
        """Return one damage roll that stands for all rolls with the same effect on the structures.

        With `passing`, those rolls must also let the same damage through.
        """
        if dealt is None or not self.soaking:
            return dealt and ANY_DAMAGE
        if (dealt, passing) not in self.examples:
            self.consequences.work.spend(12 * sum(map(len, self.soaking)))
            effect = frozenset((way, *self._effects(way, dealt, passing)) for way in self.soaking)
            self.examples[dealt, passing] = self.examples.setdefault(effect, dealt)
        return self.examples[dealt, passing]

    def rolls(self, shared: int | None = None) -> Weights[Faces]:
        """Return the odds of the faces of the group's d20s. `shared` fixes the face of them all."""
        if shared is not None:
            return certain(tuple(faces[shared] for faces in self.faces.values()))
        dice = [weighed(faces).of for faces in self.faces.values()]
        self.consequences.work.spend(0, 20 * len(self.structures) * math.prod(map(len, dice)))
        ways = {faces: math.prod(map(dict.__getitem__, dice, faces)) for faces in product(*dice)}
        return Weights(ways, D20.total ** len(dice))

    def strike(self, faces: Faces, dealt: Dealt | None) -> Weights[Outcome]:
        """Return the outcomes of taking the attack through these structures, as play does."""
        key = faces, dealt
        if key not in self.strikes:
            by_die = dict(zip(self.faces, faces, strict=True))
            by_name = {name: by_die[die] for name, die in self.dice.items()}
            cost = 10 + 15 * len(self.structures) + 5 * len(self.targets)
            step = Strike(self.attack, self.targets, by_name, dealt)
            self.strikes[key] = self.consequences.outcomes(step, cost)
        return self.strikes[key]

    def _effects(self, way: Soaking, dealt: Dealt, passing: bool) -> Iterator[Hashable]:
        force, rules = Force(dealt.damage, dealt.mix), self.consequences.scene.rules
        for strength, caught in way:
            impact = Impact("", force, self.attack, rules, caught=caught)
            hit = None if strength.immunity(self.attack) else strength.hit(impact)
            force = strength.let_through(impact, hit and hit[1])
            passed = force.damage and ((force.damage, force.mix) if passing else "some")
            yield hit and (hit[0] == strength, hit[0].alight, hit[0].times_given_way), passed


class _Counting:
    """Answers each roll with its number, to learn which structures share a d20."""

    def __init__(self) -> None:
        self.rolls = 0

    def answer(self, ask: Ask) -> Roll:
        self.rolls += 1
        return Roll(ask.dice, self.rolls)


def groups(consequences: Consequences, attack: Attack, targets: tuple[Target, ...]) -> list[Group]:
    """Return the targets in as many groups as possible, with no structure in two groups."""
    scene = consequences.scene
    dice = roll_d20s(scene, checked_structures(scene, attack, targets), Dice(_Counting()))
    examples: dict[frozenset[Soaking], dict[Hashable, Dealt]] = {}

    @cache
    def merged(strengths: frozenset[AnyStrength]) -> dict[int, int]:
        return merged_faces(each.d20_effects(attack, scene.rules) for each in strengths)

    found = []
    for members, names in _connected(scene, targets):
        own = {name: dice[name] for name in names if name in dice}
        checked: dict[int, set[AnyStrength]] = {}
        for name, die in own.items():
            checked.setdefault(die, set()).add(scene.structures[name].strength)
        faces = {die: merged(frozenset(strengths)) for die, strengths in checked.items()}
        soaks = any(scene.structures[name].strength.soaks for name in names)
        soaking = frozenset(filter(None, _soaking(scene, members) if soaks else ()))
        alike = examples.setdefault(soaking, {})
        found.append(Group(consequences, attack, members, names, own, faces, soaking, alike))
    return found


def _soaking(scene: Scene, targets: tuple[Target, ...]) -> Iterator[Soaking]:
    for target in targets:
        for way, _ in ways_from(scene, target):
            shields = (shield for shield in way if not shield.cover_only)
            strengths = ((scene.structures[each.name].strength, each.caught) for each in shields)
            yield tuple(each for each in strengths if each[0].soaks)


def _connected(
    scene: Scene, targets: tuple[Target, ...]
) -> Iterator[tuple[tuple[Target, ...], list[str]]]:
    ways = [[s.name for way, _ in ways_from(scene, target) for s in way] for target in targets]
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
                        others = {other: None for other in users.pop(name) if other not in taken}
                        taken.update(others)
                        places += others
            yield tuple(targets[place] for place in sorted(places)), names
