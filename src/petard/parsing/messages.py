"""Messages that refer to fields and actions, which each front end names in its own way."""

from collections.abc import Mapping
from typing import ClassVar, Self

from msgspec import Struct


class _Reference(Struct, frozen=True, omit_defaults=True, tag_field="to", tag=str.lower):
    """The log saves references, so their class and field names are part of the saved format."""


class Key(_Reference, frozen=True):
    """A field of an action or call, by its Python name, with a `value` if one is suggested.

    A key of the scene file, as `set` and `create` take it, is "values.KEY".
    """

    name: str
    value: str | int | bool | None = None


class Use(_Reference, frozen=True):
    """Another action or ruling, and perhaps a field to give it."""

    action: str
    key: Key | None = None


class Advice(_Reference, frozen=True):
    """Advice that each front end can word in its own way. `text` is the default wording."""

    topic: str
    text: str
    subject: str = ""


Part = str | Key | Use | Advice


class Message(str):
    """Text mixed with references. As a string, it is worded for a Python programmer.

    >>> Message("give ", Key("origin"), " or ", Key("area", "10 ft cone"), ".")
    "give `origin` or `area='10 ft cone'`."

    An f-string flattens the references, so join messages with `Message(first, second)`.
    """

    parts: tuple[Part, ...]

    def __new__(cls, *pieces: Part) -> Self:
        parts = tuple(
            part
            for piece in pieces
            for part in (piece.parts if isinstance(piece, Message) else [piece])
        )
        message = super().__new__(cls, PYTHON.text(*parts))
        message.parts = parts
        return message

    @property
    def fields(self) -> list[str]:
        """Return the names of the fields that the message refers to."""
        return [part.name for part in self.parts if isinstance(part, Key)]


class Wording:
    """Names fields and actions as Python does. Each front end has a subclass."""

    advice: ClassVar[Mapping[str, str]] = {}
    """The text for each topic of `Advice`, in which {subject} is filled in."""

    def text(self, *parts: Part) -> str:
        """Return the parts as plain text. Strings pass through untouched."""
        return "".join(map(self._part, parts))

    def key(self, key: Key) -> str:
        """Return what to call a field inside a message."""
        return f"`{_keyword(key)}`"

    def use(self, use: Use) -> str:
        """Return what to call another action inside a message."""
        return f"`{use.action.title()}{f'({_keyword(use.key)})' if use.key else ''}`"

    def field(self, name: str) -> str:
        """Return what to call a faulty field, at the start of a refusal."""
        return name

    def _part(self, part: Part) -> str:
        match part:
            case Message():
                return self.text(*part.parts)
            case Key():
                return self.key(part)
            case Use():
                return self.use(part)
            case Advice():
                own = self.advice.get(part.topic)
                return part.text if own is None else own.format(subject=part.subject)
            case _:
                return part


def _keyword(key: Key) -> str:
    if key.value is None:
        return key.name
    name, _, inner = key.name.partition(".")
    return f"{name}={ ({inner: key.value} if inner else key.value)!r}"


PYTHON = Wording()
