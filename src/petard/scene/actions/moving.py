"""Moving creatures."""

from typing import Annotated

from petard.errors import Refused
from petard.reading import Name, about
from petard.scene.actions.base import Action, OneCreature
from petard.scene.events import Moved
from petard.scene.play import Play
from petard.words import match

OUT = "out"


class Move(Action, frozen=True):
    """Move a creature or a group to a zone, "out" of all zones, or behind a structure.

    They leave whatever they were behind.

    Example: ilse gatehouse
    """

    arguments = ("creature", "to")
    creature: OneCreature
    to: Annotated[Name | None, about('A zone, or "out"', names="zone")] = None
    behind: Annotated[Name | None, about("A structure to shelter behind", names="structure")] = None

    def run(self, play: Play) -> None:
        scene = play.scene
        if not (self.to or self.behind):
            raise Refused('say where: a zone, "out", or --behind a structure.')
        behind = scene.name(self.behind, "structure") if self.behind else None
        leaving = self.to and match(self.to, [OUT]) and not match(self.to, scene.zones)
        to = scene.name(self.to, "zone") if self.to and not leaving else None
        for name in scene.names([self.creature], "creature"):
            creature = scene.creatures[name]
            if creature.plight.buried or creature.plight.pinned:
                held = "buried" if creature.plight.buried else "pinned"
                raise Refused(f"{name} is {held}. Free them, or overrule with: set {held}=false")
            zone = to if self.to else creature.zone
            play.change("creatures", name, zone=zone, behind=behind)
            play.tell(Moved(name, zone, behind, None))
            if zone and creature.hero and not creature.hidden:
                play.change("zones", zone, revealed=True)
