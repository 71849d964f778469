"""The odds of each zone's degree after one attack."""

from collections import Counter
from functools import cache, partial
from typing import Any

from petard.dice import Dice, parse
from petard.odds.dice.branches import RandomFaces
from petard.odds.dice.damage import D20
from petard.odds.dice.totals import totals
from petard.odds.scene.groups import Faces, Group
from petard.odds.scene.outcomes import ZoneFate, zone_fate
from petard.odds.weights import Weights, certain, paired
from petard.odds.work import Work
from petard.rules import collapse
from petard.rules.resistance import Damage
from petard.scene.resolution import chain
from petard.scene.resolution.giving_way import borders
from petard.scene.resolution.targets import Reach
from petard.scene.scene import Scene
from petard.scene.things import Attack

Members = tuple[tuple[collapse.Member, int], ...]
"""How many times each kind of structure gave way."""

Damages = tuple[Damage | None, ...]
Blast = tuple[Damages, str | None]
"""The damage, as far as it matters to each group on a zone's border, and its dice of points."""


class ZonePoints:
    """Groups are independent once the shared d20 and the damage are known, so their counts add."""

    def __init__(
        self,
        scene: Scene,
        attack: Attack,
        reach: Reach,
        distance: collapse.Distance | None,
        groups: list[Group],
        work: Work,
    ) -> None:
        self.scene, self.attack, self.reach = scene, attack, reach
        self.groups, self.work, self.rules = groups, work, scene.rules.collapse
        self.beside: dict[str, list[int]] = {zone: [] for zone in reach.zones}
        for place, group in enumerate(groups):
            zones = (zone for name in group.structures for zone in scene.structures[name].zones)
            for zone in dict.fromkeys(zones):
                self.beside.setdefault(zone, []).append(place)
        shared = len({die for group in groups for die in group.faces}) == 1
        self.d20: Weights[Any] = D20 if shared else certain(None)
        self.blows = cache(partial(chain.blows, scene, attack, reach))
        self.total = cache(
            partial(
                collapse.total_points,
                technique=attack.technique,
                distance=distance,
                rules=self.rules,
            )
        )
        self.gave_way = cache(self._gave_way)
        self.border = cache(self._border)
        self.from_border = cache(self._from_border)
        self.points = cache(self._points)
        self.together = cache(_together)

    def fates(self, damage: Weights[Damage | None]) -> dict[str, Weights[ZoneFate]]:
        self.work.spend(10 * len(self.reach.zones) * len(damage.of))
        return {z: self._fates(z, damage) for z in self.beside if self.scene.takes_points(z)}

    def _fates(self, zone: str, damage: Weights[Damage | None]) -> Weights[ZoneFate]:
        zone_state, timing = self.scene.zones[zone].collapse, Dice(RandomFaces(0))
        groups = [self.groups[place] for place in self.beside[zone]]

        def blast(damage: Damage | None) -> Blast:
            blow = self.blows(damage).get(zone)
            return tuple(group.example(damage) for group in groups), blow.dice if blow else None

        def causes(blast: Blast) -> Weights[tuple[Members, str | None]]:
            members = self.d20.then(partial(self.border, zone, blast[0]))
            return members.map(lambda members: (members, blast[1]))

        def fate(points: int) -> ZoneFate:
            return zone_fate(
                zone_state, collapse.add_points(zone_state, points, 0, timing, self.rules)
            )

        return damage.map(blast).then(causes).then(self.points).map(fate)

    def _border(self, zone: str, damages: Damages, face: int | None) -> Weights[Members]:
        members: Weights[Members] = certain(())
        for place, damage in zip(self.beside[zone], damages, strict=True):
            self.work.spend(6)
            own = self.groups[place].rolls(face).map(partial(self._own, place, zone, damage))
            members = paired(members, own, self.together, self.work)
        return members

    def _own(self, place: int, zone: str, damage: Damage | None, faces: Faces) -> Members:
        return self.gave_way(place, faces, damage).get(zone, ())

    def _gave_way(self, place: int, faces: Faces, damage: Damage | None) -> dict[str, Members]:
        found = borders(self.scene, self.groups[place].passage(faces, damage).structures)
        return {zone: tuple(sorted(times.items())) for zone, times in found.items()}

    def _from_border(self, members: Members) -> Weights[int]:
        times = dict(members)
        rolls: Weights[tuple[int, ...]] = certain(())
        for member in times:
            own = totals(parse(self.rules.giving_way[member]), self.work)
            rolls = paired(rolls, own, lambda others, total: (*others, total), self.work)
        self.work.spend(2 * len(rolls.of))
        return rolls.map(lambda n: collapse.from_border(times, dict(zip(times, n, strict=True))))

    def _points(self, causes: tuple[Members, str | None]) -> Weights[int]:
        area = totals(parse(causes[1] or "0"), self.work)
        return paired(self.from_border(causes[0]), area, self.total, self.work)


def _together(one: Members, other: Members) -> Members:
    return tuple(sorted((Counter(dict(one)) + Counter(dict(other))).items()))
