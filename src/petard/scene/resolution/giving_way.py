"""From structures that give way, and from blasts, to collapse points."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from typing import ClassVar

from msgspec import Struct

from petard.geometry.lines import length
from petard.rules import collapse
from petard.scene.events import GaveWay, PointsAdded, PointsWorking, SupportsHit
from petard.scene.kinds import AnyStrength
from petard.scene.kinds.base import Strength
from petard.scene.play import Play
from petard.scene.resolution.steps import Step
from petard.scene.scene import Scene
from petard.scene.things import StructureKind

MEMBERS: dict[StructureKind, collapse.Member] = {
    "door": "door",
    "wall": "wall",
    "support": "support",
}
"""The structures that give points, in the order of their rolls."""

UNDRAWN_FEET = 10
"""The length of a wall that borders a room on a map, and has no line."""


class Blast(Struct, frozen=True):
    """What an attack adds to the points of the structures that it makes give way."""

    blows: Mapping[str, collapse.Blow] = {}
    """Its damage on the supports of each zone that it goes off in."""
    technique: collapse.Technique | None = None
    distance: collapse.Distance | None = None


def change_structures(
    play: Play, strengths: Mapping[str, AnyStrength], blast: Blast | None = None
) -> Sequence[Step]:
    """Give structures new strengths, and return what follows from that."""
    structures = play.scene.structures
    before = {
        name: was for name, now in strengths.items() if (was := structures[name].strength) != now
    }
    gave_way = {
        name: times
        for name, was in before.items()
        if (times := strengths[name].times_given_way - was.times_given_way) > 0
        and structures[name].kind in MEMBERS
    }
    for name in before:
        play.change("structures", name, strength=strengths[name])
    warnings = [
        WarnOfFall(name, was, strengths[name])
        for name, was in before.items()
        if not any(map(play.scene.can_collapse, structures[name].zones))
    ]
    blast = blast or Blast()
    return [*warnings, GiveWay(gave_way, blast)] if gave_way or blast.blows else warnings


class WarnOfFall(Step, frozen=True):
    """Where Collapse has no say, a structure's own game may have a table for what falls."""

    independent: ClassVar[bool] = True
    name: str
    before: Strength
    after: Strength

    def run(self, play: Play) -> Sequence[Step]:
        if hazard := self.after.hazard(self.name, self.before, play.rules):
            play.tell(hazard)
        return ()


class GiveWay(Step, frozen=True):
    """Roll once for each kind that gave way, and give each zone its points in one sum."""

    times: Mapping[str, int]
    """How many times each structure has just given way."""
    blast: Blast

    def run(self, play: Play) -> Sequence[Step]:
        scene, blows = play.scene, self.blast.blows
        beside = {zone for name in self.times for zone in scene.structures[name].zones}
        beside = {zone for zone in beside if scene.takes_points(zone)}
        play.supports |= supports_of(scene, beside - play.supports.keys())
        supports = {zone: play.supports[zone] for zone in beside}
        lost = losses(scene, self.times, supports)
        rolled = self._roll_members(play, lost)
        areas = {zone: _roll_blow(play, zone, blow) for zone, blow in blows.items()}
        zones = [*lost.keys() | {zone for zone, area in areas.items() if area}]
        steps = []
        for zone in [name for name in scene.zones if name in zones] if zones[1:] else zones:
            support = supports.get(zone, NO_SUPPORT)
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
        play.tell(points_added(name, self.points, before, after, rules, self.working))
        return ()


NO_SUPPORT = collapse.counted_support({})


def supports_of(scene: Scene, zones: Iterable[str]) -> dict[str, collapse.Support]:
    """Return what holds up each of these zones."""
    members: dict[str, dict[str, collapse.Member]] = {zone: {} for zone in zones}
    wanted = members.keys()
    for name, structure in scene.structures.items() if members else ():
        if not wanted.isdisjoint(structure.zones) and structure.kind in MEMBERS:
            for zone in wanted & structure.zones:
                members[zone][name] = MEMBERS[structure.kind]
    return {zone: _support(scene, zone, own) for zone, own in members.items()}


def losses(
    scene: Scene, times: Mapping[str, int], supports: Mapping[str, collapse.Support]
) -> dict[str, collapse.Loss]:
    """Return the loss to each of these zones when structures give way so many times."""
    found: dict[str, collapse.Loss] = {}
    rules = scene.rules.collapse
    for name, count in times.items():
        structure = scene.structures[name]
        for zone in structure.zones:
            if zone in supports:
                loss = supports[zone].loss(name, MEMBERS[structure.kind], count, rules)
                found[zone] = found[zone].plus(loss, rules) if zone in found else loss
    return found


def strain_on(
    scene: Scene, zone: str, support: collapse.Support, loss: collapse.Loss, blast: Blast
) -> collapse.Strain:
    """Return the strain on a zone whose structures are as they stand in the scene."""
    times = {name: scene.structures[name].strength.times_given_way for name in support.parts}
    had, dropped = scene.zones[zone].collapse.points, support.dropped(times)
    return collapse.Strain(loss, had, dropped, support.whole, blast.technique, blast.distance)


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


def _support(scene: Scene, zone: str, members: Mapping[str, collapse.Member]) -> collapse.Support:
    if zone not in scene.outlines:
        return collapse.counted_support(members)
    lines = scene.lines
    feet = {name: length(lines[name]) if name in lines else UNDRAWN_FEET for name in members}
    edge = length(scene.outlines[zone][0])
    return collapse.measured_support(members, feet, edge, scene.rules.collapse)


def _worked_out(
    strain: collapse.Strain,
    support: collapse.Support,
    rolled: Mapping[collapse.Member, int],
    area: int,
    rules: collapse.Rules,
) -> tuple[int, PointsWorking]:
    weights = collapse.weights_in_force(strain.loss, support)
    rolls = [(rolled[member], weight) for member, weight in weights.items()]
    roll, weight = max(
        rolls, key=lambda each: collapse.weighed(*each), default=(0, collapse.IN_FULL)
    )
    points, limit = strain.points(collapse.weighed(roll, weight), area, rules)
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
