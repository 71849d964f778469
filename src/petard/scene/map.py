"""The map that a scene may lie on."""

from typing import Annotated

from msgspec import Meta, Struct

from petard.geometry.area import Point
from petard.geometry.lines import LARGEST_SQUARE, LONGEST_SIDE, SMALLEST_SQUARE, SQUARE
from petard.parsing.refusals import Refused
from petard.parsing.values import Name, about
from petard.rules.resistance import Layer
from petard.scene.things import Feet, Position, StructureKind

Side = Annotated[float, Meta(ge=SMALLEST_SQUARE, le=LONGEST_SIDE)]
Square = Annotated[float, Meta(ge=SMALLEST_SQUARE, le=LARGEST_SQUARE)]
Points = Annotated[tuple[Position, ...], Meta(min_length=2)]


class Map(Struct, frozen=True, omit_defaults=True):
    width: Annotated[Side, about("In feet")]
    height: Annotated[Side, about("In feet")]
    grid: Annotated[Square, about("Feet to a square")] = SQUARE
    dividers: Annotated[tuple[Points, ...], about("Lines that part zones, with no wall")] = ()
    storey: Annotated[Feet | None, about("The height it was read at, in a Foundry scene")] = None
    material: Annotated[Name | None, about("Of new walls and supports", names="material")] = None
    resistance: Annotated[Layer | None, about("The rating of every new structure")] = None
    weight: Annotated[Name | None, about("Of new rooms", names="weight")] = None
    supports: Annotated[Name | None, about("Of new rooms", names="supports")] = None

    def __post_init__(self) -> None:
        if min(self.size) < self.grid:
            raise Refused("a map must be at least one square wide and high.")
        if self.material and self.resistance:
            raise Refused("give a material or a resistance, not both.")

    @property
    def size(self) -> Point:
        return self.width, self.height

    def material_of(self, kind: StructureKind) -> str | None:
        """Return the material or rating that new structures of a kind have, if the map says."""
        if self.resistance:
            return str(self.resistance)
        return self.material if kind in ("wall", "support") else None

    def check_holds(self, point: Point) -> None:
        if not (0 <= point[0] <= self.width and 0 <= point[1] <= self.height):
            raise Refused(
                f"{point[0]:g},{point[1]:g} is off the map, which is {self.width:g} by "
                f"{self.height:g} ft. Positions are feet from its top left corner."
            )
