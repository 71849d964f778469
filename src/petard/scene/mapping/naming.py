"""Generates short names for a map's sections and zones."""

import re
from collections import defaultdict
from collections.abc import Collection
from functools import cached_property
from string import ascii_lowercase

from petard.geometry.area import Outline
from petard.parsing.words import Spellings
from petard.scene.scene import TARGETS, Scene
from petard.scene.storeys import storey_word
from petard.scene.things import ZoneKind

_STEMS = {"indoor": "room", "outdoor": "outside", "solid": "rock"}
_PREFIX = re.compile(r"^(storey-\d+-|cellar-(\d+-)?)?")
_ZONE = rf"({'|'.join(_STEMS.values())})-[a-z]*-?"
_SECTION = "(wall|door|window|slit|pillar|object|tree|boulder|rail|ledge|ridge)-"
_GENERATED = re.compile(rf"{_PREFIX.pattern}({_ZONE}|{_SECTION})\d+(-\d+)?")


def is_generated(name: str) -> bool:
    """Return whether Petard gave a zone or a section its name, and not the GM."""
    return bool(_GENERATED.fullmatch(name))


class Namer:
    """Gives out wall-1, wall-2, room-f6 and so on, passing over names that are in use.

    Off the ground, sections and zones are named as in storey-1-wall-2 and cellar-room-f6.
    """

    def __init__(self, scene: Scene, others: Collection[str] = (), storey: int = 0) -> None:
        self._prefix = f"{storey_word(storey)}-" if storey else ""
        groups = {each.group for each in scene.creatures.values() if each.group}
        self._used = {*groups, *others}.union(*map(scene.things, TARGETS))
        self._given: set[str] = set()
        self._last = defaultdict[str, int](int)

    def __call__(self, stem: str) -> str:
        while True:
            self._last[stem] = number = self._last[stem] + 1
            if self._takes(name := f"{stem}-{number}"):
                return name

    def section(self, kind: str) -> str:
        """Return the next free name for a kind of structure, such as wall-3."""
        return self(self._prefix + ("pillar" if kind == "support" else kind))

    def zone(self, kind: ZoneKind, outline: Outline, grid: float) -> str:
        """Return a name such as room-f6, from a square's column and row.

        Players see it, and a count would tell them of rooms that they have not found.
        """
        xs, ys = zip(*outline[0], strict=True)
        middle = (min(xs) + max(xs)) / 2, (min(ys) + max(ys)) / 2
        x, y = middle if kind == "indoor" else min(outline[0])
        column, letters = int(x // grid) + 1, ""
        while column > 0:
            column, letter = divmod(column - 1, 26)
            letters = ascii_lowercase[letter] + letters
        return self.free(f"{self._prefix}{_STEMS[kind]}-{letters}{int(y // grid) + 1}")

    def moved(self, name: str) -> str:
        """Return the name of a section or zone that has come from another storey."""
        return self.free(_PREFIX.sub(self._prefix, name))

    def free(self, name: str) -> str:
        """Return a name, with a number after it if it is in use."""
        if self._takes(name):
            return name
        self._last[name] = self._last[name] or 1
        return self(name)

    @cached_property
    def _spellings(self) -> Spellings:
        return Spellings(self._used)

    def _takes(self, name: str) -> bool:
        if name in self._used or name in self._given:
            return False
        self._given.add(name)
        return not (self._used and self._spellings.match(name))
