"""Everything on the table at one moment."""

from collections.abc import Collection, Mapping
from typing import Any, Literal

from msgspec import Struct

from petard.geometry.area import Line, Outline
from petard.parsing.refusals import Refused
from petard.parsing.words import listed, match, quoted, singular, unknown, with_article
from petard.rules.collapse import Zone as Collapse
from petard.scene.attacks import Attack
from petard.scene.map import Map
from petard.scene.preset import NO_PRESET, Preset
from petard.scene.rules import RULES, Rules
from petard.scene.things import PARTY, Creature, Structure, Zone

Kind = Literal["attack", "structure", "zone", "creature"]
TARGETS: tuple[Kind, ...] = ("structure", "zone", "creature")
"""These kinds share one set of names, so that a name alone identifies a target."""
KINDS: tuple[Kind, ...] = ("attack", *TARGETS)


class Scene(Struct, frozen=True):
    """An immutable value: an action makes a new scene and leaves the old one as it was.

    Geometry is kept apart from the things it belongs to, so that damage never rewrites it.
    """

    title: str = ""
    round: int = 0
    rules: Rules = RULES
    map: Map | None = None
    attacks: dict[str, Attack] = {}
    structures: dict[str, Structure] = {}
    zones: dict[str, Zone] = {}
    creatures: dict[str, Creature] = {}
    lines: Mapping[str, Line] = {}
    outlines: Mapping[str, Outline] = {}
    secret_title: bool = False
    """Whether the title is still a map's own name, which may give away what is in it."""
    storeys: dict[int, Map] = {}
    """The maps of the storeys above and below the ground. The ground's is `map`."""
    preset: Preset = NO_PRESET

    @property
    def game(self) -> str | None:
        """The name of its preset, if it has one."""
        return self.preset.name or None

    def things(self, kind: Kind) -> dict[str, Any]:
        """Return the things of one kind, by name."""
        things: dict[str, Any] = getattr(self, f"{kind}s")
        return things

    def name(self, word: str, kind: Kind) -> str:
        """Return the proper name of one thing, however it was spelled. A group is refused."""
        found = self.find(word, kind)
        if len(found) > 1:
            raise Refused(f"{quoted(word)} is a group. Name one, such as {found[0][1]}.")
        return found[0][1]

    def names(self, words: Collection[str], kind: Kind) -> list[str]:
        """Return the proper names of some things and of some groups' members, each once."""
        return list(dict.fromkeys(name for word in words for _, name in self.find(word, kind)))

    def find(self, word: str, *kinds: Kind) -> list[tuple[Kind, str]]:
        """Return the kind and name of what a word names: a thing, a group or the "party"."""
        for kind in kinds:
            if word in self.things(kind):
                return [(kind, word)]
        for kind in kinds:
            if name := match(word, self.things(kind)):
                return [(kind, name)]
        groups = {each.group for each in self.creatures.values() if each.group}
        if "creature" in kinds and (group := match(word, groups) or match(singular(word), groups)):
            return [("creature", n) for n, each in self.creatures.items() if each.group == group]
        if "creature" in kinds and match(word, [PARTY]):
            if party := [name for name, each in self.creatures.items() if each.hero]:
                return [("creature", name) for name in party]
            raise Refused('there is no party yet: no creature\'s side is "party".')
        wanted = listed(kinds, "or")
        for kind in KINDS:
            if kind not in kinds and match(word, self.things(kind)):
                expected = with_article(wanted)
                raise Refused(f"{quoted(word)} is one of the {kind}s. Name {expected} here.")
        known = [name for kind in kinds for name in self.things(kind)]
        raise unknown(word, [*known, *sorted(groups)] if "creature" in kinds else known, wanted)

    def attacks_of(self, attacker: str | None) -> dict[str, Attack]:
        """Return the attacks that a creature can make: its own, and then the scene's."""
        own = (attacker and self.creatures[self.name(attacker, "creature")].attacks) or {}
        return own | {name: each for name, each in self.attacks.items() if not match(name, own)}

    def mapped(self) -> Map:
        """Return the map, and refuse if there is none."""
        if not self.map:
            raise Refused(
                "this scene has no map. Add a scene file with a [map] and its size first."
            )
        return self.map

    def has(self, name: str) -> bool:
        """Return whether a structure, zone or creature has exactly this name."""
        return name in self.creatures or name in self.structures or name in self.zones

    def can_collapse(self, zone: str) -> bool:
        """Return whether the Collapse rules apply to a zone."""
        return self.rules.collapse.enabled and (
            (own := self.zones[zone]).kind == "indoor" or own.deck
        )

    def takes_points(self, zone: str) -> bool:
        """Return whether a zone can collapse and has not yet failed."""
        return self.can_collapse(zone) and not self.zones[zone].collapse.failed

    def occupants(self, zone: str) -> list[str]:
        """Return the creatures that are present in a zone."""
        return [n for n, each in self.creatures.items() if each.zone == zone and each.present]

    def collapse_around(self, creature: Creature) -> Collapse:
        """Return the collapse state of a creature's zone, or a quiet one if it is in no zone."""
        return self.zones[creature.zone].collapse if creature.zone else Collapse()
