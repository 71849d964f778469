"""Lists the guesses about a map that the GM should check."""

from typing import NamedTuple

from petard.geometry.lines import area
from petard.scene.scene import Scene


class Doubt(NamedTuple):
    zone: str
    reason: str
    """Such as "it has no way in, so it may be rock"."""


def doubts(scene: Scene) -> list[Doubt]:
    """Return the zones whose kind is a doubtful guess, largest first.

    Setting a zone's kind, even to what it is already, takes it off the list.
    """
    found = [Doubt(name, zone.doubt) for name, zone in scene.zones.items() if zone.doubt]
    return sorted(found, key=lambda each: -area(scene.outlines.get(each.zone, ((),))))
