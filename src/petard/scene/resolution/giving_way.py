"""From structures that give way, and from blasts, to collapse points."""

from collections import Counter
from collections.abc import Mapping

from petard.rules import collapse, ruin
from petard.scene.events import GaveWay, HazardLoomed, PointsAdded, SupportsHit
from petard.scene.play import Play
from petard.scene.scene import Scene
from petard.scene.things import Structure, StructureKind

MEMBERS: dict[StructureKind, collapse.Member] = {
    "door": "door",
    "window": "door",
    "wall": "wall",
    "support": "support",
}

Borders = dict[str, Counter[collapse.Member]]
"""For each zone, how many times each kind of structure on its border gave way."""


def borders(scene: Scene, changed: Mapping[str, Structure]) -> Borders:
    """What gives way beside each standing indoor zone, when the scene's structures so change."""
    found: Borders = {}
    for name, after in changed.items():
        times = after.times_given_way - scene.structures[name].times_given_way
        for zone in after.zones if times > 0 else ():
            if scene.takes_points(zone):
                found.setdefault(zone, Counter())[MEMBERS[after.kind]] += times
    return found


def give_way(
    play: Play,
    changed: Mapping[str, Structure],
    blows: Mapping[str, collapse.Blow] | None = None,
    technique: collapse.Technique | None = None,
    distance: collapse.Distance | None = None,
) -> None:
    """Put changed structures in the scene, and give each zone its points in one sum."""
    scene, rules = play.scene, play.rules.collapse
    gave_way = borders(scene, changed)
    _warn_of_hazards(play, changed)
    rolled = _roll_members(play, changed, gave_way)
    if changed:
        play.edit("structures").update(changed)
    areas = {zone: _roll_blow(play, zone, blow) for zone, blow in (blows or {}).items()}
    for zone in [zone for zone in scene.zones if zone in gave_way or areas.get(zone)]:
        members, area = gave_way.get(zone, Counter()), areas.get(zone, 0)
        border, further = collapse.from_border(members, rolled), max(0, members.total() - 1)
        used = [word for word in (distance if area else None, technique) if word]
        add_points(
            play,
            zone,
            collapse.total_points(border, area, technique, distance, rules),
            (border - further, further, area),
            {word: rules.factors[word] for word in used},
        )


def add_points(
    play: Play,
    name: str,
    points: int,
    parts: tuple[int, ...] = (),
    factors: dict[str, float] | None = None,
) -> None:
    before, rules = play.scene.zones[name].collapse, play.rules.collapse
    after = collapse.add_points(before, points, play.scene.round, play.dice(name), rules)
    play.change("zones", name, collapse=after)
    play.tell(points_added(name, points, before, after, rules, parts, factors))


def points_added(
    name: str,
    points: int,
    before: collapse.Zone,
    after: collapse.Zone,
    rules: collapse.Rules,
    parts: tuple[int, ...] = (),
    factors: dict[str, float] | None = None,
) -> PointsAdded:
    word = collapse.timing(after.degree, rules).name if after.degree else ""
    return PointsAdded(name, parts, factors or {}, points, before, after, word)


def _warn_of_hazards(play: Play, changed: Mapping[str, Structure]) -> None:
    """Where Collapse has no say, Ruin's own game has a table for what falls."""
    for name, after in changed.items():
        was, now = play.scene.structures[name].strength, after.strength
        if isinstance(was, ruin.Section) and isinstance(now, ruin.Section):
            hazard = ruin.hazard(was, now, play.rules.ruin)
            if hazard and not any(map(play.scene.can_collapse, after.zones)):
                play.tell(HazardLoomed(name, now.stage, hazard))


def _roll_members(
    play: Play, changed: Mapping[str, Structure], gave_way: Borders
) -> dict[collapse.Member, int]:
    rolled = {}
    for member in dict.fromkeys(MEMBERS.values()):
        if any(member in members for members in gave_way.values()):
            names = tuple(
                name
                for name, after in changed.items()
                if MEMBERS[after.kind] == member and borders(play.scene, {name: after})
            )
            dice = play.rules.collapse.giving_way[member]
            roll = play.dice().roll(dice, f"collapse points from a {member} giving way")
            rolled[member] = roll.total
            play.tell(GaveWay(member, names, roll))
    return rolled


def _roll_blow(play: Play, zone: str, blow: collapse.Blow) -> int:
    roll = play.dice(zone).roll(blow.dice, "collapse points from the blast") if blow.dice else None
    play.tell(SupportsHit(zone, play.scene.zones[zone].collapse.supports, blow, roll))
    return roll.total if roll else 0
