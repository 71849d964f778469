"""What there is to show of an answer or a sweep. Text and charts are both made from this."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any, Literal, Protocol

from msgspec import Struct

from petard.odds.certainty import Certainty, Number

STAND_IN = "Collapse's tables here are Petard's stand-ins, not the game's."


Tables = dict[str, dict[str, dict[str, Number]]]
"""Chances by kind of thing, name and outcome."""

Point = tuple[int | str, ...]
"""A place in a sweep: a number or a name for each axis."""


class Series(Struct, frozen=True):
    """Chances to show together: a `curve` over time, a `spread` of numbers, or named `cases`."""

    title: str
    over: str
    chances: Mapping[Any, Number]
    kind: Literal["curve", "spread", "cases"] = "cases"


class Axis(Struct, frozen=True):
    """One range of a sweep, or the names of its choices."""

    name: str
    values: Sequence[int] | Sequence[str]

    @property
    def named(self) -> bool:
        """Whether its values are the names of choices, rather than numbers."""
        return isinstance(self.values[0], str)


class AnswerContents(Struct, frozen=True):
    """What one answer shows. The first fact is its title, and only a scene's has `tables`."""

    facts: list[str]
    series: list[Series]
    tables: Tables | None


class SweepContents(Struct, frozen=True):
    """A sweep's chosen figure at each point, with a few others to print beside it."""

    title: str
    headline: str
    axes: list[Axis]
    values: dict[Point, Number | None]
    are_chances: bool
    cells: dict[str, dict[Point, str]]
    """Each figure as text, by name and point. The chosen one is last."""

    @property
    def texts(self) -> dict[Point, str]:
        """The chosen figure as text."""
        return next(reversed(self.cells.values()))


class Reportable(Protocol):
    """An answer or a sweep."""

    @property
    def certainty(self) -> Certainty: ...

    @property
    def stand_in(self) -> bool: ...

    def contents(self) -> AnswerContents | SweepContents: ...

    def rows(self) -> Iterable[dict[str, Any]]: ...
