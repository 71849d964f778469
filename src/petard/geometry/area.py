"""Positions and areas as plain values, in feet from the top left corner with y pointing down."""

import re
from typing import Literal, Self, cast, get_args

from msgspec import Struct

from petard.parsing.refusals import Refused
from petard.parsing.words import find, quoted

Point = tuple[float, float]
Line = tuple[Point, ...]
Outline = tuple[Line, ...]
"""A zone's outer ring, then its holes."""

Shape = Literal["radius", "diameter", "cone", "line", "cube"]

LONGEST_AREA = 10_000
LINE_WIDTH = 5.0
FEET_PER_METER = 1 / 0.3048

_LENGTH = r"(\d{1,9}(?:\.\d{1,9})?) ?(?:(ft\.?|feet|foot|'|m(?:eters?|etres?)?\b) ?)?"
_AREA = re.compile(rf"{_LENGTH}([a-z]+)(?: sphere| circle)?(?:,? \(?{_LENGTH}wide\)?)?")


class Area(Struct, frozen=True):
    """
    >>> print(Area.parse("60-foot Line, 10 ft wide"))
    60 ft line, 10 ft wide
    """

    shape: Shape
    size: float
    width: float = LINE_WIDTH

    @classmethod
    def parse(cls, text: str) -> Self:
        plain = " ".join(re.sub(r"(?<=\w)-(?=[a-z])", " ", text.lower()).split())
        found = _AREA.fullmatch(plain)
        if not found:
            raise Refused(
                f'{quoted(text)} is not an area. Write it like "15 ft radius", "30 ft diameter", '
                '"30 ft cone", "20 ft cube" or "60 ft line, 10 ft wide".'
            )
        size, unit, word, width, width_unit = found.groups()
        shape = cast(Shape, find(word, get_args(Shape), "shape"))
        if width and shape != "line":
            raise Refused(f"only a line has a width. Leave it out of {quoted(text)}.")
        return cls(shape, _feet(size, unit), _feet(width, width_unit) if width else LINE_WIDTH)

    def __str__(self) -> str:
        wide = f", {self.width:g} ft wide" if self.width != LINE_WIDTH else ""
        return f"{self.size:g} ft {self.shape}{wide}"


def _feet(number: str, unit: str | None) -> float:
    feet = round(float(number) * (FEET_PER_METER if unit and unit[0] == "m" else 1), 2)
    if not 0 < feet <= LONGEST_AREA:
        raise Refused(f"an area must measure more than 0 and at most {LONGEST_AREA:,} ft.")
    return feet
