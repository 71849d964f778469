"""Ruin without a check, fire, and repair."""

from typing import Annotated

from msgspec import Meta
from msgspec.structs import replace

from petard.parsing.messages import Key, Use
from petard.parsing.refusals import Refused
from petard.parsing.values import Positive, about
from petard.rules import resistance, ruin
from petard.scene.actions.base import Action, Several, Structures
from petard.scene.events import LayerRepaired, SectionChanged
from petard.scene.play import Play
from petard.scene.resolution.giving_way import give_way
from petard.scene.things import Rated

Levels = Annotated[int, Meta(ge=1, le=ruin.RAZED)]


class Ruin(Action, frozen=True):
    """Add Ruin with no check. A structure that gives way shakes its zones.

    Example: stable 2
    """

    arguments = ("structures", "ruin")
    structures: Structures
    ruin: Annotated[Levels, about("Ruin to add")]

    def run(self, play: Play) -> None:
        changed = {}
        for name, section in _sections(play, self.structures).items():
            after = ruin.add_ruin(section, self.ruin)
            changed[name] = replace(play.scene.structures[name], strength=after)
            play.tell(SectionChanged(name, "ruin", section, after))
        give_way(play, changed)


class Ignite(Action, frozen=True):
    """Set structures alight. Their ongoing Ruin lands as each phase ends.

    Example: stable
    """

    arguments = ("structures",)
    structures: Structures
    ongoing: Annotated[Levels | None, about("Ruin per phase, else its Flammable rating")] = None

    def run(self, play: Play) -> None:
        for name, section in _sections(play, self.structures).items():
            after = ruin.ignite(section, play.rules.ruin, self.ongoing)
            if section.razed:
                raise Refused(f"{name} is razed, and has nothing left to burn.")
            if not after.burning:
                raise Refused(
                    f"{name} is not flammable. Give ", Key("ongoing"), " to burn it anyway."
                )
            play.change("structures", name, strength=after)
            play.tell(SectionChanged(name, "ignite", section, after))


class Extinguish(Action, frozen=True):
    """Put fires out before their Ruin lands.

    Example: stable
    """

    arguments = ("structures",)
    structures: Structures

    def run(self, play: Play) -> None:
        for name, section in _sections(play, self.structures).items():
            if not section.burning:
                raise Refused(f"{name} is not burning.")
            after = ruin.extinguish(section)
            play.change("structures", name, strength=after)
            play.tell(SectionChanged(name, "extinguish", section, after))


class Repair(Action, frozen=True):
    """Take Ruin off structures, or restore the rating of structures and creatures' armor.

    To take collapse points off a zone, use shore.

    Example: curtain-wall --amount 2
    """

    arguments = ("names",)
    names: Annotated[Several, about("Structures or creatures", names="target")]
    amount: Annotated[Positive | None, about("Ruin or rating to restore, else all")] = None

    def run(self, play: Play) -> None:
        for word in self.names:
            for kind, name in play.scene.find(word, "structure", "creature", "zone"):
                if kind == "zone":
                    raise Refused(f"{name} is a zone, which takes labor. Use ", Use("shore"), ".")
                (self._structure if kind == "structure" else self._armor)(play, name)
        if not play.events:
            raise Refused("there is nothing to repair there.")

    def _structure(self, play: Play, name: str) -> None:
        match play.scene.structures[name].strength:
            case ruin.Section() as section if section.ruin:
                after = ruin.repair(section, self.amount or ruin.RAZED)
                play.change("structures", name, strength=after)
                play.tell(SectionChanged(name, "repair", section, after))
            case Rated(layer) if layer.left < layer.rating:
                whole = resistance.repair(layer, self.amount)
                play.change("structures", name, strength=Rated(whole))
                play.tell(LayerRepaired(name, layer, whole))

    def _armor(self, play: Play, name: str) -> None:
        worn = play.scene.creatures[name].armor
        armor = tuple(resistance.repair(layer, self.amount) for layer in worn)
        play.change("creatures", name, armor=armor)
        for before, after in zip(worn, armor, strict=True):
            if before != after:
                play.tell(LayerRepaired(name, before, after, armor=True))


def _sections(play: Play, words: tuple[str, ...]) -> dict[str, ruin.Section]:
    sections = {}
    for name in play.scene.names(words, "structure"):
        strength = play.scene.structures[name].strength
        if not isinstance(strength, ruin.Section):
            raise Refused(f"{name} has no material or Durability, so it takes no Ruin.")
        sections[name] = strength
    return sections
