"""Moving creatures."""

import re
from typing import Annotated

from petard.geometry.area import Point
from petard.parsing.messages import Key
from petard.parsing.refusals import Refused
from petard.parsing.values import Name, about, read
from petard.parsing.words import match
from petard.scene.actions.base import Action, OneCreature
from petard.scene.events import Moved
from petard.scene.mapping import placing
from petard.scene.play import Play
from petard.scene.things import Position

OUT = "out"
_POSITION = re.compile(r"\[?[-−\d.]+[, ]+[-−\d.]+\]?")


class Move(Action, frozen=True):
    """Move a creature or a group to a zone, to X,Y on the map, "out", or behind a structure.

    They leave whatever they were behind. A room that one of the party enters is revealed.

    Example: ilse gatehouse
    """

    arguments = ("creature", "to")
    creature: OneCreature
    to: Annotated[Name | None, about('A zone, X,Y in feet, or "out"', names="zone")] = None
    behind: Annotated[Name | None, about("A structure to shelter behind", names="structure")] = None

    def run(self, play: Play) -> None:
        scene = play.scene
        if not (self.to or self.behind):
            raise Refused('say where: a zone, X,Y, "out", or ', Key("behind"), " a structure.")
        behind = scene.name(self.behind, "structure") if self.behind else None
        names = scene.names([self.creature], "creature")
        for name in names:
            plight = scene.creatures[name].plight
            if plight.buried or plight.pinned:
                held = "buried" if plight.buried else "pinned"
                raise Refused(f"{name} is {held}. Free them, or overrule with: set {held}=false")
        if self.to:
            _go(play, names, self.to)
        for name in names:
            play.change("creatures", name, behind=behind)
            creature = play.scene.creatures[name]
            play.tell(Moved(name, creature.zone, behind, creature.at))
            placing.light(play, name)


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
