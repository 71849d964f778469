"""Ruin's settings and tables."""

from typing import Annotated, Literal

from msgspec import Meta, Struct, field

from petard.parsing.values import Bonus, Name
from petard.rules.common import DamageType, setting

Durability = Annotated[int, Meta(ge=0, le=1000)]
Flammable = Annotated[int, Meta(ge=0, le=7)]


class Material(Struct, frozen=True, omit_defaults=True):
    durability: Durability
    vulnerable: tuple[DamageType, ...] = ()
    resists: tuple[DamageType, ...] = ()
    immune: tuple[DamageType, ...] = ()
    flammable: Flammable = 0


class Hazard(Struct, frozen=True):
    """The game's own rolls for a structure that falls on someone, for Durability `up_to`."""

    up_to: Durability
    attack: Bonus
    injury_check: Bonus
    burial_save: Name = "unknown"
    on_a_miss: Name = "unknown"
    digging_out: Name = "unknown"


MATERIALS = {
    "cloth": Material(5, flammable=5),
    "glass": Material(10, vulnerable=("sonic",)),
    "soft wood": Material(20, flammable=2),
    "soft metal": Material(23),
    "ice": Material(25, vulnerable=("fire",), immune=("cold",)),
    "bone": Material(25),
    "brick": Material(30, resists=("cold",)),
    "soft stone": Material(30, resists=("cold",)),
    "hard wood": Material(35, flammable=1),
    "iron-banded wood": Material(40, flammable=1),
    "hard stone": Material(45, resists=("cold",)),
    "crystal": Material(50, vulnerable=("sonic",)),
    "hard metal": Material(55),
    "enchanted metal": Material(70),
}
EXAMPLES = {
    "canvas": "cloth",
    "pine": "soft wood",
    "gold": "soft metal",
    "sandstone": "soft stone",
    "oak": "hard wood",
    "granite": "hard stone",
    "marble": "hard stone",
    "quartz": "crystal",
    "iron": "hard metal",
    "steel": "hard metal",
    "mithral": "enchanted metal",
}
HAZARDS = (
    Hazard(20, 5, 10, "not buried", "nothing", "1d6 rounds"),
    Hazard(30, 10, 0, "3d10", "nothing", "1d6 minutes"),
    Hazard(40, 15, -10, "4d10", "nothing", "2d6 minutes"),
    Hazard(50, 20, -20, "5d10", "Injury check", "1d6 phases"),
    Hazard(1000, 25, -20),
)

Construction = Literal["shoddy", "average", "expert"]
Reinforcement = Literal["light", "heavy"]


class Rules(Struct, frozen=True):
    d20: Annotated[
        Literal["per attack", "per section"], setting("ours", "How many d20s an area rolls")
    ] = "per attack"
    phase_minutes: Annotated[
        Annotated[int, Meta(ge=1, le=10_000)], setting("game", "The length of a phase")
    ] = 12
    materials: Annotated[
        dict[Name, Material],
        setting("game", "Materials (that sonic is a weakness of glass and crystal is ours)"),
    ] = field(default_factory=MATERIALS.copy)
    construction: Annotated[
        dict[Construction, Bonus], setting("game", "Durability for workmanship")
    ] = field(default_factory=lambda: {"shoddy": -5, "average": 0, "expert": 5})
    reinforcement: Annotated[
        dict[Reinforcement, Bonus], setting("game", "Durability for reinforcement")
    ] = field(default_factory=lambda: {"light": 5, "heavy": 10})
    hazards: Annotated[
        tuple[Hazard, ...], setting("game", "A falling structure, by Durability")
    ] = HAZARDS


RULES = Rules()
