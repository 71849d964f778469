"""Actions on structures: Ruin without a check, fire, and repair."""

from collections.abc import Iterable
from itertools import chain
from typing import Annotated

from msgspec import Meta

from petard.parsing.messages import Use
from petard.parsing.refusals import Refused
from petard.parsing.values import Positive, about
from petard.rules import resistance, ruin
from petard.scene.actions.base import Action, Several, Structures, refusals_about
from petard.scene.events import Event, LayerRepaired, RoomFireChanged
from petard.scene.kinds import AnyStrength
from petard.scene.kinds.base import Strength
from petard.scene.kinds.section import Section
from petard.scene.play import Play
from petard.scene.resolution.changes import change_structures
from petard.scene.resolution.fire import SetRoomAlight, is_bare_charge
from petard.scene.resolution.queue import resolve
from petard.scene.resolution.steps import SetOff
from petard.scene.scene import Scene

Levels = Annotated[int, Meta(ge=1, le=ruin.RAZED)]
Burnables = Annotated[Several, about("Structures or zones", names="burnable")]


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
    """Set structures alight, or whole rooms. The fire harms and spreads as time passes.

    Example: stable
    """

    arguments = ("structures",)
    structures: Burnables
    ongoing: Annotated[Levels | None, about("Ruin per phase; by default its Flammable rating")] = (
        None
    )

    def run(self, play: Play) -> None:
        structures, rooms = _burnables(play.scene, self.structures)
        lit: dict[str, AnyStrength] = {}
        charges = tuple(name for name in structures if is_bare_charge(play.scene.structures[name]))
        for name in (name for name in structures if name not in charges):
            structure = play.scene.structures[name]
            if not structure.standing:
                raise Refused(f"{name} is razed, and has nothing left to burn.")
            with refusals_about(name):
                lit[name], event = structure.strength.ignited(name, self.ongoing, play.rules)
            play.tell(event)
        for name in rooms:
            if (zone := play.scene.zones[name]).burning or zone.kind == "solid":
                raise Refused(f"{name} is {'on fire already' if zone.burning else 'solid rock'}.")
        steps = [*change_structures(play, lit), SetOff(charges)]
        resolve(play, *steps, *(SetRoomAlight(name, "ignite") for name in rooms))


class Extinguish(Action, frozen=True):
    """Put fires out. Putting out a room puts out everything in it and on its border.

    Putting out the last thing that burns in a room puts out the room.

    Example: stable
    """

    arguments = ("structures",)
    structures: Burnables

    def run(self, play: Play) -> None:
        scene = play.scene
        structures, rooms = _burnables(scene, self.structures)
        around = {
            room: [n for n in play.relations.border(room) if scene.structures[n].burning]
            for room in rooms
        }
        for name in (*structures, *rooms):
            if not (around.get(name) or (scene.structures.get(name) or scene.zones[name]).burning):
                raise Refused(f"{name} is not burning.")
        out = dict.fromkeys([*structures, *chain(*around.values())])
        for name in out:
            _apply(play, name, scene.structures[name].strength.extinguished(name))
        beside = (room for name in out for room in scene.structures[name].zones)
        for name in dict.fromkeys([*rooms, *beside]):
            fuel = (play.scene.structures[each].burning for each in play.relations.border(name))
            if scene.zones[name].burning and not any(fuel):
                play.change("zones", name, burning=False, burns_out=None)
                play.tell(RoomFireChanged(name, "extinguish", scene.round))


class Repair(Action, frozen=True):
    """Mend structures, or restore the rating of creatures' armor.

    To take collapse points off a zone, use shore.

    Example: curtain-wall --amount 2
    """

    arguments = ("names",)
    names: Annotated[Several, about("Structures or creatures", names="target")]
    amount: Annotated[Positive | None, about("Ruin, rating or hit points; by default all")] = None

    def run(self, play: Play) -> None:
        for word in self.names:
            for kind, name in play.scene.find(word, "structure", "creature", "zone"):
                if kind == "zone":
                    raise Refused(f"{name} is a zone, which takes labor. Use ", Use("shore"), ".")
                (self._repair_structure if kind == "structure" else self._repair_armor)(play, name)
        if not play.events:
            raise Refused("there is nothing to repair there.")

    def _repair_structure(self, play: Play, name: str) -> None:
        if repaired := play.scene.structures[name].strength.repaired(name, self.amount):
            _apply(play, name, repaired)

    def _repair_armor(self, play: Play, name: str) -> None:
        worn = play.scene.creatures[name].armor
        armor = tuple(resistance.repair(layer, self.amount) for layer in worn)
        play.change("creatures", name, armor=armor)
        for before, after in zip(worn, armor, strict=True):
            if before != after:
                play.tell(LayerRepaired(name, before, after, armor=True))


def _apply(play: Play, name: str, changed: tuple[Strength, Event]) -> None:
    play.change("structures", name, strength=changed[0])
    play.tell(changed[1])


def _burnables(scene: Scene, words: Iterable[str]) -> tuple[list[str], list[str]]:
    """Return the structures and the zones that some words name."""
    found = dict.fromkeys(each for word in words for each in scene.find(word, "structure", "zone"))
    structures = [name for kind, name in found if kind == "structure"]
    return structures, [name for kind, name in found if kind == "zone"]
