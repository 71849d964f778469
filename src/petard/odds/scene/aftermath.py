"""How a collapse ends: which zones come down, and who is buried if no one moves."""

from collections.abc import Iterable, Iterator, Mapping
from functools import partial
from operator import and_
from typing import Literal

from msgspec.structs import replace

from petard.dice import Ask, Dice, Roll
from petard.odds.dice.branches import Branches, RandomFaces
from petard.odds.weights import Weights, paired
from petard.odds.work import TooLarge, Work
from petard.scene.play import Play
from petard.scene.resolution.clock import let_fall
from petard.scene.scene import Scene
from petard.scene.things import Zone

End = tuple[Literal["falls", "buried"], str]
"""A zone that falls, or a creature that is buried."""

_FALL_COST = 400


def falls_and_burials(play: Play, zones: Iterable[str]) -> Iterator[End]:
    """Yield each fall and burial that will follow from the points that some zones have.

    Where zones rest on one another this plays their falls, and so changes the scene.
    """
    relations, zones = play.relations, set(zones)
    if relations.bearing and (stacked := [zone for zone in zones if relations.stacked(zone)]):
        changes = len(play.changed)
        let_fall(play, stacked)
        zones.update(name for name in play.changed[changes:] if name in play.scene.zones)
    scene = play.scene
    for name in zones:
        zone = scene.zones[name]
        if (fallen := zone.collapse.failed) or (is_doomed(zone) and scene.can_collapse(name)):
            yield "falls", name
            for each in play.occupants(name) if name in play.occupied else ():
                if not fallen or scene.creatures[each].plight.buried:
                    yield "buried", each


def is_doomed(zone: Zone) -> bool:
    """Return whether a zone has come down, or has a round set in which it will."""
    return zone.collapse.failed or zone.collapse.fails_in is not None


def bound_to_fall(scene: Scene, zones: Iterable[str]) -> tuple[str, ...]:
    """Return the names of the zones that still stand, and are bound to fall."""
    return tuple(n for n in zones if scene.takes_points(n) and is_doomed(scene.zones[n]))


def fall_odds(
    scene: Scene, doom: Mapping[str, Weights[bool]], work: Work
) -> dict[End, Weights[bool]]:
    """Return the odds of each fall and burial, from the odds that each zone is doomed.

    Where zones rest on one another, it raises `TooLarge` unless just one starts the fall.
    """
    play = Play(scene, Dice(RandomFaces(0)))
    stacked = [zone for zone in doom if play.relations.stacked(zone)]
    if bound_to_fall(scene, play.relations.stack(stacked).difference(stacked)):
        raise TooLarge
    found: dict[End, Weights[bool]] = {}
    for zone, odds in doom.items():
        found["falls", zone] = odds
        if not odds.of.get(True):
            continue
        if zone not in stacked:
            found |= {("buried", name): odds for name in play.occupants(zone)}
        elif stacked[1:] or any(each.above[1:] for each in scene.zones.values()):
            raise TooLarge
        else:
            ends = _ends_from(play, zone, work)
            for end in sorted(frozenset().union(*ends.of)):
                found[end] = paired(odds, ends.map(partial(_contains, end)), and_, work)
    return found


def _contains(end: End, ends: frozenset[End]) -> bool:
    return end in ends


def _ends_from(start: Play, zone: str, work: Work) -> Weights[frozenset[End]]:
    """Return the odds of all that follows if one zone is bound to fall."""
    scene, branches = start.scene, Branches(work)
    if not is_doomed(scene.zones[zone]):
        start.change("zones", zone, collapse=replace(scene.zones[zone].collapse, fails_in=1))
    dice = Dice(_RubbleOnly(scene, branches))

    def fall(_: Dice) -> frozenset[End]:
        play = Play(start.scene, dice)
        play.relations = start.relations
        return frozenset(falls_and_burials(play, [zone]))

    return branches.walk(fall, _FALL_COST)


class _RubbleOnly:
    """Branches on the rolls for zones' points only. No other roll changes a fall or a burial."""

    def __init__(self, scene: Scene, branches: Branches) -> None:
        self.zones, self.branches, self.others = scene.zones, branches, RandomFaces(0)

    def answer(self, ask: Ask) -> Roll:
        decides = ask.who in self.zones and not ask.detail
        return (self.branches if decides else self.others).answer(ask)
