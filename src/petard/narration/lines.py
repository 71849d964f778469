"""Lines of narration, and the phrases that they share."""

from collections.abc import Iterator, Sequence
from functools import singledispatch
from typing import Literal, Self

from msgspec import UNSET, Struct, UnsetType
from msgspec.structs import replace

from petard.parsing.messages import Message, Part, Wording
from petard.parsing.words import spoken
from petard.rules.common import Resisted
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
    """Yield the lines that narrate an event, with all of its arithmetic."""
    raise NotImplementedError(type(event))


def the(name: str) -> str:
    """Return a name as it is said in the middle of a sentence.

    >>> the("curtain-wall"), the("wall-12"), the("Old Keep")
    ('the curtain wall', 'wall 12', 'Old Keep')
    """
    if name != name.lower():
        return name
    words = name.replace("-", " ").replace("_", " ")
    return words if words[-1:].isdigit() or words.startswith("the ") else f"the {words}"


def capital(text: str) -> str:
    """Return text with its first letter in upper case."""
    return text[:1].upper() + text[1:]


def whose(name: str) -> str:
    """Return the start of a line, such as "Ilse: ". A ruling with no scene names no one."""
    return f"{spoken(name)}: " if name else ""


def signed(number: int) -> str:
    """Return a number as a term of a sum, such as "+ 3"."""
    return f"+ {number}" if number >= 0 else f"− {-number}"


def change(before: object, after: object) -> str:
    """Return "3 → 5", or "stays at 3" if nothing changed."""
    return f"stays at {before}" if before == after else f"{before} → {after}"


def before_figures(name: str) -> str:
    """Return a name to put before a number, which must not run into it.

    >>> before_figures("gate"), before_figures("wall-2")
    ('Gate', 'Wall 2:')
    """
    return f"{spoken(name)}{':' * name[-1].isdigit()}"


def after_traits(parts: Sequence[Resisted]) -> str:
    """Return the arithmetic of resistances and vulnerabilities, type by type.

    >>> after_traits([Resisted(None, 5, None, 5), Resisted("fire", 7, "immune", 0)])
    '5 + 7 fire (immune, so 0) = 5 damage'
    """
    if not any(part.trait for part in parts):
        return f"{sum(part.damage for part in parts)} damage"
    if len(parts) == 1:
        return f"{parts[0].damage} damage, {parts[0].trait}, so {parts[0].dealt}"
    terms = [
        f"{part.damage}{f' {part.type}' if part.type else ''}"
        + (f" ({part.trait}, so {part.dealt})" if part.trait else "")
        for part in parts
    ]
    return f"{' + '.join(terms)} = {sum(part.dealt for part in parts)} damage"


def moves(before: int, after: int) -> str:
    """Return "3 → 5", or "still 3" if nothing changed. It follows a plural, such as Marks."""
    return f"still {before}" if before == after else f"{before} → {after}"
