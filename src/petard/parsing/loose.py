"""Annotations for fields that a program may write as a person would.

`Attack(damage="2d6")` holds text until `read` turns it into dice, which whatever takes an action
or a ruling does first. So a type checker should accept the text in the constructor, and find dice
in the field. It treats a descriptor in just that way, so to it `Loose` is one. (On a subclass
that only inherits the field, mypy finds the constructor's type.)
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
    """Return the value, as the default of a loose field, where a descriptor is expected."""
    return value
