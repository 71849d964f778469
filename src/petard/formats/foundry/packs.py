"""Finding the scenes in Foundry's packs and adventures, and the path of each one's picture."""

from collections.abc import Iterable
from typing import Any
from urllib.parse import unquote

from petard.formats.drawing import Json, value_at
from petard.formats.foundry.storeys import Storeys


def is_scene(document: Any) -> bool:
    """Return whether a document has the keys of a Foundry scene."""
    if not isinstance(document, dict):
        return False
    return "grid" in document and ("walls" in document or "width" in document)


def scenes_in(documents: Iterable[Any]) -> list[Json]:
    """Return the scenes among some documents, those inside adventures and lists included."""
    # A pack is a journal: a later line with the same id replaces or deletes an earlier one.
    latest: dict[object, list[Json]] = {}
    for number, document in enumerate(documents):
        id = value_at(document, "_id")
        latest[id if id and isinstance(id, str) else number] = [
            scene
            for each in (document if isinstance(document, list) else [document])
            for scene in _held(each)
            if is_scene(scene)
        ]
    return [scene for scenes in latest.values() for scene in scenes]


def _held(document: Any) -> list[Any]:
    scenes = value_at(document, "scenes")
    return scenes if isinstance(scenes, list) and not is_scene(document) else [document]


def picture_path(scene: Json, height: float | None) -> str:
    """Return where a scene says that its picture is, or "" if it names none."""
    holder = Storeys(scene, height).level() if isinstance(scene.get("walls"), list) else None
    paths = (
        value_at(holder, "background", "src"),
        value_at(scene, "background", "src"),
        scene.get("img"),
    )
    return next((unquote(path.partition("?")[0]) for path in paths if isinstance(path, str)), "")
