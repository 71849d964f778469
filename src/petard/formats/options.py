"""The options and results of importing and exporting maps. This module imports nothing heavy."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Annotated, NamedTuple

from msgspec import Struct

from petard.geometry.lines import Setting
from petard.parsing.loose import Loose, default
from petard.parsing.messages import Key
from petard.parsing.refusals import Refused
from petard.parsing.values import Name, Text, about
from petard.parsing.words import quoted, sample
from petard.rules.resistance import Layer
from petard.scene.map import Pixels, Square
from petard.scene.things import Feet

LARGEST_FILE = 300_000_000
MOST_LISTED = 500
UNIVERSAL = ".dd2vtt", ".df2vtt", ".uvtt"
YAML = ".yml", ".yaml"
MAP_SUFFIXES = (*UNIVERSAL, ".json", ".png")


class MapOptions(Struct, frozen=True, omit_defaults=True):
    material: Annotated[
        Name | None,
        about("What walls and supports are made of; brick by default", names="material"),
    ] = None
    resistance: Annotated[
        Loose[Layer | None, str], about('A rating for every structure, such as "10 MSR"')
    ] = default(None)
    weight: Annotated[
        Name, about("The rooms' weight: light, medium, heavy or massive", names="weight")
    ] = "medium"
    supports: Annotated[
        Name, about("The rooms' supports: wood, stone or steel", names="supports")
    ] = "stone"
    collapse: Annotated[bool, about("Whether rooms can collapse")] = True
    scale: Annotated[Square | None, about("Feet to a square; by default the file's, or 5")] = None
    grid: Annotated[Pixels | None, about("Pixels to a square, for a plain picture")] = None
    height: Annotated[Feet | None, about("Which storey of a Foundry scene")] = None
    tokens: Annotated[bool, about("Bring in Foundry's tokens as creatures")] = False
    pick: Annotated[
        Text | None, about("Which scene of a pack, adventure or zip", flag="scene", metavar="NAME")
    ] = None
    setting: Annotated[Setting | None, about("What kind of place it is; guessed by default")] = None


class NeedsChoice(Refused):
    """A file holds several scenes, and none of them was picked. `choices` has their names."""

    def __init__(self, choices: list[str], pick: str | None) -> None:
        holds = f"has no scene called {quoted(pick)}" if pick else f"holds {len(choices)} scenes"
        names = sample([f'"{name}"' for name in choices], MOST_LISTED)
        super().__init__(f"it {holds}. Choose with ", Key("pick"), f" from {names}.")
        self.choices = choices


class Export(NamedTuple):
    """The files that an export makes, and any notes for the GM."""

    files: dict[str, bytes]
    """The files by name, beginning with the one that was asked for. They belong in one folder."""
    notes: tuple[str, ...] = ()


def check_size(size: int) -> None:
    """Refuse a file whose size in bytes is over the limit."""
    if size > LARGEST_FILE:
        raise Refused(f"the file is over {LARGEST_FILE // 10**6} MB. Export a smaller picture.")


@contextmanager
def memory_errors() -> Iterator[None]:
    """Turn running out of memory, in work on a map or a picture, into a refusal."""
    try:
        yield
    except MemoryError:
        raise Refused(
            "the map or its picture does not fit in this computer's memory. "
            "Close other programs, or use a smaller picture."
        ) from None
