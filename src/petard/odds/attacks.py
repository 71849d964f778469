"""The odds of one attack on a scene as it stands. It uses none of the table's dice."""

from collections import Counter
from collections.abc import Callable, Hashable
from functools import cache, cached_property, lru_cache, partial
from typing import Any

from petard.dice import Dice
from petard.odds.blows import D20, damages
from petard.odds.branches import Branches, Tumbler
from petard.odds.certainty import USUAL, Method, share, short_by
from petard.odds.fates import (
    Flags,
    SceneOdds,
    ZoneFate,
    creature_fate,
    creature_odds,
    structure_fate,
    structure_odds,
    with_fallout,
    zone_fate,
    zone_odds,
)
from petard.odds.fronts import SOME_DAMAGE, Faces, Front, fronts
from petard.odds.simulation import simulate
from petard.odds.weights import Weights, certain, paired
from petard.odds.work import Work
from petard.rules import collapse
from petard.rules.resistance import Damage
from petard.scene import chain, things
from petard.scene.actions.attack import Attack
from petard.scene.giving_way import borders
from petard.scene.harm import Harm, hurt
from petard.scene.scene import Scene
from petard.scene.targets import Reach, Target
from petard.words import spoken

Plan = tuple[str, things.Attack, Reach]
Members = tuple[tuple[collapse.Member, int], ...]
"""How many times each kind of structure gave way."""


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
        self.fronts = fronts(scene, attack, reach.targets, work)
        self.rolled = chain.takes_damage(scene, attack, reach)
        # An injury's type and a zone's timing are rolled, but change nothing that is asked here.
        self.idle = Dice(Tumbler(0))

    def dealt(self, critical: bool) -> Weights[tuple[Damage, int]]:
        attack = self.attack
        return damages(attack.damage, attack.extra, critical, self.scene.rules.stress, self.work)

    @cached_property
    def damage(self) -> Weights[Damage | None]:
        return self.dealt(False).map(lambda both: both[0]) if self.rolled else certain(None)

    def structures(self) -> dict[str, Weights[Flags]]:
        found, before = {}, self.scene.structures
        for front in self.fronts:
            if not front.structures:
                continue
            damage = self.damage if front.wears else certain(SOME_DAMAGE if self.rolled else None)
            cases = paired(front.rolls(), damage, lambda *case: case, self.work)
            changes = [(front.passage(*case).structures, ways) for case, ways in cases.of.items()]
            self.work.spend(len(changes) * len(front.structures))
            for name in front.structures:
                afters: dict[things.Structure, int] = {}
                for changed, ways in changes:
                    after = changed.get(name, before[name])
                    afters[after] = afters.get(after, 0) + ways
                found[name] = Weights(afters, cases.total).map(
                    partial(structure_fate, before[name])
                )
        for name in (target.name for target in self.reach.targets):
            if name in before and name not in found:
                found[name] = certain(structure_fate(before[name], before[name]))
        return found

    def creatures(self) -> dict[str, Weights[Flags]]:
        found, dealt = {}, cache(self.dealt)
        for front in self.fronts:
            for target in front.targets:
                if creature := self.scene.creatures.get(target.name):
                    if self.rolled:
                        blows = dealt(chain.takes_critical(self.scene, target))
                        found[target.name] = self._creature(front, target, blows)
                    else:
                        found[target.name] = certain(creature_fate(creature, creature, False))
        order = [target.name for target in self.reach.targets]
        return {name: found[name] for name in order if name in found}

    def _creature(
        self, front: Front, target: Target, blows: Weights[tuple[Damage, int]]
    ) -> Weights[Flags]:
        name, rolls = target.name, front.rolls()
        creature = self.scene.creatures[name]

        @cache
        def arriving(damage: Damage) -> Weights[Damage | None]:
            self.work.spend(len(rolls.of))
            return rolls.map(lambda faces: front.passage(faces, damage).arrivals[name].damage)

        def harms(blow: tuple[Damage, int]) -> Weights[Harm | None]:
            rolled, bonus = blow

            def harm(arrived: Damage | None) -> Harm | None:
                if arrived is None:
                    return None
                arrived = arrived if front.wears else rolled
                return chain.harm_of(target, self.attack, arrived, rolled, bonus)

            return arriving(rolled if front.wears else SOME_DAMAGE).map(harm)

        def fate(harm: Harm | None) -> Flags:
            if harm is None:
                return creature_fate(creature, creature, False)
            self.work.spend(20 + 3 * len(creature.armor))
            after, events = hurt(name, creature, harm, self.idle, self.scene.rules)
            return creature_fate(creature, after, bool(with_fallout(events)))

        return blows.then(harms).map(fate)

    def zones(self) -> dict[str, Weights[ZoneFate]]:
        beside: dict[str, list[Front]] = {zone: [] for zone in self.reach.zones}
        for front in self.fronts:
            names = (self.scene.structures[name].zones for name in front.structures)
            for zone in dict.fromkeys(zone for zones in names for zone in zones):
                beside.setdefault(zone, []).append(front)
        shared = len({die for front in self.fronts for die in front.faces}) == 1
        d20: Weights[int | None] = Weights(dict.fromkeys(D20, 1), 20) if shared else certain(None)
        self.work.spend(10 * len(self.reach.zones) * len(self.damage.of))
        blows = {d: chain.blows(self.scene, self.attack, self.reach, d) for d in self.damage.of}
        gave_way: dict[Hashable, dict[str, Members]] = {}

        def members(front: Front, zone: str, damage: Damage | None, faces: Faces) -> Members:
            passage = front.passage(faces, damage)
            if id(passage) not in gave_way:
                found = borders(self.scene, passage.structures)
                gave_way[id(passage)] = {zone: _listed(times) for zone, times in found.items()}
            return gave_way[id(passage)].get(zone, ())

        def fates(zone: str) -> Weights[ZoneFate]:
            wears = any(front.wears for front in beside[zone])

            @cache
            def border(face: int | None, damage: Damage | None) -> Weights[Members]:
                together: Weights[Members] = certain(())
                for front in beside[zone]:
                    self.work.spend(5)
                    own = front.rolls(face).map(partial(members, front, zone, damage))
                    together = paired(together, own, _together, self.work)
                return together

            def causes(
                case: tuple[Damage | None, str | None],
            ) -> Weights[tuple[Members, str | None]]:
                damage, dice = case
                return d20.then(lambda face: border(face, damage)).map(lambda found: (found, dice))

            cases = self.damage.map(
                lambda damage: (
                    damage if wears else damage and SOME_DAMAGE,
                    blows[damage][zone].dice if zone in blows[damage] else None,
                )
            )
            fabric, rules = self.scene.zones[zone].fabric, self.scene.rules.collapse
            return (
                cases.then(causes)
                .then(points)
                .map(
                    lambda n: zone_fate(fabric, collapse.add_points(fabric, n, 0, self.idle, rules))
                )
            )

        points = self._points()
        return {
            zone: fates(zone)
            for zone in self.scene.zones
            if zone in beside and self.scene.takes_points(zone)
        }

    def _points(self) -> Callable[[tuple[Members, str | None]], Weights[int]]:
        """The points from what gave way and from the blast's dice."""
        rules, branches = self.scene.rules.collapse, Branches(self.work)

        @cache
        def rolled(dice: str | None) -> Weights[int]:
            return branches.walk(lambda cup: cup.roll(dice, "").total) if dice else certain(0)

        @cache
        def from_border(members: Members) -> Weights[int]:
            rolls: Weights[tuple[int, ...]] = certain(())
            times = dict(members)
            for member in times:
                own = rolled(rules.giving_way[member])
                rolls = paired(rolls, own, lambda others, total: (*others, total), self.work)
            self.work.spend(2 * len(rolls.of))
            return rolls.map(
                lambda totals: collapse.from_border(times, dict(zip(times, totals, strict=True)))
            )

        @cache
        def total(border: int, area: int) -> int:
            return collapse.total_points(border, area, self.attack.technique, self.distance, rules)

        return cache(lambda case: paired(from_border(case[0]), rolled(case[1]), total, self.work))


def _listed(times: Counter[collapse.Member]) -> Members:
    return tuple(sorted(times.items()))


@lru_cache(maxsize=4096)
def _together(one: Members, other: Members) -> Members:
    return _listed(Counter(dict(one)) + Counter(dict(other)))
