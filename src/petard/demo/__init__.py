"""The bundled scenes. Each has a script beside it, which `petard demo` plays."""

from pathlib import Path
from typing import Literal, get_args

from petard.dice import Dice
from petard.formats.scene import read_file
from petard.scene.document.building import build
from petard.scene.scene import Scene

Demo = Literal["siege", "tower"]
DEFAULT: Demo = "siege"

FILES: dict[Demo, Path] = {
    name: Path(__file__).with_name(f"{name}.toml") for name in get_args(Demo)
}
SIEGE, TOWER = FILES.values()


def scene(name: Demo) -> Scene:
    """Return a bundled scene."""
    return build(read_file(FILES[name]), Dice.seeded())


def siege() -> Scene:
    """Return the siege scene: a small keep under a trebuchet's fire."""
    return scene("siege")
