"""The scene file: TOML."""

import tomllib
from pathlib import Path

from petard.formats.file_types import READS, check_text
from petard.parsing.refusals import Refused, at, file_errors
from petard.parsing.values import table_of
from petard.parsing.words import match
from petard.scene.document.building import Document, to_document
from petard.scene.scene import Scene

LARGEST_SCENE = 20_000_000


def read_file(path: Path) -> Document:
    """Return a scene file's document, with the contents of any preset file that it names."""
    return with_preset(_contents(path), path.parent)


def with_preset(document: Document, folder: Path) -> Document:
    """Return a document with the contents of any preset file that its `game` names."""
    key = match("game", document)
    return document | {key: game_from(document[key], folder)} if key else document


def game_from(game: object, folder: Path = Path()) -> object:
    """Return what `blank_scene` takes for a game: a preset file's contents, or else the word."""
    if not (isinstance(game, Path) or (isinstance(game, str) and game.lower().endswith(".toml"))):
        return game
    return named_preset(_contents(folder / Path(game).expanduser()), str(game))


def named_preset(document: Document, file: str) -> Document:
    """Return a preset file's document, named after the file unless it gives a name."""
    with at(file):
        preset = {"name": Path(file).stem[:200]} | dict(table_of(document.get("preset", {})))
    return document | {"preset": preset}


def _contents(path: Path) -> Document:
    with at(path), file_errors(), path.open("rb") as file:
        return parse(file.read(LARGEST_SCENE + 1))


def parse(data: bytes) -> Document:
    """Return a scene file's document. A file that is something else is refused as what it is."""
    if not data.strip():
        raise Refused("this file is empty. Was it saved?")
    if len(data) > LARGEST_SCENE:
        check_text(data, "a scene file")
        raise Refused(f"a scene file can be at most {LARGEST_SCENE // 10**6} MB.")
    try:
        document = tomllib.loads(data.decode("utf-8-sig"))
    except (ValueError, RecursionError) as error:
        check_text(data, "a scene file")
        raise Refused(_syntax_message(data, error)) from None
    if not any(map(_holds_anything, document.values())):
        raise Refused(
            "this file holds nothing but comments or headings. "
            f"A scene file has lines like hp = 7 under headings like [creatures.goblin]. {READS}"
        )
    return document


def _holds_anything(value: object) -> bool:
    return value not in ({}, [], "")


def _syntax_message(data: bytes, error: Exception) -> str:
    start = data.lstrip(b"\xef\xbb\xbf \t\r\n")[:1]
    if start in b"{<" or not (b"=" in data or b"[" in data):
        what = {b"{": "JSON", b"<": "a web page or XML"}.get(start, "plain text")
        return f"it is {what}, not a scene file in TOML. {READS}"
    if isinstance(error, UnicodeDecodeError):
        return "this is not UTF-8 text. Save the scene file again as UTF-8."
    return (
        f"this is not a scene file in TOML: {str(error)[:200]}. "
        'Lines look like hp = 7 or damage = "2d6", with straight quotes and plain spaces.'
    )


def dump(scene: Scene) -> str:
    """Return a scene as the text of a scene file."""
    import tomli_w

    return tomli_w.dumps(to_document(scene))
