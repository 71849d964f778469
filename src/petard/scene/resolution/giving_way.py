"""Collapse points from structures that give way and from blasts."""

from collections.abc import Mapping, Sequence
from typing import ClassVar, Literal, NamedTuple

from msgspec import Struct
from msgspec.structs import replace

from petard.rules import collapse
from petard.scene.events import GaveWay, PointsAdded, PointsWorking, SupportsHit
from petard.scene.play import Play
from petard.scene.relations import MEMBERS
from petard.scene.resolution.steps import Step
from petard.scene.scene import Scene

_NO_SUPPORT = collapse.counted_support({})
_NO_WORKING = PointsWorking()


class Blast(Struct, frozen=True):
    """What an attack adds to the collapse points from the structures that give way."""

    blows: Mapping[str, collapse.Blow] = {}
    """The attack's damage on the supports of each zone that it goes off in."""
    technique: collapse.Technique | None = None
    distance: collapse.Distance | None = None


class GiveWay(Step, frozen=True):
    """Find what each zone has lost by some structures giving way. It makes no roll."""

    times: Mapping[str, int]
    """How many times each structure has just given way."""
    blast: Blast

    def run(self, play: Play) -> Sequence[Step]:
        scene, lost = play.scene, losses(play, self.times)
        shaking = [n for n in self.times if any(z in lost for z in scene.structures[n].zones)]
        members = {
            member: names
            for kind, member in MEMBERS.items()
            if (names := tuple(name for name in shaking if scene.structures[name].kind == kind))
        }
        zones, zone_losses = [*lost.keys() | self.blast.blows.keys()], []
        for zone in sorted(zones, key=play.relations.order.__getitem__) if zones[1:] else zones:
            support = play.relations.support(zone) if zone in lost else _NO_SUPPORT
            loss = lost.get(zone, collapse.Loss())
            context = points_context(scene, zone, support, loss, self.blast)
            zone_losses.append(_ZoneLoss(zone, context, collapse.weights_in_force(loss, support)))
        return [RollPoints(members, self.blast.blows, zone_losses)]


class _ZoneLoss(NamedTuple):
    zone: str
    context: collapse.PointsContext
    weights: Mapping[collapse.Member, int]
    """The percentage at which each kind's dice count. It is empty if only a blast hit the zone."""


class RollPoints(Step, frozen=True):
    """Roll once for each kind that gave way, and give each zone its points in one sum."""

    members: Mapping[collapse.Member, tuple[str, ...]]
    blows: Mapping[str, collapse.Blow]
    losses: Sequence[_ZoneLoss]

    def run(self, play: Play) -> Sequence[Step]:
        rules, zones, rolled = play.rules.collapse, play.scene.zones, {}
        for member, names in self.members.items():
            what = f"collapse points from a {member} giving way"
            roll = play.dice().roll(rules.giving_way[member], what)
            rolled[member] = roll.total
            if play.watched:
                play.tell(GaveWay(member, names, roll))
        areas = {zone: _roll_blow(play, zone, blow) for zone, blow in self.blows.items()}
        steps = []
        for zone, context, weights in self.losses:
            if not ((area := areas.get(zone, 0)) or weights):
                continue
            highest, counted = None, (0, collapse.IN_FULL)
            for member, weight in weights.items():
                weighted = collapse.weighted_roll(rolled[member], weight)
                if highest is None or weighted > highest:
                    highest, counted = weighted, (rolled[member], weight)
            # Trials reuse this step for zones that have different points.
            context = replace(context, had=zones[zone].collapse.points)
            points, limit = context.points(highest or 0, area, rules)
            working = (
                _working(context, *counted, area, limit, rules) if play.watched else _NO_WORKING
            )
            steps.append(AddPoints(zone, points, working))
        return steps


class AddPoints(Step, frozen=True):
    """Give a zone collapse points. Its clock is set once, for the degree that it reaches."""

    independent: ClassVar[bool] = True
    zone: str
    points: int
    working: PointsWorking = PointsWorking()

    def run(self, play: Play) -> Sequence[Step]:
        name, scene = self.zone, play.scene
        zone, rules = scene.zones[name], scene.rules.collapse
        before = zone.collapse
        after = collapse.add_points(before, self.points, scene.round, play.dice(name), rules)
        play.put("zones", name, replace(zone, collapse=after))
        if play.watched:
            told = points_added(name, self.points, before, after, rules, self.working)
            play.tell(replace(told, deck=True) if zone.deck else told)
        return ()


def losses(play: Play, times: Mapping[str, int]) -> dict[str, collapse.Loss]:
    """Return each zone's loss of support, given how many times each structure has given way."""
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


def points_context(
    scene: Scene, zone: str, support: collapse.Support, loss: collapse.Loss, blast: Blast
) -> collapse.PointsContext:
    """Return all that decides a zone's points except the dice, for the scene as it stands."""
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
    """Return the event for a zone that has been given points."""
    word = collapse.degree_name(after.degree, rules)
    return PointsAdded(name, points, before, after, word, working or PointsWorking())


def _working(
    context: collapse.PointsContext,
    roll: int,
    weight: int,
    area: int,
    limit: Literal["doors", "unsupported"] | None,
    rules: collapse.Rules,
) -> PointsWorking:
    used = filter(None, (context.distance if area else None, context.technique))
    return PointsWorking(
        roll,
        weight,
        max(0, context.loss.times - 1),
        area,
        tuple((word, rules.factors[word]) for word in used),
        limit,
        context.loss.load / context.whole,
        context.dropped / context.whole,
    )


def _roll_blow(play: Play, zone: str, blow: collapse.Blow) -> int:
    roll = play.dice(zone).roll(blow.dice, "collapse points from the blast") if blow.dice else None
    play.tell(SupportsHit(zone, play.scene.zones[zone].collapse.supports, blow, roll))
    return roll.total if roll else 0
