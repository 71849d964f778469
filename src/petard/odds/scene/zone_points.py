"""The odds of each zone's collapse points from one attack."""

from functools import cache, partial, reduce
from typing import Any

from msgspec.structs import replace

from petard.dice import parse
from petard.odds.dice.damage import D20
from petard.odds.dice.totals import totals
from petard.odds.scene.consequences import Outcome
from petard.odds.scene.groups import Faces, Group
from petard.odds.weights import Weights, certain, paired
from petard.odds.work import Work
from petard.rules import collapse
from petard.rules.collapse import Loss
from petard.scene.play import Play
from petard.scene.resolution.damage import Dealt
from petard.scene.resolution.giving_way import GiveWay, losses, points_context
from petard.scene.resolution.landing import Land

Examples = tuple[Dealt | None, ...]
"""For each group on a zone's border, the roll that stands for the damage."""

_NO_LOSS = certain(Loss())


class ZonePoints:
    """Works out the odds of each zone's points.

    Once the shared d20 and the damage are known the groups are independent, so their losses add.
    """

    def __init__(self, play: Play, land: Land, groups: list[Group], work: Work) -> None:
        self.play, scene = play, play.scene
        self.scene, self.groups, self.work, self.rules = scene, groups, work, scene.rules.collapse
        beside: dict[str, list[int]] = {zone: [] for zone in land.reach.zones}
        for place, group in enumerate(groups):
            zones = (zone for name in group.structures for zone in scene.structures[name].zones)
            for zone in dict.fromkeys(zones):
                beside.setdefault(zone, []).append(place)
        self.beside = {zone: places for zone, places in beside.items() if scene.takes_points(zone)}
        shared = len({die for group in groups for die in group.faces}) == 1
        self.d20: Weights[Any] = D20 if shared else certain(None)
        self.blast = cache(partial(land.blast, scene))
        self.plus = cache(partial(Loss.plus, rules=self.rules))
        self.own_loss = cache(self._own_loss)
        self.losses = cache(self._losses)
        self.border = cache(self._border)
        self.highest = cache(self._highest)

    def of(self, zone: str, damage: Weights[Dealt | None]) -> Weights[int]:
        """Return the odds of one zone's points."""
        groups = [self.groups[place] for place in self.beside[zone]]
        support = self.play.relations.support(zone)
        no_loss = points_context(self.scene, zone, support, Loss(), self.blast(None))
        self.work.spend((10 + len(groups)) * len(damage.of))

        # Faces that no group here can tell apart share their work.
        faces = self.d20.map(lambda face: tuple([_lowest(group, face) for group in groups]))

        def reading(dealt: Dealt | None) -> tuple[Examples, str | None]:
            blow = self.blast(dealt).blows.get(zone)
            return tuple([group.example(dealt) for group in groups]), blow.dice if blow else None

        def causes(read: tuple[Examples, str | None]) -> Weights[tuple[Loss, str | None]]:
            lost = faces.then(partial(self.border, zone, read[0]))
            return lost.map(lambda loss: (loss, read[1]))

        def points(cause: tuple[Loss, str | None]) -> Weights[int]:
            loss, area = cause[0], totals(parse(cause[1] or "0"), self.work)
            context = replace(no_loss, loss=loss, dropped=no_loss.dropped + loss.load)
            highest = self.highest(tuple(collapse.weights_in_force(loss, support).items()))
            self.work.spend(2 * len(highest.of) * len(area.of))
            return paired(
                highest, area, lambda a, b: context.points(a, b, self.rules)[0], self.work
            )

        return damage.map(reading).then(causes).then(points)

    def _border(
        self, zone: str, examples: Examples, faces: tuple[int | None, ...]
    ) -> Weights[Loss]:
        lost = certain(Loss())
        for place, dealt, face in zip(self.beside[zone], examples, faces, strict=True):
            self.work.spend(4)
            if (own := self.own_loss(place, zone, dealt, face)) != _NO_LOSS:
                lost = paired(lost, own, self.plus, self.work)
        return lost

    def _own_loss(
        self, place: int, zone: str, dealt: Dealt | None, face: int | None
    ) -> Weights[Loss]:
        group = self.groups[place]

        def struck(faces: Faces) -> Weights[Loss]:
            return group.strike(faces, dealt).map(lambda each: self.losses(each).get(zone, Loss()))

        return group.rolls(face).then(struck)

    def _losses(self, outcome: Outcome) -> dict[str, Loss]:
        times = next((step.times for step in outcome.steps if isinstance(step, GiveWay)), {})
        return losses(self.play, times)

    def _highest(self, weights: tuple[tuple[collapse.Member, int], ...]) -> Weights[int]:
        rolls = [
            totals(parse(self.rules.giving_way[member]), self.work).map(
                partial(collapse.weighted_roll, weight=weight)
            )
            for member, weight in weights
        ]
        return reduce(lambda one, other: paired(one, other, max, self.work), rolls or [certain(0)])


def _lowest(group: Group, face: int | None) -> int | None:
    """Return the lowest face of the shared d20 that does the same to a group."""
    return face and next((each[face] for each in group.faces.values()), 1)
