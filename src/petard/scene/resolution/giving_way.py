"""From structures that give way, and from blasts, to collapse points."""

from collections.abc import Collection, Mapping, Sequence
from typing import ClassVar

from msgspec import Struct
from msgspec.structs import replace

from petard.rules import collapse
from petard.scene.events import GaveWay, PointsAdded, PointsWorking, SupportsHit
from petard.scene.play import Play
from petard.scene.relations import MEMBERS
from petard.scene.resolution.steps import Step
from petard.scene.scene import Scene


class Blast(Struct, frozen=True):
    """What an attack adds to the points of the structures that it makes give way."""

    blows: Mapping[str, collapse.Blow] = {}
    """Its damage on the supports of each zone that it goes off in."""
    technique: collapse.Technique | None = None
    distance: collapse.Distance | None = None


class GiveWay(Step, frozen=True):
    """Roll once for each kind that gave way, and give each zone its points in one sum."""

    times: Mapping[str, int]
    """How many times each structure has just given way."""
    blast: Blast

    def run(self, play: Play) -> Sequence[Step]:
        scene, blows = play.scene, self.blast.blows
        lost = losses(play, self.times)
        rolled = self._roll_members(play, lost)
        areas = {zone: _roll_blow(play, zone, blow) for zone, blow in blows.items()}
        zones = [*lost.keys() | {zone for zone, area in areas.items() if area}]
        steps = []
        for zone in (
            sorted(zones, key=play.relations.zone_order.__getitem__) if zones[1:] else zones
        ):
            support = play.relations.support(zone) if zone in lost else NO_SUPPORT
            strain = strain_on(scene, zone, support, lost.get(zone, collapse.Loss()), self.blast)
            points, working = _worked_out(
                strain, support, rolled, areas.get(zone, 0), play.rules.collapse
            )
            steps.append(AddPoints(zone, points, working))
        return steps

    def _roll_members(self, play: Play, lost: Collection[str]) -> dict[collapse.Member, int]:
        rolled, structures = {}, play.scene.structures
        shaking = [name for name in self.times if any(z in lost for z in structures[name].zones)]
        for kind, member in MEMBERS.items():
            if names := tuple(name for name in shaking if structures[name].kind == kind):
                dice = play.rules.collapse.giving_way[member]
                roll = play.dice().roll(dice, f"collapse points from a {member} giving way")
                rolled[member] = roll.total
                play.tell(GaveWay(member, names, roll))
        return rolled


class AddPoints(Step, frozen=True):
    """Give a zone collapse points, and raise its degree once."""

    independent: ClassVar[bool] = True
    zone: str
    points: int
    working: PointsWorking = PointsWorking()

    def run(self, play: Play) -> Sequence[Step]:
        name, rules = self.zone, play.rules.collapse
        before = play.scene.zones[name].collapse
        after = collapse.add_points(before, self.points, play.scene.round, play.dice(name), rules)
        play.change("zones", name, collapse=after)
        told = points_added(name, self.points, before, after, rules, self.working)
        play.tell(replace(told, deck=True) if play.scene.zones[name].deck else told)
        return ()


NO_SUPPORT = collapse.counted_support({})


def losses(play: Play, times: Mapping[str, int]) -> dict[str, collapse.Loss]:
    """Return the loss to each zone that takes points when structures give way so many times."""
    found: dict[str, collapse.Loss] = {}
    scene, rules = play.scene, play.rules.collapse
    for name, count in times.items():
        structure = scene.structures[name]
        for zone in filter(scene.takes_points, structure.zones):
            support = play.relations.support(zone)
            if name in support.parts or not scene.zones[zone].deck:
                loss = support.loss(name, MEMBERS[structure.kind], count, rules)
                found[zone] = found[zone].plus(loss, rules) if zone in found else loss
    return found


def strain_on(
    scene: Scene, zone: str, support: collapse.Support, loss: collapse.Loss, blast: Blast
) -> collapse.PointsContext:
    """Return the strain on a zone whose structures are as they stand in the scene."""
    times = {name: scene.structures[name].strength.times_given_way for name in support.parts}
    had, dropped = scene.zones[zone].collapse.points, support.dropped(times)
    return collapse.PointsContext(
        loss, had, dropped, support.whole, blast.technique, blast.distance
    )


def points_added(
    name: str,
    points: int,
    before: collapse.Zone,
    after: collapse.Zone,
    rules: collapse.Rules,
    working: PointsWorking | None = None,
) -> PointsAdded:
    word = collapse.degree_name(after.degree, rules)
    return PointsAdded(name, points, before, after, word, working or PointsWorking())


def _worked_out(
    strain: collapse.PointsContext,
    support: collapse.Support,
    rolled: Mapping[collapse.Member, int],
    area: int,
    rules: collapse.Rules,
) -> tuple[int, PointsWorking]:
    weights = collapse.weights_in_force(strain.loss, support)
    rolls = [(rolled[member], weight) for member, weight in weights.items()]
    roll, weight = max(
        rolls, key=lambda each: collapse.weighted_roll(*each), default=(0, collapse.IN_FULL)
    )
    points, limit = strain.points(collapse.weighted_roll(roll, weight), area, rules)
    used = filter(None, (strain.distance if area else None, strain.technique))
    return points, PointsWorking(
        roll,
        weight,
        max(0, strain.loss.times - 1),
        area,
        tuple((word, rules.factors[word]) for word in used),
        limit,
        strain.loss.load / strain.whole,
        strain.dropped / strain.whole,
    )


def _roll_blow(play: Play, zone: str, blow: collapse.Blow) -> int:
    roll = play.dice(zone).roll(blow.dice, "collapse points from the blast") if blow.dice else None
    play.tell(SupportsHit(zone, play.scene.zones[zone].collapse.supports, blow, roll))
    return roll.total if roll else 0
