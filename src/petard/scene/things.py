"""What can be on the table. A field here is a key of the scene file."""

from typing import Annotated, Literal, TypeVar, get_args

from msgspec import Meta, Struct

from petard.geometry.area import Line
from petard.geometry.lines import Side, Stroke
from petard.parsing.messages import Key, Use
from petard.parsing.refusals import Refused
from petard.parsing.values import Amount, Name, Round, Text, about, checked
from petard.parsing.words import fold, match, nearest, quoted
from petard.rules import collapse, ruin, stress
from petard.rules.collapse import Zone as Collapse
from petard.rules.resistance import Layer
from petard.scene.attacks import Attack
from petard.scene.kinds import AnyBody, AnyStrength
from petard.scene.kinds.base import Body, Strength
from petard.scene.kinds.sheet import Health
from petard.scene.saves import Bonuses

PARTY = "party"

B = TypeVar("B", bound=Body)
S = TypeVar("S", bound=Strength)

Feet = Annotated[float, Meta(ge=-1_000_000, le=1_000_000)]
Position = tuple[Feet, Feet]
Width = Annotated[float, Meta(ge=0.01, le=1_000_000)]
Stat = Annotated[int, Meta(ge=0, le=100)]
Storey = Annotated[int, Meta(ge=-100, le=100)]
OnStorey = Annotated[Storey, about("On a map: 0 is the ground, and -1 a cellar")]
Notes = Annotated[Text, about("Your own notes; players never see them")]


def _side(word: str) -> str:
    if fold(word) in (PARTY, "player", "players", "pc", "pcs", "hero", "heroes"):
        return PARTY
    if nearest(word, [PARTY], cutoff=0.8):
        raise Refused(f'unknown side {quoted(word)}. Did you mean "{PARTY}"?')
    return word


StructureKind = Literal["wall", "door", "window", "support", "object"]


class Structure(Struct, frozen=True, omit_defaults=True, gc=False):
    strength: AnyStrength
    kind: Annotated[StructureKind, about("What it is")] = "wall"
    zones: Annotated[tuple[Name, ...], about("The zones it borders", names="zone")] = ()
    behind: Annotated[Name | None, about("What protects it", names="structure")] = None
    open: Annotated[bool, about("An open door or window shields nothing")] = False
    secret: Annotated[bool, about("Players see no door here")] = False
    notes: Notes = ""
    at: Annotated[Position | None, about("An object's center on the map, in feet")] = None
    size: Annotated[Width | None, about("An object's width in feet")] = None
    low: Annotated[bool, about("An object that can be seen over gives no Cover")] = False
    blocks_from: Annotated[Side | None, about("A one-way wall shields from this side")] = None
    explodes: Annotated[Name | None, about("The attack that goes off at it", names="attack")] = None
    roof: Annotated[bool, about("It is its zone's roof, and the floor of any above")] = False
    storey: OnStorey = 0

    def along(self, line: Line) -> Stroke:
        """Return its stroke along a line. A support whose line is not closed is a bearing wall."""
        kind = "wall" if self.kind == "support" and line[0] != line[-1] else self.kind
        return Stroke(line, kind, self.open, self.secret, False, self.low, self.blocks_from)

    def strength_as(self, kind: type[S]) -> S:
        """Return its strength, which must be of this kind, as in `strength_as(Section).ruin`."""
        if not isinstance(self.strength, kind):
            raise Refused(f"its strength is {type(self.strength).__name__}, not {kind.__name__}.")
        return self.strength

    @property
    def built_as(self) -> StructureKind:
        """The kind that decides its material. A secret door or window is built like a wall."""
        return "wall" if self.secret and self.kind in ("door", "window") else self.kind

    @property
    def standing(self) -> bool:
        """Whether any of it is left."""
        return self.strength.times_given_way < 2

    @property
    def stage(self) -> ruin.Stage:
        return self.strength.stage

    @property
    def burning(self) -> bool:
        return self.strength.alight


ZoneKind = Literal["indoor", "outdoor", "solid"]
Terrain = Literal["ground", "water", "chasm"]


class Zone(Struct, frozen=True, omit_defaults=True):
    collapse: Collapse = Collapse()
    kind: Annotated[ZoneKind, about("Outdoors collapses only if it is above something")] = "indoor"
    revealed: Annotated[bool, about("Players can see it")] = True
    notes: Notes = ""
    above: Annotated[tuple[Name, ...], about("The zones that it rests on", names="zone")] = ()
    height: Annotated[
        Annotated[float, Meta(ge=0, le=10_000)], about("Feet from their floor up to its own")
    ] = 10.0
    storey: OnStorey = 0
    burning: Annotated[bool, about("The whole room is on fire")] = False
    burns_out: Annotated[Round | None, about("The round its fire dies, once nothing feeds it")] = (
        None
    )
    cut_off: Annotated[
        tuple[Name, ...], about("The rubble that blocks its every way out", names="zone")
    ] = ()
    cut_off_secret: Annotated[bool, about("The players cannot tell that it is cut off")] = False
    doubt: Annotated[Text, about("Why its kind may be a wrong guess; setting kind clears this")] = (
        ""
    )
    terrain: Annotated[Terrain, about("Outdoors only. A chasm has no floor")] = "ground"
    keep_kind: Annotated[bool, about("You chose its kind, so it is not guessed again")] = False

    @property
    def deck(self) -> bool:
        """Whether it is a bridge, a balcony or a flat roof."""
        return self.kind == "outdoor" and bool(self.above)

    @property
    def floored(self) -> bool:
        """Whether it has a floor. Rock, a chasm and the air round an upper storey have none."""
        if self.kind == "outdoor" and not self.deck:
            return self.storey <= 0 and self.terrain != "chasm"
        return self.kind != "solid"

    @property
    def open_air(self) -> bool:
        """Whether it is a chasm or the air round an upper storey."""
        return self.kind == "outdoor" and not self.floored


def _condition(word: str) -> str:
    if state := match(word, (*get_args(stress.State), "knocked down", "pinned", "buried")):
        key = (
            Key("values.state", state)
            if state in get_args(stress.State)
            else Key(f"values.{state.replace(' ', '_')}", True)
        )
        raise Refused(f"the rules keep track of who is {state}. Use ", Use("set", key), ".")
    return word


ConditionName = Annotated[str, Meta(min_length=1, max_length=60), checked(_condition)]


class Status(Struct, frozen=True, omit_defaults=True):
    """The conditions that the GM has put on a creature, apart from those the rules track."""

    conditions: Annotated[
        tuple[ConditionName, ...],
        Meta(max_length=30),
        about("Such as frightened; players see them"),
    ] = ()


class Creature(Struct, frozen=True, omit_defaults=True):
    body: AnyBody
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
    alias: Annotated[Name | None, about("What players call it, else its name")] = None
    number: Annotated[Amount | None, about("Its number for players, given when first seen")] = None
    aboard: Annotated[
        Name | None, about("The vehicle or object that it rides in", names="vehicle")
    ] = None
    storey: OnStorey = 0
    saves: Annotated[Bonuses, about("Its bonuses to saves, such as dex=2; the rest are 0")] = {}
    status: Status = Status()
    like: Annotated[
        Name | None, about("The game's creature whose figures it takes", names="like")
    ] = None
    attacks: Annotated[
        Annotated[dict[Name, Attack], Meta(max_length=100)] | None,
        about("Its own attacks, as in bite.damage=1d6"),
    ] = None

    def body_as(self, kind: type[B]) -> B:
        """Return its body, which must be of this kind, as in `body_as(HitPoints).hp`."""
        if not isinstance(self.body, kind):
            raise Refused(f"its body is {type(self.body).__name__}, not {kind.__name__}.")
        return self.body

    @property
    def hero(self) -> bool:
        """Whether it is in the party."""
        return self.side == PARTY

    @property
    def state(self) -> stress.State:
        return self.body.condition

    @property
    def health(self) -> Health:
        return self.body.health if self.state == "standing" else "down"

    @property
    def present(self) -> bool:
        """Whether it is still in the scene, alive or dead."""
        return self.state != "away"

    @property
    def victim(self) -> collapse.Victim:
        """How the Collapse rules treat it."""
        if self.body.vehicle:
            return "vehicle"
        return "able" if self.state == "standing" else "helpless"

    @property
    def hindered(self) -> bool:
        """Whether it is unable to help anyone."""
        return self.victim != "able" or self.plight.pinned or self.plight.buried

    @property
    def kept_from_rest(self) -> Literal["dead", "dying", "buried", "pinned"] | None:
        """Why it cannot take a long rest, if it cannot. Rubble does not hold one who is away."""
        state = self.state
        if state == "dead" or state == "dying":
            return state
        if not self.present:
            return None
        return "buried" if self.plight.buried else "pinned" if self.plight.pinned else None

    @property
    def conditions(self) -> list[Name]:
        """The states that the rules track, followed by the GM's own conditions."""
        held = {
            self.state: self.state != "standing",
            "knocked down": self.plight.knocked_down,
            "pinned": self.plight.pinned,
            "buried": self.plight.buried,
        }
        return [*(each for each, holds in held.items() if holds), *self.status.conditions]

    def dex_score(self, rules: collapse.Rules) -> int:
        """Return its DEX on Collapse's scale."""
        if self.dex is not None:
            return collapse.to_collapse_scale(self.dex, rules)
        return self.body.collapse_score("dex") or collapse.ORDINARY_DEX

    def str_score(self, rules: collapse.Rules) -> int:
        """Return its STR on Collapse's scale."""
        if self.str is not None:
            return collapse.to_collapse_scale(self.str, rules)
        return self.body.collapse_score("str") or collapse.ORDINARY_STR
