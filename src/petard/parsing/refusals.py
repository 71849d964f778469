"""The one error that bad input raises."""

from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
from typing import Any

from msgspec import Struct

from petard.parsing.messages import PYTHON, Key, Message, Part, Wording


class Refused(ValueError):
    """Input that Petard will not act on. The message names the fix, and nothing has changed.

    >>> print(Refused("give ", Key("origin"), " or ", Key("by"), ", not both."))
    give `origin` or `by`, not both.
    """

    def __init__(self, *parts: Part, path: tuple[str | Key, ...] = ()) -> None:
        self.message = Message(*parts)
        self.path = path
        """Where the fault is, outermost first: fields, and plain text such as a file's name."""

    def __str__(self) -> str:
        return self.worded(PYTHON)

    def __reduce__(self) -> tuple[Any, ...]:
        # This skips __init__, to which a subclass may give other parameters.
        return ValueError.__new__, (type(self), *self.args), vars(self)

    @property
    def field(self) -> str:
        """Return the dotted path of the faulty field, or "" if no one field is at fault."""
        return ".".join(place.name for place in self.path if isinstance(place, Key))

    @property
    def fields(self) -> list[str]:
        """Return the faulty field, and then any others that the message refers to."""
        return list(dict.fromkeys(filter(None, [self.field, *self.message.fields])))

    def worded(self, wording: Wording) -> str:
        """Return the path and the message in one front end's terms."""
        places = [place.name if isinstance(place, Key) else place for place in self.path]
        # Only the outermost place can be an option or an input. The user wrote the other keys.
        if self.path and isinstance(self.path[0], Key):
            places[0] = wording.field(places[0])
        return ": ".join([*places, wording.text(self.message)])


def at(place: object) -> "AbstractContextManager[None, None]":
    """Add to the path of any refusal raised inside: a `Key` for a field, else a file or a name."""
    return _At(place)


class _At(Struct):
    """Every value that is read passes through this, and `contextmanager` would be far slower."""

    place: object

    def __enter__(self) -> None:
        pass

    def __exit__(self, kind: object, error: BaseException | None, traceback: object) -> None:
        if isinstance(error, Refused):
            place = self.place if isinstance(self.place, Key) else str(self.place)
            error.path = (place, *error.path)


@contextmanager
def file_errors() -> Iterator[None]:
    """Turn the operating system's errors about a file into refusals."""
    try:
        yield
    except OSError as error:
        raise Refused(f"{(error.strerror or str(error)).lower()}.") from None
