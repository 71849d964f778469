"""What a new table is made from."""

from pathlib import Path

from msgspec import Struct

from petard.dice import Dice
from petard.errors import at
from petard.narration import Line, narrate
from petard.scene import document
from petard.scene.play import Play
from petard.scene.scene import Scene


class Source(Struct, frozen=True):
    """A scene, the files to keep with it, and a summary of what was found."""

    scene: Scene
    files: dict[str, bytes] = {}
    lines: list[Line] = []


def load(path: Path, seed: int | None = None) -> Source:
    from petard.formats import scene as scene_file

    contents = scene_file.read_file(path)
    play = Play(Scene(), Dice.seeded(seed))
    with at(path):
        document.add(play, contents)
    return Source(play.scene, lines=narrate(play.events))
