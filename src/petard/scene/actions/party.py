"""The action that brings the party from another table."""

from collections.abc import Collection
from typing import Any

from msgspec.structs import replace

from petard.parsing.refusals import Refused, at
from petard.parsing.values import Name
from petard.parsing.words import match
from petard.rules import collapse
from petard.scene.actions.base import Action
from petard.scene.actions.editing import replace_name
from petard.scene.document.building import Names
from petard.scene.document.entries import from_entry, normalize_keys, to_entry
from petard.scene.document.validation import check_shields
from petard.scene.events import Added, Brought
from petard.scene.mapping.placing import reveal_hero_zone
from petard.scene.play import Play
from petard.scene.scene import Scene
from petard.scene.things import Creature

_UNPLACED: dict[str, Any] = dict.fromkeys(("zone", "behind", "at", "token", "number")) | {
    "storey": 0
}
"""The fields that only mean something at one table, with their values for a new arrival."""


class Bring(Action, frozen=True):
    """Add a party, replacing any older copies of them. `Table.bring_party` creates this action."""

    arguments = ("creatures",)
    creatures: dict[Name, dict[str, Any]]
    attacks: dict[Name, dict[str, Any]] = {}

    def run(self, play: Play) -> None:
        scene = play.scene
        old_names = {name: match(name, scene.creatures) for name in self.creatures}
        taken = Names(scene)
        for name, old in old_names.items():
            if old and not scene.creatures[old].hero:
                raise Refused(
                    f"{old} is here already, and is not of the party. Rename it, "
                    "or put it in the party to have it replaced."
                )
            if old is None:
                taken.claim("creature", name)
            elif old != name:
                replace_name(play, "creature", old, name)
        for name, entry in self.creatures.items():
            with at(name):
                creature = from_entry("creature", normalize_keys("creature", entry))
            if was := play.scene.creatures.get(name):
                creature = self._in_place_of(was, creature)
            play.put("creatures", name, creature)
            reveal_hero_zone(play, name)
        check_shields(play.scene)
        for name, entry in self.attacks.items():
            attack = from_entry("attack", normalize_keys("attack", entry))
            play.put("attacks", match(name, scene.attacks) or name, attack)
        # Each has its own event, so that only a hidden member's line is kept from the players.
        for name, old in old_names.items():
            now = play.scene.creatures[name]
            play.tell(Brought(name, bool(old), unplaced=not (now.at or now.aboard)))
        if self.attacks:
            play.tell(Added("attack", tuple(self.attacks)))

    def _in_place_of(self, was: Creature, creature: Creature) -> Creature:
        """Return the creature in its older copy's place, which may be aboard a vehicle here."""
        place = {key: getattr(was, key) for key in _UNPLACED}
        stays_aboard = was.aboard not in self.creatures
        return replace(
            creature, **place, aboard=creature.aboard or (was.aboard if stays_aboard else None)
        )


def bring_action(scene: Scene, attacks: Collection[str], to: Scene) -> Bring:
    """Return the action that copies a scene's party and the named attacks `to` another scene."""
    party = {name: each for name, each in scene.creatures.items() if each.hero}
    if not party:
        raise Refused('it has no party: no creature\'s side is "party".')
    creatures = {}
    for name, creature in party.items():
        # Rubble stays behind, and so do timers, which count the old table's rounds.
        plight = collapse.Plight(
            fatigue=creature.plight.fatigue, exhaustion=creature.plight.exhaustion
        )
        aboard = creature.aboard if creature.aboard in party else None
        scores = _rescaled(
            creature, scene.rules.collapse, to.creatures.get(name), to.rules.collapse
        )
        creatures[name] = to_entry(
            replace(creature, **_UNPLACED, **scores, plight=plight, aboard=aboard)
        )
    return Bring(creatures, {name: to_entry(scene.attacks[name]) for name in attacks})


def _rescaled(
    creature: Creature, rules: collapse.Rules, older: Creature | None, to: collapse.Rules
) -> dict[str, int]:
    """Return DEX and STR on the other table's scale, chosen to give the same chances."""
    scores = {}
    for key in ("dex", "str") if rules.scores != to.scores else ():
        if (score := getattr(creature, key)) is not None:
            wanted, had = collapse.to_collapse_scale(score, rules), getattr(older, key, None)
            choices = [*([] if had is None else [had]), *range(101)]
            scores[key] = min(
                choices, key=lambda each: abs(collapse.to_collapse_scale(each, to) - wanted)
            )
    return scores
