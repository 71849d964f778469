"""What every answer has in common."""

from collections.abc import Iterable
from fractions import Fraction
from typing import Any

from msgspec import Struct, structs

from petard.odds.certainty import Certainty, Number
from petard.odds.report.contents import AnswerContents, Series, Tables
from petard.odds.report.numerals import plain
from petard.odds.report.text import report


class Answer(Struct, frozen=True, kw_only=True):
    """The odds of one question, which can be printed, charted or saved."""

    certainty: Certainty
    stand_in: bool = False
    """Whether it depends on Petard's stand-ins for Collapse's lost tables."""

    def facts(self) -> list[str]:
        """Return the answer in a few sentences."""
        raise NotImplementedError

    def figures(self) -> dict[str, Number | None]:
        """Return the numbers that a sweep can show, the main one first."""
        raise NotImplementedError

    def caption(self, figure: str) -> str:
        """Return a figure's description, for a title."""
        return figure

    def series(self) -> list[Series]:
        """Return the curves and distributions to show."""
        raise NotImplementedError

    def tables(self) -> Tables | None:
        """Return a table of chances for each kind of thing, if the answer is about a scene."""
        return None

    def contents(self) -> AnswerContents:
        """Return what its text and its chart show."""
        return AnswerContents(self.facts(), self.series(), self.tables())

    def rows(self) -> Iterable[dict[str, Any]]:
        """Return the main table as flat records, for `--csv` or `pandas.DataFrame`."""
        raise NotImplementedError

    def size(self) -> float:
        """Return roughly the memory that printing it takes, counted in floats."""
        return _size(self)

    def data(self) -> dict[str, Any]:
        """Return the plain data that `--json` prints."""
        values, certainty = self._values(), self.certainty
        values.pop("certainty", None)
        values |= {"method": certainty.method, "left_out": certainty.left_out}
        if certainty.trials:
            values |= {key: getattr(certainty, key) for key in ("trials", "seed", "margin")}
        data: dict[str, Any] = plain(values)
        return data

    def _values(self) -> dict[str, Any]:
        return structs.asdict(self)

    def __str__(self) -> str:
        return report(self)

    def _repr_svg_(self) -> str:
        from petard.odds.charts import svg  # matplotlib is slow to import.

        return svg(self)


def _size(value: Any) -> float:
    if isinstance(value, Fraction):
        return 2 + value.denominator.bit_length() / 60
    if isinstance(value, Struct):
        value = structs.astuple(value)
    if isinstance(value, dict | list | tuple):
        return sum(map(_size, value.values() if isinstance(value, dict) else value))
    return 1
