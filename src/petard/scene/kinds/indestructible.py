"""A structure that nothing harms or passes."""

from typing import Annotated, ClassVar, Self, final

from msgspec import Struct

from petard.parsing.refusals import Refused
from petard.parsing.values import about
from petard.parsing.words import match
from petard.rules import ruin
from petard.scene.attacks import Attack
from petard.scene.events import Event, Immunity
from petard.scene.kinds.base import Entry, Force, Impact, Strength
from petard.scene.kinds.sheet import Sheet
from petard.scene.rules import Rules

BEDROCK = "bedrock", "indestructible"


@final
class Indestructible(Struct, Strength, frozen=True, tag="indestructible"):
    indestructible: Annotated[bool, about("Bedrock: nothing harms it or passes it")] = True

    label: ClassVar[str] = "Indestructible"
    chosen_by: ClassVar[tuple[str, ...]] = ("indestructible",)
    example: ClassVar[Entry] = {"indestructible": True}

    def __post_init__(self) -> None:
        if not self.indestructible:
            raise Refused("give it a material, a durability or a resistance instead.")

    @classmethod
    def from_material(cls, word: str, was: Self | None, rules: Rules) -> Self | None:
        return cls() if match(word, BEDROCK) else None

    @property
    def times_given_way(self) -> int:
        return 0

    @property
    def stage(self) -> ruin.Stage:
        return "undamaged"

    def immunity(self, attack: Attack) -> Immunity | None:
        return "indestructible"

    def why_unharmed(self, attack: Attack, most: Force, rules: Rules) -> str:
        return "cannot be harmed until it is given another material."

    def hit(self, impact: Impact) -> None:
        return None

    def let_through(self, impact: Impact, hit: Event | None) -> Force:
        return impact.force.stopped_by(impact.name)

    def repaired(self, name: str, amount: int | None) -> None:
        return None

    def sheet(self, rules: Rules) -> Sheet:
        return Sheet("indestructible")
