"""Positions and areas as plain values, in feet from the top left corner with y pointing down."""

import re
from typing import Literal, Self

from msgspec import Struct

from petard.parsing.refusals import Refused
from petard.parsing.words import find, quoted

Point = tuple[float, float]
Line = tuple[Point, ...]
Outline = tuple[Line, ...]
"""A zone's outer ring, then its holes."""

Shape = Literal["radius", "diameter", "cone", "line", "cube", "cube from the caster", "emanation"]

LONGEST_AREA = 10_000
LINE_WIDTH = 5.0
FEET_PER_METER = 1 / 0.3048

_SHAPES: dict[str, Shape] = {
    **dict.fromkeys(("radius", "sphere", "hemisphere", "circle", "cylinder"), "radius"),
    **dict.fromkeys(("burst", "spread"), "radius"),
    **dict.fromkeys(("cube", "square"), "cube"),
    **dict.fromkeys(("emanation", "aura"), "emanation"),
    "diameter": "diameter",
    "cone": "cone",
    "line": "line",
}
_FROM_SELF: dict[Shape, Shape] = {"cube": "cube from the caster", "radius": "emanation"}
_FEET_PER_UNIT = {
    r"ft|feet|foot|'": 1,
    r"m|meters?|metres?": FEET_PER_METER,
    r"yds?|yards?": 3,
    r"miles?": 5280,
}
_DIMENSIONS = {"tall": "high", "across": "diameter", "on a side": "long"}
_FILLER = {"a", "an", "and", "that", "is", "with", "of", "shaped"}

_LOOKALIKES = str.maketrans(
    dict.fromkeys("’‘′´", "'") | dict.fromkeys("‐‑‒–—−", "-") | {"×": "x", "\u00ad": ""}
)
_SELF = re.compile(r"^self\b|\b(?:originating |centered )?(?:from|on) (?:the caster|you|self)\b")
_NUMBER = r"[1-9]\d{0,2},\d{3}(?!\d)|\d{1,9}(?:[.,]\d{1,9})?"
_UNIT = rf"(?:{'|'.join(_FEET_PER_UNIT)})"
_BY = re.compile(rf"({_NUMBER}) ?({_UNIT})?\.? ?(?:by|x) ?({_NUMBER}) ?({_UNIT})?\.?(?= line)")
_MEASURE = re.compile(
    rf"(?:\b(?P<before>radius|diameter) (?:of )?)?(?P<number>{_NUMBER}) ?"
    rf"(?:(?P<unit>{_UNIT})(?:\.|(?<=')|(?![a-z])))? ?"
    r"(?:(?:in )?(?P<after>radius|diameter|long|wide|high|tall|across|on a side)\b)?"
)


class Area(Struct, frozen=True):
    """The shape of an area attack, and its size in feet.

    >>> print(Area.parse("60-foot Line, 10 ft wide"))
    60 ft line, 10 ft wide
    """

    shape: Shape
    size: float
    width: float = LINE_WIDTH

    @classmethod
    def parse(cls, text: str) -> Self:
        """Return the area that a rulebook's phrase describes, or refuse the text."""
        plain = text.translate(_LOOKALIKES).lower()
        plain = " ".join(re.sub(r"(?<=[\w.'])-(?=\s?[a-z])", " ", plain).split())
        plain, from_self = _SELF.subn("", _BY.sub(_long_and_wide, plain))
        measures = _measures(plain)
        words = re.sub(r"[,()]|\.$", " ", _MEASURE.sub(" ", plain)).split()
        words = [word for word in words if word not in _FILLER]
        if not measures or not all(map(str.isalpha, words)):
            raise _unreadable(text)
        shapes = {_SHAPES[find(word, _SHAPES, "shape")] for word in words}
        width = measures.pop("wide", None)
        # A map is flat, so a cylinder is its circle.
        if "cylinder" in words:
            measures.pop("high", None)
        if width and shapes != {"line"}:
            raise Refused(f"only a line has a width. Leave it out of {quoted(text)}.")
        if len(measures) != 1:
            raise _unreadable(text)
        [(dimension, (number, unit))] = measures.items()
        shape = _shape(shapes, dimension)
        if shape is None:
            raise _unreadable(text)
        return cls(
            _FROM_SELF.get(shape, shape) if from_self else shape,
            _feet(number, unit),
            _feet(width[0], width[1] or unit) if width else LINE_WIDTH,
        )

    def __str__(self) -> str:
        wide = f", {self.width:g} ft wide" if self.width != LINE_WIDTH else ""
        return f"{self.size:g} ft {self.shape}{wide}"


def _unreadable(text: str) -> Refused:
    return Refused(
        f'{quoted(text)} is not an area. Write it like "15 ft radius", "30 ft diameter", '
        '"30 ft cone", "20 ft cube", "10 ft emanation" or "60 ft line, 10 ft wide".'
    )


def _long_and_wide(found: re.Match[str]) -> str:
    """Rewrite "5 by 30 ft" as a length and a width. Books put either one first."""
    one, one_unit, other, other_unit = found.groups("")
    sides = (one, one_unit or other_unit), (other, other_unit or one_unit)
    wide, long = sorted(sides, key=lambda side: _feet(*side))
    return f"{' '.join(long)} long {' '.join(wide)} wide"


def _measures(plain: str) -> dict[str, tuple[str, str]]:
    """Return the number and unit of each dimension, or nothing if they are unclear."""
    measures = {}
    for found in _MEASURE.finditer(plain):
        before, number, unit, after = found.groups("")
        dimension = _DIMENSIONS.get(after, after) or before
        # "Burst 2" counts squares, so a number with no unit must come before its word.
        last = not (unit or after or plain[found.end() :].strip(" ).,"))
        if dimension in measures or (before and after) or last:
            return {}
        measures[dimension] = number, unit
    return measures


def _shape(named: set[Shape], dimension: str) -> Shape | None:
    """Return the one shape that fits both an area's words and its dimension, or None."""
    if named == {"radius", "cone"}:  # a cone-shaped burst
        named = {"cone"}
    if dimension == "diameter":
        return "diameter" if named <= {"radius"} else None
    if dimension == "radius" and named != {"emanation"}:
        return "radius" if named <= {"radius"} else None
    if len(named) != 1 or dimension == "high" or (dimension == "long" and "radius" in named):
        return None
    return next(iter(named))


def _feet(number: str, unit: str) -> float:
    scale = next((feet for name, feet in _FEET_PER_UNIT.items() if re.fullmatch(name, unit)), 1)
    if re.fullmatch(r"[1-9]\d{0,2}\.\d{3}", number):
        raise Refused(f"the point in {number} may mark thousands, or a fraction. Leave it out.")
    if re.fullmatch(r"[1-9]\d{0,2},\d{3}", number):
        if scale == FEET_PER_METER:
            raise Refused(
                f"the comma in {number} m could mean two things. Leave it out, or use a point."
            )
        number = number.replace(",", "")
    feet = round(float(number.replace(",", ".")) * scale, 2)
    if not 0 < feet <= LONGEST_AREA:
        raise Refused(f"an area must measure more than 0 and at most {LONGEST_AREA:,} ft.")
    return feet
