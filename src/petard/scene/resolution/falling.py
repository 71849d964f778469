"""A zone's fall: onto the creatures in it, with the floors above it, and onto the zone below."""

from collections.abc import Callable, Iterable, Sequence
from fractions import Fraction

from msgspec.structs import replace

from petard.geometry.area import Point
from petard.rules import buildings, collapse
from petard.rules.resistance import Damage
from petard.scene.events import DebrisFell, Fell, FootingLost, ObjectFell, RubbleLanded, ZoneFell
from petard.scene.mapping import objects, placing
from petard.scene.play import Play
from petard.scene.resolution.giving_way import AddPoints
from petard.scene.resolution.harm import Harm, Hurt, hurt
from petard.scene.resolution.landing import through_object
from petard.scene.resolution.steps import Step
from petard.scene.resolution.vehicles import carry, first_exposed, stowaways
from petard.scene.storeys import index_of

DEBRIS = (("bludgeoning", 1),)


class DropDebris(Step, frozen=True):
    """Drop debris on everyone in a room. A deck has nothing over it to drop."""

    zone: str

    def run(self, play: Play) -> Sequence[Step]:
        zone = play.scene.zones[self.zone]
        if zone.deck:
            return ()
        play.tell(ZoneFell(self.zone, "strike", play.scene.round))
        return _debris_on(play, play.occupants(self.zone), "strike", zone.collapse.weight)


class Fail(Step, frozen=True):
    """Bring a zone down, with everything that rests on it for over half of its area."""

    zone: str

    def run(self, play: Play) -> Sequence[Step]:
        name, relations = self.zone, play.relations
        inside = play.occupants(name)
        self._fail(play, name, None)
        zone = play.scene.zones[name]
        steps = _debris_on(play, inside, "failure", zone.collapse.weight) if not zone.deck else []
        if not relations.stacked(name):
            return steps
        fallen, shaken = self._floors_above(play)
        for upper, roofed in (({name: False} if zone.deck else {}) | fallen).items():
            steps += _fall_from(play, upper, roofed)
        for upper, share in shaken.items():
            steps += [*_fall_through(play, upper), LoseFooting(upper, share)]
        rubble = name, *(upper for upper, roofed in fallen.items() if roofed)
        return [*steps, LoadRubble(name, rubble)]

    def _floors_above(self, play: Play) -> tuple[dict[str, bool], dict[str, Fraction]]:
        """Fail the zones that rest on this one, and return two dicts of zones.

        The first has those whose floors go, each with whether its roof comes down too. The second
        has those that still stand, each with the share of it that has lost its support.
        """
        fallen: dict[str, bool] = {}
        shaken: dict[str, Fraction] = {}
        waiting = [self.zone]
        for lower in waiting:
            for upper in play.relations.resting_on(lower):
                zone, shares = play.scene.zones[upper], play.relations.shares(upper)
                if upper in fallen or zone.kind == "solid":
                    continue
                if not floor_gone(play, upper):
                    shaken[upper] = shaken.get(upper, Fraction()) + shares[lower]
                    continue
                shaken.pop(upper, None)
                fallen[upper] = zone.kind == "indoor" and not zone.collapse.failed
                if not zone.collapse.failed:
                    self._fail(play, upper, lower)
                    waiting.append(upper)
        return fallen, shaken

    def _fail(self, play: Play, name: str, with_zone: str | None) -> None:
        state, now = play.scene.zones[name].collapse, play.scene.round
        failed = collapse.fail(state, now, play.dice(name), play.rules.collapse)
        play.change("zones", name, collapse=failed)
        play.tell(
            ZoneFell(name, "failure", now, failed.air_ends, with_zone, play.rules.collapse.minute)
        )


class LoseFooting(Step, frozen=True):
    """Give points to a zone that still stands, though part of what it rested on has failed."""

    zone: str
    share: Fraction

    def run(self, play: Play) -> Sequence[Step]:
        if not play.scene.takes_points(self.zone):
            return ()
        play.tell(FootingLost(self.zone, float(self.share)))
        return [AddPoints(self.zone, buildings.points_from_below(self.share, collapse.MOST_POINTS))]


class LoadRubble(Step, frozen=True):
    """Load the zones under a failed one with the rubble of all that came down on its floor."""

    zone: str
    rubble: tuple[str, ...]

    def run(self, play: Play) -> Sequence[Step]:
        scene, rules = play.scene, play.rules.buildings
        shares = play.relations.shares(self.zone)
        if not (standing := [lower for lower in shares if scene.takes_points(lower)]):
            return ()
        rolls = tuple(
            play.dice(name).roll(
                buildings.rubble_dice(scene.zones[name].collapse.weight, rules),
                "collapse points from rubble",
            )
            for name in self.rubble
        )
        steps, rolled = [], sum(roll.total for roll in rolls)
        for lower in standing:
            supports = scene.zones[lower].collapse.supports
            play.tell(RubbleLanded(lower, self.rubble, rolls, supports))
            steps.append(
                AddPoints(
                    lower, buildings.points_from_rubble(rolled, supports, shares[lower], rules)
                )
            )
        return steps


class Fall(Step, frozen=True):
    """Drop a creature through its floor, and through any below it that have gone."""

    name: str

    def run(self, play: Play) -> Sequence[Step]:
        creature = play.scene.creatures[self.name]
        start = creature.zone or ""
        feet, zone = _drop(play, start, creature.at)
        self._land(play, zone)
        dice = buildings.fall_dice(feet, play.rules.buildings)
        roll = play.dice(self.name).roll(dice, "damage from falling") if dice else None
        play.tell(Fell(self.name, feet, zone, roll))
        if roll:
            hurt(play, self.name, Harm(Damage(roll.total), DEBRIS, roll.total))
        return ()

    def _land(self, play: Play, zone: str) -> None:
        name, creature = self.name, play.scene.creatures[self.name]
        play.change("creatures", name, plight=replace(creature.plight, pinned=False), behind=None)
        placing.enter(play, [name], zone)
        placing.reveal_hero_zone(play, name)


class ObjectsFall(Step, frozen=True):
    """Drop some objects from a zone whose floor has gone. The GM judges what that does to them.

    Wrecks fall too, with no event, whether or not anyone is aboard.
    """

    zone: str
    names: tuple[str, ...]

    def run(self, play: Play) -> Sequence[Step]:
        for name in self.names:
            feet, zone = _drop(play, self.zone, play.scene.structures[name].at)
            objects.bring_into(play, name, zone)
            if play.scene.structures[name].standing:
                play.tell(ObjectFell(name, feet, zone))
        play.relations = play.relations.rearranged(play.snapshot())
        play.set(lines=play.relations.lines)
        carry(play)
        return ()


class FallOn(Step, frozen=True):
    """Drop debris of some weight on one creature, and through it on anyone aboard."""

    name: str
    fall: collapse.Fall
    weight: str

    def run(self, play: Play) -> Sequence[Step]:
        name, creature, rules = self.name, play.scene.creatures[self.name], play.rules.collapse
        ridden = name in play.relations.riders and not stowaways(play, name)
        victim = "vehicle" if ridden else creature.victim
        dex = creature.dex_score(rules)
        debris = collapse.fall_on(self.fall, victim, dex, self.weight, play.dice(name), rules)
        play.tell(DebrisFell(name, debris, victim))
        play.change("creatures", name, plight=collapse.after_fall(creature.plight, debris, victim))
        _bury_riders(play, name, debris)
        return [Hurt(name, Harm(Damage(debris.damage), DEBRIS, debris.drive))]


class FallOnObject(Step, frozen=True):
    """Drop debris on an object that has people aboard, as an attack through it on them."""

    name: str
    fall: collapse.Fall
    weight: str

    def run(self, play: Play) -> Sequence[Step]:
        hidden = stowaways(play, self.name)
        dice = play.dice().of(self.name, "secret" if hidden else "others")
        debris = collapse.fall_on(self.fall, "vehicle", 0, self.weight, dice, play.rules.collapse)
        play.tell(DebrisFell(self.name, debris, "vehicle", hidden))
        _bury_riders(play, self.name, debris)
        return [through_object(play, self.name, Harm(Damage(debris.damage), DEBRIS, debris.drive))]


def floor_gone(play: Play, zone: str) -> bool:
    """Return whether a zone's own floor has gone. A room that fails by itself keeps its floor."""
    zones = play.scene.zones
    if zones[zone].deck and zones[zone].collapse.failed:
        return True
    shares = play.relations.shares(zone).items()
    return buildings.gives_way(
        sum((n for lower, n in shares if zones[lower].collapse.failed), Fraction())
    )


def _debris_on(play: Play, names: Iterable[str], fall: collapse.Fall, weight: str) -> list[Step]:
    """Return a step that drops debris on each of these creatures, or on the vehicle it is in."""
    scene = play.scene
    return [
        (FallOn if name in scene.creatures else FallOnObject)(name, fall, weight)
        for name in (first_exposed(scene, names) if play.relations.riders else names)
    ]


def _fall_from(play: Play, zone: str, roofed: bool) -> list[Step]:
    names, weight = play.occupants(zone), play.scene.zones[zone].collapse.weight
    falls = _falls(play, zone, lambda _: True)
    return falls + _debris_on(play, names, "failure", weight) if roofed else falls


def _fall_through(play: Play, zone: str) -> list[Step]:
    """Return the falls of the things that stand, on a map, over a part of a floor that has gone."""

    def over_the_hole(at: Point | None) -> bool:
        lower = _drawn_under(play, zone, at)
        return lower is not None and play.scene.zones[lower].collapse.failed

    return _falls(play, zone, over_the_hole)


def _falls(play: Play, zone: str, goes: Callable[[Point | None], bool]) -> list[Step]:
    creatures, structures = play.scene.creatures, play.scene.structures
    objects = tuple(
        name
        for name in play.relations.border(zone)
        if (each := structures[name]).kind == "object" and goes(each.at)
    )
    steps: list[Step] = [Fall(name) for name in play.occupants(zone) if goes(creatures[name].at)]
    return [*steps, ObjectsFall(zone, objects)] if objects else steps


def _drop(play: Play, start: str, at: Point | None) -> tuple[float, str]:
    """Return how far something falls from a zone, and the zone that it lands in."""
    zones, zone, feet = play.scene.zones, start, 0.0
    while zones[zone].above and (zone == start or floor_gone(play, zone)):
        shares = play.relations.shares(zone)
        likeliest = max(shares, key=lambda lower: (zones[lower].collapse.failed, shares[lower]))
        feet, zone = feet + zones[zone].height, _drawn_under(play, zone, at) or likeliest
    return feet, zone


def _drawn_under(play: Play, zone: str, at: Point | None) -> str | None:
    scene, own = play.scene, play.scene.zones[zone]
    storeys = [storey for lower in own.above if (storey := scene.zones[lower].storey) < own.storey]
    found = index_of(scene, max(storeys)).zone_at(at) if at and storeys else None
    return found if found and scene.zones[found].floored else None


def _bury_riders(play: Play, vehicle: str, debris: collapse.Debris) -> None:
    """Bury the creatures that are aboard a vehicle that is buried."""
    for name in play.relations.riders.get(vehicle, ()) if debris.fall == "failure" else ():
        rider = play.scene.creatures[name]
        if rider.aboard == vehicle:
            play.change(
                "creatures", name, plight=collapse.after_fall(rider.plight, debris, "vehicle")
            )
            _bury_riders(play, name, debris)
