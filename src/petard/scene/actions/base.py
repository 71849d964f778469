"""What every action has in common."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from typing import Annotated, ClassVar

from msgspec import Meta, Struct

from petard.parsing.loose import Many
from petard.parsing.refusals import Refused
from petard.parsing.values import Name, about
from petard.scene.play import Play
from petard.scene.resolution.upkeep import keep_up


class Action(Struct, frozen=True, omit_defaults=True, tag_field="action", tag=str.lower):
    """Something the GM does to a scene, declared once for the library, commands and API.

    The docstring is its help, and ends with the arguments of an example. `arguments` are the
    fields that a command takes by position; the rest become options.
    """

    arguments: ClassVar[tuple[str, ...]] = ()

    def run(self, play: Play) -> None:
        raise NotImplementedError

    def perform(self, play: Play) -> None:
        """Run it, and then bring up to date what any action can change."""
        self.run(play)
        keep_up(play)


Several = Annotated[Many[Name], Meta(min_length=1)]
OneCreature = Annotated[Name, about("A creature", names="creature")]
Creatures = Annotated[Several, about("Creatures or groups", names="creature")]
Structures = Annotated[Several, about("Structures", names="structure")]
OneZone = Annotated[Name, about("A zone", names="zone")]
Through = Annotated[bool, about("Do not stop when debris falls on someone")]


class Unable(Refused):
    """An action does not apply to a creature as it now is."""


def for_each(play: Play, words: Iterable[str], act: Callable[[str], None]) -> None:
    """Act on each creature named. Of a group, those who are unable are passed over."""
    done: set[str] = set()
    for word in words:
        names, unable = [n for n in play.scene.names([word], "creature") if n not in done], []
        for name in names:
            try:
                act(name)
            except Unable as refusal:
                unable.append(refusal)
        if unable and len(unable) == len(names):
            raise unable[0]
        done.update(names)


@contextmanager
def refusals_about(name: str) -> Iterator[None]:
    """Rules know no names, so they refuse with "is not pinned", and this says who is not."""
    try:
        yield
    except Refused as refusal:
        raise Unable(f"{name} ", refusal.message, path=refusal.path) from None
