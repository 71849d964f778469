"""Annotations for fields that a program may write as a person would.

`Attack(damage="2d6")` holds text until `read` turns it into dice, and every function that takes
an action or a ruling calls `read` first. A type checker should therefore accept text in the
constructor and see dice in the field. It treats descriptors that way, so `Loose` is declared as a
descriptor for type checking only. (On a subclass that only inherits the field, mypy sees the
constructor's type.)
"""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any, Generic, TypeVar

T = TypeVar("T")
Written = TypeVar("Written")

if TYPE_CHECKING:

    class Loose(Generic[T, Written]):
        def __get__(self, instance: object, owner: object) -> T: ...
        def __set__(self, instance: object, value: T | Written) -> None: ...

    Many = Loose[tuple[T, ...], Sequence[T]]

else:

    class Loose:
        """`Loose[Area, str]` is an `Area` that may be given as text."""

        def __class_getitem__(cls, types):
            return types[0]

    class Many:
        """`Many[Name]` is a tuple of names that may be given as a list."""

        def __class_getitem__(cls, item):
            return tuple[item, ...]


def default(value: object) -> Any:
    """Return the value unchanged, typed so that it can be the default of a `Loose` field."""
    return value
