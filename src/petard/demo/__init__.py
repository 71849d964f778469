"""The bundled siege."""

from pathlib import Path

from petard.dice import Dice
from petard.formats.scene import read_file
from petard.scene.document.building import build
from petard.scene.scene import Scene

SIEGE = Path(__file__).with_name("siege.toml")
SCRIPT = Path(__file__).with_name("siege.txt")


def siege() -> Scene:
    return build(read_file(SIEGE), Dice.seeded())
