"""The scene file: TOML."""

import tomllib
from pathlib import Path

from petard.parsing.refusals import Refused, at, file_errors
from petard.scene.document.building import Document, to_document
from petard.scene.scene import Scene

LARGEST_SCENE = 20_000_000


def read_file(path: Path) -> Document:
    with at(path), file_errors(), path.open("rb") as file:
        return parse(file.read(LARGEST_SCENE + 1))


def parse(data: bytes) -> Document:
    if len(data) > LARGEST_SCENE:
        raise Refused(f"a scene file can be at most {LARGEST_SCENE // 10**6} MB.")
    if not data.strip():
        raise Refused("this file is empty. Was it saved?")
    try:
        return tomllib.loads(data.decode("utf-8-sig"))
    except UnicodeDecodeError:
        raise Refused("this is not UTF-8 text. Save the scene file again as UTF-8.") from None
    except (ValueError, RecursionError) as error:
        raise Refused(
            f"this is not a scene file in TOML: {str(error)[:200]}. "
            'Lines look like hp = 7 or damage = "2d6", with straight quotes.'
        ) from None


def dump(scene: Scene) -> str:
    import tomli_w

    return tomli_w.dumps(to_document(scene))
