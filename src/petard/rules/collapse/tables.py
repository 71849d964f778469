"""Collapse's settings and tables. The game's own three tables are lost, so most are stand-ins."""

from typing import Annotated, Literal

from msgspec import Meta, Struct, field

from petard.dice import Notation
from petard.parsing.refusals import Refused
from petard.parsing.values import Amount, Name, Positive
from petard.rules.common import DamageType, setting

InSix = Annotated[int, Meta(ge=0, le=6)]
Share = Annotated[float, Meta(ge=0, le=100)]
ArmorRange = tuple[Amount, Amount]
DegreeNumber = Literal["1", "2", "3", "4", "5"]
Member = Literal["door", "wall", "support"]
"""The kinds of structure that give collapse points. Windows and objects hold nothing up."""
Technique = Literal["precise", "efficient"]
Distance = Literal["lessened", "waived"]


class Degree(Struct, frozen=True):
    """The timing of one degree: chances in 6 of a strike, and dice for numbers of rounds."""

    name: Name
    first_strike: InSix
    every: Notation
    strike: InSix
    fails_after: Notation | None


class Weight(Struct, frozen=True):
    debris: Notation
    burial: Notation
    escape: Notation | None
    labor: Positive
    air_hours: Notation | None


class Supports(Struct, frozen=True):
    armor_range: ArmorRange
    critical: Positive
    takes: dict[DamageType, Share] = {}


class Blast(Struct, frozen=True):
    """Points for an area attack, by the share of the supports' critical damage that it deals."""

    quarter: Notation = "d4"
    half: Notation = "d6"
    each_whole: Notation = "3d6"
    most_wholes: Annotated[int, Meta(ge=1, le=50)] = 5


class Bearing(Struct, frozen=True):
    """How the dice for giving way are weighted in a room on a map."""

    pillar_feet: Annotated[int, Meta(ge=1, le=1000)] = 20
    """A pillar bears as much as this length of wall."""
    one_in: Annotated[int, Meta(ge=1, le=1000)] = 8
    """A structure that bears at least 1 / `one_in` of the load counts its dice in full."""
    most_times: Annotated[int, Meta(ge=1, le=50)] = 2
    """However much gives way at once, the dice count at most this many times."""


DEGREES: dict[DegreeNumber, Degree] = {
    "1": Degree("unstable", 2, "12", 1, None),
    "2": Degree("gradual", 3, "d6+2", 2, "6d12"),
    "3": Degree("rapid", 4, "d4", 3, "3d6+2"),
    "4": Degree("catastrophic", 6, "1", 4, "d4+1"),
    "5": Degree("total", 6, "1", 6, "1"),
}
WEIGHTS = {
    "light": Weight("2d8", "4d10", "d12", 20, None),
    "medium": Weight("3d8", "6d10", "d20", 50, "2d12"),
    "heavy": Weight("4d10", "8d12", "2d12", 100, "2d8"),
    "massive": Weight("5d12", "12d12", None, 200, "3d6"),
}
_TAKES = (
    dict.fromkeys(("piercing", "fragment"), 0.25)
    | dict.fromkeys(("slashing", "chopping", "fire", "cold", "lightning", "energy"), 0.5)
    | dict.fromkeys(("psychic", "poison"), 0.0)
)
SUPPORTS = {
    "wood": Supports((15, 22), 40, _TAKES | {"fire": 1.0}),
    "stone": Supports((30, 45), 80, _TAKES),
    "steel": Supports((45, 67), 120, _TAKES),
}
INJURIES = {"superficial": 5, "mobility": 9, "core": 13, "hand or arm": 16, "perception": 20}
ARMORS = {"gambeson": (10, 28), "chainmail": (16, 28), "full plate": (24, 40)}


class Rules(Struct, frozen=True):
    enabled: Annotated[bool, setting("ours", "Whether indoor zones can collapse at all")] = True
    round_seconds: Annotated[
        Annotated[int, Meta(ge=1, le=60)], setting("game", "The length of a round, in seconds")
    ] = 5
    scores: Annotated[
        Literal["collapse", "d20"],
        setting("ours", "The scale of DEX and STR; d20 reads a score as half of it plus 2"),
    ] = "collapse"
    degrees: Annotated[
        dict[DegreeNumber, Degree],
        setting("ours", "Strike chances in 6, and rounds between checks and until failure"),
    ] = field(default_factory=DEGREES.copy)
    quiet_after: Annotated[
        Annotated[int, Meta(ge=1, le=10_000)],
        setting("ours", "Rounds without new points until degree 1 goes quiet"),
    ] = 120
    weights: Annotated[
        dict[Name, Weight], setting("ours", "Damage, escape roll, labor goal and air")
    ] = field(default_factory=WEIGHTS.copy)
    giving_way: Annotated[
        dict[Member, Notation], setting("ours", "Points when a structure gives way")
    ] = field(default_factory=lambda: {"door": "d4", "wall": "2d8", "support": "3d10"})
    bearing: Annotated[
        Bearing, setting("ours", "How a structure's share of the load weights its points")
    ] = Bearing()
    blast: Annotated[
        Blast, setting("ours", "Points for an area, by its share of critical damage")
    ] = Blast()
    supports: Annotated[
        dict[Name, Supports], setting("ours", "Armor range, critical damage, share of each type")
    ] = field(default_factory=SUPPORTS.copy)
    factors: Annotated[
        dict[Literal[Technique, Distance], Share],
        setting("ours", "Multipliers for an attack's points"),
    ] = field(
        default_factory=lambda: {"precise": 0.25, "efficient": 2.0, "lessened": 0.5, "waived": 0.0}
    )
    labor_per_point: Annotated[
        Positive, setting("ours", "Labor that takes one collapse point off")
    ] = 10
    injuries: Annotated[
        dict[Name, Annotated[int, Meta(ge=0, le=20)]],
        setting("ours", "The highest face of the d20 for each type of injury"),
    ] = field(default_factory=INJURIES.copy)

    def __post_init__(self) -> None:
        if 60 % self.round_seconds:
            raise Refused("round_seconds must divide a minute evenly, as 5, 6 and 10 do.")

    @property
    def minute(self) -> int:
        """The rounds in a minute."""
        return 60 // self.round_seconds

    @property
    def hour(self) -> int:
        return 60 * self.minute


RULES = Rules()
