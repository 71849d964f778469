"""What the GM can say when a map is brought in. Commands and forms are made from this."""

from typing import Annotated

from msgspec import Meta, Struct

from petard.reading import Name, about
from petard.rules.resistance import Layer
from petard.scene.map import Square
from petard.scene.things import Feet

Pixels = Annotated[float, Meta(ge=1, le=20_000)]


class MapOptions(Struct, frozen=True, omit_defaults=True):
    material: Annotated[
        Name | None, about("Of walls and supports, else brick", names="material")
    ] = None
    resistance: Annotated[Layer | None, about('A rating for every structure, such as "10 MSR"')] = (
        None
    )
    weight: Annotated[
        Name, about("Of the rooms: light, medium, heavy or massive", names="weight")
    ] = "medium"
    supports: Annotated[Name, about("Of the rooms: wood, stone or steel", names="supports")] = (
        "stone"
    )
    collapse: Annotated[bool, about("Whether rooms can collapse")] = True
    scale: Annotated[Square | None, about("Feet to a square, else the file's, or 5")] = None
    grid: Annotated[Pixels | None, about("Pixels to a square, for a plain picture")] = None
    height: Annotated[Feet | None, about("Which storey of a Foundry scene")] = None
    tokens: Annotated[bool, about("Bring in Foundry's tokens as creatures")] = False
