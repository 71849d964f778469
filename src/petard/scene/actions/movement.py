"""The action that moves creatures and objects."""

import re
from typing import Annotated

from petard.geometry.area import Point
from petard.parsing.messages import Key, Use
from petard.parsing.refusals import Refused
from petard.parsing.values import Name, about, read
from petard.parsing.words import match
from petard.scene.actions.base import Action
from petard.scene.actions.editing import overrule
from petard.scene.events import Moved, RubbleOverruled
from petard.scene.mapping import placing
from petard.scene.play import Play
from petard.scene.resolution.vehicles import carry, vehicle_named
from petard.scene.resolution.ways_out import rubble_between
from petard.scene.scene import Scene
from petard.scene.storeys import check_storey
from petard.scene.things import Position, Storey

OUT = "out"
_POSITION = re.compile(r"\[?[-−\d.]+[, ]+[-−\d.]+\]?")


class Move(Action, frozen=True):
    """Move a creature, a group, the "party" or an object to a zone, to X,Y on the map, or "out".

    They leave whatever they were behind or aboard, and a vehicle takes its riders along. A rider
    who moves "out" stands beside the vehicle. A room that one of the party enters is revealed.

    Example: ilse gatehouse
    """

    arguments = ("creature", "to")
    creature: Annotated[Name, about("A creature, a group or an object", names="vehicle")]
    to: Annotated[Name | None, about('A zone, X,Y in feet, or "out"', names="zone")] = None
    behind: Annotated[Name | None, about("A structure to shelter behind", names="structure")] = None
    aboard: Annotated[Name | None, about("A vehicle or object to get into", names="vehicle")] = None
    storey: Annotated[
        Storey | None, about("The storey of X,Y; given alone, they go straight up or down")
    ] = None
    unplaced: Annotated[bool, about("Only those who are not on the map yet")] = False

    def run(self, play: Play) -> None:
        scene = play.scene
        if not (self.to or self.behind or self.aboard or self.storey is not None):
            raise Refused('say where: a zone, X,Y, "out", or ', Key("behind"), " a structure.")
        if self.aboard and (self.to or self.behind or self.storey is not None):
            raise Refused("riders go where their vehicle is. Give only ", Key("aboard"), ".")
        self._check_storey(scene)
        found = scene.find(self.creature, "creature", "structure")
        if found[0][0] == "structure":
            self._move_object(play, found[0][1])
            return
        behind = scene.name(self.behind, "structure") if self.behind else None
        aboard = vehicle_named(scene, self.aboard) if self.aboard else None
        names = self._movers(scene, [name for _, name in found], aboard)
        for name in names:
            plight = scene.creatures[name].plight
            if plight.buried or plight.pinned:
                held = "buried" if plight.buried else "pinned"
                overruled = Use("set", Key(f"values.{held}", False))
                raise Refused(f"{name} is {held}. Free them, or use ", overruled, ".")
        old_zones = {name: scene.creatures[name].zone for name in names}
        for name in names:
            play.change("creatures", name, behind=behind, aboard=aboard)
        vehicles = {name: scene.creatures[name].aboard for name in names}
        if self.to and _is_out(scene, self.to):
            _go_out(play, vehicles)
        elif self.to:
            _move_to(play, names, self.to, self.storey)
        elif self.storey is not None:
            _change_storey(play, names, self.storey)
        carry(play)
        for name in names:
            creature = play.scene.creatures[name]
            out_of = vehicles[name] if vehicles[name] != creature.aboard else None
            play.tell(Moved(name, creature.zone, behind, creature.at, creature.aboard, out_of))
            if rubble := rubble_between(play.scene, old_zones[name], creature.zone):
                play.tell(RubbleOverruled(name, rubble))
        for name, creature in play.scene.creatures.items():
            if name in old_zones or (
                creature.aboard and creature.zone != play.before.creatures[name].zone
            ):
                placing.reveal_hero_zone(play, name)

    def _movers(self, scene: Scene, names: list[str], aboard: str | None) -> list[str]:
        """Return the creatures to move. A rider whose vehicle also moves stays aboard it."""
        if len(names) > 1:
            moving = set(names) - {aboard}
            names = [n for n in names if n in moving and scene.creatures[n].aboard not in moving]
        names = [name for name in names if not (self.unplaced and scene.creatures[name].at)]
        if not names:
            raise Refused("they are all on the map already. Leave out ", Key("unplaced"), ".")
        return names

    def _check_storey(self, scene: Scene) -> None:
        if self.storey is None:
            return
        check_storey(scene, self.storey)
        if self.to and not _is_point(scene, self.to) and not match(self.to, [OUT]):
            zone = scene.name(self.to, "zone")
            if (own := scene.zones[zone].storey) != self.storey:
                raise Refused(f"{zone} is on storey {own}. Leave out ", Key("storey"), ".")

    def _move_object(self, play: Play, name: str) -> None:
        scene = play.scene
        if scene.structures[name].kind != "object":
            raise Refused(f"{name} is a {scene.structures[name].kind}, and only objects move.")
        storey = {} if self.storey is None else {"storey": self.storey}
        if not (self.to or storey) or self.behind:
            raise Refused("say where to move it: a zone, or X,Y.")
        if not self.to or _is_point(scene, self.to):
            overrule(play, "structure", name, storey | ({"at": self.to} if self.to else {}))
        elif _is_out(scene, self.to):
            overrule(play, "structure", name, {"at": "none", "zones": []})
        elif (zone := scene.name(self.to, "zone")) in scene.outlines:
            from petard.geometry.outlines import label_point

            place = {"at": label_point(scene.outlines[zone]), "storey": scene.zones[zone].storey}
            overrule(play, "structure", name, place)
        else:
            overrule(play, "structure", name, {"zones": [zone]})


def _is_point(scene: Scene, to: str) -> bool:
    return bool(_POSITION.fullmatch(to)) and not match(to, scene.zones)


def _is_out(scene: Scene, to: str) -> bool:
    return bool(match(to, [OUT])) and not match(to, scene.zones)


def _go_out(play: Play, vehicles: dict[str, str | None]) -> None:
    """Stand each rider beside their vehicle, and take anyone else out of every zone."""
    for vehicle in dict.fromkeys(vehicles.values()):
        names = [name for name in vehicles if vehicles[name] == vehicle]
        if vehicle is None:
            placing.enter(play, names, None)
            continue
        thing = play.scene.creatures.get(vehicle) or play.scene.structures[vehicle]
        # If the vehicle is itself being carried, they step out into its carrier.
        if carrier := getattr(thing, "aboard", None):
            for name in names:
                play.change("creatures", name, aboard=carrier)
        elif thing.at:
            placing.spread(play, names, thing.at, clearance=(thing.size or 0) / 2)


def _change_storey(play: Play, names: list[str], storey: int) -> None:
    for name in names:
        if not (at := play.scene.creatures[name].at):
            raise Refused(f"{name} is not on the map. Say where on that storey: a zone, or X,Y.")
        _move_to(play, [name], "{},{}".format(*at), storey)


def _move_to(play: Play, names: list[str], to: str, storey: int | None) -> None:
    scene = play.scene
    if not _is_point(scene, to):
        placing.enter(play, names, scene.name(to, "zone"))
    else:
        point: Point = read(Position, to)
        storey = scene.creatures[names[0]].storey if storey is None else storey
        placing.check_place(scene, point, storey)
        for name in names:
            play.change("creatures", name, storey=storey)
        if len(names) == 1:
            placing.put(play, names[0], point)
        else:
            placing.spread(play, names, point)
