"""Reading any battle map. Formats are told apart by their content, never by a file's name."""

import json

from msgspec.structs import replace

from petard.formats import foundry, picture, uvtt, watabou
from petard.formats.drawing import Drawing, Json, Reading
from petard.formats.options import check_size
from petard.parsing.refusals import Refused
from petard.parsing.words import sample

_KNOWN = "Petard reads Universal VTT, Foundry scene JSON, Watabou's JSON, PNG, JPEG and WebP."


def read(data: bytes, reading: Reading | None = None) -> Drawing:
    reading = reading or Reading()
    check_size(max(len(data), len(reading.picture or b"")))
    if reading.scale is not None and not reading.scale > 0:
        raise Refused("the scale is feet to a square, and must be above 0.")
    if picture.kind(data):
        if reading.picture:
            raise Refused("it is a picture already. Give a second one only with a map of walls.")
        drawing = picture.read(data, reading)
    else:
        drawing = _read_json(parse(data), data, reading)
        if reading.grid is not None:
            raise Refused(f"a {drawing.format} map gives its own grid size, so leave that out.")
    if reading.height is not None and drawing.format != "Foundry":
        raise Refused("only a Foundry scene has storeys, so leave the height out.")
    return _with_picture(drawing, reading.picture or drawing.picture)


def _read_json(document: Json, data: bytes, reading: Reading) -> Drawing:
    if "resolution" in document or "line_of_sight" in document:
        return uvtt.read(document, reading)
    if "rects" in document:
        return replace(watabou.read(document, reading), original=data)
    if "grid" in document and ("walls" in document or "width" in document):
        return replace(foundry.read(document, reading), original=data)
    keys = f"its keys are {sample([key[:30] for key in document], 6)}" if document else "it is {}"
    raise Refused(f"it is JSON, but not a map: {keys}. {_KNOWN}")


def _with_picture(drawing: Drawing, data: bytes | None) -> Drawing:
    if not data or drawing.format == "picture":
        return drawing
    width, height = picture.size(data)
    guessed = drawing.guessed
    if not 0.98 < (width / height) / (drawing.size[0] / drawing.size[1]) < 1.02:
        guessed += (f"that the picture ({width} × {height}) is stretched to the shape of the map",)
    return replace(drawing, picture=data, guessed=guessed)


def parse(data: bytes) -> Json:
    try:
        document = json.loads(data)
    except json.JSONDecodeError as error:
        raise Refused(_not_json(error)) from None
    except UnicodeDecodeError as error:
        if error.end == len(error.object) and data.lstrip().startswith(b"{"):
            raise Refused("the file is cut off. Export or download it again.") from None
        raise Refused(f"it is not a map, or not saved as UTF-8. {_KNOWN}") from None
    except (RecursionError, ValueError):
        raise Refused(f"it is JSON, but not a map. {_KNOWN}") from None
    if not isinstance(document, dict):
        what = "a JSON list" if isinstance(document, list) else "a single JSON value"
        raise Refused(f"it is {what}, not a map. {_KNOWN}")
    return document


def _not_json(error: json.JSONDecodeError) -> str:
    start, rest = error.doc.lstrip()[:1], error.doc[error.pos :].strip()
    if not start:
        return "the file is empty."
    if start not in "{[":
        return f"it is {'a web page or XML' if start == '<' else 'text'}, not a map. {_KNOWN}"
    if error.msg == "Extra data" and rest.startswith("{"):
        return "it holds several documents, as a Foundry pack does. Export the one scene as JSON."
    if error.msg.startswith("Unterminated") or not set(rest) & set("}]"):
        return "the file is cut off. Export or download it again."
    return f"its JSON is broken at line {error.lineno}, column {error.colno}. Export it again."
