"""How a collapse ends: which zones come down, and who is buried if no one moves."""

from collections.abc import Iterable, Iterator
from typing import Any

from petard.odds.work import TooLarge
from petard.scene.play import Play
from petard.scene.resolution.clock import let_fall
from petard.scene.scene import Scene


def played_out(play: Play, zones: Iterable[str]) -> Iterator[tuple[str, str]]:
    """Yield ("falls", zone) and ("buried", creature) for what comes of these zones' points.

    Where they rest on one another this plays their falls, and so changes the scene.
    """
    relations, zones = play.relations, set(zones)
    if stacked := [zone for zone in zones if relations.stacked(zone)]:
        told = len(play.events)
        let_fall(play, stacked)
        zones |= {each.name for each in play.events[told:] if each.name in play.scene.zones}
    for zone in zones:
        if doomed(play.scene, zone):
            yield "falls", zone
            for name in play.occupants(zone):
                if buried_by(play.scene, zone, name):
                    yield "buried", name


def doomed(scene: Scene, zone: str) -> bool:
    """Return whether a zone has come down or is bound to."""
    state = scene.zones[zone].collapse
    return state.failed or (state.fails_in is not None and scene.can_collapse(zone))


def buried_by(scene: Scene, zone: str, name: str) -> bool:
    """Return whether a creature in a doomed room is buried, or will be if it stays."""
    return scene.creatures[name].plight.buried or not scene.zones[zone].collapse.failed


def worked_out(play: Play, chances: dict[str, Any]) -> tuple[dict[str, Any], dict[str, Any]]:
    """Return the chances of falling and of burial, from the chance that each zone is doomed."""
    if any(chance and play.relations.stacked(zone) for zone, chance in chances.items()):
        raise TooLarge
    return chances, {
        name: chance for zone, chance in chances.items() for name in play.occupants(zone)
    }
