"""Actions that set a map's grid and its picture, or add the map of another storey."""

from typing import Annotated, Any

from msgspec import Struct, structs
from msgspec.structs import replace

from petard.geometry.lattice import GridType, Lattice
from petard.geometry.lines import DIGITS, LONGEST_SIDE
from petard.parsing.messages import Key
from petard.parsing.refusals import Refused
from petard.parsing.values import about
from petard.scene.actions.base import Action
from petard.scene.document import building
from petard.scene.events import GridSet, MapAdded, PictureSet
from petard.scene.map import (
    LONGEST_PICTURE,
    SET_PICTURE,
    Box,
    Map,
    MapPicture,
    Pixels,
    Square,
    fits,
)
from petard.scene.mapping.placing import reveal_hero_zone
from petard.scene.mapping.scaling import remeasured
from petard.scene.play import Play
from petard.scene.storeys import check_storey, map_of, storey_name, storeys_of, with_map
from petard.scene.things import Position, Storey


class Grid(Action, frozen=True):
    """Correct the grid. Walls, zones and creatures stay where they are on the picture.

    Example: --pixels 72 --offset 12,8
    """

    pixels: Annotated[Pixels | None, about("Pixels to a square, or across a hex's sides")] = None
    offset: Annotated[
        Position | None,
        about("A cell's top left corner, in pixels, or in feet with no picture", metavar="X,Y"),
    ] = None
    type: Annotated[GridType | None, about("The shape of its cells")] = None
    scale: Annotated[Square | None, about("Feet to a square")] = None
    storey: Annotated[Storey, about("The storey whose picture was measured")] = 0

    def run(self, play: Play) -> None:
        check_storey(play.scene, self.storey)
        old = map_of(play.scene, self.storey)
        picture, grid = old.picture, self.scale or old.grid
        if self == Grid(storey=self.storey):
            keys = [part for key in ("pixels", "offset", "type") for part in (Key(key), ", ")]
            raise Refused("give ", *keys[:-1], " or ", Key("scale"), ".")
        if self.pixels and not picture:
            raise Refused("this map has no picture to measure. Add one with ", SET_PICTURE, ".")
        cell_ratio = old.pixels_per_square / self.pixels if self.pixels else 1
        factor = cell_ratio * grid / old.grid
        sides = [side for n in storeys_of(play.scene) for side in map_of(play.scene, n).size]
        if min(sides) * factor < grid or max(sides) * factor > LONGEST_SIDE:
            raise Refused(
                f"that would make the map {old.width * factor:,.0f} × {old.height * factor:,.0f} "
                f"ft. It must be between one square and {LONGEST_SIDE:,} ft a side."
            )
        x, y = old.feet_at(self.offset) if self.offset else old.grid_offset
        lattice = Lattice(grid, self.type or old.grid_type).anchored((x * factor, y * factor))
        play.set(**structs.asdict(remeasured(play.scene, factor)))
        for storey in 0, *play.scene.storeys:
            map = _regridded(map_of(play.scene, storey), lattice, grid, cell_ratio)
            play.scene = with_map(play.scene, storey, map)
        map = map_of(play.scene, self.storey)
        pixels = round(map.pixels_per_square, DIGITS) if picture else None
        play.tell(GridSet(map.grid_type, grid, map.size, pixels))


def _regridded(map: Map, lattice: Lattice, grid: float, cell_ratio: float) -> Map:
    if picture := map.picture:
        picture = replace(picture, wall_shown=min(1, round(picture.wall_shown * cell_ratio, 4)))
    map = replace(map, grid=grid, picture=picture)
    return replace(map, grid_type=lattice.type, grid_offset=lattice.offset)


class Placement(Struct, frozen=True, omit_defaults=True):
    storey: Annotated[Storey | None, about("The storey to add it as; -1 is a cellar")] = None
    offset: Annotated[
        Position | None,
        about("Where its top left corner lies on the ground's map, in feet", metavar="X,Y"),
    ] = None


class AddMap(Action, frozen=True):
    """Add a storey. Run this through `Table.add_map`, which stores the map's files."""

    storey: Storey
    scene: dict[str, Any]
    map: Map

    def run(self, play: Play) -> None:
        before = play.scene
        building.add(play, self.scene)
        play.scene = with_map(play.scene, self.storey, self.map)
        for name in play.scene.creatures.keys() - before.creatures.keys():
            reveal_hero_zone(play, name)
        was, now = (
            sum(bool(z.above) for z in each.zones.values()) for each in (before, play.scene)
        )
        play.events.clear()
        play.tell(MapAdded(storey_name(self.storey), self.storey, max(0, now - was)))


class PictureOptions(Struct, frozen=True, omit_defaults=True):
    pixels: Annotated[Pixels | None, about("The picture's pixels per square of the map")] = None
    offset: Annotated[
        Position | None, about("The pixel that lies at the map's top left corner", metavar="X,Y")
    ] = None
    stretch: Annotated[bool, about("Stretch the whole picture over the whole map")] = False
    show: Annotated[bool | None, about("Let the players see it, now that you have checked it")] = (
        None
    )
    remove: Annotated[bool, about("Take the picture away")] = False
    storey: Annotated[Storey, about("The storey whose picture it is")] = 0


class Picture(Action, frozen=True):
    """Lay a picture under the walls, or move the one that is there.

    Run this through `Table.set_picture`, which stores the file of a `new` picture.
    """

    new: MapPicture | None = None
    options: PictureOptions = PictureOptions()

    def run(self, play: Play) -> None:
        scene, options = play.scene, self.options
        check_storey(scene, options.storey)
        map = map_of(scene, options.storey)
        self._check(map)
        picture = None if options.remove else self._positioned(map)
        if picture:
            # A picture that is out of line with the walls could show a room that is dark, that
            # goes dark later, or that is not on the map at all.
            zones = [zone for zone in scene.zones.values() if zone.storey == options.storey]
            lined_up = picture.shown or (len(zones) < 2 and all(zone.revealed for zone in zones))
            picture = replace(picture, shown=lined_up if options.show is None else options.show)
        play.scene = with_map(scene, options.storey, replace(map, picture=picture))
        if picture is None:
            play.tell(PictureSet("removed"))
        else:
            misfit = map.size if replace(map, picture=picture).stretches_picture else None
            what = "changed" if not self.new else "replaced" if map.picture else "added"
            play.tell(PictureSet(what, picture.size, picture.crop, misfit, picture.shown))

    def _check(self, map: Map) -> None:
        options = replace(self.options, storey=0)
        if not (self.new or map.picture):
            raise Refused("this map has no picture yet. Give one.")
        if not self.new and options == PictureOptions():
            raise Refused("give a new picture, or say what to do with this one.")
        if options.remove and (self.new or options != PictureOptions(remove=True)):
            raise Refused("give ", Key("remove"), " by itself.")
        if options.stretch and (options.pixels or options.offset):
            raise Refused("give ", Key("stretch"), " or a size and offset, not both.")

    def _positioned(self, map: Map) -> MapPicture:
        options, picture = self.options, _replacement(map, self.new) if self.new else map.picture
        assert picture
        crop = None if options.stretch else picture.crop
        if options.pixels or options.offset:
            crop = _crop(map, picture, options)
        return picture if crop == picture.crop else replace(picture, crop=crop, shown=False)


def _replacement(map: Map, new: MapPicture) -> MapPicture:
    """Return a new picture, cropped like the old one if they have one shape, or else stretched."""
    old = map.picture
    if old and old.crop and fits(new.size, old.size, map.pixels_per_square):
        left, top, right, bottom = (round(at * new.width / old.width) for at in old.crop)
        crop = _checked_crop((left, top, right, bottom), new)
        return replace(new, crop=crop, shown=old.shown, wall_shown=old.wall_shown)
    shown = fits(new.size, map.size, map.grid)
    return replace(new, shown=shown, wall_shown=old.wall_shown if old else 1)


def _crop(map: Map, picture: MapPicture, options: PictureOptions) -> Box | None:
    left, top, right, bottom = picture.box
    width, height = right - left, bottom - top
    if options.pixels:
        width, height = (round(side / map.grid * options.pixels) for side in map.size)
    if options.offset:
        left, top = round(options.offset[0]), round(options.offset[1])
    return _checked_crop((left, top, left + width, top + height), picture)


def _checked_crop(crop: Box, picture: MapPicture) -> Box | None:
    left, top, right, bottom = crop
    if max(right - left, bottom - top) > LONGEST_PICTURE:
        raise Refused(f"that would make the map over {LONGEST_PICTURE:,} pixels a side.")
    if min(right, picture.width) <= max(left, 0) or min(bottom, picture.height) <= max(top, 0):
        raise Refused(
            f"that leaves none of the picture, which is {picture.width} × {picture.height} "
            "pixels, on the map."
        )
    return None if crop == (0, 0, *picture.size) else crop
