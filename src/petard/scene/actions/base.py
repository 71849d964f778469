"""The base class of actions, and the field types and helpers that they share."""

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

    A subclass's docstring is its help text, and ends with the arguments of an example. `arguments`
    lists the fields that its command takes by position. The rest become options.
    """

    arguments: ClassVar[tuple[str, ...]] = ()

    def run(self, play: Play) -> None:
        """Make the action's changes to the scene, and record its events."""
        raise NotImplementedError

    def perform(self, play: Play) -> None:
        """Run the action, and then update the state that is derived from the scene."""
        self.run(play)
        keep_up(play)


Several = Annotated[Many[Name], Meta(min_length=1)]
OneCreature = Annotated[Name, about("A creature", names="creature")]
Creatures = Annotated[Several, about("Creatures or groups", names="creature")]
Structures = Annotated[Several, about("Structures", names="structure")]
OneZone = Annotated[Name, about("A zone", names="zone")]
Through = Annotated[bool, about("Do not stop when debris falls on someone")]


class Unable(Refused):
    """A refusal because of one creature's present state. `for_each` can skip that creature."""


def for_each(play: Play, words: Iterable[str], act: Callable[[str], None]) -> None:
    """Call `act` for each creature named.

    A member of a group that raises `Unable` is skipped, unless every member does.
    """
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
    """Put a name in front of any refusal, and raise it as `Unable`.

    Rules know no names, so their refusals are fragments such as "is not pinned."
    """
    try:
        yield
    except Refused as refusal:
        raise Unable(f"{name} ", refusal.message, path=refusal.path) from None
