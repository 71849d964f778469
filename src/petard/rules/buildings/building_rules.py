"""The settings and tables for buildings. None of the games gives these numbers."""

from typing import Annotated

from msgspec import Meta, Struct, field

from petard.dice import Notation
from petard.parsing.values import Amount, Name
from petard.rules.common import setting

Factor = Annotated[float, Meta(ge=0, le=100)]


class Rules(Struct, frozen=True):
    fall_die: Annotated[
        Annotated[int, Meta(ge=1, le=100)],
        setting("ours", "The die of damage for each 10 ft of a fall"),
    ] = 6
    most_fall_dice: Annotated[
        Annotated[int, Meta(ge=0, le=1000)], setting("ours", "The most dice that a fall deals")
    ] = 20
    rubble: Annotated[
        dict[Name, Notation],
        setting("ours", "Points for the room below one that fails, by its weight"),
    ] = field(
        default_factory=lambda: {
            "light": "2d6",
            "medium": "3d8+1",
            "heavy": "6d6",
            "massive": "10d6",
        }
    )
    rubble_on: Annotated[
        dict[Name, Factor],
        setting("ours", "The multiplier for rubble points, by the lower room's supports"),
    ] = field(default_factory=lambda: {"wood": 1.5, "stone": 1.0, "steel": 0.5})
    roofs: Annotated[
        dict[Name, Name], setting("ours", "The material of a roof, by its room's supports")
    ] = field(
        default_factory=lambda: {"wood": "soft wood", "stone": "soft stone", "steel": "hard metal"}
    )
    fire_spreads: Annotated[
        bool, setting("ours", "Whether fire goes from one thing to another")
    ] = True
    room_fire: Annotated[Notation, setting("ours", "Fire damage each round in a room on fire")] = (
        "1d6"
    )
    burning_supports: Annotated[
        Notation, setting("ours", "Points each minute for a room on fire with wooden supports")
    ] = "1d6"
    fire_above: Annotated[
        Annotated[int, Meta(ge=0, le=6)],
        setting("ours", "The chance in 6 each minute that a fire lights a wooden room above"),
    ] = 2
    burns_on: Annotated[
        Annotated[int, Meta(ge=0, le=10_000)],
        setting("ours", "Minutes that a room burns after its fuel is gone"),
    ] = 10
    sight: Annotated[
        Amount,
        setting("ours", "How many feet away the party can see through a hole or an open door"),
    ] = 30


RULES = Rules()
