"""Reading any battle map. Formats are told apart by their content, never by a file's name."""

from itertools import islice

from msgspec.structs import replace

from petard.formats import documents, foundry, own_key, picture, uvtt, watabou
from petard.formats.drawing import Drawing, Format, Json, ReadOptions
from petard.formats.file_types import READS, check_text
from petard.formats.foundry.packs import is_scene
from petard.formats.options import check_size
from petard.parsing.messages import Message
from petard.parsing.refusals import Refused
from petard.parsing.words import sample
from petard.scene.map import SET_PICTURE, fits


def read(data: bytes, reading: ReadOptions | None = None) -> Drawing:
    """Return the drawing of a map file or a picture, or refuse a file that is neither."""
    reading = reading or ReadOptions()
    check_size(max(len(data), len(reading.picture or b"")))
    if reading.scale is not None and not reading.scale > 0:
        raise Refused("the scale is feet to a square, and must be above 0.")
    if picture.kind(data):
        if reading.picture:
            raise Refused("it is a picture already. Give a second one only with a map of walls.")
        drawing = picture.read(data, reading)
    else:
        drawing = _read_with_key(parse(data), data, reading)
        if reading.grid is not None:
            raise Refused(f"a {drawing.format} map gives its own grid size, so leave that out.")
    if reading.height is not None and drawing.format != "Foundry":
        raise Refused("only a Foundry scene has storeys, so leave the height out.")
    return _with_picture(drawing, reading.picture or drawing.picture)


def format_of(document: object) -> Format | None:
    """Return the format that a JSON document is in, or None if it is not a map."""
    if not isinstance(document, dict):
        return None
    if "resolution" in document or "line_of_sight" in document:
        return "Universal VTT"
    if "rects" in document:
        return "Watabou"
    return "Foundry" if is_scene(document) else None


def _read_with_key(document: Json, data: bytes, reading: ReadOptions) -> Drawing:
    """Read a map. If Petard exported it, its stored scale and height are the defaults."""
    embedded = own_key.found_in(document)
    if not embedded:
        return _read_json(document, data, reading)
    height = embedded.height if reading.height is None else reading.height
    try:
        as_written = replace(reading, scale=reading.scale or embedded.grid, height=height)
        as_written = replace(as_written, stack=reading.stack and bool(embedded.others))
        drawing = _read_json(document, data, as_written)
        drawing = replace(drawing, others=embedded.others if as_written.stack else ())
    except Refused:  # The storey may have been deleted since the export.
        drawing = _read_json(document, data, reading)
    return own_key.with_key(drawing, embedded)


def _read_json(document: Json, data: bytes, reading: ReadOptions) -> Drawing:
    match format_of(document):
        case "Universal VTT":
            return uvtt.read(document, reading)
        case "Watabou":
            return replace(watabou.read(document, reading), original=data)
        case "Foundry":
            return replace(foundry.read(document, reading), original=data)
    if {"header", "world"} <= document.keys():
        raise Refused("it is Dungeondraft's own file. Export it from there as Universal VTT.")
    keys = f"its keys are {sample([key[:30] for key in document], 6)}" if document else "it is {}"
    raise Refused(f"it is JSON, but not a map: {keys}. {READS}")


def _with_picture(drawing: Drawing, data: bytes | None) -> Drawing:
    if not data or drawing.format == "picture":
        return drawing
    width, height = picture.size(data)
    guessed = drawing.guessed
    if not fits((width, height), drawing.size, drawing.grid):
        guessed += (
            Message(
                f"that the picture ({width} × {height}) is stretched to the shape of the map, "
                "which it does not fit: line it up with ",
                SET_PICTURE,
            ),
        )
    return replace(drawing, picture=data, guessed=guessed)


def parse(data: bytes) -> Json:
    """Return the one JSON object that a file holds."""
    check_text(data, "a map")
    document, *others = islice(documents.in_json(documents.text_of(data)), 2)
    if not isinstance(document, dict):
        what = "a JSON list" if isinstance(document, list) else "text"
        raise Refused(f"it is {what}, not a map. {READS}")
    if others:
        raise Refused("it holds several documents, as a Foundry pack does. Give just one scene.")
    return document
