"""The one error that bad input raises."""

from collections.abc import Iterator
from contextlib import contextmanager


class Refused(ValueError):
    """Input that Petard will not act on. The message names the fix, and nothing has changed."""


@contextmanager
def at(place: object) -> Iterator[None]:
    """Prefix any refusal raised inside with the file, key or argument it concerns."""
    try:
        yield
    except Refused as refusal:
        refusal.args = (f"{place}: {refusal}",)
        raise


@contextmanager
def file_errors() -> Iterator[None]:
    """Turn the operating system's complaints about a file into refusals."""
    try:
        yield
    except OSError as error:
        raise Refused(f"{(error.strerror or str(error)).lower()}.") from None
