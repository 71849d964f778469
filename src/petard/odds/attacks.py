"""The odds of one attack on a scene as it stands. It uses none of the table's dice."""

from functools import cache, cached_property, partial
from typing import Any

from petard.dice import Dice
from petard.odds.certainty import USUAL, Method, share, short_by
from petard.odds.dice.branches import RandomFaces
from petard.odds.dice.damage import damages
from petard.odds.scene.groups import SOME_DAMAGE, Group, groups
from petard.odds.scene.outcomes import (
    Flags,
    SceneOdds,
    ZoneFate,
    creature_fate,
    creature_odds,
    on_stand_ins,
    structure_fate,
    structure_odds,
    with_fallout,
    zone_odds,
)
from petard.odds.scene.zones import ZonePoints
from petard.odds.simulation import simulate
from petard.odds.weights import Weights, certain, paired
from petard.odds.work import Work
from petard.parsing.words import spoken
from petard.rules import collapse
from petard.rules.resistance import Damage
from petard.scene import things
from petard.scene.actions.attack import Attack
from petard.scene.resolution import chain
from petard.scene.resolution.harm import Harm, hurt
from petard.scene.resolution.targets import Reach, Target
from petard.scene.scene import Scene

Plan = tuple[str, things.Attack, Reach]


def attack_odds(
    scene: Scene,
    action: Attack,
    method: Method = USUAL,
    *,
    structures_only: bool = False,
    plan: Plan | None = None,
) -> SceneOdds:
    """`structures_only` is quick enough to follow a pointer. Pass the `plan` if you have it."""
    name, attack, reach = plan or action.plan(scene)

    def worked() -> SceneOdds:
        odds = _Landing(scene, attack, reach, action.distance, method.work(3))
        structures = odds.structures()
        zones, creatures = ({}, {}) if structures_only else (odds.zones(), odds.creatures())
        found: list[Weights[Any]] = [*structures.values(), *zones.values(), *creatures.values()]
        missing = (share(each.missing, each.total, method.exact) for each in found)
        return SceneOdds(
            f"{spoken(name)}, once.",
            {name: structure_odds(fates, method.exact) for name, fates in structures.items()},
            {name: zone_odds(fates, method.exact) for name, fates in zones.items()},
            {name: creature_odds(fates, method.exact) for name, fates in creatures.items()},
            certainty=short_by(max(missing, default=0)),
            stand_in=bool(zones) and on_stand_ins(scene.rules.collapse),
        )

    return method.best(worked, sampled=lambda: simulate(scene, action, method=method, workers=1))


class _Landing:
    """The chain's stages, each run once for every case that it can tell apart."""

    def __init__(
        self,
        scene: Scene,
        attack: things.Attack,
        reach: Reach,
        distance: collapse.Distance | None,
        work: Work,
    ) -> None:
        self.scene, self.attack, self.reach = scene, attack, reach
        self.distance, self.work = distance, work
        self.groups = groups(scene, attack, reach.targets, work)
        self.rolled = chain.takes_damage(scene, attack, reach)
        # An injury's type is rolled, but changes nothing that is asked here.
        self.idle = Dice(RandomFaces(0))

    def dealt(self, critical: bool) -> Weights[tuple[Damage, int]]:
        attack = self.attack
        return damages(attack.damage, attack.extra, critical, self.scene.rules.stress, self.work)

    @cached_property
    def damage(self) -> Weights[Damage | None]:
        return self.dealt(False).map(lambda both: both[0]) if self.rolled else certain(None)

    def structures(self) -> dict[str, Weights[Flags]]:
        found, before = {}, self.scene.structures
        for group in self.groups:
            if not group.structures:
                continue
            damage = self.damage if group.layers else certain(SOME_DAMAGE if self.rolled else None)
            cases = paired(group.rolls(), damage.map(group.example), lambda *case: case, self.work)
            changes = [(group.passage(*case).structures, ways) for case, ways in cases.of.items()]
            self.work.spend(len(changes) * len(group.structures))
            for name in group.structures:
                afters: dict[things.Structure, int] = {}
                for changed, ways in changes:
                    after = changed.get(name, before[name])
                    afters[after] = afters.get(after, 0) + ways
                found[name] = Weights(afters, cases.total).map(
                    partial(structure_fate, before[name])
                )
        named = {
            name: found.get(name) or certain(structure_fate(before[name], before[name]))
            for name in (target.name for target in self.reach.targets)
            if name in before
        }
        return named | found

    def creatures(self) -> dict[str, Weights[Flags]]:
        found, dealt = {}, cache(self.dealt)
        for group in self.groups:
            for target in group.targets:
                if creature := self.scene.creatures.get(target.name):
                    if self.rolled:
                        blows = dealt(chain.takes_critical(self.scene, target))
                        found[target.name] = self._creature(group, target, blows)
                    else:
                        found[target.name] = certain(creature_fate(creature, creature, False))
        order = [target.name for target in self.reach.targets]
        return {name: found[name] for name in order if name in found}

    def _creature(
        self, group: Group, target: Target, blows: Weights[tuple[Damage, int]]
    ) -> Weights[Flags]:
        name, rolls = target.name, group.rolls()
        creature, worn = self.scene.creatures[name], name in group.layers

        @cache
        def arriving(damage: Damage | None) -> Weights[Damage | None]:
            self.work.spend(len(rolls.of))
            return rolls.map(lambda faces: group.passage(faces, damage).arrivals[name].damage)

        def harms(blow: tuple[Damage, int]) -> Weights[Harm | None]:
            rolled, bonus = blow

            def harm(arrived: Damage | None) -> Harm | None:
                if arrived is None:
                    return None
                arrived = arrived if worn else rolled
                return chain.harm_of(target, self.attack, arrived, rolled, bonus)

            return arriving(rolled if worn else group.example(rolled)).map(harm)

        def fate(harm: Harm | None) -> Flags:
            if harm is None:
                return creature_fate(creature, creature, False)
            self.work.spend(20 + 3 * len(creature.armor))
            after, events = hurt(name, creature, harm, self.idle, self.scene.rules)
            return creature_fate(creature, after, bool(with_fallout(events)))

        return blows.then(harms).map(fate)

    def zones(self) -> dict[str, Weights[ZoneFate]]:
        points = ZonePoints(
            self.scene, self.attack, self.reach, self.distance, self.groups, self.work
        )
        return points.fates(self.damage)
