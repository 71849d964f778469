"""What can be on the table. A field here is a key of the scene file."""

from typing import Annotated, Any, Literal

from msgspec import Meta, Struct, field

from petard.geometry.area import Area
from petard.parsing.refusals import Refused
from petard.parsing.values import Amount, Bonus, Name, Text, about, checked
from petard.parsing.words import fold, nearest, quoted
from petard.rules import collapse, ruin, stress
from petard.rules.collapse import Zone as Collapse
from petard.rules.common import DamageType, State
from petard.rules.phrases import DamageText
from petard.rules.resistance import DamageDice, Layer

PARTY = "party"

Feet = Annotated[float, Meta(ge=-1_000_000, le=1_000_000)]
Position = tuple[Feet, Feet]
Stat = Annotated[int, Meta(ge=0, le=100)]
Notes = Annotated[Text, about("Your own notes; players never see them")]


def _side(word: str) -> str:
    if fold(word) in (PARTY, "player", "players", "pc", "pcs", "hero", "heroes"):
        return PARTY
    if nearest(word, [PARTY], cutoff=0.8):
        raise Refused(f'unknown side {quoted(word)}. Did you mean "{PARTY}"?')
    return word


class Attack(Struct, frozen=True, omit_defaults=True, kw_only=True):
    demolition: Annotated[Bonus | None, about("Demolition bonus", alias="bonus")] = None
    damage: Annotated[DamageDice | None, about('Such as "3d10" or "2d8 LSD"; the base dice')] = None
    extra: Annotated[DamageText | None, about("Added damage, which never explodes")] = None
    type: Annotated[DamageType | None, about("Such as fire", names="type")] = None
    area: Annotated[Area | None, about('Such as "20 ft radius" or "30 ft cone"')] = None
    potential: Annotated[stress.Potential | None, about("The track it aims at, else Nerve")] = None
    drive: Annotated[Amount | None, about("Penetration, else the damage in TSD")] = None
    spill: Annotated[bool | None, about("Left-over Ruin passes on (the default)")] = None
    ignore_cover: Annotated[bool | None, about("Nothing shields its targets")] = None
    technique: Annotated[collapse.Technique | None, about("Precise or Efficient Demolition")] = None


class Rated(Struct, frozen=True, tag="resistance"):
    resistance: Annotated[Layer, about('Such as "10 MSR", or "7/10 MSR" if worn')]


class Indestructible(Struct, frozen=True, tag="indestructible"):
    indestructible: Annotated[bool, about("Bedrock: nothing harms it or passes it")] = True

    def __post_init__(self) -> None:
        if not self.indestructible:
            raise Refused("give it a material, a durability or a resistance instead.")


StructureKind = Literal["wall", "door", "window", "support"]


class Structure(Struct, frozen=True, omit_defaults=True):
    strength: ruin.Section | Rated | Indestructible
    kind: Annotated[StructureKind, about("What it is")] = "wall"
    zones: Annotated[tuple[Name, ...], about("The zones it borders", names="zone")] = ()
    behind: Annotated[Name | None, about("What protects it", names="structure")] = None
    open: Annotated[bool, about("An open door or window shields nothing")] = False
    secret: Annotated[bool, about("Players see no door here")] = False
    notes: Notes = ""

    @property
    def times_given_way(self) -> int:
        """Once when it is breached or half its rating is gone, and again when it is gone."""
        match self.strength:
            case ruin.Section() as section:
                return (section.ruin >= ruin.BREACHED) + section.razed
            case Rated(layer):
                return (2 * layer.left <= layer.rating) + (layer.left == 0)
        return 0

    @property
    def standing(self) -> bool:
        return self.times_given_way < 2

    @property
    def stage(self) -> ruin.Stage:
        """How it looks, in Ruin's words whichever rules it follows."""
        match self.strength:
            case ruin.Section() as section:
                return section.stage
            case Rated(layer) if layer.left < layer.rating or not layer.left:
                stages: tuple[ruin.Stage, ...] = ("battered", "breached", "razed")
                return stages[self.times_given_way]
        return "undamaged"

    @property
    def burning(self) -> bool:
        return isinstance(self.strength, ruin.Section) and self.strength.burning > 0


ZoneKind = Literal["indoor", "outdoor", "solid"]


class Zone(Struct, frozen=True, omit_defaults=True):
    collapse: Collapse = field(default=Collapse(), name="fabric")
    kind: Annotated[ZoneKind, about("Only indoor zones collapse")] = "indoor"
    revealed: Annotated[bool, about("Players can see it")] = True
    notes: Notes = ""


class HitPoints(Struct, frozen=True, omit_defaults=True, tag="hp"):
    hp: Annotated[Amount, about("Hit points left")]
    max_hp: Annotated[Amount, about("Hit points when unhurt, else hp")] = 0
    resists: Annotated[tuple[DamageType, ...], about("Types that deal half")] = ()
    immune: Annotated[tuple[DamageType, ...], about("Types that deal none")] = ()
    vulnerable: Annotated[tuple[DamageType, ...], about("Types that deal double")] = ()
    state: Annotated[State, about("Death is your call")] = "standing"


Body = HitPoints | stress.Character | collapse.Character | collapse.Vehicle


class Creature(Struct, frozen=True, omit_defaults=True):
    body: Body
    plight: collapse.Plight = collapse.Plight()
    side: Annotated[Name, checked(_side), about('"party" for player characters')] = "other"
    zone: Annotated[Name | None, about("Where it is", names="zone")] = None
    behind: Annotated[Name | None, about("What protects it", names="structure")] = None
    at: Annotated[Position | None, about("Its center on the map, in feet")] = None
    size: Annotated[float, Meta(ge=0.5, le=1000), about("The width of its space in feet")] = 5.0
    hidden: Annotated[bool, about("Players know nothing of it")] = False
    armor: Annotated[
        tuple[Layer, ...], Meta(max_length=100), about('Such as "5 LSR", outermost first')
    ] = ()
    armor_range: Annotated[
        collapse.ArmorRange | None, about("Such as 16-28, or gambeson, chainmail or full plate")
    ] = None
    dex: Annotated[Stat | None, about("For dodging debris; 7 is ordinary")] = None
    str: Annotated[Stat | None, about("For shifting it; 6 is ordinary")] = None
    token: Annotated[Amount | None, about("Which token of the Foundry scene it is")] = None
    group: Annotated[Name | None, about("The name it shares with its like")] = None
    notes: Notes = ""

    @property
    def hero(self) -> bool:
        return self.side == PARTY

    @property
    def state(self) -> stress.State:
        out = isinstance(self.body, HitPoints) and not self.body.hp
        return "down" if out and self.body.state == "standing" else self.body.state

    @property
    def present(self) -> bool:
        return self.state != "away"

    @property
    def victim(self) -> collapse.Victim:
        if isinstance(self.body, collapse.Vehicle):
            return "vehicle"
        return "able" if self.state == "standing" else "helpless"

    @property
    def hindered(self) -> bool:
        """In no state to help anyone."""
        return self.victim != "able" or self.plight.pinned or self.plight.buried

    @property
    def conditions(self) -> list[Name]:
        held = {
            self.state: self.state != "standing",
            "knocked down": self.plight.knocked_down,
            "pinned": self.plight.pinned,
            "buried": self.plight.buried,
        }
        return [condition for condition, holds in held.items() if holds]

    def dex_score(self, rules: collapse.Rules) -> int:
        return self._score(self.dex, "finesse", collapse.ORDINARY_DEX, rules)

    def str_score(self, rules: collapse.Rules) -> int:
        return self._score(self.str, "might", collapse.ORDINARY_STR, rules)

    def _score(
        self, given: int | None, potential: stress.Potential, usual: int, rules: collapse.Rules
    ) -> int:
        if given is not None:
            return collapse.on_scale(given, rules)
        if isinstance(self.body, stress.Character):
            return self.body.track(potential).score + 3
        return usual


Thing = Attack | Structure | Zone | Creature
Entry = dict[str, Any]
"""A thing as the scene file writes it."""
