"""The odds of one attack on a scene as it stands. It uses none of the table's dice."""

from collections.abc import Hashable
from functools import cache, partial
from operator import add
from typing import Any

from msgspec.structs import replace

from petard.odds.certainty import USUAL, Method, share, short_by
from petard.odds.dice.damage import damages
from petard.odds.scene.aftermath import fall_odds
from petard.odds.scene.consequences import Consequences, Outcome, independent
from petard.odds.scene.groups import ANY_DAMAGE, Group, groups
from petard.odds.scene.outcomes import SceneOdds, doomed_flag, fate, likeness, scene_odds
from petard.odds.scene.zone_points import ZonePoints
from petard.odds.simulation import simulate
from petard.odds.weights import Weights, certain, mixture, paired
from petard.odds.work import Work
from petard.parsing.values import read
from petard.parsing.words import spoken
from petard.rules.collapse import degree
from petard.scene.actions.attack import Attack
from petard.scene.garbage import collector_paused
from petard.scene.kinds.base import Kind
from petard.scene.resolution.damage import Dealt
from petard.scene.resolution.giving_way import AddPoints, GiveWay
from petard.scene.resolution.landing import Land, takes_critical
from petard.scene.resolution.reach import with_onward
from petard.scene.resolution.steps import Step
from petard.scene.scene import Scene

Fates = dict[str, Weights[Any]]

_SECONDS_A_TARGET = 0.002
"""More work is allowed for a crowd, since sampling it would be slower still."""


def attack_odds(
    scene: Scene,
    action: Attack,
    method: Method = USUAL,
    *,
    structures_only: bool = False,
    land: Land | None = None,
) -> SceneOdds:
    """Return the chances for everything that an attack could reach.

    `structures_only` is quick enough to follow a pointer. Pass `land` if the action's targets
    are already resolved.
    """
    action = read(Attack, action)
    landing = land or action.resolve_targets(scene)

    scene = landing.ready(scene)

    @collector_paused()
    def worked_exactly() -> SceneOdds:
        seconds = 3 + _SECONDS_A_TARGET * len(landing.reach.targets)
        odds = _AttackOdds(scene, landing, method.work(seconds))
        fates = odds.structures()
        if not structures_only:
            odds.check_nothing_is_set_off()
            fates |= odds.zones() | odds.creatures()
        missing = (share(each.missing, each.total, method.exact) for each in fates.values())
        certainty = short_by(max(missing, default=0))
        found = scene_odds(f"{spoken(landing.name)}, once.", scene, fates, certainty, method.exact)
        doom = {name: fates[name].map(doomed_flag) for name in found.zones}
        ends = fall_odds(scene, doom, method.work(3 if method.exact else 0.1))
        return found.ending(
            {end: share(p.of.get(True, 0), p.total, method.exact) for end, p in ends.items()}
        )

    return method.best(
        worked_exactly, sampled=lambda: simulate(scene, action, method=method, workers=1)
    )


class _AttackOdds:
    """Runs the steps of real play, each once for every case that the step can tell apart.

    `Land` and `GiveWay` lead only to dice that many things share, so their results are taken
    from the dice's distributions. Every other step is run as it is.
    """

    def __init__(self, scene: Scene, land: Land, work: Work) -> None:
        self.scene, self.land, self.work = scene, land, work
        self.consequences = Consequences(scene, work)
        self.groups = groups(self.consequences, land.attack, land.reach.targets)
        self.rolls_damage = land.rolls_damage(scene)
        self.damage = cache(self._damage)

    def structures(self) -> Fates:
        scene, found = self.scene, Fates()
        for group in self.groups:
            if group.structures:
                rolled = (
                    self.damage(False, self._typed(group)) if group.soaking else self._any_damage()
                )
                outcomes = self._strikes(group, rolled.map(group.example))
                self.work.spend(len(outcomes.of) * len(group.structures))
                for name in group.structures:
                    found[name] = _fates(outcomes, name, _unchanged(scene.structures[name]))
        named = [each.name for each in self.land.reach.targets if each.name in scene.structures]
        return {
            name: found.get(name) or certain(_unchanged(scene.structures[name])) for name in named
        } | found

    def check_nothing_is_set_off(self) -> None:
        """Raise `TooLarge` if a strike could lead to a step that is not `independent`."""
        for group in self.groups:
            for outcomes in group.strikes.values():
                for step in (step for outcome in outcomes.of for step in outcome.steps):
                    if not isinstance(step, GiveWay):
                        independent(step)

    def creatures(self) -> Fates:
        creatures, found = self.scene.creatures, Fates()
        firsts: dict[Hashable, str] = {}
        for group in self.groups:
            names = [each.name for each in with_onward(group.targets) if each.name in creatures]
            if len(names) == 1 and not group.structures:
                # Like creatures with nothing in front of them fare alike, wherever they stand.
                alike = replace(group.targets[0], name=""), likeness(creatures[names[0]])
                if (first := firsts.setdefault(alike, names[0])) in found:
                    found[names[0]] = found[first]
                    continue
            if names:
                rolled = self.damage(takes_critical(self.scene, group.targets), self._typed(group))
                fates = self.consequences.fates(self._steps(group, rolled))
                for name in names:
                    found[name] = _completed(fates.get(name), _unchanged(creatures[name]), rolled)
        order = (each.name for each in with_onward(self.land.reach.targets))
        return {name: found[name] for name in order if name in found}

    def zones(self) -> Fates:
        points = ZonePoints(self.consequences.probe, self.land, self.groups, self.work)
        found = Fates()
        for zone, places in points.beside.items():
            typed = zone in self.land.reach.zones or any(
                self._typed(self.groups[n]) for n in places
            )
            odds = points.of(zone, self.damage(False, typed))
            # Totals that give the same degree give the same fate, so only one is run.
            had = self.scene.zones[zone].collapse.points
            alike = {degree(had + added): AddPoints(zone, added) for added in odds.of}
            steps: Weights[Step] = odds.map(partial(add, had)).map(degree).map(alike.__getitem__)
            found |= self.consequences.fates(steps)
        return found

    def _damage(self, critical: bool, typed: bool) -> Weights[Any]:
        if not self.rolls_damage:
            return certain(None)
        return damages(self.land.attack, critical, self.scene.rules.stress, self.work, typed)

    def _any_damage(self) -> Weights[Any]:
        return certain(ANY_DAMAGE if self.rolls_damage else None)

    def _typed(self, group: Group) -> bool:
        """Return whether the mix of the damage's types matters to anything in a group."""
        types, creatures = self.land.attack.types, self.scene.creatures
        if len(types) == 1:
            return False
        kinds: list[Kind] = [strength for way in group.soaking for strength, _ in way]
        kinds += [
            creatures[each.name].body
            for each in with_onward(group.targets)
            if each.name in creatures
        ]
        return any(kind.reacts_to_type(type) for kind in kinds for type in types)

    def _strikes(self, group: Group, rolled: Weights[Dealt | None]) -> Weights[Outcome]:
        cases = paired(group.rolls(), rolled, lambda *case: case, self.work)
        return cases.then(lambda case: group.strike(*case))

    def _steps(self, group: Group, rolled: Weights[Any]) -> Weights[Step]:
        """Return the chance of each step that follows a group's strike, except `GiveWay`."""
        alike: dict[Dealt | None, dict[Any, int]] = {}
        if group.soaking:
            for dealt, weight in rolled.of.items():
                alike.setdefault(group.example(dealt, passing=True), {})[dealt] = weight
        else:
            alike[group.example(next(iter(rolled.of)))] = rolled.of
        parts = []
        for example, rolls in alike.items():
            outcomes = self._strikes(group, certain(example))
            found: dict[Step, int] = {}
            for outcome, weight in outcomes.of.items():
                for step in outcome.steps:
                    if not isinstance(step, GiveWay):
                        found[step] = found.get(step, 0) + weight
            each_roll = partial(self.consequences.for_each_roll, Weights(rolls, rolled.total))
            parts.append((1, Weights(found, outcomes.total).then(each_roll)))
        return mixture(parts)


def _unchanged(thing: Any) -> Any:
    return fate(thing, thing, False)


def _fates(outcomes: Weights[Outcome], name: str, unchanged: Any) -> Weights[Any]:
    return outcomes.map(lambda outcome: outcome.fates.get(name, unchanged))


def _completed(changes: Weights[Any] | None, unchanged: Any, cases: Weights[Any]) -> Weights[Any]:
    """Return the odds of some changes, with the rest of the `cases` leaving the thing unchanged."""
    whole = Weights({unchanged: cases.total - cases.missing}, cases.total)
    if changes is None:
        return whole
    return mixture([(1, changes), (1, whole), (-1, changes.map(lambda _: unchanged))])
