"""The map that a scene may lie on."""

from typing import Annotated

from msgspec import Meta, Struct

Length = Annotated[float, Meta(ge=0.1, le=1_000_000)]


class Map(Struct, frozen=True):
    width: Length
    height: Length
    grid: Length = 5.0
