"""Moving creatures."""

import re
from typing import Annotated

from petard.geometry.area import Point
from petard.parsing.messages import Key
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
from petard.scene.things import Position

OUT = "out"
_POSITION = re.compile(r"\[?[-−\d.]+[, ]+[-−\d.]+\]?")


class Move(Action, frozen=True):
    """Move a creature, a group or an object to a zone, to X,Y on the map, or "out".

    They leave whatever they were behind or aboard, and a vehicle takes its riders along. A room
    that one of the party enters is revealed.

    Example: ilse gatehouse
    """

    arguments = ("creature", "to")
    creature: Annotated[Name, about("A creature, a group or an object", names="vehicle")]
    to: Annotated[Name | None, about('A zone, X,Y in feet, or "out"', names="zone")] = None
    behind: Annotated[Name | None, about("A structure to shelter behind", names="structure")] = None
    aboard: Annotated[Name | None, about("A vehicle or object to get into", names="vehicle")] = None

    def run(self, play: Play) -> None:
        scene = play.scene
        if not (self.to or self.behind or self.aboard):
            raise Refused('say where: a zone, X,Y, "out", or ', Key("behind"), " a structure.")
        if self.aboard and (self.to or self.behind):
            raise Refused("riders go where their vehicle is. Give only ", Key("aboard"), ".")
        found = scene.find(self.creature, "creature", "structure")
        if found[0][0] == "structure":
            self._move_object(play, found[0][1])
            return
        behind = scene.name(self.behind, "structure") if self.behind else None
        aboard = vehicle_named(scene, self.aboard) if self.aboard else None
        names = [name for _, name in found]
        for name in names:
            plight = scene.creatures[name].plight
            if plight.buried or plight.pinned:
                held = "buried" if plight.buried else "pinned"
                raise Refused(f"{name} is {held}. Free them, or overrule with: set {held}=false")
        left = {name: scene.creatures[name].zone for name in names}
        for name in names:
            play.change("creatures", name, behind=behind, aboard=aboard)
        if self.to:
            _go(play, names, self.to)
        carry(play)
        for name in names:
            creature = play.scene.creatures[name]
            play.tell(Moved(name, creature.zone, behind, creature.at, aboard))
            if rubble := rubble_between(play.scene, left[name], creature.zone):
                play.tell(RubbleOverruled(name, rubble))
        for name, creature in play.scene.creatures.items():
            if name in left or (
                creature.aboard and creature.zone != play.before.creatures[name].zone
            ):
                placing.light(play, name)

    def _move_object(self, play: Play, name: str) -> None:
        scene = play.scene
        if scene.structures[name].kind != "object":
            raise Refused(f"{name} is a {scene.structures[name].kind}, and only objects move.")
        if not self.to or self.behind:
            raise Refused("say where to move it: a zone, or X,Y.")
        if _POSITION.fullmatch(self.to) and not match(self.to, scene.zones):
            overrule(play, "structure", name, {"at": self.to})
        elif match(self.to, [OUT]) and not match(self.to, scene.zones):
            overrule(play, "structure", name, {"at": "none", "zones": []})
        elif (zone := scene.name(self.to, "zone")) in scene.outlines:
            from petard.geometry.outlines import heart

            overrule(play, "structure", name, {"at": heart(scene.outlines[zone])})
        else:
            overrule(play, "structure", name, {"zones": [zone]})


def _go(play: Play, names: list[str], to: str) -> None:
    scene = play.scene
    if match(to, scene.zones) or not (match(to, [OUT]) or _POSITION.fullmatch(to)):
        placing.enter(play, names, scene.name(to, "zone"))
    elif match(to, [OUT]):
        placing.enter(play, names, None)
    else:
        point: Point = read(Position, to)
        if scene.map:
            scene.map.check_holds(point)
        if len(names) == 1:
            placing.put(play, names[0], point)
        else:
            placing.spread(play, names, point)
