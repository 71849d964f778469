"""Recognizing a file's type, so that a refusal can say what the file is."""

import re

from petard.parsing.refusals import Refused

READS = (
    "Petard reads Universal VTT maps, Foundry scenes, packs and adventures, One Page Dungeons, "
    "PNG, JPEG and WebP pictures, a zip of any of these, and scene files in TOML."
)
LEVEL_DB = (
    "Foundry has kept packs that way since v11, and Petard cannot read them. "
    "In Foundry, right-click the scene and choose Export Data."
)
TABLE_MARK = b"PTRD"
"""The application id that SQLite keeps in a table's header."""

_BINARY = re.compile(rb"[\x00-\x08\x0e-\x19\x1c-\x1f]")
_YAML_KEY = re.compile(rb"\n(?:walls|scenes|grid):\s")
_UTF16 = b"\xff\xfe", b"\xfe\xff"
_MAY_BE_TEXT = "pdf", "rtf", "ps"
_AS_A_PICTURE = "Save the map in it as a PNG, JPEG or WebP picture. "
_KINDS = {
    **dict.fromkeys(("pdf", "ps"), ("document", _AS_A_PICTURE)),
    **dict.fromkeys(("doc", "docx", "odt", "rtf", "epub"), ("document", "")),
    **dict.fromkeys(("xls", "xlsx", "ods"), ("spreadsheet", "")),
    **dict.fromkeys(("rar", "7z", "tar", "gz", "bz2", "xz"), ("archive", "Unpack it first. ")),
    "zip": ("archive", ""),
    "sqlite": ("database", ""),
    "image": ("picture", _AS_A_PICTURE),
    "video": ("video", "Save one frame of it as a picture. "),
    "audio": ("recording", ""),
}
_NAMES = {"tif": "TIFF", "jpg": "JPEG", "webp": "WebP", "webm": "WebM", "sqlite": "SQLite"}


def is_text(data: bytes) -> bool:
    """Return whether a file begins as text does, in any encoding."""
    return data.startswith(_UTF16) or not _BINARY.search(data, 0, 2000)


def is_table(data: bytes) -> bool:
    """Return whether a file is a saved table."""
    return data.startswith(b"SQLite format 3") and data[68:72] == TABLE_MARK


def is_yaml(data: bytes) -> bool:
    """Return whether a file has the keys of a Foundry scene or adventure, as YAML writes them."""
    return not data[:100].lstrip().startswith((b"{", b"[")) and bool(_YAML_KEY.search(data))


def is_zip(data: bytes) -> bool:
    """Return whether a file is a zip, and not a document that is stored as one."""
    return data.startswith(b"PK") and _type_of(data)[0] == "zip"


def what_is(data: bytes) -> tuple[str, str] | None:
    """Return words for a file that is not plain text, such as "a PDF document", and any advice."""
    if is_table(data):
        return "a Petard table", "It is ready to play: open it, or drop it on the start page. "
    extension, family = _type_of(data)
    # Some types are known by just two or three letters, with which a note may also begin.
    if is_text(data) and extension not in _MAY_BE_TEXT:
        return None
    if not extension:
        return "a binary file of some other program", ""
    noun, advice = _KINDS.get(extension) or _KINDS.get(family) or ("file", "")
    name = _NAMES.get(extension, extension.upper())
    return f"{'an' if name[0] in 'AEILMOSX' else 'a'} {name} {noun}", advice


def check_text(data: bytes, wanted: str) -> None:
    """Refuse a file that is not plain text, saying what it is."""
    if found := what_is(data):
        what, advice = found
        usable = _type_of(data)[0] in ("png", "jpg", "webp")
        raise Refused(f"it is {what}, not {wanted}. {'' if usable else advice}{READS}")


def _type_of(data: bytes) -> tuple[str, str]:
    """Return a file's usual extension, and the first part of its media type."""
    import filetype

    found = filetype.guess(data[:8192]) if data else None
    return (found.extension, found.mime.partition("/")[0]) if found else ("", "")
