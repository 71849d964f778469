"""The colors of the map, on screen and in pictures."""

from typing import Literal

from petard.geometry.lines import Kind
from petard.scene.kinds.sheet import Look

Color = tuple[int, int, int]
Paint = Color | tuple[int, int, int, int]
"""A color, and its opacity from 0 to 255 if it is not opaque."""
Surface = Literal["flagstones", "planks", "turf", "cobbles", "rock", "water"]

LOOKS: dict[Look, Color] = {
    "stone": (146, 147, 147),
    "brick": (160, 109, 86),
    "wood": (160, 112, 60),
    "metal": (120, 140, 160),
    "glass": (164, 208, 224),
    "cloth": (166, 76, 82),
    "bone": (214, 203, 174),
}

INK: Color = (25, 21, 18)
WHITE: Color = (255, 255, 255)
DARK: Color = (13, 14, 17)
"""The color of places that the players have not seen."""
SKY: Color = (38, 46, 58)
"""The open air round an upper storey."""
LAMPLIGHT: Color = (255, 226, 168)
GRID: Paint = (*INK, 60)
SECRET: Color = (214, 160, 255)

DUST: Color = (34, 26, 18)
EARTH: Color = (74, 64, 54)
DEBRIS: Color = (142, 137, 131)
EMBER: Color = (140, 34, 12)
FIRE: Color = (255, 116, 36)
FLAME: Color = (255, 214, 102)
TREMOR: Color = (255, 123, 74)

PARTY: Color = (47, 111, 176)
OTHERS: Color = (184, 69, 58)
HIDDEN: Color = (74, 54, 112)
RIM: Color = (244, 236, 220)

ZONE_LABEL: Color = (255, 238, 170)
RULER: Color = (190, 225, 255)
SECTION_LABELS: dict[Kind, Color] = {
    "wall": WHITE,
    "door": (255, 190, 70),
    "window": (110, 215, 255),
    "support": (160, 240, 150),
    "object": (235, 215, 130),
}


def opacity(paint: Paint) -> int:
    """Return how opaque a paint is, from 0 to 255."""
    return (*paint, 255)[3]


def shaded(color: Color, light: float) -> Color:
    """Return a color made darker, or lighter if `light` is over 1."""
    red, green, blue = color
    return (
        min(255, round(red * light)),
        min(255, round(green * light)),
        min(255, round(blue * light)),
    )


def mixed(one: Color, other: Color, share: float) -> Color:
    """Return a blend of two colors, with `share` of the second."""
    red, green, blue = (round(a + (b - a) * share) for a, b in zip(one, other, strict=True))
    return red, green, blue
