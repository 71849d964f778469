"""Lines of narration, and the phrases that they share."""

from collections.abc import Iterator
from functools import singledispatch
from typing import Literal, Self

from msgspec import UNSET, Struct, UnsetType
from msgspec.structs import replace

from petard.parsing.messages import Message, Part, Wording
from petard.parsing.words import spoken
from petard.scene.events import Event

Tone = Literal["heading", "plain", "harm", "grave", "good", "quiet", "secret", "owed"]


class Line(Struct, frozen=True):
    """A line to read aloud, unless its tone is "secret"."""

    text: str
    tone: Tone = "plain"
    parts: tuple[Part, ...] | UnsetType = UNSET
    """What `text` was made from, if it refers to a field or an action."""

    @classmethod
    def of(cls, message: Message, tone: Tone = "plain") -> Self:
        """Return a line that keeps the message's references."""
        plain = all(isinstance(part, str) for part in message.parts)
        return cls(str(message), tone, UNSET if plain else message.parts)

    def worded(self, wording: Wording) -> Self:
        """Return the line with its references in one front end's terms."""
        if self.parts is UNSET:
            return self
        return replace(self, text=wording.text(*self.parts), parts=UNSET)

    def __str__(self) -> str:
        if self.tone == "secret":
            return f"  (GM only) {self.text}"
        return self.text if self.tone == "heading" else f"  {self.text}"


Lines = Iterator[Line]


@singledispatch
def tell(event: Event) -> Lines:
    raise NotImplementedError(type(event))


def the(name: str) -> str:
    """
    >>> the("curtain-wall"), the("wall-12"), the("Old Keep")
    ('the curtain wall', 'wall 12', 'Old Keep')
    """
    if name != name.lower():
        return name
    words = name.replace("-", " ").replace("_", " ")
    return words if words[-1:].isdigit() or words.startswith("the ") else f"the {words}"


def whose(name: str) -> str:
    """The start of a line about a creature. A ruling with no scene has no one to name."""
    return f"{spoken(name)}: " if name else ""


def signed(number: int) -> str:
    return f"+ {number}" if number >= 0 else f"− {-number}"


def change(before: object, after: object) -> str:
    return f"stays at {before}" if before == after else f"{before} → {after}"
