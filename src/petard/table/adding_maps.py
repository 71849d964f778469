"""Adding a map file to a table as another storey."""

from collections.abc import Iterator

from msgspec.structs import replace

from petard.narration import Line
from petard.parsing.messages import Key, Message
from petard.parsing.refusals import Refused
from petard.scene.actions.map_setup import AddMap, Placement
from petard.scene.document.building import to_document
from petard.scene.map import Map, file_name
from petard.scene.mapping.added_storeys import moved_to_storey, shifted
from petard.scene.scene import Scene
from petard.scene.storeys import storeys_of
from petard.scene.things import Zone
from petard.table.sources import Source


def check_vacant(scene: Scene, storey: int | None) -> None:
    """Refuse to add a map at a storey that is taken, or before the ground has a map."""
    taken = storeys_of(scene)
    if storey and not taken:
        raise Refused("the table has no map yet. Add the ground's first, with no storey.")
    if (storey or 0) in taken:
        has = "a map" if storey is None else f"storey {storey}"
        raise Refused(
            f"the table has {has} already. Give ",
            Key("storey", taken[-1] + 1),
            " for the next one up, or ",
            Key("storey", taken[0] - 1),
            " for a cellar.",
        )


def add_map_action(scene: Scene, source: Source, place: Placement) -> tuple[AddMap, Source]:
    """Return the action that adds a map, and a source with its files and its notes for the log."""
    storey = place.storey or 0
    part = shifted(
        moved_to_storey(source.scene, source.shows, storey, scene), place.offset or (0, 0)
    )
    names = {name: file_name(name, data) for name, data in source.files.items()}
    map = replace(part.mapped(), elevation=None)
    if picture := map.picture:
        map = replace(map, picture=replace(picture, file=names[picture.file]))
    if original := map.original:
        read_with = names.get(original.picture or "")
        map = replace(map, original=replace(original, file=names[original.file], picture=read_with))
    document = to_document(replace(part, map=map))
    if storey:
        document["storeys"] = {str(storey): document.pop("map")}
    for zone in document.get("zones", {}).values():
        for key in "above", "height":  # These are worked out again from the table's storeys.
            if zone.get(key) in ([], Zone().height):
                del zone[key]
    files = {names[name]: data for name, data in source.files.items()}
    lines = [*source.lines, *_size_warning(scene, map, place)]
    return AddMap(storey, document, map), Source(part, files, lines)


def _size_warning(scene: Scene, map: Map, place: Placement) -> Iterator[Line]:
    if scene.map and map.size != scene.map.size and not place.offset:
        sizes = "It is {:g} × {:g} ft, and the ground {:g} × {:g} ft".format(
            *map.size, *scene.map.size
        )
        advice = Message(
            f"{sizes}. Their top left corners are together. If that is wrong, undo this and give ",
            Key("offset", "X,Y"),
            ".",
        )
        yield Line.of(advice, "secret")
