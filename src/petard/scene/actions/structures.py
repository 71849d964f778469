"""Ruin without a check, fire, and repair."""

from typing import Annotated

from msgspec import Meta

from petard.parsing.messages import Use
from petard.parsing.refusals import Refused
from petard.parsing.values import Positive, about
from petard.rules import resistance, ruin
from petard.scene.actions.base import Action, Several, Structures, subject
from petard.scene.events import Event, LayerRepaired
from petard.scene.kinds.base import Strength
from petard.scene.kinds.section import Section
from petard.scene.play import Play
from petard.scene.resolution.giving_way import change_structures
from petard.scene.resolution.steps import resolve

Levels = Annotated[int, Meta(ge=1, le=ruin.RAZED)]


class Ruin(Action, frozen=True):
    """Add Ruin with no check. A structure that gives way shakes its zones.

    Example: stable 2
    """

    arguments = ("structures", "ruin")
    structures: Structures
    ruin: Annotated[Levels, about("Ruin to add")]

    def run(self, play: Play) -> None:
        ruined = {}
        for name in play.scene.names(self.structures, "structure"):
            section = play.scene.structures[name].strength
            if not isinstance(section, Section):
                raise Refused(f"{name} does not follow the Ruin rules, so it takes no Ruin.")
            ruined[name], event = section.ruined(name, self.ruin)
            play.tell(event)
        resolve(play, *change_structures(play, ruined))


class Ignite(Action, frozen=True):
    """Set structures alight. The fire harms them as time passes.

    Example: stable
    """

    arguments = ("structures",)
    structures: Structures
    ongoing: Annotated[Levels | None, about("Ruin per phase, else its Flammable rating")] = None

    def run(self, play: Play) -> None:
        for name in play.scene.names(self.structures, "structure"):
            structure = play.scene.structures[name]
            if not structure.standing:
                raise Refused(f"{name} is razed, and has nothing left to burn.")
            with subject(name):
                _become(play, name, structure.strength.ignited(name, self.ongoing, play.rules))


class Extinguish(Action, frozen=True):
    """Put fires out.

    Example: stable
    """

    arguments = ("structures",)
    structures: Structures

    def run(self, play: Play) -> None:
        for name in play.scene.names(self.structures, "structure"):
            strength = play.scene.structures[name].strength
            if not strength.alight:
                raise Refused(f"{name} is not burning.")
            _become(play, name, strength.extinguished(name))


class Repair(Action, frozen=True):
    """Mend structures, or restore the rating of creatures' armor.

    To take collapse points off a zone, use shore.

    Example: curtain-wall --amount 2
    """

    arguments = ("names",)
    names: Annotated[Several, about("Structures or creatures", names="target")]
    amount: Annotated[Positive | None, about("Ruin, rating or hit points to mend, else all")] = None

    def run(self, play: Play) -> None:
        for word in self.names:
            for kind, name in play.scene.find(word, "structure", "creature", "zone"):
                if kind == "zone":
                    raise Refused(f"{name} is a zone, which takes labor. Use ", Use("shore"), ".")
                (self._structure if kind == "structure" else self._armor)(play, name)
        if not play.events:
            raise Refused("there is nothing to repair there.")

    def _structure(self, play: Play, name: str) -> None:
        if repaired := play.scene.structures[name].strength.repaired(name, self.amount):
            _become(play, name, repaired)

    def _armor(self, play: Play, name: str) -> None:
        worn = play.scene.creatures[name].armor
        armor = tuple(resistance.repair(layer, self.amount) for layer in worn)
        play.change("creatures", name, armor=armor)
        for before, after in zip(worn, armor, strict=True):
            if before != after:
                play.tell(LayerRepaired(name, before, after, armor=True))


def _become(play: Play, name: str, changed: tuple[Strength, Event]) -> None:
    play.change("structures", name, strength=changed[0])
    play.tell(changed[1])
