"""The map that a scene may lie on."""

from typing import Annotated

from msgspec import Meta, Struct
from msgspec.structs import replace

from petard.geometry.area import Point
from petard.geometry.lattice import GridType, Lattice
from petard.geometry.lines import LARGEST_SQUARE, LONGEST_SIDE, SMALLEST_SQUARE, SQUARE, Setting
from petard.parsing.messages import Advice
from petard.parsing.refusals import Refused
from petard.parsing.values import Name, about
from petard.rules.resistance import Layer
from petard.scene.things import Feet, Position, StructureKind

LONGEST_PICTURE = 20_000
FIRST_PICTURE = "picture"
"""The name under which a table keeps the picture that it was made with."""
FIRST_FILE = "original"
"""The name under which a table keeps the map file that it was made from."""
SET_PICTURE = Advice("set-picture", "`Table.set_picture`")

Side = Annotated[float, Meta(ge=SMALLEST_SQUARE, le=LONGEST_SIDE)]
Square = Annotated[float, Meta(ge=SMALLEST_SQUARE, le=LARGEST_SQUARE)]
Points = Annotated[tuple[Position, ...], Meta(min_length=2)]
Pixels = Annotated[float, Meta(ge=1, le=LONGEST_PICTURE)]
Box = tuple[int, int, int, int]
"""Left, top, right and bottom, in pixels."""


class MapPicture(Struct, frozen=True, omit_defaults=True):
    """A picture that the table keeps as a file, and how it lies under the map."""

    file: str
    width: int
    height: int
    crop: Box | None = None
    """The part that covers the map, if not the whole. It may reach beyond the picture."""
    shown: bool = True
    """Whether players see it. They get a drawn plan until it is known to line up."""
    wall_shown: float = 1
    """How much of a wall's usual thickness shows round a lit room.

    Walls are measured in squares, so larger squares would otherwise uncover the rooms beyond.
    """

    @property
    def size(self) -> tuple[int, int]:
        return self.width, self.height

    @property
    def box(self) -> Box:
        """The part that covers the map."""
        return self.crop or (0, 0, self.width, self.height)


class MapFile(Struct, frozen=True, omit_defaults=True):
    """The file that a map was read from, which the table keeps for exports to build on."""

    file: str
    picture: str | None = None
    """The picture that it was read with."""
    height: float | None = None
    """The elevation of the storey that was read from a Foundry scene, in the scene's units."""
    corner: Point = (0, 0)
    """Where its top left corner lies, as shares of the map's width and height."""


def file_name(stem: str, data: bytes) -> str:
    """Return a unique name for a table to store a file under."""
    import hashlib

    return f"{stem}-{hashlib.sha256(data).hexdigest()[:16]}"


def fits(pixels: Point, size: Point, square: float) -> bool:
    """Return whether a picture has a map's shape, to within a quarter of a square or a pixel."""
    per_pixel = max(size) / max(pixels)
    errors = (abs(side - count * per_pixel) for count, side in zip(pixels, size, strict=True))
    return max(errors) <= max(square / 4, per_pixel)


class Map(Struct, frozen=True, omit_defaults=True):
    """The size, grid and picture of one storey, and the defaults for what is drawn on it."""

    width: Annotated[Side, about("In feet")]
    height: Annotated[Side, about("In feet")]
    grid: Annotated[Square, about("Feet to a square")] = SQUARE
    dividers: Annotated[tuple[Points, ...], about("Lines that part zones, with no wall")] = ()
    elevation: Annotated[Feet | None, about("The height of its floor, in feet")] = None
    material: Annotated[Name | None, about("Of new walls and supports", names="material")] = None
    resistance: Annotated[Layer | None, about("The rating of every new structure")] = None
    weight: Annotated[Name | None, about("Of new rooms", names="weight")] = None
    supports: Annotated[Name | None, about("Of new rooms", names="supports")] = None
    grid_type: Annotated[GridType, about("The shape of the grid's cells")] = "squares"
    grid_offset: Annotated[Position, about("The top left corner of one cell, in feet")] = (0, 0)
    picture: MapPicture | None = None
    original: MapFile | None = None
    setting: Annotated[Setting | None, about("What kind of place you have said it is")] = None

    def __post_init__(self) -> None:
        if min(self.size) < self.grid:
            raise Refused("a map must be at least one square wide and high.")
        if self.material and self.resistance:
            raise Refused("give a material or a resistance, not both.")

    def blank(self) -> "Map":
        """Return a map of the same size, grid and materials, with nothing on it."""
        return replace(self.without_files(), dividers=(), elevation=None)

    def without_files(self) -> "Map":
        """Return the map without its references to a table's stored files."""
        return replace(self, picture=None, original=None)

    @property
    def size(self) -> Point:
        return self.width, self.height

    @property
    def lattice(self) -> Lattice:
        return Lattice(self.grid, self.grid_type, self.grid_offset)

    @property
    def pixels_per_square(self) -> float:
        return self.pixel_at((self.grid, 0))[0] - self.pixel_at((0, 0))[0]

    @property
    def stretches_picture(self) -> bool:
        """Whether the picture has to be stretched out of shape to cover the map."""
        left, top, right, bottom = self._box
        return not fits((right - left, bottom - top), self.size, self.grid)

    def feet_at(self, pixel: Point) -> Point:
        """Return where a pixel of the picture lies. With no picture, a pixel is a foot."""
        (x, y), (left, top, right, bottom) = pixel, self._box
        return (x - left) * self.width / (right - left), (y - top) * self.height / (bottom - top)

    def pixel_at(self, point: Point) -> Point:
        """Return the pixel of the picture that lies at a point."""
        (x, y), (left, top, right, bottom) = point, self._box
        return left + x * (right - left) / self.width, top + y * (bottom - top) / self.height

    def picture_from(self, corner: Point) -> MapPicture | None:
        """Return the picture, cropped for a map whose top left corner is at this point."""
        left, top = self.pixel_at(corner)
        image = self.picture
        return image and replace(image, crop=(round(left), round(top), *image.box[2:]))

    @property
    def _box(self) -> tuple[float, float, float, float]:
        return self.picture.box if self.picture else (0, 0, *self.size)

    def material_of(self, kind: StructureKind) -> str | None:
        """Return the material or rating that new structures of a kind have, if the map says."""
        if self.resistance:
            return str(self.resistance)
        return self.material if kind in ("wall", "support") else None

    def check_holds(self, point: Point) -> None:
        """Refuse a point that is off the map."""
        if not (0 <= point[0] <= self.width and 0 <= point[1] <= self.height):
            raise Refused(
                f"{point[0]:g},{point[1]:g} is off the map, which is {self.width:g} by "
                f"{self.height:g} ft. Positions are feet from its top left corner."
            )
